"""A command line in the form in which someone would run it again."""

from __future__ import annotations

import re

from recall.agents.outcome import is_check

_QUOTED = r""""[^"]*"|'[^']*'"""
_TRIMMING = (
    r"^cd [/~]\S* &&| 2>(?:&1|/dev/null)"
    rf"| \| (?:tail|head|grep|tee|wc|cat)\b(?:{_QUOTED}|[^;&↵\"'])*?(?= &&|;| ↵|$)"
)


def bare(command: str) -> str:
    """Strip what only trims or labels the output, such as `| tail`. If the line has checks, keep only those."""
    parts = re.findall(rf"(?:{_QUOTED}|[^;&↵]|(?<!&)&(?!&))+", re.sub(_TRIMMING, "", command[:1000]))
    parts = [part for part in map(str.strip, parts) if part not in ("", "cd .") and not part.startswith("echo ")]
    checks = [part for part in parts if is_check(part) or part.startswith(("cd ", "export "))]
    return " && ".join(checks if any(map(is_check, checks)) else parts)
