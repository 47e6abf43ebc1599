"""Pausing and resuming the recording.

The switch in the store is what people see and may create or delete. The safe folder's `pause` file carries the pause to
every worktree, and through the loss of the store: see `Project.is_paused`.
"""

from __future__ import annotations

import os

from recall.base import clock, files
from recall.store import exclusions, sessions
from recall.store.project import LOCK, PAUSE, PAUSE_SWITCH, PAUSED, Project, read_pause


def note_pause(project: Project) -> None:
    """Remember the time that has passed under the pause, for the sessions that no hook reports. Needs the lock."""
    exclusions.add(project, PAUSED, [exclusions.span(secure_pause(project), clock.now())])


def secure_pause(project: Project) -> str:
    """Give the pause its switch and its file in the safe folder, and return when it began. Needs the lock."""
    held = read_pause(project)
    switches = [path for path in project.pause_switches if os.path.exists(path)]
    since = paused_since(project)
    if project.has_safe_folder and not (held.is_in_force and os.path.exists(os.path.join(held.store, PAUSE_SWITCH))):
        if not switches:
            files.replace(project.path(PAUSE_SWITCH), b"")
        store = os.path.dirname(switches[0]) if switches else project.store
        lines = (since, files.stamp(os.path.join(store, LOCK)), store)
        files.make_folder(project.safe_folder)
        files.replace(os.path.join(project.safe_folder, PAUSE), os.fsencode("\n".join(lines)), durable=True)
    return since


def paused_since(project: Project) -> str:
    held, switches = read_pause(project), filter(os.path.exists, project.pause_switches)
    made = (os.stat(path).st_mtime_ns // 1_000_000 / 1000 for path in switches)  # rounded down, as clients' times are
    return (held.since if held.is_in_force else "") or min(map(clock.from_epoch, made), default=clock.now())


def end_pause(project: Project) -> None:
    """Needs the lock."""
    held = read_pause(project)
    for path in project.pause_switches:
        files.remove(path)
    if held.store:
        files.remove(os.path.join(held.store, PAUSE_SWITCH))
    if project.has_safe_folder or project.is_paused:
        files.remove(os.path.join(project.safe_folder, PAUSE))


def note_told(project: Project, session: str) -> None:
    """The session knows of this pause, and need not be reminded."""
    sessions.update(project, session, knows_pause=paused_since(project))
