"""The name of a piece of work. Threads, sessions and search results all go by it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from math import sqrt
from typing import NamedTuple

from recall.base import turn as kinds
from recall.base.turn import Statement, Turn, entries, standing
from recall.digest.requests import asked_in, by_request, echo, is_refused, outcome_of, plan_in, typed_in
from recall.digest.work import Work, did_work, files_of, is_brief, prompt_of, report_of
from recall.git.checkout import is_feature_branch
from recall.text.lines import one_line
from recall.text.sentences import heading_of, sentences_of
from recall.text.similarity import telling_terms

_LONGEST_TITLE, _LONGEST_REQUEST = 80, 180
_MOST_TURNS = 60  # the latest, among which the request is looked for, beside the opening ones
_FADING = 0.8  # of a request's work, for each later request
_TALK_CHARS = 3000  # of a report, which count nearly as much as a changed file


class Goal(NamedTuple):
    name: list[Statement]  # what the user, the client, a pull request or a commit calls the work, if anything
    request: list[Statement]  # the sentences of the message that led to the most work
    latest: list[Statement]  # and of the last one that led to any

    @property
    def title(self) -> Statement:
        telling = sorted(self.request, key=lambda each: len(telling_terms(each.text)) < 2)
        first = next(iter(self.name + telling), Statement("", ""))
        return first._replace(text=one_line(first.text, _LONGEST_TITLE).rstrip(".:："))


def title_of(turns: Sequence[Turn]) -> str:
    return goal_of(Work(standing(turns) or turns)).title.text if turns else ""


def goal_of(work: Work) -> Goal:
    groups = by_request([*work.turns[:-_MOST_TURNS][:3], *work.turns[-_MOST_TURNS:]])
    worked = [own for own in groups if did_work(own)] or groups
    requests = {own[0].id: _request(work, own) for own in groups if len(asked_in(own[0])) > 1}
    named = [own for own in groups if requests.get(own[0].id)]
    # A question that came before the work began it only if the work bears its words.
    leading = [own for own in named if own in worked or echo(own[0], worked[0]) > 1]
    own = max(leading, key=lambda own: _credit(groups[groups.index(own) :]), default=worked[0])
    request = requests.get(own[0].id, [])
    latest = next((requests[each[0].id] for each in reversed(named) if each in worked and echo(each[0], each)), [])
    names = (each for each in _names(work.turns, own[0], request) if each.text and work.stands(each))
    if name := next(names, None):
        return Goal([name], request, latest)
    return Goal([], request or next(filter(None, (_request(work, [turn]) for turn in work.turns)), []), latest)


def opening_of(turn: Turn) -> list[str]:
    """The first sentence of its report that has a subject, if there is one near the start."""
    return [each.text for each in sentences_of(report_of(turn))[:4] if len(telling_terms(each.text)) > 2][:1]


def pull_request_title(command: str) -> str:
    """Empty unless the command opens one and gives it a title."""
    found = re.search(r"""\bpr create\b.*? (?:--title|-t)[ =](["'])(.+?)\1""", command)
    return found[2] if found else ""


def _request(work: Work, turns: Sequence[Turn]) -> list[Statement]:
    """The first turn's. A long one is given from the first sentence that bears on what came of it."""
    every = [Statement(text, turns[0].id) for text in work.unstruck(turns[0], typed_in(prompt_of(turns[0])))]
    outcome = outcome_of(turns)
    shared = [min(len(telling_terms(each.text) & outcome), 2) for each in every]
    found: list[Statement] = []
    for said in every[shared.index(max(shared)) if sum(len(each.text) for each in every) > _LONGEST_REQUEST else 0 :]:
        if found and sum(len(each.text) for each in (*found, said)) > _LONGEST_REQUEST:
            break
        found.append(said)
    return found


def _credit(groups: Sequence[Sequence[Turn]]) -> float:
    """The work that the first group's request led to: its own, and later work as far as its terms recur there."""
    request, credit = groups[0][0], 0.0
    for place, turns in enumerate(groups):
        amount = sqrt(len(files_of(turns))) + did_work(turns) + min(len(report_of(turns[0])) / _TALK_CHARS, 0.9)
        likeness = (echo(request, turns) + (not place)) / (sqrt(len(asked_in(request))) + 2)
        credit += amount * likeness * _FADING ** (len(groups) - place)
    return credit


def _names(turns: Sequence[Turn], began: Turn, request: list[Statement]) -> Iterator[Statement]:
    """The best first. A client titles a session by its opening, so that holds only until the work has moved on."""
    before, since = turns[: turns.index(began)], turns[turns.index(began) :]
    titles = list(entries(turns, kinds.TITLE))[::-1]
    yield from (Statement(entry.text, turn.id) for entry, turn in titles if entry.status == kinds.RENAMED)
    for entry, turn in titles:
        first = next(each for each in turns if each.session == turn.session)
        is_one_branch = is_feature_branch(first.branch) and first.branch == turns[-1].branch
        is_first = first.session == began.session and not did_work(before[turns.index(first) :])
        if is_first or is_one_branch or not request or len(asked_in(began) & telling_terms(entry.text)) > 1:
            yield Statement(entry.text, turn.id)
    for entry, turn in list(entries(since, kinds.RECAP))[::-1]:
        yield from (Statement(each.text, turn.id) for each in sentences_of(entry.text)[:1])
    for entry, turn in entries(since, kinds.COMMAND):
        yield Statement(pull_request_title(entry.text), turn.id)
    yield Statement(heading_of(plan_in(prompt_of(began))), began.id)
    plans = (pair for pair in entries(since, kinds.PLAN) if not is_refused(*pair))
    yield from (Statement(heading_of(entry.text), turn.id) for entry, turn in plans)
    if not request:  # it was a log, an address, or "go on"
        yield from (Statement(entry.text, turn.id) for entry, turn in entries(since, kinds.COMMIT))
        for turn in since:
            if did_work([turn]) or not is_brief(prompt_of(turn)) or prompt_of(turn).startswith("/"):
                yield from (Statement(text, turn.id) for text in opening_of(turn))
