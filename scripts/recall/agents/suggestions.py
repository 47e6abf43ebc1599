"""Making the commands that Recall suggests work for whoever reads them.

A message names a command as `recall NAME`, in backticks, and each front passes its own words through `spelled`.
"""

from __future__ import annotations

import os
import sys

from recall import RESOURCES
from recall.base.fence import TAG

_OPENING = "`recall "
_IN_A_TERMINAL = " in a terminal"  # after a command that its slash command cannot stand in for


def spelled(text: str, slash: str = "") -> str:
    """The text with each command as its reader can run it. `slash` is their prefix, if any. Fenced text is kept."""
    before, opening, rest = text.partition(f"<{TAG}>")
    fenced, closing, after = rest.rpartition(f"</{TAG}>")
    return _spelled(before, slash) + opening + fenced + closing + _spelled(after, slash)


def has_slash_command(name: str) -> bool:
    """One that does what the command of that name does."""
    return os.path.isfile(os.path.join(RESOURCES, "commands", f"{name}.md"))


def program() -> str:
    """The command that starts Recall in a shell. The plugin alone puts no `recall` on the PATH."""
    if _is_on_path("recall"):
        return "recall"
    script = os.path.join(RESOURCES, "scripts", "cli.py")
    if not os.path.isfile(script):  # a package, in an environment that is not on the path
        return _quoted(os.path.join(os.path.dirname(sys.executable), "recall"))
    python = "py" if os.name == "nt" else "python3"
    return f"{python if _is_on_path(python) else _quoted(sys.executable)} {_quoted(script)}"


def _spelled(text: str, slash: str) -> str:
    result, *pieces = text.split(_OPENING)
    for piece in pieces:
        words, _, rest = piece.partition("`")
        has_slash = slash and has_slash_command(words.partition(" ")[0])
        is_slash = has_slash and not rest.startswith(_IN_A_TERMINAL)
        result += f"{slash}{words}{rest}" if is_slash else f"`{program()} {piece}"
    return result


def _is_on_path(name: str) -> bool:
    """`shutil.which` would cost a session's start a tenth of its time, to import."""
    names = (f"{name}.exe", f"{name}.cmd") if os.name == "nt" else (name,)
    paths = (os.path.join(folder, each) for folder in os.get_exec_path() if os.path.isabs(folder) for each in names)
    return any(os.path.isfile(path) and os.access(path, os.X_OK) for path in paths)


def _quoted(path: str) -> str:
    if os.name == "nt":
        return f'"{path}"' if " " in path else path.replace("\\", "/")
    import shlex

    home = os.path.join(os.path.expanduser("~"), "")
    return f"~/{shlex.quote(path.removeprefix(home))}" if path.startswith(home) else shlex.quote(path)
