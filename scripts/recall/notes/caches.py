"""Keeping up what holds the words of notes: their safe copy, the index, and what is prepared for hooks."""

from __future__ import annotations

from typing import TYPE_CHECKING

from recall.base.errors import RecallError
from recall.store import cache, database, known_projects
from recall.store.opening import locked
from recall.store.project import Project

if TYPE_CHECKING:
    from sqlite3 import Connection


def keep_copy(project: Project) -> None:
    """Bring the notes and their safe copy into step. If that fails now, the next hook does it or says why not."""
    if project.backup and project.exists:
        from recall.history.backup.repair import keep_notes

        try:
            with locked(project):
                keep_notes(project)
        except (OSError, RecallError):
            return


def drop(project: Project, *, everywhere: bool, vectors: bool = True) -> None:
    """Every project on the machine may have cached a user-wide note. Vectors are slow to make again."""

    def erase(index: Connection) -> None:
        for table in ("notes", "note_vectors") if vectors else ("notes",):
            database.erase(index, table)

    for each in known_projects.with_others(project) if everywhere else [project]:
        cache.remove(each, cache.NOTES)
        if database.exists(each):
            try:
                database.use(each, erase)
            except database.Unavailable:
                cache.remove(each, cache.INDEX)
