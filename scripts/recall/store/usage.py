"""How often memory was recalled and searched: counts by day, never what for, and never shared."""

from __future__ import annotations

from contextlib import suppress

from recall.base import clock, files
from recall.store import state
from recall.store.project import Project

RECALLED = "recalled"
SEARCHED = "searched"

_MAX_LOG_BYTES = 1_000_000  # 50,000 events: years of use
_DAY_WIDTH = len("2026-08-03")


def count(project: Project, what: str) -> None:
    """Note one `RECALLED` or `SEARCHED`. A line an event needs no lock, and a count is never worth a failure."""
    path = state.path(project, state.USAGE)
    with suppress(OSError):
        if files.append(path, f"{clock.now()[:_DAY_WIDTH]} {what}\n".encode()) > _MAX_LOG_BYTES:
            files.rename(path, state.path(project, state.OLDER_USAGE))


def by_day(project: Project) -> dict[str, dict[str, int]]:
    """Such as {"2026-08-03": {"recalled": 4, "searched": 0}}, oldest first. Days are in UTC."""
    days: dict[str, dict[str, int]] = {}
    for name in (state.OLDER_USAGE, state.USAGE):
        for line in files.read(state.path(project, name)).decode("ascii", "replace").split("\n"):
            day, _, what = line.partition(" ")
            if what in (RECALLED, SEARCHED) and len(day) == _DAY_WIDTH and day.replace("-", "").isdigit():
                days.setdefault(day, {RECALLED: 0, SEARCHED: 0})[what] += 1
    return dict(sorted(days.items()))
