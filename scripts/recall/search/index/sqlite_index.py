"""The index in SQLite. FTS5 narrows all sessions down to a few dozen, which `ranking` then reads closely."""

from __future__ import annotations

import json
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from recall.base.turn import Turn
from recall.history.catalog import Catalog
from recall.history.read import turns_at
from recall.search.index import vectors
from recall.search.index.base_index import Index
from recall.search.index.body import Body
from recall.search.index.documents import Document, SessionSummary, Totals
from recall.search.index.query import Query
from recall.store.project import Project

if TYPE_CHECKING:
    from sqlite3 import Connection

_NEWEST_FIRST = "ended DESC, session DESC"


class SqliteIndex(Index):
    """Use it with the store locked."""

    def __init__(self, project: Project, database: Connection) -> None:
        self.database = database
        self._project = project
        self._documents: dict[int, Document] = {}

    def totals(self) -> Totals:
        return Totals(*self._row("SELECT count(*), ifnull(sum(terms), 0) FROM documents"))

    def frequency(self, term: str) -> int:
        return int(self._row("SELECT count(*) FROM words WHERE words MATCH ?", _literal(term))[0])

    def matching(self, query: Query) -> list[int]:
        wanted = " AND ".join([*map(_literal, query.phrases), f"({' OR '.join(map(_literal, query.weights))})"])
        sql = "SELECT number FROM words JOIN documents ON number = words.rowid WHERE words MATCH ?"
        return [number for (number,) in self.database.execute(f"{sql} ORDER BY rank, {_NEWEST_FIRST}", (wanted,))]

    def numbers(self) -> list[int]:
        return [number for (number,) in self.database.execute(f"SELECT number FROM documents ORDER BY {_NEWEST_FIRST}")]

    def document(self, number: int) -> Document:
        if number not in self._documents:
            summary, *rest = json.loads(self._row("SELECT document FROM contents WHERE number = ?", number)[0])
            summary = SessionSummary(*summary)
            self._documents[number] = Document(summary._replace(files=tuple(summary.files)), *rest)
        return self._documents[number]

    def body(self, number: int) -> Body:
        return Body(self._row("SELECT body FROM words WHERE rowid = ?", number)[0])

    def turns(self, number: int) -> list[Turn]:
        session = self.document(number).summary.session
        places = Catalog(self._project, self.database).session_places(session)
        return turns_at(self._project, (place for place in places if place.header.turn.session == session))

    def embedded(self, model: str) -> Iterator[vectors.Embedded]:
        return vectors.of_model(self.database, model)

    def _row(self, sql: str, *values: object) -> Any:
        from sqlite3 import DatabaseError

        if not (rows := self.database.execute(sql, values).fetchall()):
            raise DatabaseError("a row is missing")
        return rows[0]


def _literal(terms: str) -> str:
    """Terms hold no quotes, so between quotes nothing in them is FTS5's syntax."""
    return f'"{terms[:-1]}"*' if terms.endswith("*") else f'"{terms}"'
