"""The notes in the form that ranking reads. The index keeps them until one of them changes."""

from __future__ import annotations

import json
import time
from typing import TYPE_CHECKING, NamedTuple

from recall.base.path_patterns import matches
from recall.notes.listing import notes_stamp
from recall.notes.note import Note, is_active, next_lapse, state, title
from recall.search.index.documents import USER, Passage, body_of, cut
from recall.search.index.query import Filters, path_matches
from recall.store import database, known_projects
from recall.store.opening import locked
from recall.store.project import Project

if TYPE_CHECKING:
    from sqlite3 import Connection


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
    try:
        notes = database.use(project, lambda index: _kept(project, index, stamp))
    except database.Unavailable:
        notes = _loaded(project)[1]
    timely = (note for note in notes if note.time >= filters.since and (not filters.until or note.time < filters.until))
    return [note for note in timely if not filters.file or _concerns(note, filters.file)]


def _kept(project: Project, index: Connection, stamp: str) -> list[SearchableNote]:
    for (row,) in index.execute("SELECT searchable FROM notes").fetchall():
        made_from, expires, rows = json.loads(row)
        if made_from == stamp and time.time() < expires:
            return list(map(SearchableNote._make, rows))
    with locked(project), database.transaction(index):  # or a note that is being forgotten might be put back
        expires, notes = _loaded(project)
        database.erase(index, "notes")
        index.execute("INSERT INTO notes VALUES (?)", (json.dumps([stamp, expires, notes]),))
    known_projects.register(project)  # so that forgetting a user-wide note finds this index
    return notes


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
