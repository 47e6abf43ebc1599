"""Giving notes and passages their vectors: the newest session first, and a few seconds' work at a time."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

from recall.base import Progress
from recall.base.errors import RecallError
from recall.base.ids import stable_id
from recall.search.index import vectors
from recall.search.index.backends import SqliteIndex
from recall.search.index.documents import passages_of
from recall.search.index.indexing import consult_file
from recall.search.index.notes import SearchableNote, searchable_notes
from recall.search.index.query import NO_FILTERS
from recall.store import database
from recall.store.opening import locked
from recall.store.project import Project

if TYPE_CHECKING:
    from sqlite3 import Connection

    from sentence_encoder import Encoder

_BATCH = 64  # passages; all that an interruption loses


def embed_new(project: Project, encoder: Encoder, progress: Progress) -> int:
    """Returns how many of the history's passages it embedded. The index is not held while the model works."""
    from recall.search.meaning.cosines import embed

    note_vectors(project, searchable_notes(project, NO_FILTERS), encoder)
    model = encoder.fingerprint
    consult_file(project, lambda index: vectors.adopt(index.database, model))
    done, total = 0, count_waiting(project, model)
    texts = consult_file(project, partial(_store_and_take, model=model, embedded={}))
    while texts:
        embedded = dict(zip(map(vectors.key_of, texts), embed(encoder, texts)))
        done += len(texts)
        texts = consult_file(project, partial(_store_and_take, model=model, embedded=embedded))
        progress(done, max(total, done))
    return done


def count_waiting(project: Project, model: str) -> int:
    """How many passages have no vector from the model with this fingerprint."""
    return consult_file(project, lambda index: vectors.count_waiting(index.database, model))


def drop_vectors(project: Project) -> None:
    consult_file(project, lambda index: vectors.adopt(index.database, ""))


def _store_and_take(index: SqliteIndex, model: str, embedded: dict[int, bytes]) -> list[str]:
    """Store the vectors that were made meanwhile, and return the next texts that lack one."""
    if vectors.model_of(index.database) != model:
        raise RecallError("The vectors were reset while this was embedding", "Run `recall embed` again.")
    while waiting := vectors.next_waiting(index.database):
        number, session = waiting
        texts = vectors.embeddable(passages_of(index.turns(number)))
        vectors.keep(index.database, session, texts, embedded)
        known = vectors.by_key(index.database, session)
        if lacking := [text for text in dict.fromkeys(texts.values()) if vectors.key_of(text) not in known]:
            return lacking[:_BATCH]
    return []


def note_vectors(
    project: Project, notes: Sequence[SearchableNote], encoder: Encoder, most_new: int | None = None
) -> dict[str, bytes]:
    """Each note's vectors, by its id. The index keeps them until the note's text changes.

    Up to `most_new` notes that lack them are embedded here, as notes are short.
    """
    from recall.search.meaning.cosines import embed

    def key(note: SearchableNote) -> str:
        return stable_id(encoder.fingerprint, *note.passages)

    def keep(index: Connection) -> None:
        with locked(project), database.transaction(index):
            current = known.keys() & set(map(key, searchable_notes(project, NO_FILTERS)))
            database.erase(index, "note_vectors")
            index.executemany("INSERT INTO note_vectors VALUES (?, ?)", ((name, known[name]) for name in current))

    known: dict[str, bytes] = {}
    with suppress(database.Unavailable):
        known = database.use(project, lambda index: dict(index.execute("SELECT key, data FROM note_vectors")))
    if new := [note for note in notes if key(note) not in known][:most_new]:
        known |= {key(note): b"".join(embed(encoder, note.passages)) for note in new}
        with suppress(database.Unavailable):
            database.use(project, keep)
    return {note.id: known[key(note)] for note in notes if key(note) in known}
