"""A session cut where it turns to other work, and the facts that tie each part to a thread."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from recall.base import turn as kinds
from recall.base.ids import stable_id
from recall.base.turn import Turn, entries
from recall.digest.requests import asked_in, by_request, plan_in
from recall.digest.state import unsaved
from recall.digest.work import did_work, files_of, is_brief, prompt_of, report_of
from recall.git.checkout import is_feature_branch
from recall.text.similarity import telling_terms

_MOST_TERMS = 120
_MOST_FILES = 200
_REPORT_CHARS, _PLAN_CHARS = 2000, 200


class Part(NamedTuple):
    """It is kept in the index, so that only a session that has changed is read again."""

    session: str
    teammate: str  # the name; empty for the user
    start: str  # when its first turn began
    end: str  # and its last
    branch: str
    folder: str
    is_scripted: bool
    did_work: bool
    is_committed: bool  # it made commits, and left no change out of them
    opens_briefly: bool  # as with "Carry on"
    asked: list[str]  # the telling terms of its first message
    answered: list[str]  # and of the report on that
    terms: list[str]  # of its last report and its requests
    files: list[str]
    marks: list[str]  # what no other work has: the addresses of its pull requests, and hashes of its plans


def parts_of(turns: Sequence[Turn], teammate: str) -> Iterator[Part]:
    """Of one session. Work on a feature branch ends where the user turns to something else on another branch."""
    own: list[Turn] = []
    for request in by_request(turns):
        rest = request
        if own and is_feature_branch(own[-1].branch) and request[-1].branch not in ("", own[-1].branch):
            left = next(at for at, turn in enumerate(request) if turn.branch not in ("", own[-1].branch))
            cut = left if did_work(request[:left]) else 0  # what it changed before it left belongs to the branch
            yield _part(own + request[:cut], teammate)
            own, rest = [], request[cut:]
        own += rest
    if own:
        yield _part(own, teammate)


def _part(turns: Sequence[Turn], teammate: str) -> Part:
    first, last = turns[0], turns[-1]
    opening = prompt_of(first)
    said = [_reported(last), *map(asked_in, reversed(turns)), *map(_reported, reversed(turns))]
    plans = [entry.text for entry, _ in entries(turns, kinds.PLAN)] + [plan_in(opening)]
    marks = [entry.text for entry, _ in entries(turns, kinds.PULL_REQUEST) if entry.text]
    return Part(
        session=first.session,
        teammate=teammate,
        start=first.time,
        end=last.time,
        branch=last.branch,
        folder=first.folder,
        is_scripted=all(turn.scripted for turn in turns),
        did_work=did_work(turns) or any(entries(turns, kinds.PLAN, kinds.TASK)),
        is_committed=any(entries(turns, kinds.COMMIT)) and not unsaved(turns)[0],
        opens_briefly=is_brief(opening) and len(opening.split()) <= 3 and not opening.startswith("/"),
        asked=sorted(asked_in(first)),
        answered=sorted(_reported(first))[:_MOST_TERMS],
        terms=list(dict.fromkeys(term for terms in said for term in sorted(terms)))[:_MOST_TERMS],
        files=files_of(turns)[:_MOST_FILES],
        marks=marks + [stable_id(plan[:_PLAN_CHARS]) for plan in plans if plan],
    )


def _reported(turn: Turn) -> frozenset[str]:
    return telling_terms(report_of(turn)[:_REPORT_CHARS])
