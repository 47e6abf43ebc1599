"""How the files that Recall installs start it: through the launcher, whose address is the same on every machine."""

from __future__ import annotations

import json
import os

# The user's folder as it is on Linux, on every system, so that one committed line can name it for a whole team.
_DEFAULT_FOLDER = "~/.local/share/recall"
FILE_NAME = "launch.py"

# For `python -c`. It does nothing where Recall has never run, and holds nothing that a shell expands in double quotes.
BOOTSTRAP = (
    f"import os;__file__=os.path.expanduser(os.getenv('RECALL_HOME') or '{_DEFAULT_FOLDER}')+'/{FILE_NAME}';"
    "os.path.isfile(__file__) and exec(open(__file__,'rb').read())"
)


def _in_turn(code: str = BOOTSTRAP, otherwise: str = "||") -> str:
    tries = [f'{python} -c "{code}" hook' for python in ("python3", "python", "py -3")]
    return f" {otherwise} ".join([*tries, "exit 0"])


def _powershell(pipe: str = "") -> str:
    """Version 5.1, which Windows comes with, cannot parse `||`."""
    pythons = "Get-Command python3, python, py -CommandType Application -ErrorAction Ignore"
    return f'foreach ($p in {pythons}) {{ {pipe}. $p -c "{BOOTSTRAP}" hook; if ($?) {{ break }} }}; exit 0'


FOR_SH = _in_turn()

# cmd knows no `foreach` and goes on to the rest, which is a comment to PowerShell.
FOR_POWERSHELL_OR_CMD = f"{_powershell()} # 2>nul & {_in_turn(otherwise='& if errorlevel 1')}"


def for_powershell_or_sh(pipe: str = "") -> str:
    """In sh, `set` does no harm and the rest of its line is a comment; PowerShell exits before the next."""
    return f"""\
set json -Description \\" #"; {_powershell(pipe)}
sh -c '{_in_turn("$0")}' "{BOOTSTRAP}"\
"""


# For a client that pipes the event into the front of the command in PowerShell, and in sh may add it at the end as a
# here-document.
FOR_POWERSHELL_OR_SH = for_powershell_or_sh("$json | ")


def path(name: str = FILE_NAME) -> str:
    return os.path.abspath(os.path.join(os.path.expanduser(os.environ.get("RECALL_HOME") or _DEFAULT_FOLDER), name))


def is_named_in(value: object) -> bool:
    """Whether an entry of a configuration file is one that Recall wrote."""
    text = json.dumps(value)
    return FILE_NAME in text and "recall" in text.lower()
