"""The passages' vectors as the index stores them: a row a session. Nothing here needs numpy."""

from __future__ import annotations

from array import array

from recall.search.documents import WORK, Passage

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence
    from sqlite3 import Connection


def is_worth_embedding(passage: Passage) -> bool:
    """Commands and paths are found by their words, and mean little to a model of sentences."""
    return passage.role != WORK


def by_text(database: Connection, number: int) -> dict[str, bytes]:
    """A session's vectors by their passages' text, which is how they outlive its being indexed again."""
    row = database.execute("SELECT positions, data FROM vectors WHERE number = ?", (number,)).fetchone()
    if not row or not row[0]:
        return {}
    positions, data = array("I", row[0]), row[1]
    width = len(data) // len(positions)
    texts = dict(database.execute("SELECT position, text FROM passages WHERE number = ?", (number,)))
    return {texts[position]: data[at * width : (at + 1) * width] for at, position in enumerate(positions)}


def save(database: Connection, number: int, passages: Sequence[Passage], embedded: Mapping[str, bytes]) -> None:
    wanted = [position for position, passage in enumerate(passages) if is_worth_embedding(passage)]
    positions = array("I", (position for position in wanted if passages[position].text in embedded))
    data = b"".join(embedded[passages[position].text] for position in positions)
    row = (number, len(positions) == len(wanted), bytes(positions), data)
    database.execute("REPLACE INTO vectors VALUES (?, ?, ?, ?)", row)
