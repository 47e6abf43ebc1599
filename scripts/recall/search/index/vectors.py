"""The passages' vectors as the index stores them: a row a session. Nothing here needs numpy.

Each vector is kept with a checksum of its passage, which is how it outlives its session's being indexed again.
"""

from __future__ import annotations

from array import array
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple
from zlib import crc32

from recall.search.index.documents import WORK, Passage

if TYPE_CHECKING:
    from sqlite3 import Connection

CLOSE = 0.3  # a cosine; below it, unrelated sentences are about as likely


class Embedded(NamedTuple):
    number: int
    is_complete: bool  # false once the session has gone on
    positions: Sequence[int]  # of the passages that have vectors
    data: bytes


class Similarity(NamedTuple):
    score: float  # from 0 to 1
    cosines: Sequence[float]  # one a vector

    @property
    def is_close(self) -> bool:
        """Whether it is close enough to be a result with none of the query's words."""
        return max(self.cosines) >= CLOSE


def embeddable(passages: Sequence[Passage]) -> dict[int, str]:
    """Texts by their position. Commands and paths are found by their words, and mean little to a sentence model."""
    return {position: passage.text for position, passage in enumerate(passages) if passage.role != WORK}


def key_of(text: str) -> int:
    return crc32(text.encode(errors="replace"))


def of_model(index: Connection, model: str) -> Iterator[Embedded]:
    sql = "SELECT number, is_complete, positions, data FROM vectors JOIN documents USING (session) WHERE length(data)"
    for number, is_complete, positions, data in index.execute(sql) if model_of(index) == model else ():
        yield Embedded(number, bool(is_complete), array("I", positions), data)


def by_key(index: Connection, session: str) -> dict[int, bytes]:
    for packed, data in index.execute("SELECT keys, data FROM vectors WHERE session = ? AND length(data)", (session,)):
        width = len(data) // len(keys := array("I", packed))
        return {key: data[at * width : (at + 1) * width] for at, key in enumerate(keys)}
    return {}


def keep(index: Connection, session: str, texts: Mapping[int, str], new: Mapping[int, bytes] | None = None) -> None:
    """Store a session's vectors anew with any `new` ones, and drop those of text that it no longer holds."""
    known = {**by_key(index, session), **(new or {})}
    if not known and new is None:
        index.execute("DELETE FROM vectors WHERE session = ?", (session,))
        return
    keys = {position: key for position, text in texts.items() if (key := key_of(text)) in known}
    packed = (bytes(array("I", numbers)) for numbers in (keys.keys(), keys.values()))
    row = (session, len(keys) == len(texts), *packed, b"".join(known[key] for key in keys.values()))
    index.execute("REPLACE INTO vectors VALUES (?, ?, ?, ?, ?)", row)


def adopt(index: Connection, model: str) -> None:
    """Make the index this model's. Another model's vectors are deleted, since they cannot be compared."""
    if model_of(index) != model:
        index.execute("DELETE FROM vectors")
        index.execute("UPDATE state SET model = ?", (model,))


def next_waiting(index: Connection) -> tuple[int, str] | None:
    """The number and the key of the newest session that lacks vectors."""
    complete = "SELECT session FROM vectors WHERE is_complete"
    sql = f"SELECT number, session FROM documents WHERE session NOT IN ({complete}) ORDER BY ended DESC LIMIT 1"
    return next(iter(index.execute(sql).fetchall()), None)


def count_waiting(index: Connection, model: str) -> int:
    (wanted,) = index.execute("SELECT total(embeddable) FROM documents").fetchone()
    (held,) = index.execute("SELECT total(length(positions)) FROM vectors").fetchone()
    return int(wanted - (held // array("I").itemsize if model_of(index) == model else 0))


def model_of(index: Connection) -> str:
    return str(index.execute("SELECT model FROM state").fetchone()[0])
