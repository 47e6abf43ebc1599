"""Finding where terms stand in a body, which is a session or a note as `documents.body_of` writes it."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable
from itertools import accumulate

from recall.search.index.documents import MARKS


class Body:
    """A place counts terms from the start, and a position counts passages."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._lines = text.split("\n")[:-1]
        self._ends = list(accumulate(line.count(" ") - 1 for line in self._lines))
        self._offsets = list(accumulate(len(line) + 1 for line in self._lines))
        self.length = self._ends[-1] if self._ends else 0
        # Subagents' reports come last.
        own = (end for end, line in zip(self._ends, self._lines) if not line.startswith(MARKS[-1]))
        self.own_length = max(own, default=0)

    def places(self, terms: str) -> list[int]:
        """Where a term stands, or a run of them."""
        found: list[int] = []
        sought, spaces, done = needle(terms), 0, 0
        while (at := self.text.find(sought, done + 1 if found else 0)) >= 0:
            spaces, done = spaces + self.text.count(" ", done, at), at
            found.append(spaces - bisect_right(self._offsets, at))  # each line has one space more than it has terms
        return found

    def positions_at(self, places: Iterable[int]) -> list[int]:
        return [bisect_right(self._ends, place) for place in places]

    def mark(self, position: int) -> int:
        """The place of a passage's mark in `MARKS`."""
        return MARKS.index(self._lines[position].partition(" ")[0])


def needle(terms: str) -> str:
    """The substring that finds a term, or a run of terms, in a body. A final "*" makes it a prefix."""
    return f" {terms[:-1]}" if terms.endswith("*") else f" {terms} "
