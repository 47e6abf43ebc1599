"""A thread's turns to its handoff, which holds only their own words and facts from tool calls. See docs/handoff.md."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from recall.base.ids import short_session
from recall.base.turn import Statement, Turn, labelled, standing
from recall.digest import state, steps, written
from recall.digest.budget import choose
from recall.digest.rows import GOAL, LAST_REPORT, NEXT_STEPS, TIMELINE, USERS, Row, in_order, markdown_of
from recall.digest.timeline import Line, is_chore, lines_of
from recall.digest.title import Goal, goal_of
from recall.digest.work import Work, prompt_of
from recall.store.settings import Settings
from recall.text.lines import code, counted, one_line
from recall.text.sentences import COLONS, ENDS, joined

_HOW_TO_READ = "Extracts; later lines overrule earlier ones."


class Handoff(NamedTuple):
    heading: str
    title: Statement
    rows: list[Row]
    left_out: list[Line]


def compose(turns: Sequence[Turn], settings: Settings) -> str:
    """The Markdown; empty if there are no turns. `turns` are oldest first."""
    if not (kept := standing(turns)):
        return ""
    handoff = handoff_of(Work(kept), settings)
    return markdown_of(handoff.heading, handoff.rows)


def handoff_of(work: Work, settings: Settings) -> Handoff:
    last, goal = work.turns[-1], _named_by_model(work, goal_of(work))
    session, whose = short_session(last.session), labelled(work.teammates.get(last.id, ""))
    facts = filter(None, [whose, f"{last.time[:10]} UTC", last.agent, last.branch and code(last.branch, 80)])
    heading = one_line(f"Handoff from session {session} ({', '.join(facts)})", 160)
    rows = [*_goal(work, goal), *(row for row in state.rows(work.turns) if all(map(work.stands, row.statements)))]
    rows += steps.rows(work)
    listed = " ".join(row.text for row in rows if row.section == NEXT_STEPS)
    if work.written:
        rows += written.rows(work, work.written, {each.text for row in rows for each in row.statements})
    lines = _candidates(work, listed)
    chosen = choose(lines, markdown_of(heading, [*rows, *_legend(work, lines, lines[:1])]), settings) if lines else []
    rows = in_order([*rows, *_legend(work, lines, chosen), *_timeline(work, lines, chosen)])
    while rows and len(markdown_of(heading, rows)) > settings.max_context_chars:
        rows.pop()
    title = goal.title if goal.title.text else Statement(f"Session {session}", "")
    return Handoff(heading, title, rows, sorted(set(lines) - set(chosen)))


def _candidates(work: Work, listed: str) -> list[Line]:
    """Those that neither a model's handoff nor the steps that are `listed` stand in for."""
    told = {turn.id for turn in work.uncovered}
    lines = (line for line in dict.fromkeys(lines_of(work)) if line.statement.turn in told)
    unlisted = (line for line in lines if not (line.sentence.marker and line.sentence.text in listed))
    return [line for line in unlisted if work.stands(line.statement)]


def _named_by_model(work: Work, goal: Goal) -> Goal:
    """A model's handoff names the work, and only a request after it is quoted beside that."""
    items = written.items_under(written.GOAL, work.written) if work.written else []
    name = written.statements_in(items[0], work, work.written) if work.written and items else []
    if not name:
        return goal
    later = {turn.id for turn in work.uncovered}
    return Goal(name, [], [each for each in goal.latest if each.turn in later])


def _goal(work: Work, goal: Goal) -> Iterator[Row]:
    def quoted(said: list[Statement]) -> str:
        """A rule in a teammate's request must not pass for the user's."""
        whose = "".join(labelled(work.teammates.get(each.turn, "")) for each in said[:1])
        return (whose and f"{whose}: ") + joined(each.text for each in said)

    first, request = goal.name or goal.request, goal.latest or goal.request
    text = quoted(first) + (" (a model's words)" if first and work.written and first[0].turn == work.written.id else "")
    if request and request != first:
        last = next((turn.id for turn in reversed(work.turns) if prompt_of(turn)), "")
        label = "" if request == goal.request else "latest request: " if request[0].turn == last else "later request: "
        text += f" — {label}“{quoted(request)}”"
        first = first + request
    if text:
        yield Row(GOAL, text, first, "the work's name, and the request behind it")


def _legend(work: Work, lines: list[Line], chosen: list[Line]) -> Iterator[Row]:
    """What was left out, and how to read it."""
    missing = {line.place for line in lines if line.why == USERS} - {line.place for line in chosen}
    sessions = list(dict.fromkeys(short_session(turn.session) for turn in reversed(work.turns)))
    text = f"{_HOW_TO_READ} {counted(len(missing), 'turn')} left out." if missing else _HOW_TO_READ
    if len(chosen) < len(lines):
        text += f" In full: `recall read {sessions[0]}`{''.join(f', before it {each}' for each in sessions[1:4])}."
    if chosen:
        yield Row(TIMELINE, text)


def _timeline(work: Work, lines: list[Line], chosen: list[Line]) -> Iterator[Row]:
    """A run of chores is told as one turn, and the last report has a row for each of its lists."""
    following = dict(zip(lines, lines[1:]))
    for _, group in groupby(chosen, key=lambda line: -1 if is_chore(work.turns[line.place]) else line.place):
        told = list(group)
        if work.turns[told[0].place].id in work.after_gaps:  # or an answer would seem to be to the line above
            yield Row(TIMELINE, "[A turn was left out of the record here.]")
        if told[0].place != told[-1].place:
            told.sort(key=lambda line: (line.why != USERS, bool(line.label)))
        starts = [at for at, line in enumerate(told) if not at or _starts_row(line, told[at - 1])]
        for start, end in zip(starts, [*starts[1:], len(told)]):
            yield _row(work, told[start:end], following)


def _starts_row(line: Line, before: Line) -> bool:
    """The items below another stay with it."""
    lead, lead_before = (each.why == LAST_REPORT and each.sentence.lead for each in (line, before))
    return line.label != before.label or (lead != lead_before and lead != before.sentence.text[:-1])


def _row(work: Work, own: list[Line], following: dict[Line, Line]) -> Row:
    """An ellipsis stands for what was left out: other sentences, or the code that a colon introduced."""
    text = f"{own[0].label}: " if own[0].label else ""
    for before, line in zip([None, *own], own):
        sentence, earlier = line.sentence, before.sentence if before and before[:2] == line[:2] else None
        skips_code = earlier and text.endswith(COLONS) and sentence.block > earlier.block + 1
        if before and line.label and (not earlier or following[before] is not line or skips_code):
            text += " … "
        elif before:
            text += " " if text.endswith(ENDS) else "; "
        if sentence.lead and (not earlier or sentence.lead not in (earlier.lead, earlier.text[:-1])):
            text += f"{sentence.lead}: "
        if sentence.columns and (not earlier or earlier.columns != sentence.columns):
            text += f"({sentence.columns}) "
        if sentence.marker[:1].isdigit() and (not earlier or earlier.block != sentence.block):
            text += f"{sentence.marker} "
        text += sentence.text
    is_users = own[0].label.startswith(work.speaker(work.turns[own[0].place]))
    text += " …" if not is_users and own[0].label and text.endswith(COLONS) else ""
    return Row(TIMELINE, text, [line.statement for line in own], own[0].why, int(not is_users))
