"""A handoff as rows that know where their words came from, and those rows as Markdown."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

from recall.base.turn import Statement
from recall.text.lines import inert

GOAL, NOW, NEXT_STEPS, TIMELINE = "Goal", "Now", "Next steps", "What happened"
WRITTEN, FILES, COMMANDS = "Written by a model", "Files changed", "Commands"
SECTIONS = (GOAL, NOW, NEXT_STEPS, WRITTEN, TIMELINE, FILES, COMMANDS)  # a client with little room loses the end

# Why a row is there.
USERS = "the user's words"
LAST_REPORT = "the last report"
ANSWERED = "the user answered it"
DEED = "a tool call"
RANKED = "TF-IDF and TextRank"
UNSAVED = "the tool calls, where git cannot be asked"


class Row(NamedTuple):
    section: str
    text: str
    statements: Sequence[Statement] = ()
    why: str = ""
    depth: int = 0

    @property
    def markdown(self) -> str:
        return f"{'  ' * self.depth}- {inert(self.text)}"


def in_order(rows: Iterable[Row]) -> list[Row]:
    return sorted(rows, key=lambda row: SECTIONS.index(row.section))


def markdown_of(heading: str, rows: Iterable[Row]) -> str:
    text = f"# {inert(heading)}\n"
    for section, own in groupby(in_order(rows), lambda row: row.section):
        text += f"\n## {section}\n\n" + "".join(f"{row.markdown}\n" for row in own)
    return text
