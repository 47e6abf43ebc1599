from __future__ import annotations

import os
from collections.abc import Callable, Iterator

from recall.history import backup, rewrite
from recall.history.backup import repair, saved_notes
from recall.history.backup.settle import mend_if_changed
from recall.history.blocks import OPENING
from recall.history.pieces import lacking, pieces_of
from recall.history.scan import scan_file
from recall.store import exclusions
from recall.store.project import FORGOTTEN, HISTORY, NOTES, Project, locked
from recall.upkeep.doctor.finding import FAULT, FINE, NOTE, RUN_FIX, Finding
from recall.upkeep.sweep import sweep


def check(project: Project) -> Iterator[Finding]:
    yield from _check_set_aside(project)
    path = project.path(HISTORY)
    if not os.path.isfile(path):
        return

    def fix(change: Callable[[Project], object]) -> Callable[[], None]:
        def under_lock() -> None:
            with locked(project):
                mend_if_changed(project)
                change(project)

        return under_lock

    places = list(scan_file(path))
    turns = {place.header.turn.id: place.header.turn.session for place in places}
    damaged = _first_damaged_line(path, {place.start for place in places})
    if rewrite.has_conflict(project):
        yield Finding(FAULT, "History", "It holds the markers of a merge", RUN_FIX, fix(rewrite.resolve_conflict))
    elif not exclusions.load(project, FORGOTTEN).ids.isdisjoint(turns):
        yield Finding(FAULT, "History", "A merge has brought back forgotten turns", RUN_FIX, fix(sweep))
    elif damaged:
        message = f"The turn that opens at {path}:{damaged} is damaged, and is passed over"
        yield Finding(FAULT, "History", message, "Restore its first and last lines, or delete it.")
    else:
        size = os.path.getsize(path) / 1e6
        yield Finding(FINE, "History", f"Turns: {len(turns):,}, sessions: {len(set(turns.values())):,}, {size:.1f} MB")


def _check_set_aside(project: Project) -> Iterator[Finding]:
    if not project.backup:
        return
    folder = backup.path(project, backup.SET_ASIDE)
    waiting = pieces_of(os.path.join(folder, HISTORY))
    turns = {piece.id for piece in lacking(waiting, pieces_of(project.path(HISTORY)) if waiting else ())}
    notes = saved_notes.names_in(os.path.join(folder, NOTES))

    def restore() -> None:
        with locked(project):
            repair.mend_all(project)
            repair.take_in(project, folder)

    if not project.exists and not backup.is_settled(project):
        remedy = "`git stash pop` gives it back, and so does `recall doctor --fix` or the next turn."
        yield Finding(NOTE, "History", f"{project.store} is in git's stash", remedy, restore, "Restored from the copy")
    elif turns or notes:
        amount = f"turns: {len(turns):,}, notes: {len(notes):,}"
        message = f"Gone from the store, and set aside in {folder}: {amount}"
        yield Finding(NOTE, "History", message, repair.RESTORE_OR_REMOVE, restore, f"Restored to the store: {amount}")


def _first_damaged_line(path: str, starts: set[int]) -> int:
    position = 0
    with open(path, "rb") as stream:
        for number, line in enumerate(stream, 1):
            if line.startswith(OPENING) and position not in starts:
                return number
            position += len(line)
    return 0
