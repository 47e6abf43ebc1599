"""Path patterns as in `.gitignore`, with `*`, `**` and `{a,b}` only: brackets are part of many real file names."""

from __future__ import annotations

import re
from fnmatch import fnmatchcase

_CHOICE = r"\{([^{},]*,[^{}]*)}"
_MOST_COMMAS = 10  # each may double the work


def matches(pattern: str, path: str) -> bool:
    """Whether it fits the file or a folder above it. A pattern without a slash fits at any depth."""
    if 0 < pattern.count(",") <= _MOST_COMMAS and (choice := re.search(_CHOICE, pattern)):
        return any(matches(pattern.replace(choice[0], each, 1), path) for each in choice[1].split(","))
    if not path.startswith(pattern.partition("*")[0]) and "/" in pattern:
        return False
    parts = path.split("/")
    reached = {0} if "/" in pattern else set(range(len(parts)))  # how many parts the pattern may have used up
    for wanted in pattern.split("/"):
        if wanted == "**":
            reached = set(range(min(reached), len(parts) + 1))
        else:
            reached = {place + 1 for place in reached if place < len(parts) and _fits(wanted, parts[place])}
        if not reached:
            return False
    return True


def _fits(wanted: str, name: str) -> bool:
    return fnmatchcase(name, re.sub(r"[?[]", r"[\g<0>]", wanted)) if "*" in wanted else name == wanted
