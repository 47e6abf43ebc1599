"""The notes' vectors, which the index keeps until a note's text changes."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from recall.base.ids import stable_id
from recall.search.index.notes import SearchableNote, searchable_notes
from recall.search.index.query import NO_FILTERS
from recall.store import database
from recall.store.project import Project, locked

if TYPE_CHECKING:
    from sqlite3 import Connection

    from sentence_encoder import Encoder


def note_vectors(
    project: Project, notes: Sequence[SearchableNote], encoder: Encoder, most_new: int | None = None
) -> dict[str, bytes]:
    """Each note's vectors, by its id. Up to `most_new` notes that lack them are embedded here, as notes are short."""
    from recall.search.meaning.cosines import embed

    def key(note: SearchableNote) -> str:
        return stable_id(encoder.fingerprint, *note.passages)

    def with_new(known: dict[str, bytes]) -> dict[str, bytes]:
        new = [note for note in notes if key(note) not in known][:most_new]
        return {key(note): b"".join(embed(encoder, note.passages)) for note in new}

    def kept(index: Connection) -> dict[str, bytes]:
        known = dict(index.execute("SELECT key, data FROM note_vectors"))
        if new := with_new(known):
            with locked(project):
                current = set(map(key, searchable_notes(project, NO_FILTERS)))
                known = {name: data for name, data in {**known, **new}.items() if name in current}
                with database.transaction(index):
                    database.erase(index, "note_vectors")
                    index.executemany("INSERT INTO note_vectors VALUES (?, ?)", known.items())
        return known

    try:
        known = database.use(project, kept)
    except database.Unavailable:
        known = with_new({})
    return {note.id: known[key(note)] for note in notes if key(note) in known}
