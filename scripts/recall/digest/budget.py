"""Choosing the lines of a timeline that fit its room."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from heapq import heapify, heappop, heappush
from itertools import accumulate
from math import pow, sqrt

import textrank
from recall.digest.rows import ANSWERED, DEED, LAST_REPORT, RANKED, USERS
from recall.digest.timeline import Line
from recall.store.settings import Settings

# As shares of `max_context_chars`: the most for each reason, the least for ranked sentences, and what a short thread
# leaves unused.
_SHARES = {USERS: 0.55, LAST_REPORT: 0.17, ANSWERED: 0.09, DEED: 0.08}
_LEAST_RANKED, _UNUSED = 0.1, 0.52
_LONG_THREAD = 70_000  # characters of all its lines; such a thread leaves nothing unused
_OLDEST = 0.3  # the weight of the first turn's sentences, beside the last turn's
_SAME_TURN = 0.8  # of a sentence's worth, for each that its turn has been given


class _Chosen:
    """Lines, by their places, and about how many characters they take."""

    def __init__(self, lines: Sequence[Line]) -> None:
        self.lines, self.size = lines, 0
        self.places: set[int] = set()
        self._unopened = {line.place for line in lines if line.why == USERS}  # an answer is of no use without those
        self._labelled: set[tuple[int, str]] = set()

    def add(self, at: int, limit: float) -> bool:
        line = self.lines[at]
        before = (f"  - {line.label}", line.sentence.lead, line.sentence.columns)
        labels = {(line.place, each) for each in before} - self._labelled
        cost = len(line.sentence.text) + 2 + sum(len(label) + 2 for _, label in labels if label)
        if self.size + cost > limit or (line.why != USERS and line.place in self._unopened):
            return False
        self.size += cost
        self.places.add(at)
        self._labelled |= labels
        self._unopened.discard(line.place)
        return True


def choose(lines: Sequence[Line], said: str, settings: Settings) -> list[Line]:
    """Oldest first. `said` is what the other sections say."""
    ceiling, chosen = settings.max_context_chars, _Chosen(lines)
    room = ceiling - len(said)
    for why, share in _SHARES.items():
        limit = min(chosen.size + max(share * ceiling, 200), room)
        own = [at for at, line in enumerate(lines) if line.why == why]
        own.sort(key=lambda at: (why == USERS and not lines[at].place, lines[at].weight, at), reverse=True)
        for at in own:
            chosen.add(at, limit)
    # The user's words go last, so what is left is first for older messages of theirs that say more than "yes".
    for at, line in reversed(list(enumerate(lines))):
        is_opening = line.why == USERS and not line.weight
        if is_opening and at not in chosen.places and len(textrank.terms(line.sentence.text)) > 1:
            chosen.add(at, room)
    unused = _UNUSED * max(1 - sum(len(line.sentence.text) for line in lines) / _LONG_THREAD, 0)
    _add_ranked(chosen, said, min(max(room - unused * ceiling, chosen.size + _LEAST_RANKED * ceiling), room), settings)
    return [lines[at] for at in sorted(chosen.places)]


def _add_ranked(chosen: _Chosen, said: str, limit: float, settings: Settings) -> None:
    """The sentences that TextRank finds central, and whose terms, weighed by TF-IDF, are most news for their length."""
    lines, texts = chosen.lines, [line.sentence.text for line in chosen.lines]
    start = sum(total > settings.max_input_chars for total in accumulate(map(len, reversed(texts))))
    vectors = textrank.Vectors([textrank.terms(text) for text in texts[start:]])
    recency = (_OLDEST + (1 - _OLDEST) * (line.place + 1) / (lines[-1].place + 1) for line in lines[start:])
    favour = [(line.weight if line.why == RANKED else 1.5) * each for line, each in zip(lines[start:], recency)]
    central = textrank.rank(vectors, favour, tolerance=1e-3)
    told = {texts[at] for at in chosen.places}
    told.update(textrank.terms(" ".join([said, *told])))
    given: Counter[int] = Counter()

    def worth(at: int) -> float:
        line, text, terms = lines[at], texts[at], dict.fromkeys(vectors.documents[at - start])
        news = [vectors.idf[term] for term in terms if term not in told]
        # A report's sentence with no new term may still deny an earlier one.
        if text in told or (line.weight < 1 and len(news) * 2 < len(terms)) or len(terms) < 2 or not line.label:
            return 0
        prose = sum(map(len, text.split("`")[::2])) / len(text)  # names in code can be looked up, and reasons cannot
        merit = favour[at - start] * _SAME_TURN ** given[line.place] * prose / pow(len(text) + 40, 0.6)
        return merit * sqrt(central[at - start] * (sum(news) + 0.1))

    # Worth only falls as more is told, so it need be worked out again only for the sentence at the top.
    queue = [(-worth(at), at) for at in range(start, len(lines)) if at not in chosen.places]
    heapify(queue)
    while queue and sum(given.values()) < settings.summary_sentences and chosen.size < limit - 40:
        known, at = heappop(queue)
        if (now := worth(at)) < -known:
            heappush(queue, (-now, at))
        elif now and chosen.add(at, limit):
            told.update([texts[at], *vectors.documents[at - start]])
            given[lines[at].place] += 1
