"""Mending the store after a crash, an edit or anything that git did."""

from __future__ import annotations

import os

from recall.base import files
from recall.git import tracking
from recall.history import backup, shared
from recall.history.backup import HISTORY_SEEN, SET_ASIDE, saved_notes, saved_turns, staged
from recall.history.pieces import cut_torn_block, pieces_of
from recall.history.rewrite import has_conflict, remove_turns
from recall.store import cache, consent, exclusions, faults, known_projects, sessions
from recall.store.opening import locked
from recall.store.project import DECIDED, FORGOTTEN, HISTORY, LOCAL, NOTES, Project

RESTORE_OR_REMOVE = (
    "`recall doctor --fix` restores it. `recall forget ID` removes a turn, session or note of it for good, "
    "and `recall forget --all` the whole memory."
)
_NAMED = 5


def mend(project: Project) -> None:
    """Call with the store locked."""
    if not project.is_read_only:
        _mend_history(project)
        backup.note_seen(project, HISTORY_SEEN)
    known_projects.register(project)


def mend_all(project: Project) -> None:
    """The history and the notes, with what worktrees have left behind."""
    if not project.exists:
        _set_all_aside(project)
        if not backup.orphans(project):
            return
    with locked(project):
        if backup.has_changed(project, HISTORY_SEEN):
            mend(project)
        keep_notes(project)
        for orphan in backup.orphans(project):
            take_in(project, orphan.backup)
            _move_aside(project, backup.path(orphan, SET_ASIDE))
            files.remove_tree(orphan.path(LOCAL))
            files.remove_tree(orphan.backup)


def keep_notes(project: Project) -> None:
    """Call with the store locked."""
    if project.backup:
        consent.establish(project)
        staged.unstage(project)
        exclusions.secure(project, DECIDED, exclusions.read_list(project.path("inbox", DECIDED)))
        _tell_of_setting_aside(project, saved_notes.keep(project))


def take_in(project: Project, folder: str) -> None:
    """Move the history and notes of a copy into the store. Call with the store locked and mended."""
    saved_turns.take_in(project, os.path.join(folder, HISTORY))
    saved_notes.move_all(os.path.join(folder, NOTES), project.path(NOTES))
    mend(project)
    keep_notes(project)


def _mend_history(project: Project) -> None:
    if project.backup:
        consent.establish(project)
    is_gits = project.checkout is not None and shared.separate(project)
    was_torn = cut_torn_block(project.path(HISTORY))
    for record in sessions.live(project) if was_torn else ():
        sessions.update(project, record.id, offset=0, landmark=0, size=0, bookmarks=())
    exclusions.secure_lists(project)
    if project.backup:
        gone = saved_turns.reconcile(project, is_gits=is_gits, was_torn=was_torn)
        _tell_of_setting_aside(project, [piece.id for piece in gone])
        return
    if project.has_local_history:
        shared.take_in(project, set())
        shared.publish(project)
        if not project.checkout:
            shared.rejoin(project)
    if (forgotten := exclusions.load(project, FORGOTTEN).ids) and not has_conflict(project):
        remove_turns(project.path(HISTORY), forgotten)


def _set_all_aside(project: Project) -> None:
    """The store may have been deleted on purpose, so none is made in its place. A stash will give it back itself."""
    if not tracking.in_commit(project.root, f"{tracking.STASHED}:{os.path.relpath(project.store, project.root)}"):
        with locked(project, make_store=False):
            _tell_of_setting_aside(project, [] if project.exists else _move_aside(project, project.backup))


def _move_aside(project: Project, folder: str) -> list[str]:
    """Returns the ids of the turns and the names of the notes."""
    history, notes = os.path.join(folder, HISTORY), os.path.join(folder, NOTES)
    pieces, names = pieces_of(history), saved_notes.names_in(notes)
    saved_turns.set_aside(project, history, pieces)
    saved_notes.move_all(notes, backup.path(project, SET_ASIDE, NOTES))
    files.remove(history)
    return [*(piece.id for piece in pieces), *names]


def _tell_of_setting_aside(project: Project, names: list[str]) -> None:
    if not names:
        return
    cache.drop_quotations(project)
    turns = [name for name in dict.fromkeys(names) if name.isalnum()]  # a note's name would give its words away
    listed = f" ({', '.join(turns[:_NAMED])}{', …' if turns[_NAMED:] else ''})" if turns else ""
    message = f"Memory has vanished from {project.store}{listed}. It is set aside, and no agent is given it. "
    faults.tell(project, message + RESTORE_OR_REMOVE)
