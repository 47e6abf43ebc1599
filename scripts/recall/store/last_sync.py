"""What the hooks know of syncs: when the last one succeeded, and what has arrived."""

from __future__ import annotations

import time
from collections.abc import Iterable

from recall.base import clock, files
from recall.store import faults, state
from recall.store.project import Project

FAILED = "The automatic sync failed."  # begins the fault that says so
NOTES, CORRECTIONS = ":notes", ":corrections"  # stand among the sessions that have arrived

_DAY_SECONDS = 24 * 3600
_AUTO_DAYS = 7  # "auto_sync" is silent while it is offline, which may be for good
_KEPT_SESSIONS = 200


def when(project: Project) -> str:
    """Empty if there has been none."""
    return str(state.load(project, state.path(project, state.LAST_SYNC)) or "")


def note_success(project: Project) -> None:
    files.make_folder(project.state)
    state.save(state.path(project, state.LAST_SYNC), clock.now())
    faults.withdraw(faults.log_paths(project.top, project), FAILED)


def reminder(project: Project) -> str:
    days = _AUTO_DAYS if project.settings.auto_sync else 1
    if "" < (last := when(project)) < clock.from_epoch(time.time() - days * _DAY_SECONDS):
        return f"Recall: last synced {clock.age(last)}. `recall sync` catches up."
    return ""


def note_arrival(project: Project, sessions: Iterable[str]) -> None:
    """Give the least recent first."""
    times = [*_arrivals(project), *((clock.now(), session) for session in sessions)]
    state.save(state.path(project, state.ARRIVALS), times[-_KEPT_SESSIONS:])


def arrived_since(project: Project, moment: str) -> set[str]:
    """The sessions that have gained turns, and the other kinds that have arrived."""
    return {session for arrival, session in _arrivals(project) if moment <= arrival <= clock.now()}


def _arrivals(project: Project) -> list[tuple[str, str]]:
    return state.load(project, state.path(project, state.ARRIVALS)) or []
