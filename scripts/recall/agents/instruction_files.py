"""Reading the instruction files that people write for agents."""

from __future__ import annotations

import glob
import os
import re
from typing import NamedTuple

from recall.agents.json_rows import Row
from recall.base import files, front_matter, jsonc

AGENTS = "AGENTS.md"
_MAX_FILE_BYTES = 1_000_000
_IMPORT_DEPTH = 5
_IMPORT_LINE = r"(?m)^@\S+[ \t]*$\n?"


class Rule(NamedTuple):
    path: str  # relative to the top, with any link resolved: CLAUDE.md is often one to AGENTS.md
    text: str  # without front matter and lines that only import
    imports: tuple[str, ...]
    is_always_on: bool
    is_override: bool = False  # it stands in for AGENTS.md, so it is never copied there


class Instructions(NamedTuple):
    """What an agent reads when it starts at the top of a project."""

    rules: list[Rule]
    personal_files: tuple[str, ...] = ()  # the user's own, for all projects; it reads the first that exists
    warning: str = ""  # why it may not get all of AGENTS.md
    importer: str = ""  # the file of its own that must import AGENTS.md, if it does not read that by itself
    is_used: bool = True  # if not, it is left out rather than be given such a file


def matching(top: str, pattern: str) -> list[str]:
    return sorted(glob.glob(os.path.join(glob.escape(top), pattern), recursive=True))


def read_settings(path: str) -> Row:
    """Empty if there are none, or if they are broken, which the client itself reports."""
    try:
        held = jsonc.loads(files.skim(files.read(path, _MAX_FILE_BYTES))) if os.path.isfile(path) else None
    except ValueError:
        return {}
    return held if isinstance(held, dict) else {}


def load(top: str, *names: str) -> list[Rule]:
    """The named files that exist. A link that leads out of the project is never opened."""
    rules = []
    for real in dict.fromkeys(os.path.realpath(os.path.join(top, name)) for name in names if "\0" not in name):
        if files.is_inside(real, top) and os.path.isfile(real):
            path = os.path.relpath(real, top).replace(os.sep, "/")
            rules.append(_rule(path, files.decode(files.read(real, _MAX_FILE_BYTES), real)))
    return rules


def with_imports(top: str, rules: list[Rule]) -> list[Rule]:
    """These rules, and the files that the always-on ones import with `@path`."""
    for _ in range(_IMPORT_DEPTH):
        known = {rule.path for rule in rules}
        wanted = [path for rule in rules if rule.is_always_on for path in rule.imports]
        rules = [*rules, *(rule._replace(is_always_on=True) for rule in load(top, *wanted) if rule.path not in known)]
    return rules


def _rule(path: str, text: str) -> Rule:
    try:
        document = front_matter.read(text)
    except ValueError:
        document = front_matter.Document((), text)
    is_scoped = document.items("paths") or set(document.items("applyto")) - {"**", "**/*"}
    is_always_on = document.flag("alwaysapply") if path.endswith(".mdc") else not is_scoped
    parts = document.body.split("```")
    prose = re.sub(r"`[^`\n]*`", "", "".join(parts[::2]))
    imports = tuple(os.path.join(os.path.dirname(path), name) for name in re.findall(r"(?<!\S)@(\S+)", prose))
    parts[::2] = [re.sub(_IMPORT_LINE, "", part) for part in parts[::2]]
    return Rule(path, "```".join(parts).strip(), imports, is_always_on)
