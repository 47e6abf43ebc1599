"""A handoff that a model wrote, as the history keeps it: a turn of its own, which names the turns that it covers."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from recall.base.ids import short_session
from recall.base.turn import MID_TURN, Statement, Turn, labelled
from recall.digest.rows import WRITTEN, Row
from recall.digest.work import Work, report_of
from recall.text.lines import counted, unstyled
from recall.text.sentences import joined
from textrank import split_line

GOAL, STATE, STEPS, RULES, DECISIONS, GOTCHAS = HEADINGS = (
    "Goal",
    "State",
    "Next steps",
    "Rules",
    "Decisions",
    "Gotchas",
)
NOTHING = "None"  # what the request asks for under a heading that has nothing

# Models write a heading as "## Goal", "**Goal:** text", "Goal: text" or "1. Goal".
_HEADING = rf"(?i)(?:#+ *|\d\. +)?[*_]*({'|'.join(HEADINGS)})[*_]*(?::[*_]*(?: +(.*))?|)\s*"
_ITEM = r"\s*(?:[-*+•]|\d+[.)]) +"


def sections_of(text: str) -> dict[str, list[str]]:
    """The items under each heading that the text has. Whatever stands before the first is left out."""
    sections: dict[str, list[str]] = {}
    items: list[str] = []
    is_open = False
    for line in (each for each in text.split("\n") if not each.startswith(("```", "---"))):
        if heading := re.fullmatch(_HEADING, line):
            items, is_open, line = sections.setdefault(heading[1].capitalize(), []), False, heading[2] or ""
        words = unstyled(re.sub(f"^{_ITEM}", "", line))
        if words and is_open and not re.match(_ITEM, line):
            items[-1] += f" {words}"
        elif words:
            items.append(words)
        is_open = bool(words)
    return {name: [each for each in own if each.rstrip(".") != NOTHING] for name, own in sections.items()}


def items_under(heading: str, written: Turn) -> list[str]:
    return sections_of(written.entries[0].text).get(heading, [])


def uncovered(turns: Sequence[Turn], written: Turn | None) -> list[Turn]:
    """The turns that it does not stand in for. One that was still running when it was written may have ended since."""
    covered = set(written.covers if written else ())
    if written and written.entries[0].status == MID_TURN:
        covered -= {turn.id for turn in turns if turn.id == written.covers[-1] and report_of(turn)}
    return [turn for turn in turns if turn.id not in covered]


def statements_in(item: str, work: Work, written: Turn) -> list[Statement]:
    """Its sentences, less those that the user has struck."""
    return list(filter(work.stands, (Statement(text, written.id) for text in split_line(item))))


def rows(work: Work, written: Turn, shown: set[str]) -> Iterator[Row]:
    """All of it but the items that are `shown` under Goal and Next steps."""
    count = len(work.turns) - len(uncovered(work.turns, written))
    whose = f" for {labelled(name)}" if (name := work.teammates.get(written.id)) else ""
    later = " Later turns overrule it." if count < len(work.turns) else ""
    source = f"`recall read {short_session(written.session)}` has the turns."
    yield Row(WRITTEN, f"Its account{whose} of {counted(count, 'turn')}, which may err. {source}{later}")
    for heading, items in sections_of(written.entries[0].text).items():
        unshown = (item for item in items if item not in shown and work.stands(Statement(item, written.id)))
        standing = (statements_in(item, work, written) for item in unshown)
        if own := [each for each in standing if each and not (heading == GOAL and each[0].text in shown)]:
            yield Row(WRITTEN, f"{heading}:")
            yield from (Row(WRITTEN, _text(each), each, f"the model's {heading.lower()}", 1) for each in own)


def _text(statements: list[Statement]) -> str:
    return joined(each.text for each in statements)
