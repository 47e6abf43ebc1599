"""The notes in the form that ranking reads. They are cached until one of them changes."""

from __future__ import annotations

from typing import NamedTuple

from recall.base.path_patterns import matches
from recall.notes.caches import cached
from recall.notes.listing import notes_stamp
from recall.notes.note import Note, is_active, next_lapse, state, title
from recall.search.index.documents import USER, Passage, body_of, cut
from recall.search.index.query import Filters, path_matches
from recall.store import cache
from recall.store.project import Project


class SearchableNote(NamedTuple):
    id: str
    time: str
    title: str
    is_active: bool  # not resolved, superseded or lapsed
    paths: list[str]
    passages: list[str]
    body: str
    author: str


def searchable_notes(project: Project, filters: Filters) -> list[SearchableNote]:
    """A note belongs to no agent and no branch, so those filters leave none."""
    stamp = "" if filters.agent or filters.branch else notes_stamp(project)
    if not stamp:
        return []
    notes = map(SearchableNote._make, cached(project, cache.SEARCHABLE_NOTES, stamp, _loaded))
    timely = (note for note in notes if note.time >= filters.since and (not filters.until or note.time < filters.until))
    return [note for note in timely if not filters.file or _concerns(note, filters.file)]


def _loaded(project: Project) -> tuple[float, list[SearchableNote]]:
    """With the time at which the first of them lapses."""
    from recall.notes.loading import load_notes

    loaded = load_notes(project)
    return next_lapse(loaded), list(map(_searchable, loaded))


def _searchable(note: Note) -> SearchableNote:
    passages = list(cut(note.text)) or [""]
    labelled = [" ".join((passages[0], note.type, *note.tags, *note.paths)), *passages[1:]]
    body = body_of([Passage(note.id, "", USER, text) for text in labelled])
    heading = title(note) if is_active(note) else f"({state(note)}) {title(note)}"
    paths = list(note.paths)
    return SearchableNote(note.id, note.updated, heading, is_active(note), paths, passages, body, note.written_by)


def _concerns(note: SearchableNote, file: str) -> bool:
    return any(path_matches(path, file) or matches(path, file.lstrip("/")) for path in note.paths)
