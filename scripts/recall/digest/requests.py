"""The user's requests: their words, what they answer, and which turns followed from each."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache

from recall.base.turn import COMMIT, FILE, PLAN, REJECTION, Entry, Turn, entries
from recall.digest.state import is_cut_short, last_error
from recall.digest.work import Work, did_work, is_brief, last_turns, prompt_of, report_of
from recall.text.pastes import PASTED, without_pastes
from recall.text.sentences import QUESTION_MARKS, Sentence, heading_of, items_of, sentences_of
from recall.text.similarity import telling_terms

_REQUEST_CHARS, _REPORT_CHARS = 400, 1500  # each says what it is about at its start


@lru_cache(maxsize=1024)
def words_of(message: str) -> Sequence[str]:
    """Its sentences. A plan that it hands over is its title and then its text."""
    if plan := plan_in(message):
        return [f"{message.splitlines()[0]} {heading_of(plan)}", *(each.text for each in sentences_of(plan))]
    return without_pastes(message)


def typed_in(message: str) -> list[str]:
    """Its sentences, less logs and bare addresses, which name no work."""
    words = words_of(message)[bool(plan_in(message)) :]
    return [each for each in words if not each.startswith(PASTED) and not re.fullmatch(r"\S*://\S*", each)]


def plan_in(message: str) -> str:
    """The approved plan that a client hands to a new session."""
    opening, _, rest = message.partition("\n")
    return rest.strip() if opening.rstrip().endswith("plan:") and heading_of(rest) else ""


def is_refused(plan: Entry, turn: Turn) -> bool:
    """Whether the user answered it with a reason. An approval that clears the context is a refusal without one."""
    after = turn.entries[turn.entries.index(plan) + 1 :][:1]
    return plan.kind == PLAN and any(entry.kind == REJECTION for entry in after)


def asked_in(turn: Turn) -> frozenset[str]:
    return _asked_for(prompt_of(turn))


@lru_cache(maxsize=256)
def _asked_for(prompt: str) -> frozenset[str]:
    return telling_terms(" ".join([heading_of(plan_in(prompt)), *typed_in(prompt)])[:_REQUEST_CHARS])


def picked(report: str, answer: str) -> list[Sentence]:
    """The options of a report that an answer names by their number or letter."""
    found = []
    for pick in re.findall(r"(?<![A-Za-z\d#./])(?:\d|[A-F]|^[a-f])(?![A-Za-z\d'’])", answer[:40]):
        named = re.compile(rf"(?i)\W*(?:\w+ )?{pick}(?:[.):：]| [—–-]|$)")
        own = [each for each in sentences_of(report) if any(map(named.match, (each.marker, each.text, each.lead)))]
        # Of several lists with that number, the last is the one that the user had before them.
        found += [each for each in own if each.lead == own[-1].lead][:1]
    return found


def closing_question(report: str) -> list[Sentence]:
    """The last question near its end, if there is one."""
    return [each for each in sentences_of(report)[-3:] if each.text.endswith(QUESTION_MARKS)][-1:]


def proposal_of(work: Work) -> Turn | None:
    """The turn whose proposal the user answered, if the agent had not finished acting on that answer."""
    first = last_turns(work.turns)[0]
    before, answer = work.before(first), prompt_of(first)
    if not before or answer.startswith("/") or not (is_cut_short(work.turns) or last_error(work.turns)):
        return None
    asked_aside = [] if did_work([before]) or any(items_of(report_of(before))) else [work.before(before)]
    for turn in (each for each in (*asked_aside, before) if each):
        report = report_of(turn)
        if picked(report, answer) or (
            len(asked_in(first) - telling_terms(report)) < 3 and (turn is before or any(items_of(report)))
        ):
            return turn if not did_work([turn]) or report.endswith(QUESTION_MARKS) else None
    return None


def by_request(turns: Sequence[Turn]) -> list[list[Turn]]:
    """Each request with its follow-ups.

    A new one has a subject, and what came of it is not much closer to the request before. So "yes" and "done, I logged
    in again" begin nothing, and nor does a question on the side once work has begun.
    """
    groups = [[turn] for turn in turns[:1]]
    for place, turn in enumerate(turns[1:], 1):
        answers = [each for each in turns[place + 1 : place + 2] if is_brief(prompt_of(each))]
        own = [turn] if did_work([turn]) else [turn, *answers]
        may_begin = len(asked_in(turn)) > 1 and (did_work(own) or not did_work(groups[-1]))
        may_begin = may_begin and (did_work(groups[-1][-1:]) or not picked(report_of(groups[-1][-1]), prompt_of(turn)))
        if may_begin and echo(turn, own) * 2 >= max(echo(groups[-1][0], own), is_brief(prompt_of(turn))):
            groups.append([])
        groups[-1].append(turn)
    return groups


def echo(request: Turn, turns: Sequence[Turn]) -> int:
    """How many of a request's terms recur in what came of these turns."""
    return len(asked_in(request) & outcome_of(turns))


def outcome_of(turns: Sequence[Turn]) -> set[str]:
    """The terms of what they changed, committed and reported."""
    return set().union(*map(_outcome_of_turn, turns))


@lru_cache(maxsize=256)
def _outcome_of_turn(turn: Turn) -> frozenset[str]:
    deeds = " ".join(entry.text[:200] for entry, _ in entries([turn], FILE, COMMIT, PLAN))
    return telling_terms(f"{deeds[:_REPORT_CHARS]} {report_of(turn)[:_REPORT_CHARS]}")
