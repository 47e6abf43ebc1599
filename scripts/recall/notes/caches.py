"""Keeping up what holds the words of notes: their safe copy, their vectors, and what is cached for hooks and search."""

from __future__ import annotations

import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from recall.base.errors import RecallError
from recall.notes.listing import notes_stamp
from recall.store import cache
from recall.store.opening import locked
from recall.store.project import Project


def cached(project: Project, name: str, stamp: str, make: Callable[[Project], tuple[float, Any]]) -> Any:
    """What `make` makes of the notes with this `stamp`, kept until one changes or the time that it gives has come."""
    kept = cache.load(project, name)
    if kept and kept[0] == f"{cache.VERSION} {stamp}" and time.time() < kept[1]:
        return kept[2]
    expires, made = make(project)
    if project.exists:  # reading notes must not make a store
        from recall.store import known_projects

        with suppress(OSError, RecallError), locked(project):  # or else it is made again next time
            if notes_stamp(project) == stamp:  # a note that was forgotten meanwhile must not be put back
                cache.save(project, name, [f"{cache.VERSION} {stamp}", expires, made])
        known_projects.register(project)  # so that `drop` finds it
    return made


def keep_copy(project: Project) -> None:
    """Bring the notes and their safe copy into step. If that fails now, the next hook does it or says why not."""
    if project.backup and project.exists:
        from recall.history.backup.repair import keep_notes

        with suppress(OSError, RecallError), locked(project):
            keep_notes(project)


def drop(project: Project, *, everywhere: bool, vectors: bool = True) -> None:
    """Every project on the machine may have cached a user-wide note. Vectors are slow to make again."""
    from recall.store import database, known_projects

    for each in known_projects.with_others(project) if everywhere else [project]:
        cache.remove(each, cache.NOTES)
        cache.remove(each, cache.SEARCHABLE_NOTES)
        if vectors and database.exists(each):
            try:
                database.use(each, lambda index: database.erase(index, "note_vectors"))
            except database.Unavailable:
                cache.remove(each, cache.INDEX)
