"""The notes' index, cached until one of them changes."""

from __future__ import annotations

import time
from contextlib import suppress

from recall.base.errors import RecallError
from recall.notes.recalling.index import Index
from recall.store import cache
from recall.store.opening import locked
from recall.store.project import Project


def open_index(project: Project, stamp: str) -> Index:
    """`stamp` is that of the notes as they are now."""
    stamp = f"{cache.VERSION} {stamp}"
    cached = cache.load(project, cache.NOTES)
    if cached and cached[0] == stamp and time.time() < cached[1]:
        return Index(*cached)
    from recall.notes import caches
    from recall.notes.recalling.indexing import build  # it brings the parser of notes, and redaction

    caches.keep_copy(project)  # a note has changed, perhaps because git brought back a forgotten one
    index = build(project, stamp)
    if project.exists:  # reading notes must not make a store
        from recall.store import known_projects

        with suppress(OSError, RecallError), locked(project):  # or else they are recalled more slowly
            cache.save(project, cache.NOTES, index)
        known_projects.register(project)  # so that `caches.drop` finds it
    return index
