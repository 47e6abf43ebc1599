"""Keep secrets and private passages out of everything that Recall stores.

Providers' tokens are rows in `tokens.py`, phrases are rows in `phrases.py`, and secret names are in `names.py`. A name
reaches its value through `assignments.py`, `answers.py`, `tables.py` or `commands.py`, each loaded only after a
quick test; a new command also needs a trigger in `scan.py`. `values.py` grades a value from plain words to random: the
weaker the name or its link, the higher the grade that it takes. Every rule takes linear time on any input.
What was found once is then hidden wherever it recurs: see `recurring.py`, and `outputs.py` for what tools show.

For a new rule, add an example and a look-alike to `tests/support/shapes/`, and run `benchmarks.redaction`.
"""

from recall.redact.private import drop_private
from recall.redact.scan import Finding, find_secrets, redact

__all__ = ["Finding", "drop_private", "find_secrets", "redact"]
