"""Scoring sessions and notes by their words.

A score is BM25 (Robertson and Zaragoza, 2009) over the whole body, plus BM25 over its best window of about a hundred
words. Windows have one size and overlap, so they serve a chat of one-liners as well as a long report, and an answer
is scored together with its question. Neighbours in the query that stand together in the text count once more.
"""

from __future__ import annotations

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate
from math import log
from typing import NamedTuple

from recall.search.index.documents import DATE_MARK, MARKS, Totals
from recall.search.index.query import Query
from recall.text.terms import analyse

_HALF_WINDOW = 50  # terms
_BODY_SHARE = 0.4  # of a score; the rest is the window's
_RUN_WEIGHT = 0.25
_BODY_K1, _BODY_B = 1.0, 0.6
_WINDOW_K1 = 0.6  # low, since one more of the query's terms says more than a repeat does
# By a passage's mark: a report explains, a command shows, and narration only announces.
_PASSAGE_WEIGHTS = (1.0, 0.7, 0.5, 0.7)
_DELEGATED_SHARE = 0.75  # of a score that needs a subagent's report, which is long and touches on everything
_TITLE_SHARE = 0.15  # of what a score lacks, made up by a title that holds the whole query


class Body:
    """A session or a note as `documents.body_of` writes it, in which terms can be found.

    A place counts terms from the start, and a position counts passages.
    """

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


class Match(NamedTuple):
    score: float  # from 0 to 1, which is all of the query many times over
    body: Body
    places: dict[str, list[int]]  # where each term and run is in the body
    weights: Mapping[str, float]  # the weight of each in a window


def rank(query: Query, bodies: Sequence[Body], totals: Totals) -> list[Match]:
    places = [_find(query, body) for body in bodies]
    in_body, in_window = _weights(query, places, totals)
    most_in_body, most_in_window = sum(in_body.values()), sum(in_window.values())
    average = max(totals.size, 1) / max(totals.sessions, 1)

    def score_of(found: Mapping[str, list[int]], length: int) -> float:
        half = _BODY_K1 * (1 - _BODY_B + _BODY_B * length / average)
        whole = sum(in_body[term] * len(at) / (len(at) + half) for term, at in found.items())
        return _BODY_SHARE * whole / most_in_body + (1 - _BODY_SHARE) * _best_window(found, in_window) / most_in_window

    matches = []
    for body, found in zip(bodies, places):
        score = score_of(found, body.length)
        if (end := body.own_length) < body.length:
            own = {term: kept for term, at in found.items() if (kept := [place for place in at if place < end])}
            score = max(score_of(own, end), _DELEGATED_SHARE * score)
        matches.append(Match(score, body, found, in_window))
    return matches


def with_title(match: Match, title: str) -> Match:
    """A session that is named for the query's words is about them, where another may only mention them."""
    terms = set(" ".join(analyse(title)).split())
    asked = {term: weight for term, weight in match.weights.items() if " " not in term}
    share = sum(weight for term, weight in asked.items() if term in terms) / (sum(asked.values()) or 1)
    return match._replace(score=match.score + (1 - match.score) * _TITLE_SHARE * share**2)


def fused(by_words: float, by_meaning: float) -> float:
    return (by_words + by_meaning) / 2


def best_passage(match: Match, query: Query, cosines: Mapping[int, float]) -> int:
    """The position of the passage to show. One with a quoted phrase wins, and ties go to the latest."""
    body, most = match.body, sum(match.weights.values())
    scores = dict(cosines)
    for term, places in match.places.items():
        weight = 0 if term[0] == DATE_MARK else match.weights[term] / most
        for position, count in Counter(body.positions_at(places)).items():
            scores[position] = scores.get(position, 0) + weight * count / (count + _WINDOW_K1 / 2)
    quoting = [set(body.positions_at(body.places(phrase))) for phrase in query.phrases]

    def merit(position: int) -> tuple[int, float, int]:
        phrases = sum(position in positions for positions in quoting)
        return phrases, scores[position] * _PASSAGE_WEIGHTS[body.mark(position)], position

    return max(scores, key=merit, default=0)


def shown_terms(match: Match, query: Query) -> dict[str, float]:
    """The terms to highlight, with their weights. Stop words between the query's terms are not among them."""
    found = [run for run in reversed(query.weights) if run in match.places]
    quoted = {term: 0.0 for phrase in query.phrases for term in phrase.split()}
    return quoted | {term: match.weights[run] for run in found for term in run.split()}


def _find(query: Query, body: Body) -> dict[str, list[int]]:
    return {terms: places for terms in (*query.weights, *query.runs) if (places := body.places(terms))}


def _weights(
    query: Query, places: Sequence[Mapping[str, list[int]]], totals: Totals
) -> tuple[dict[str, float], dict[str, float]]:
    """Each term's weight in a body and in a window. Frequencies that the index lacks come from these bodies."""
    in_body, in_window = {}, {}
    all_windows = totals.size / (2 * _HALF_WINDOW) + totals.sessions
    for term, weight in (*query.weights.items(), *((run, _RUN_WEIGHT) for run in query.runs)):
        held = [found[term] for found in places if term in found]
        if held or term in query.weights:
            sessions = query.frequencies.get(term, len(held))
            windows = sum(len({at // (2 * _HALF_WINDOW) for at in each}) for each in held) / max(len(held), 1)
            in_body[term] = weight * _idf(sessions, totals.sessions)
            in_window[term] = weight * _idf(sessions * windows, all_windows)
    return in_body, in_window


def _idf(holding: float, among: float) -> float:
    return log(1 + (max(among - holding, 0) + 0.5) / (holding + 0.5))


def _best_window(found: Mapping[str, list[int]], weights: Mapping[str, float]) -> float:
    windows: dict[int, float] = {}
    everywhere = 0.0
    for term, places in found.items():
        weight = weights[term]
        if term[0] == DATE_MARK:  # it is written once, and holds for all that follows
            everywhere += weight / (1 + _WINDOW_K1)
            continue
        halves = [at // _HALF_WINDOW for at in places]
        for window, count in Counter(halves + [half - 1 for half in halves]).items():
            windows[window] = windows.get(window, 0) + weight * count / (count + _WINDOW_K1)
    return everywhere + max(windows.values(), default=0)
