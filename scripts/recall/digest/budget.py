"""Spend the size budget on the lines that tell most that is new for their length."""

from __future__ import annotations

from heapq import heapify, heappop, heappush

from recall.digest.layout import ESSENTIAL, TITLE, Line, cost, heading_cost
from recall.digest.text import one_line
from textrank import Vectors

_USUAL_TERMS = 9  # an ordinary sentence has this many terms,
_USUAL_LENGTH = 110  # in this many characters; its value is its worth
_OVERHEAD = 30  # characters that any line costs a reader, so that fragments are no bargain
_USED_ONCE = 0.5  # the news in a term that nothing else mentions, such as a line number
_SAID = 0.4  # what is left of a term's news each time that the digest uses it
_DIMINISHING = 0.75  # twice the terms are not twice the news
_LEAST_VALUE = 0.02
_SAME = 0.8  # the share of a line's terms that makes it a repeat of another
_SHORTEST_LINE = 25


class _Digest:
    def __init__(self, terms: set[str], vectors: Vectors, room: int) -> None:
        self.room = room
        self.lines: set[Line] = set()
        self._sections = {TITLE}
        self._said: list[set[str]] = []
        postings = vectors.postings
        self._news = {term: 1.0 if len(postings[term]) > 1 else _USED_ONCE for term in terms}

    def value(self, lines: list[Line]) -> float:
        """What they would add, for the room that they take."""
        gain = size = 0.0
        for line in lines:
            length = (len(line.text) + _OVERHEAD) / (_USUAL_LENGTH + _OVERHEAD)
            size += length
            if line.terms:
                news = sum(map(self._news.__getitem__, line.terms)) / _USUAL_TERMS
                gain += line.worth * news**_DIMINISHING
            else:
                gain += line.worth * length
        return gain / size

    def repeats(self, line: Line) -> bool:
        if line.parent in self.lines:
            return False  # the items of a list often differ in a word, and a gap in it would mislead
        terms = set(line.terms)
        return len(terms) > 1 and max(map(len, map(terms.intersection, self._said)), default=0) >= _SAME * len(terms)

    def lacking(self, line: Line) -> list[Line]:
        """The line and all that it needs, but for what is there already."""
        found = [line]
        for each in found:
            found += [
                other for other in dict.fromkeys(each.required()) if other not in self.lines and other not in found
            ]
        return found

    def add(self, lines: list[Line]) -> bool:
        sections = {line.section for line in lines} - self._sections
        price = sum(map(cost, lines)) + sum(map(heading_cost, sections))
        if price > self.room:
            return False
        self.room -= price
        self._sections |= sections
        self.lines.update(lines)
        for line in lines:
            self._said.append(set(line.terms))
            for term in self._said[-1]:
                self._news[term] *= _SAID
        return True


def choose(lines: list[Line], vectors: Vectors, room: int) -> list[Line]:
    """The lines to write in `room` characters: the essential ones, then the best value for as long as any fits."""
    digest = _Digest({term for line in lines for term in line.terms}, vectors, room)
    for line in sorted((line for line in lines if line.worth >= ESSENTIAL), key=lambda line: -line.worth):
        line.text = one_line(line.text, room // 3)
        if line not in digest.lines:
            digest.add(digest.lacking(line))
    # Values fall as the digest grows, so each is worked out afresh only when it heads the queue. The exception is a
    # line that needs another: it is queued again once that one is paid for.
    queue = [(-digest.value([line]), place) for place, line in enumerate(lines) if 0 < line.worth < ESSENTIAL]
    heapify(queue)
    cheaper_with: dict[Line, dict[int, None]] = {}
    while queue and digest.room >= _SHORTEST_LINE:
        _, place = heappop(queue)
        line = lines[place]
        if line in digest.lines or len(line.text) > digest.room:
            continue
        bundle = digest.lacking(line)
        value = min(digest.value(bundle), digest.value([line]))
        for other in bundle[1:]:
            cheaper_with.setdefault(other, {})[place] = None
        if value < _LEAST_VALUE:
            continue
        if queue and value < -queue[0][0]:
            heappush(queue, (-value, place))
        elif not digest.repeats(line) and digest.add(bundle):
            for waiting in [each for other in bundle for each in cheaper_with.pop(other, ())]:
                heappush(queue, (-digest.value([lines[waiting]]), waiting))
    return [line for line in lines if line in digest.lines]
