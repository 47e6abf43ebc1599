"""All that could stand in the timeline of a thread, each line with its claim to the room. `budget.py` chooses."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate, islice
from typing import NamedTuple

from recall.agents.outcome import is_everyday
from recall.agents.shell.bare import bare
from recall.agents.shell.programs import check_words
from recall.base import turn as kinds
from recall.base.turn import Entry, Statement, Turn
from recall.digest.requests import closing_question, picked, plan_in, proposal_of, words_of
from recall.digest.rows import ANSWERED, DEED, LAST_REPORT, RANKED, USERS
from recall.digest.state import outcome_of_command
from recall.digest.work import Work, files_of, is_brief, last_turns, prompt_of, report_of, report_places, untagged
from recall.text.lines import code, one_line
from recall.text.sentences import COLONS, Sentence, heading_of, sentences_of

_USERS_CHARS, _LATEST_USERS_CHARS = 260, 900  # of one message. The rest of a long one is ranked
_LONG_REMARK = 300  # characters; an agent that says this much in mid-turn has found something
_REACH = 3  # commands within which a retry comes

# How much the ranking favours a sentence, beside one in the body of a report.
_OPENING = 2.5
_AFTER_FAILURE = 1.2
_FINDING = 0.7
_REMARK = 0.35
_UNREPORTED = 2  # times as much, for what is said in a turn that has no report to sum it up
_REST = 0.5  # of a long message


class Line(NamedTuple):
    place: int  # of its turn
    message: int  # of its entry, in the turn
    label: str  # who spoke; empty for a tool call
    sentence: Sentence
    why: str
    weight: float  # among the lines that have the same reason, the greatest goes first
    statement: Statement


_Said = Iterator[tuple[str, Sentence, str, float]]


def lines_of(work: Work) -> list[Line]:
    """Oldest first."""
    last, proposal = last_turns(work.turns), proposal_of(work)
    answers = {before.id: prompt_of(turn) for turn in work.turns if (before := work.before(turn))}
    lines: list[Line] = []
    for place, turn in enumerate(work.turns):
        messages = [at for at, entry in enumerate(turn.entries) if entry.kind in (kinds.REPLY, kinds.PLAN)]
        ending = report_places(turn) or (messages[-1:] if turn is last[-1] else [])
        if turn is last[-1] and not report_of(turn):  # its last finding stands in for the report
            ending += [at for at in messages if turn.entries[at].text[_LONG_REMARK:]][-1:]
        for at, entry in enumerate(turn.entries):
            if entry.kind in kinds.USER_KINDS:
                limit = _LATEST_USERS_CHARS if turn is last[0] else _USERS_CHARS
                said = _of_user(entry.text, work.label(turn, entry), limit)
            elif entry.kind == kinds.NOTICE and entry.text:
                said = _of_user(untagged(entry.text), entry.status.capitalize() or "Automatic message", _USERS_CHARS)
            elif at in ending and (turn is last[-1] or turn is proposal):
                said = _whole(entry)
            elif at in ending:
                said = _of_report(entry, answers.get(turn.id, ""))
            elif entry.kind == kinds.REPLY:
                said = _of_remark(turn, at, 1 if report_of(turn) else _UNREPORTED)
            else:
                said = _of_other(turn, at)
            lines += [Line(place, at, *each, Statement(each[1].text, turn.id)) for each in said]
    # Only the last push tells something, and a commit that was amended or rebased is made twice.
    deeds = {re.sub(r"^Committed \S+:", "", line.sentence.text): line for line in lines if not line.label}
    return [line for line in lines if line.label or line in deeds.values() or line.sentence.text[:8] == "Reverted"]


def is_chore(turn: Turn) -> bool:
    """A few words that led to a commit, a push or a pull request, and to nothing else."""
    saved = any(entry.kind in (kinds.COMMIT, kinds.PUSH, kinds.PULL_REQUEST) for entry in turn.entries)
    return saved and is_brief(prompt_of(turn)) and not files_of([turn])


def _of_user(message: str, label: str, limit: int) -> _Said:
    """People say what they want at the start of a message, in its numbered points, and at its end."""
    texts = words_of(message)
    last = -1 if plan_in(message) else len(texts) - 1
    order = sorted(range(len(texts)), key=lambda at: at not in (0, last) and not texts[at][:1].isdigit())
    before = dict(zip(order, accumulate((len(texts[at]) for at in order), initial=0)))
    for at, text in enumerate(texts):
        fits = not at or before[at] + len(text) // 2 < limit
        yield (label, Sentence(text, at), USERS, -before[at]) if fits else (label, Sentence(text, at), RANKED, _REST)


def _whole(entry: Entry) -> _Said:
    """If it must be cut, its middle goes, and of a paragraph the end."""
    sentences = sentences_of(entry.text)
    for at, each in enumerate(sentences):
        is_first = not at or sentences[at - 1].block != each.block
        depth = min(at, 2 * (len(sentences) - 1 - at)) / len(sentences)
        yield "Agent" if entry.kind == kinds.REPLY else "Plan", each, LAST_REPORT, -depth - (0 if is_first else 0.25)


def _of_report(entry: Entry, answer: str) -> _Said:
    """A short answer means something only beside the question or the option that it answers."""
    sentences = sentences_of(entry.text)
    answered = picked(entry.text, answer) + (closing_question(entry.text) if is_brief(answer) else [])
    for at, each in enumerate(sentences):
        if answer and each in answered:
            yield "Agent", each, ANSWERED, 1
        elif each.text.endswith(COLONS) and is_brief(each.text):  # which only announces what follows
            yield "Agent", each, RANKED, _REMARK
        else:
            yield "Agent", each, RANKED, _OPENING if at < 3 or at == len(sentences) - 1 else 1


def _of_remark(turn: Turn, place: int, factor: float) -> _Said:
    """Most of what is said in mid-turn is narration. Just after a failure it is often the cause."""
    text = turn.entries[place].text
    before, after = turn.entries[max(place - 2, 0) : place], turn.entries[place + 1 : place + 3]
    failed = [at for at, entry in enumerate(before, place - len(before)) if entry.status == kinds.FAILED]
    is_between = any((_retry_of(turn.entries, at) or 0) > place for at in failed)
    is_reason = any(entry.kind == kinds.REVERT for entry in (*before, *after))
    is_reply = any(entry.kind in kinds.USER_KINDS - {kinds.PROMPT} for entry in before[-1:])
    for at, each in enumerate(sentences_of(text)):
        weight = _AFTER_FAILURE if (failed or is_reply) and at < 2 else _FINDING if text[_LONG_REMARK:] else _REMARK
        if (is_between or is_reason) and not at:
            yield "Agent", each, DEED, 0.5
        elif not each.text.endswith(COLONS):  # which only announces a tool call
            yield "Agent", each, RANKED, factor * weight


def _of_other(turn: Turn, place: int) -> _Said:
    entry = turn.entries[place]
    if entry.kind in (kinds.PLAN, kinds.RECAP):
        label = entry.kind.capitalize()
        yield from [(label, Sentence(title, -1), ANSWERED, 1)] if (title := heading_of(entry.text)) else []
        for at, each in enumerate(sentences_of(entry.text)):
            yield label, each, RANKED, _OPENING if at < 2 else _FINDING
    elif deed := deed_of(entry):
        yield "", Sentence(deed, 0), DEED, 2 if entry.kind in (kinds.REVERT, kinds.PULL_REQUEST) else 1
    elif retry := _retry_of(turn.entries, place):
        text = f"{outcome_of_command(entry, 80)}; then {code(bare(turn.entries[retry].text), 80)} worked"
        yield "", Sentence(text, 0), DEED, 0.5


def _retry_of(entries: Sequence[Entry], place: int) -> int | None:
    """The place of a command much like the failed one at `place`, which passed before any file was changed.

    One that only looked around is of no interest, and nor is a check that went on to test something else.
    """
    failed = entries[place]
    if failed.kind != kinds.COMMAND or failed.status != kinds.FAILED or not failed.detail or is_everyday(failed.text):
        return None
    words = bare(failed.text).split()
    later = (at for at in range(place + 1, len(entries)) if entries[at].kind in (kinds.COMMAND, kinds.FILE))
    for at in islice(later, _REACH):
        if entries[at].kind == kinds.FILE:
            break
        own = bare(entries[at].text).split()
        is_alike = own != words and (len({*own} & {*words}) * 2 > len({*words}) or own[-1:] == words[-1:])
        is_same_test = own[-len(words) :] == words or not re.search(r"FAIL|\d failed", failed.detail)
        if entries[at].status == kinds.OK and is_alike and is_same_test and check_words(words) <= check_words(own):
            return at
    return None


def deed_of(entry: Entry) -> str:
    """The line for a commit, a revert, a pull request or a push; empty for any other entry."""
    if entry.kind == kinds.COMMIT:
        return f"Committed{entry.detail and f' {code(entry.detail)}'}{entry.text and f': {one_line(entry.text, 72)}'}"
    if entry.kind == kinds.REVERT:
        return f"Reverted {one_line(entry.text, 80) or 'uncommitted changes'}"
    if entry.kind == kinds.PULL_REQUEST:
        return f"{'Merged' if entry.status else 'Opened'} {one_line(entry.text, 100) or 'a pull request'}"
    return "Pushed" if entry.kind == kinds.PUSH else ""
