"""The notes in the form that ranking reads.

They are kept beside the notes' other caches, not in the index: a user-wide note that is removed must leave every
project on the machine at once.
"""

from __future__ import annotations

from recall import files
from recall.errors import RecallError
from recall.ids import stable_id
from recall.notes import caches
from recall.notes.listing import notes_stamp
from recall.record import Record
from recall.search.documents import USER, VERSION, Passage, body_of, cut
from recall.search.query import NO_FILTERS, Filters, is_file
from recall.store.known import known_roots
from recall.store.project import CACHE, Project, open_project

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from recall.notes.note import Note
    from sentence_encoder import Encoder


_CACHE = "notes-search.json"
_VECTORS = "notes-vectors.json"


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
    if isinstance(cached, list) and cached[0] == [VERSION, stamp]:
        notes = list(map(SearchableNote._make, cached[1:]))
    else:
        from recall.notes.folder import load_notes

        notes = list(map(_searchable, load_notes(project)))
        _keep(project, _CACHE, [[VERSION, stamp], *notes])
    return [
        note for note in notes if note.time >= filters.since and (not filters.file or _concerns(note, filters.file))
    ]


def note_vectors(
    project: Project, notes: Sequence[SearchableNote], encoder: Encoder, most_new: int | None = None
) -> dict[str, bytes]:
    """By the notes' ids. Notes are short and few, so those that lack vectors are given them here."""
    from recall.search.meaning import embed

    def key(note: SearchableNote) -> str:
        return stable_id(encoder.fingerprint, *note.passages)

    cached = caches.load(project, _VECTORS)
    known: dict[str, str] = cached if isinstance(cached, dict) else {}
    if new := [note for note in notes if key(note) not in known][:most_new]:
        current = set(map(key, searchable_notes(project, NO_FILTERS)))
        known = {name: data for name, data in known.items() if name in current}
        known.update((key(note), b"".join(embed(encoder, note.passages)).hex()) for note in new)
        _keep(project, _VECTORS, known)
    return {note.id: bytes.fromhex(known[key(note)]) for note in notes if key(note) in known}


def drop_cached_notes(project: Project) -> None:
    projects = [project]
    for root in known_roots():
        try:
            projects.append(open_project(root))
        except (OSError, RecallError):
            continue
    for each in projects:
        for name in (_CACHE, _VECTORS):
            files.remove(each.path(CACHE, name))


def _keep(project: Project, name: str, value: object) -> None:
    """A search makes no store."""
    if project.exists:
        caches.save(project, name, value)


def _searchable(note: Note) -> SearchableNote:
    from recall.notes.note import ACTIVE, title

    passages = list(cut(note.text)) or [""]
    labelled = [" ".join((passages[0], note.type, *note.tags, *note.paths)), *passages[1:]]
    body = body_of([Passage(note.id, "", USER, text) for text in labelled])
    is_standing = note.status == ACTIVE
    heading = title(note) if is_standing else f"({note.status}) {title(note)}"
    return SearchableNote(note.id, note.updated, heading, is_standing, list(note.paths), passages, body)


def _concerns(note: SearchableNote, file: str) -> bool:
    from fnmatch import fnmatchcase

    return any(is_file(path, file) or is_file(file, path.strip("/")) or fnmatchcase(file, path) for path in note.paths)
