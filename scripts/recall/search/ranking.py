"""Scoring sessions and notes by their words.

A score is BM25 (Robertson and Zaragoza, 2009) over the whole body, plus BM25 over its best window of about a hundred
words. Windows have one size and overlap, so they serve a chat of one-liners as well as a long report, and an answer
is scored together with its question. Neighbours in the query that stand together in the text count once more.
"""

from __future__ import annotations

from bisect import bisect_right
from collections import Counter
from itertools import accumulate
from math import log

from recall.record import Record
from recall.search.documents import DATE_MARK, WORK_MARK
from recall.search.query import Query, needle

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence

    from recall.search.index import Totals

_HALF_WINDOW = 300  # bytes of terms
_BODY_SHARE = 0.4  # of a score; the rest is the window's
_RUN_WEIGHT = 0.25
_BODY_K1, _BODY_B = 1.0, 0.6
_WINDOW_K1 = 0.6  # low, since one more of the query's terms says more than a repeat does
_WORK_DISCOUNT = 0.7  # prose explains, so it is shown in preference to a command with the same words


class Match(Record):
    score: float  # from 0 to 1, which is all of the query many times over
    body: bytes
    places: dict[str, list[int]]  # where each term and run is in the body
    weights: Mapping[str, float]  # what each is worth in a window


def rank(query: Query, bodies: Sequence[bytes], totals: Totals) -> list[Match]:
    places = [_find(query, body) for body in bodies]
    in_body, in_window = _weights(query, places, totals)
    most_in_body, most_in_window = sum(in_body.values()), sum(in_window.values())
    average = max(totals.size, 1) / max(totals.sessions, 1)
    matches = []
    for body, found in zip(bodies, places):
        half = _BODY_K1 * (1 - _BODY_B + _BODY_B * len(body) / average)
        whole = sum(in_body[term] * len(at) / (len(at) + half) for term, at in found.items())
        score = _BODY_SHARE * whole / most_in_body + (1 - _BODY_SHARE) * _best_window(found, in_window) / most_in_window
        matches.append(Match(score, body, found, in_window))
    return matches


def fused(by_words: float, by_meaning: float) -> float:
    return (by_words + by_meaning) / 2


def best_passage(match: Match, query: Query, cosines: Mapping[int, float]) -> int:
    """Its position. One with a quoted phrase comes first, and of equals the last, since the latest word stands."""
    lines = match.body.split(b"\n")
    ends = list(accumulate(len(line) + 1 for line in lines))
    most = sum(match.weights.values())
    scores = dict(cosines)
    for term, places in match.places.items():
        weight = 0 if term[0] == DATE_MARK else match.weights[term] / most
        for position, count in Counter([bisect_right(ends, at) for at in places]).items():
            scores[position] = scores.get(position, 0) + weight * count / (count + _WINDOW_K1 / 2)
    phrases, work = list(map(needle, query.phrases)), WORK_MARK.encode()

    def merit(position: int) -> tuple[int, float, int]:
        line = lines[position]
        return (
            sum(map(line.__contains__, phrases)),
            scores[position] * (_WORK_DISCOUNT if line[:1] == work else 1),
            position,
        )

    return max(scores, key=merit, default=0)


def _find(query: Query, body: bytes) -> dict[str, list[int]]:
    found = {}
    for term in query.weights:
        sought = needle(term)
        before = body.split(sought)[:-1]  # several times faster than finding each in turn
        if before:
            found[term] = [gaps + count * len(sought) for count, gaps in enumerate(accumulate(map(len, before)))]
    for run in query.runs:
        sought = needle(run)
        if places := [at for at in found.get(run.partition(" ")[0], ()) if body.startswith(sought, at)]:
            found[run] = places
    return found


def _weights(
    query: Query, places: Sequence[Mapping[str, list[int]]], totals: Totals
) -> tuple[dict[str, float], dict[str, float]]:
    """Each term's worth in a body and in a window. What the index cannot say is judged from the bodies at hand."""
    in_body, in_window = {}, {}
    all_windows = totals.size / (2 * _HALF_WINDOW) + totals.sessions
    for term, weight in (*query.weights.items(), *((run, _RUN_WEIGHT) for run in query.runs)):
        held = [found[term] for found in places if term in found]
        if held or term in query.weights:
            sessions = query.frequencies.get(term, len(held))
            windows = sum(len({at // (2 * _HALF_WINDOW) for at in each}) for each in held) / max(len(held), 1)
            in_body[term] = weight * _rarity(sessions, totals.sessions)
            in_window[term] = weight * _rarity(sessions * windows, all_windows)
    return in_body, in_window


def _rarity(holding: float, among: float) -> float:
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
