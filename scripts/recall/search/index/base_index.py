"""What search asks of an index, with the answers that are the same however it is kept."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from itertools import islice

from recall.base.turn import Turn
from recall.search.index.body import Body
from recall.search.index.documents import Document, Passage, Totals, passages_of
from recall.search.index.query import Filters, Query, path_matches
from recall.search.index.vectors import Embedded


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
        return next(iter(passages_of(self.turns(number))[position:]), Passage("", "", "", ""))

    def passes(self, filters: Filters) -> Callable[[int], bool]:
        """A test for the sessions that the filters let through."""
        names = {name for each in self.documents() for name in each.branches} if filters.branch else set()
        branches = names & {filters.branch} or {name for name in names if filters.branch in name}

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
