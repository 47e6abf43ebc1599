"""Which sessions answer a query, and which passage of each shows it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from math import ceil
from typing import TYPE_CHECKING, NamedTuple

from recall.search.hit import SESSION, Hit, excerpt
from recall.search.index.backends import Index
from recall.search.index.documents import AGENT, NARRATION, UNDONE, USER, Passage, changed_files, passages_of
from recall.search.index.query import Filters, Query, path_matches
from recall.search.index.ranking import Match, best_passage, fused, rank, shown_terms, with_title

if TYPE_CHECKING:
    from recall.search.meaning.cosines import Meaning

_SHORTLIST = 30  # sessions that are read closely together
_ADDED_BY_MEANING = 10
_REQUEST_CHARS = 160  # half of what a result shows


class _Closeness(NamedTuple):
    score: float
    cosines: Mapping[int, float]  # by the passage's position
    is_complete: bool
    is_close: bool


_UNEMBEDDED = _Closeness(0, {}, False, False)


def ranked_sessions(index: Index, query: Query, filters: Filters, count: int, meaning: Meaning | None) -> Iterator[Hit]:
    """Each shortlist is ranked by itself and below the one before, so a later page never changes an earlier one."""
    numbers = index.candidates(query._replace(weights=query.subject), filters, ceil(count / _SHORTLIST) * _SHORTLIST)
    first, rest = numbers[:_SHORTLIST], numbers[_SHORTLIST:]
    closeness = _closeness_of(index, filters, numbers, meaning) if meaning else {}
    added = [] if query.phrases else [number for number in _closest(closeness) if number not in first]
    shortlists = [first + added]
    for start in range(0, len(rest), _SHORTLIST):
        shortlists.append([number for number in rest[start : start + _SHORTLIST] if number not in added])
    ceiling = 1.0
    for shortlist in filter(None, shortlists):
        ranked = rank(query, list(map(index.body, shortlist)), index.totals())
        titles = (index.document(number).summary.title for number in shortlist)
        matches = dict(zip(shortlist, map(with_title, ranked, titles)))
        scores = _scores(matches, closeness)
        for number in _best_first(index, scores)[: max(count, 0)]:
            match = matches[number]
            position = best_passage(match, query, closeness.get(number, _UNEMBEDDED).cosines)
            passage = index.passage(number, position)
            yield hit_of(index, number, passage, shown_terms(match, query), ceiling * scores[number])
        count -= len(shortlist)
        ceiling *= min(scores.values())


def newest_sessions(index: Index, filters: Filters, count: int) -> Iterator[Hit]:
    for number in index.newest(filters, count, 0):
        turns = index.turns(number)
        changing = (
            id for path, id in changed_files(turns).items() if filters.file and path_matches(path, filters.file)
        )
        wanted = next(changing, turns[0].id)
        passages = passages_of(turn for turn in turns if turn.id == wanted)
        yield hit_of(index, number, _turn_summary(passages, filters.file.rpartition("/")[2]), {}, 0)


def _best_first(index: Index, scores: Mapping[int, float]) -> list[int]:
    """The sessions' numbers by score. Ties go to the later session, which may overrule the earlier."""
    return sorted(scores, key=lambda number: (scores[number], index.document(number).summary.ended), reverse=True)


def _closeness_of(index: Index, filters: Filters, candidates: Sequence[int], meaning: Meaning) -> dict[int, _Closeness]:
    """How close in meaning the candidates are, and the few closest other sessions, by their numbers."""
    closeness: dict[int, _Closeness] = {}
    wanted, passes, bar = set(candidates), index.passes(filters), 0.0
    for number, is_complete, positions, data in index.embedded(meaning.encoder.fingerprint):
        similarity = meaning.similarity(data)
        if number in wanted or (similarity.is_close and similarity.score > bar and passes(number)):
            cosines = dict(zip(positions, similarity.cosines))
            closeness[number] = _Closeness(similarity.score, cosines, is_complete, similarity.is_close)
            if len(closest := _closest(closeness)) == _ADDED_BY_MEANING:
                bar = closeness[closest[-1]].score
    return closeness


def _closest(closeness: Mapping[int, _Closeness]) -> list[int]:
    close = [number for number, each in closeness.items() if each.is_close]
    return sorted(close, key=lambda number: closeness[number].score, reverse=True)[:_ADDED_BY_MEANING]


def _scores(matches: Mapping[int, Match], closeness: Mapping[int, _Closeness]) -> dict[int, float]:
    """A session that lacks vectors is taken to rank by meaning as it does by words, so it is at no disadvantage."""
    by_words = sorted(matches, key=lambda number: matches[number].score, reverse=True)
    known = sorted((closeness[number].score for number in matches if number in closeness), reverse=True)
    if not known:
        return {number: match.score for number, match in matches.items()}
    scores = {}
    for place, number in enumerate(by_words):
        each = closeness.get(number, _UNEMBEDDED)
        presumed = 0 if each.is_complete else known[min(place, len(known) - 1)]
        scores[number] = fused(matches[number].score, max(each.score, presumed))
    return scores


def _turn_summary(passages: Sequence[Passage], name: str) -> Passage:
    """What was asked for in a turn, then the agent's last line on the file of this name, or else its last words."""
    asked = next((passage.text for passage in passages if passage.role == USER), "")
    told = [passage.text for passage in passages if passage.role in (AGENT, NARRATION)]
    naming = [line for text in told for line in text.splitlines() if name and name in line]
    request = asked if len(asked) <= _REQUEST_CHARS else f"{asked[:_REQUEST_CHARS].rsplit(' ', 1)[0]}…"
    text = "\n".join([request, *(naming or told)[-1:]])
    return passages[0]._replace(text=text) if passages else Passage("", "", "", "")


def hit_of(index: Index, number: int, passage: Passage, weights: Mapping[str, float], score: float) -> Hit:
    session, agent, branch, title, _, ended, _, author, *_ = index.document(number).summary
    shown = excerpt(passage.text, weights)
    identity, time = passage.turn or session, passage.time or ended
    hit = Hit(SESSION, identity, session, agent, time, branch, title, *shown, "", score, passage.role == UNDONE)
    ending = index.document(number).ending(passage.turn).removesuffix(f": {hit.passage}")  # a short report is both
    return hit._replace(ending=ending, author=author)
