"""The notes' index, cached until one of them changes."""

from __future__ import annotations

from recall.notes import caches
from recall.notes.recalling.index import Index
from recall.store import cache
from recall.store.project import Project


def open_index(project: Project, stamp: str) -> Index:
    """`stamp` is that of the notes as they are now."""
    return Index(*caches.cached(project, cache.NOTES, stamp, _build))


def _build(project: Project) -> tuple[float, Index]:
    from recall.notes.recalling.indexing import build  # it brings the parser of notes, and redaction

    caches.keep_copy(project)  # a note has changed, perhaps because git brought back a forgotten one
    return build(project)
