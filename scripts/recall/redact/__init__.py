"""Keep secrets and private passages out of everything that Recall stores.

`scan.py` runs the rules. Providers' tokens are rows in `tokens.py`, phrases are rows in `phrases.py`, and secret names
are in `names.py`. A name's value is found by `assignments.py`, `answers.py`, `tables.py` or `commands.py`, each loaded
only after a quick test; a new command also needs a trigger in `scan.py`. `values.py` grades a value from plain words to
random: the weaker the name or its link to the value, the higher the grade needed. Every rule takes linear time.
A secret that was found once is tracked, and hidden wherever it recurs: see `recurring.py`, and `outputs.py` for tools.

For a new rule, add an example and a look-alike to `tests/support/shapes/`, and run `benchmarks.redaction`.
"""

from recall.redact.private import drop_private
from recall.redact.scan import Finding, find_secrets, redact

__all__ = ["Finding", "drop_private", "find_secrets", "redact"]
