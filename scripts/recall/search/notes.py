"""The notes in the form that ranking reads.

They are kept beside the notes' other caches, not in the index: a user-wide note that is removed must leave every
project on the machine at once.
"""

from __future__ import annotations

from recall import files
from recall.errors import RecallError
from recall.notes import caches
from recall.notes.listing import notes_stamp
from recall.record import Record
from recall.search.documents import USER, Passage, body_of, cut
from recall.search.query import Filters, is_file
from recall.store import known
from recall.store.project import CACHE, Project, open_project

TYPE_CHECKING = False
if TYPE_CHECKING:
    from recall.notes.note import Note


_CACHE = "notes-search.json"


class SearchableNote(Record):
    id: str
    time: str
    title: str
    is_standing: bool  # neither resolved nor superseded
    paths: list[str]
    passages: list[str]
    body: str


def searchable_notes(project: Project, filters: Filters) -> list[SearchableNote]:
    """A note belongs to no agent and no branch, so those filters leave none."""
    stamp = "" if filters.agent or filters.branch else notes_stamp(project)
    if not stamp:
        return []
    cached = caches.load(project, _CACHE)
    if isinstance(cached, list) and cached[0] == stamp:
        notes = list(map(SearchableNote._make, cached[1:]))
    else:
        from recall.notes.folder import load_notes

        notes = list(map(_searchable, load_notes(project)))
        if project.exists:
            caches.save(project, _CACHE, [stamp, *notes])
    return [
        note for note in notes if note.time >= filters.since and (not filters.file or _concerns(note, filters.file))
    ]


def drop_cached_notes(project: Project) -> None:
    files.remove(project.path(CACHE, _CACHE))
    for root in known.known_roots():
        try:
            files.remove(open_project(root).path(CACHE, _CACHE))
        except (OSError, RecallError):
            continue


def _searchable(note: Note) -> SearchableNote:
    from recall.notes.note import ACTIVE, title

    passages = list(cut(note.text)) or [""]
    labelled = [" ".join((passages[0], note.type, *note.tags, *note.paths)), *passages[1:]]
    body = body_of([Passage(note.id, "", USER, text) for text in labelled]).decode()
    is_standing = note.status == ACTIVE
    heading = title(note) if is_standing else f"({note.status}) {title(note)}"
    return SearchableNote(note.id, note.updated, heading, is_standing, list(note.paths), passages, body)


def _concerns(note: SearchableNote, file: str) -> bool:
    from fnmatch import fnmatchcase

    return any(is_file(path, file) or is_file(file, path.strip("/")) or fnmatchcase(file, path) for path in note.paths)
