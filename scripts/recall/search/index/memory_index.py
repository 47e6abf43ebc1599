"""An index made in memory for one question, where SQLite cannot keep one. It gives the same answers, slowly."""

from __future__ import annotations

from functools import cached_property

from recall.base.ids import stable_id
from recall.base.turn import Turn
from recall.history.read import all_sessions
from recall.search.index.base_index import Index
from recall.search.index.body import Body, needle
from recall.search.index.documents import Document, Totals, body_of, document_of, passages_of
from recall.search.index.query import Query
from recall.search.index.ranking import rank
from recall.store.project import Project


class MemoryIndex(Index):
    def __init__(self, project: Project) -> None:
        sessions = filter(None, all_sessions(project))
        self._sessions = sorted(sessions, key=lambda turns: (turns[-1].time, stable_id(turns[0].session)), reverse=True)
        self._documents = list(map(document_of, self._sessions))

    @cached_property
    def _bodies(self) -> list[Body]:
        return [Body(body_of(passages_of(turns))) for turns in self._sessions]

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
