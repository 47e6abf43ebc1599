"""What search asks of an index, and the two ways to answer: from SQLite, or from the history read into memory."""

from __future__ import annotations

import json
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING, Any

from recall import RULES
from recall.base.ids import stable_id
from recall.base.turn import Turn
from recall.history.catalog import Catalog
from recall.history.read import all_sessions, turns_at
from recall.search.index.deeds import Deed, deeds_of
from recall.search.index.documents import Document, Passage, SessionSummary, Totals, body_of, document_of, passages_of
from recall.search.index.query import Filters, Query, path_matches
from recall.search.index.ranking import Body, needle, rank
from recall.search.index.vectors import Embedded, of_model
from recall.store.project import Project

if TYPE_CHECKING:
    from sqlite3 import Connection

_NEWEST_FIRST = "ended DESC, session DESC"


class Index(ABC):
    """Sessions go by numbers that mean nothing outside one use of the index."""

    @abstractmethod
    def totals(self) -> Totals: ...

    @abstractmethod
    def frequency(self, term: str) -> int:
        """How many sessions hold the term, or with a final "*" any term that begins so."""

    @abstractmethod
    def matching(self, query: Query) -> Iterable[int]:
        """The sessions with all the phrases and any of the terms, the likeliest first."""

    @abstractmethod
    def numbers(self) -> Iterable[int]:
        """Of all sessions, the newest first."""

    @abstractmethod
    def document(self, number: int) -> Document: ...

    @abstractmethod
    def body(self, number: int) -> Body: ...

    @abstractmethod
    def turns(self, number: int) -> list[Turn]: ...

    @abstractmethod
    def deeds(self, key: str, since: str, until: str) -> list[Deed]:
        """Those with this key from `since` and before `until`, the latest first."""

    def embedded(self, model: str) -> Iterable[Embedded]:
        """The sessions that have vectors from the model with this fingerprint."""
        return ()

    def documents(self) -> Iterator[Document]:
        return map(self.document, self.numbers())

    def candidates(self, query: Query, filters: Filters, count: int) -> list[int]:
        return list(islice(filter(self.passes(filters), self.matching(query)), count))

    def newest(self, filters: Filters, limit: int, offset: int) -> list[int]:
        return list(islice(islice(filter(self.passes(filters), self.numbers()), offset, None), limit))

    def passage(self, number: int, position: int) -> Passage:
        """Its text is read from the history, so the index need not hold it."""
        if number not in self._passages:
            self._passages[number] = passages_of(self.turns(number))
        return _at(self._passages[number], position)

    @cached_property
    def _passages(self) -> dict[int, list[Passage]]:
        return {}

    def passes(self, filters: Filters) -> Callable[[int], bool]:
        """A test for the sessions that the filters let through."""
        names = {name for each in self.documents() for name in each.branches} if filters.branch else set()
        wanted = filters.branch.casefold()
        holding = {name for name in names if wanted in name.casefold()}
        branches = names & {filters.branch} or {name for name in holding if name.casefold() == wanted} or holding

        def test(number: int) -> bool:
            summary, own_branches, *_ = self.document(number)
            return (
                filters.agent in ("", summary.agent)
                and summary.ended >= filters.since
                and (not filters.until or summary.started < filters.until)
                and (not filters.branch or not branches.isdisjoint(own_branches))
                and (not filters.file or any(path_matches(path, filters.file) for path in summary.files))
            )

        return test if any(filters) else lambda _: True


class SqliteIndex(Index):
    """FTS5 narrows all sessions down to a few dozen, which `ranking` then reads closely. Needs the store's lock."""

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
        return turns_of(Catalog(self._project, self.database), self.document(number).summary.session)

    def passage(self, number: int, position: int) -> Passage:
        """Only its turn is read, unless that must be redacted anew: a secret's name may be in an earlier turn."""
        ids = self._row("SELECT turns FROM contents WHERE number = ?", number)[0].split()[: position + 1]
        places = Catalog(self._project, self.database).places_of(ids[position:])
        expected = (RULES, self.document(number).summary.session)
        if {(place.header.rules, place.header.turn.session) for place in places} != {expected}:
            return super().passage(number, position)
        return _at(passages_of(turns_at(self._project, places)), ids.count(ids[-1]) - 1)

    def deeds(self, key: str, since: str, until: str) -> list[Deed]:
        sql = "SELECT key, time, turn FROM deeds WHERE key = ? AND time >= ? AND time < ? ORDER BY time DESC, turn DESC"
        return list(map(Deed._make, self.database.execute(sql, (key, since, until))))

    def embedded(self, model: str) -> Iterator[Embedded]:
        return of_model(self.database, model)

    def _row(self, sql: str, *values: object) -> Any:
        from sqlite3 import DatabaseError

        if not (rows := self.database.execute(sql, values).fetchall()):
            raise DatabaseError("a row is missing")
        return rows[0]


def turns_of(catalog: Catalog, session: str) -> list[Turn]:
    """Of the session with exactly this id."""
    places = catalog.session_places(session)
    return turns_at(catalog.project, (place for place in places if place.header.turn.session == session))


def _at(passages: list[Passage], position: int) -> Passage:
    return next(iter(passages[position:]), Passage("", "", "", ""))


def _literal(terms: str) -> str:
    """Terms hold no quotes, so between quotes nothing in them is FTS5's syntax."""
    return f'"{terms[:-1]}"*' if terms.endswith("*") else f'"{terms}"'


class MemoryIndex(Index):
    """Made for one question, where SQLite cannot keep an index. It gives the same answers, slowly."""

    def __init__(self, project: Project) -> None:
        sessions = filter(None, all_sessions(project))
        self._sessions = sorted(sessions, key=lambda turns: (turns[-1].time, stable_id(turns[0].session)), reverse=True)
        self._documents = list(map(document_of, self._sessions))

    @cached_property
    def _bodies(self) -> list[Body]:
        return [Body(body_of(passages_of(turns))) for turns in self._sessions]

    @cached_property
    def _deeds(self) -> list[Deed]:
        return sorted((deed for turns in self._sessions for deed in deeds_of(turns)), reverse=True)

    def deeds(self, key: str, since: str, until: str) -> list[Deed]:
        return [deed for deed in self._deeds if deed.key == key and since <= deed.time < until]

    def totals(self) -> Totals:
        return Totals(len(self._bodies), sum(body.length for body in self._bodies))

    def frequency(self, term: str) -> int:
        return sum(needle(term) in body.text for body in self._bodies)

    def matching(self, query: Query) -> list[int]:
        bodies = {
            number: body
            for number, body in enumerate(self._bodies)
            if all(needle(phrase) in body.text for phrase in query.phrases)
            and any(needle(term) in body.text for term in query.weights)
        }
        matches = dict(zip(bodies, rank(query, list(bodies.values()), self.totals())))
        return sorted(matches, key=lambda number: -matches[number].score)

    def numbers(self) -> range:
        return range(len(self._sessions))

    def document(self, number: int) -> Document:
        return self._documents[number]

    def body(self, number: int) -> Body:
        return self._bodies[number]

    def turns(self, number: int) -> list[Turn]:
        return self._sessions[number]
