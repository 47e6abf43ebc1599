"""Adjusting the best hits: the user may have corrected or struck one, or it may be the question itself."""

from __future__ import annotations

import time
from collections.abc import Iterator, Sequence

from recall.base import clock
from recall.history.read import session_turns
from recall.search.hit import Hit
from recall.search.index.backends import Index
from recall.search.index.denials import DENIAL_TERM, denied_subjects
from recall.search.index.query import Filters, Query
from recall.search.session_hits import hit_of
from recall.store import corrections
from recall.store.project import Project
from recall.text.similarity import EVERYDAY_TERMS, topic

REVIEWED = 5  # hits; always as many, so that a later page agrees with an earlier

_CLAIMS = 3  # of those, how many are checked for a correction
_SESSIONS = 8  # in which one is looked for
_ONE_POINT = 160  # characters; "that is wrong" can only mean all of so short a reply
_JUST_ASKED_SECONDS = 3600


def with_corrections(index: Index, query: Query, filters: Filters, hits: Sequence[Hit]) -> list[Hit]:
    """A correction comes before the hit that it corrects, or takes its place if they are of one session."""
    sessions: dict[str, Hit] = {}
    for place, hit in enumerate(hits):
        if place < _CLAIMS and (found := list(_corrections_of(hit, index, query, filters))):
            latest = sorted(found, key=lambda each: each.time)[-1]
            sessions.setdefault(latest.session, latest)
        sessions.setdefault(hit.session, hit)
    return list(sessions.values())


def answers_first(project: Project, hits: Sequence[Hit]) -> list[Hit]:
    """A question that still awaits its answer comes after the other leading hits. The scores keep their order."""
    best = sorted(hits[:REVIEWED], key=lambda hit: len(hits) > 1 and _is_unanswered(project, hit))
    return [*(hit._replace(score=former.score) for hit, former in zip(best, hits)), *hits[REVIEWED:]]


def with_struck_marked(project: Project, hits: Sequence[Hit]) -> list[Hit]:
    struck = [each for each in corrections.load(project, corrections.STRUCK) if not each.teammate]
    if not struck:
        return list(hits)
    from recall.base.turn import Statement
    from recall.store.marks import is_marked
    from textrank import split_sentences

    def holds_any(passage: str, turn: str) -> bool:
        return any(is_marked(Statement(each, turn), struck) for each in split_sentences(passage.replace(" · ", "\n")))

    hits = [hit._replace(ending="") if holds_any(hit.ending.partition(": ")[2], hit.id) else hit for hit in hits]
    return [hit._replace(struck=holds_any(hit.passage, hit.id)) for hit in hits]


def _is_unanswered(project: Project, hit: Hit) -> bool:
    """Whether the hit is a request still without an answer, such as the one that led an agent to this search."""
    if hit.time < clock.from_epoch(time.time() - _JUST_ASKED_SECONDS) and not hit.passage.endswith(("?", "？")):
        return False
    from recall.digest.work import did_work, prompt_of, report_of

    for turn in session_turns(project, hit.session, 1)[-1:]:
        asked, said = topic(prompt_of(turn)), topic(report_of(turn))
        is_echo = len(said & asked) > 1 and len(said - asked) <= 2  # as in "Let me search the memory for …"
        is_about_it = len(topic(hit.passage) & asked) * 2 > len(topic(hit.passage))
        return turn.id == hit.id and is_about_it and not did_work([turn]) and (is_echo or not report_of(turn))
    return False


def _corrections_of(claim: Hit, index: Index, query: Query, filters: Filters) -> Iterator[Hit]:
    terms = topic(claim.passage) - EVERYDAY_TERMS
    if not terms or query.phrases:  # whoever quotes wants those very words
        return
    weights, later = dict.fromkeys(sorted(terms), 1.0), filters._replace(since=max(filters.since, claim.time))
    for number in index.candidates(query._replace(weights=weights, phrases=(DENIAL_TERM,)), later, _SESSIONS):
        body = index.body(number)
        for position in body.positions_at(body.places(DENIAL_TERM)):
            passage = index.passage(number, position)
            is_next = position > 0 and index.passage(number, position - 1).turn == claim.id
            is_that = is_next and (len(claim.passage) < _ONE_POINT or bool(topic(passage.text) & terms))
            fitting = (len(each & terms) * 2 > len(each) if each else is_that for each in denied_subjects(passage.text))
            if passage.time > claim.time and any(fitting):
                yield hit_of(index, number, passage, query.weights, claim.score)
