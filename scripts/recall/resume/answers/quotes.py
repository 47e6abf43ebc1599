"""What the user asked for in some turns and what the agent said of it, in their own words, less what was struck."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from recall.base import turn as kinds
from recall.base.turn import Entry, Turn
from recall.digest.requests import asked_in, by_request, closing_question, picked, plan_in, words_of
from recall.digest.work import Work, did_work, is_brief, prompt_of, report_of
from recall.text.lines import one_line
from recall.text.pastes import PASTED, typed_sentences
from recall.text.sentences import COLONS, QUESTION_MARKS, heading_of, joined, sentences_of
from recall.text.similarity import telling_terms

AGENT = "Agent"
_USERS_CHARS, _AGENTS_CHARS = 280, 340
_MOST_MESSAGES = 5  # before the agent's. In a long turn the user may speak dozens of times
_GO_AHEAD_CHARS = 90  # as in "ok, let's do that, on a new branch"
_MOST_STEPS_BACK = 4
_A_LOG = "[pasted a log]"
_PROSE = re.compile(r"\w[\w',]* ")  # unlike "error: …"


class Quote(NamedTuple):
    turn: str
    speaker: str
    text: str


def exchange(work: Work, turn: Turn, said: Sequence[Entry], focus: frozenset[str]) -> list[Quote]:
    """The request behind a turn, and the agent's sentences in `said` that have most of the terms in `focus`."""
    *earlier, _ = request_behind(work, turn, focus)
    quotes = [*(quote for each in earlier for quote in asked(work, each)), *proposal(work, turn), *asked(work, turn)]
    return [*quotes[:_MOST_MESSAGES], *told(work, turn, said, focus | asked_in(turn))]


def asked(
    work: Work, turn: Turn, wanted: Iterable[str] = kinds.USER_KINDS, *, without_logs: bool = False
) -> Iterator[Quote]:
    """The user's messages of these kinds. People say what they want at the start of a long one, and at its end."""
    for entry, _ in kinds.entries([turn], *wanted):
        words = words_of(entry.text)
        if without_logs and any(each.startswith(PASTED) for each in words):
            words = typed_sentences(entry.text) or [each for each in words[-1:] if _PROSE.match(each)] or [_A_LOG]
        texts = work.unstruck(turn, words)
        if texts and len(joined(texts)) > _USERS_CHARS and texts[1:] and not plan_in(entry.text):
            ending = one_line(texts[-1], _USERS_CHARS // 3)
            texts = [f"{one_line(joined(texts[:-1]), _USERS_CHARS - len(ending))} {ending}"]
        yield from _quote(turn, work.label(turn, entry), texts, _USERS_CHARS + 1)


def proposal(work: Work, turn: Turn) -> Iterator[Quote]:
    """A short answer means something only beside the option or the question that it answers."""
    before, answer = work.before(turn), prompt_of(turn)
    if before and answer and is_brief(answer) and not answer.startswith("/"):
        report, is_assent = report_of(before), len(asked_in(turn)) < 2 and did_work([turn])
        texts = (each.text for each in picked(report, answer) or (closing_question(report) if is_assent else ()))
        yield from _quote(before, AGENT, work.unstruck(before, texts), _AGENTS_CHARS)


def told(
    work: Work, turn: Turn, said: Sequence[Entry], focus: frozenset[str], room: int = _AGENTS_CHARS
) -> Iterator[Quote]:
    """The sentences that bear most on `focus`, in their order. The report counts for more, above all its opening."""
    merits: dict[str, float] = {}
    for entry in said:
        is_report = entry.text == report_of(turn)
        texts = [each.text for each in sentences_of(entry.text)] if entry.kind in (kinds.REPLY, kinds.PLAN) else []
        for place, text in enumerate(work.unstruck(turn, texts)):
            terms = telling_terms(text)
            if (len(terms) > 2 or (is_report and not texts[1:])) and not text.endswith(COLONS + QUESTION_MARKS):
                merits[text] = len(terms & focus) ** 0.5 + (is_report and 1 + 2 / (place + 1))
    chosen: list[str] = []
    for text in sorted(merits, key=lambda text: -merits[text]):
        if chosen and (len(joined([*chosen, text])) > room or not merits[text]):
            break
        chosen.append(text)
    yield from _quote(turn, AGENT, [text for text in merits if text in chosen], room)


def plan_of(work: Work, turn: Turn, plan: Entry) -> Iterator[Quote]:
    title = heading_of(plan.text) or "".join(each.text for each in sentences_of(plan.text)[:1])
    return _quote(turn, "Plan", work.unstruck(turn, filter(None, [title])), _AGENTS_CHARS)


def request_behind(work: Work, turn: Turn, outcome: frozenset[str]) -> list[Turn]:
    """The turn, and if that only says "yes" or "go on", the one before it that says with what.

    An agent that is interrupted goes on afterwards. So if the new request has none of the terms of the `outcome`, the
    interrupted one comes first.
    """
    own, earliest = turn, turn
    for _ in range(_MOST_STEPS_BACK):
        prompt, before = prompt_of(earliest), work.before(earliest)
        if not before or len(prompt) > _GO_AHEAD_CHARS or prompt.startswith("/"):
            break
        if len(asked_in(earliest)) > 1 and (did_work([before]) or len(by_request([before, earliest])) > 1):
            break
        own, earliest = own if prompt_of(own) else before, before
    before = work.before(earliest)
    was_interrupted = before and prompt_of(before) and any(kinds.entries([before], kinds.CUT_SHORT))
    interrupted = [before] if before and was_interrupted and outcome and asked_in(earliest).isdisjoint(outcome) else []
    return list({each.id: each for each in (*interrupted, earliest, own, turn)}.values())


def _quote(turn: Turn, speaker: str, texts: Sequence[str], limit: int) -> Iterator[Quote]:
    if texts:
        yield Quote(turn.id, speaker, one_line(joined(texts), limit))
