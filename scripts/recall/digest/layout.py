"""The lines of the digest, and how they are written as Markdown."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from recall.digest.cues import FIRST_UNSPACED
from recall.digest.text import COLONS

# The sections, most useful first: a client with less room loses the end.
TITLE = ""
GOAL = "Goal"
LEFT_OFF = "Where we left off"
NEXT = "Next steps"
WISHES = "What the user asked for or ruled out"
SUMMARY = "Summary"
FINDINGS = "Decisions and findings"
FILES = "Files changed"
COMMANDS = "Commands"
COMMITS = "Commits and pull requests"
GIT = "Git"
SESSIONS = "Other sessions"
SECTIONS = (TITLE, GOAL, LEFT_OFF, NEXT, WISHES, SUMMARY, FINDINGS, FILES, COMMANDS, COMMITS, GIT, SESSIONS)

ESSENTIAL = 1000.0  # a worth that no sentence reaches
URGENT = 4.0  # as much as the very best
AFTER_PROSE = (1 << 30,)  # an order that no sentence reaches

_MARKERS = "-*+>0123456789.) \t"  # what may stand before a heading in Markdown
_GAP = " … "
_LINE_BREAK = " / "  # between sentences that only the end of a line parted


class Line:
    """A candidate for the digest: a fact, or one sentence."""

    __slots__ = ("head", "needs", "order", "parent", "prefix", "run", "section", "terms", "text", "turn", "worth")

    def __init__(
        self, section: str, text: str, worth: float, turn: str = "", order: tuple[int, ...] = (), prefix: str = "- "
    ) -> None:
        self.section = section
        is_heading = f"{text} ".lstrip(_MARKERS).startswith(("# ", "##"))
        self.text = text.replace("#", "\\#", 1) if is_heading else text
        self.worth = worth
        self.turn = turn  # the id of the turn that it came from
        self.order = order  # within the section; lines that tie stay in the order given
        self.prefix = prefix
        self.terms: Sequence[str] = ()  # empty for a fact, which repeats nothing
        self.parent: Line | None = None  # it is indented under this one
        self.needs: list[Line] = []  # it is shown only with these
        self.run: object = None  # neighbours of one run share a row
        self.head: Line | None = None  # the request that it answers: it is indented under that too

    def required(self) -> list[Line]:
        return [line for line in (*self.needs, self.parent, self.head) if line]


def heading_cost(section: str) -> int:
    return len(f"\n## {section}\n\n")


def cost(line: Line) -> int:
    """The most that `write` spends on it."""
    row = 2 * _depth(line) + len(line.prefix) + 1 + (line.section == FINDINGS and not (line.head or line.parent))
    return max(row, len(_GAP)) + len(line.text)


def _depth(line: Line) -> int:
    depth = 1 if line.head else 0
    while line.parent:
        depth, line = depth + 1, line.parent
    return depth


def write(lines: Iterable[Line]) -> list[tuple[str, str]]:
    """The rows of Markdown, each with the id of its turn."""
    ordered = sorted(lines, key=lambda line: (SECTIONS.index(line.section), line.order))
    rows_under: dict[Line | None, set[int]] = {}
    for line in ordered:
        rows_under.setdefault(line.parent, set()).add(id(line.run or line))
    rows: list[tuple[str, str]] = []
    previous = Line(TITLE, "", 0)
    for line, following in zip(ordered, [*ordered[1:], None]):
        leads_on = following and (line in rows_under or following.head is line or _adjoins(line, following))
        text = line.text if leads_on or not line.prefix else _without_colon(line.text)
        is_only_item = line.parent is previous and len(rows_under[previous]) == 1 and line not in rows_under
        if line.section != previous.section:
            rows += [("", ""), (f"## {line.section}", ""), ("", "")]
        elif line.section == FINDINGS and line.turn != previous.turn:
            rows.append(("", ""))
        if line.run is not None and line.run is previous.run and line.section == previous.section:
            rows[-1] = (rows[-1][0] + _joint(previous, line) + text, rows[-1][1])
        elif is_only_item and previous.text.endswith(COLONS):
            rows[-1] = (f"{rows[-1][0]} {text}", rows[-1][1])
        else:
            rows.append(("  " * _depth(line) + line.prefix + text, line.turn))
        previous = line
    return rows[1:] if rows and not rows[0][0] else rows


def _without_colon(text: str) -> str:
    """A lead-in whose list or code was left out ends as a sentence."""
    if not text.endswith(COLONS):
        return text
    return text[:-1] + ("。" if text[-2:-1] >= FIRST_UNSPACED else ".")


def _joint(line: Line, following: Line) -> str:
    if not _adjoins(line, following):
        return _GAP
    return _LINE_BREAK if line.text[-1:].isalnum() else " "


def _adjoins(line: Line, following: Line) -> bool:
    return line.run is not None and line.run is following.run and following.order[-1] == line.order[-1] + 1
