"""Spend the size budget on the lines that buy most, and write them out as Markdown."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from heapq import heapify, heappop, heappush

from recall.digest.worth import P

# The sections, most useful first: a client with less room loses the end.
GOAL = "Goal"
LEFT_OFF = "Where we left off"
NEXT = "Next steps"
WISHES = "What the user asked for or ruled out"
SUMMARY = "Summary"
FINDINGS = "Decisions and findings, newest first"
FILES = "Files changed"
COMMANDS = "Commands"
COMMITS = "Commits and pull requests"
GIT = "Git"
SESSIONS = "Other sessions"
SECTIONS = ("", GOAL, LEFT_OFF, NEXT, WISHES, SUMMARY, FINDINGS, FILES, COMMANDS, COMMITS, GIT, SESSIONS)

ESSENTIAL = 1000.0  # a worth that no sentence reaches
BULLET = "- "

_LEAST_WORTH = 0.02
_LEAST_NEWS = 0.25  # the share of a line's terms that must be new to the digest
_SHORTEST_LINE = 25
_GAP = " … "
_COLONS = (":", "：")


class Line:
    """A candidate for the digest: a fact, or one sentence."""

    __slots__ = ("group", "needs", "order", "parent", "prefix", "run", "section", "terms", "text", "turn", "worth")

    def __init__(self, section: str, text: str, worth: float, turn: str = "", order: tuple[int, ...] = ()) -> None:
        self.section = section
        self.text = text
        self.worth = worth
        self.turn = turn  # the id of the turn that it came from
        self.order = order  # within the section; lines that tie stay in the order given
        self.prefix = BULLET
        self.terms: Sequence[str] = ()  # empty for a fact, which repeats nothing
        self.parent: Line | None = None  # it is indented under this one
        self.needs: list[Line] = []  # it is shown only with these
        self.run: object = None  # neighbours of one run share a row
        self.group: object = None  # a blank row parts neighbours of different groups


def choose(lines: list[Line], idf: dict[str, float], budget: int) -> list[Line]:
    """Greedily, the lines that tell most that is new for their length. They are written in `budget` characters."""
    chosen: dict[Line, None] = {}
    sections = {""}
    unsaid = dict(idf)

    def priority(line: Line) -> float:
        if line.worth >= ESSENTIAL or not line.terms:
            return line.worth
        distinct = dict.fromkeys(line.terms)
        news = sum(map(unsaid.__getitem__, distinct))
        if news < _LEAST_NEWS * sum(map(idf.__getitem__, distinct)):
            return 0.0
        return float(line.worth * (news / 50) ** P["a"] / ((len(line.text) + P["c"]) / 130) ** P["b"])

    queue = [(-priority(line), place) for place, line in enumerate(lines) if line.worth > 0]
    heapify(queue)
    while queue and budget >= _SHORTEST_LINE:
        _, place = heappop(queue)
        line = lines[place]
        if line in chosen or len(line.text) > budget or (now := priority(line)) < _LEAST_WORTH:
            continue
        if queue and now < -queue[0][0]:
            heappush(queue, (-now, place))
            continue
        added = _with_needs(line, chosen)
        opened = {each.section for each in added} - sections
        cost = sum(map(_cost, added)) + sum(len(f"\n## {section}\n") for section in opened)
        if cost <= budget:
            budget -= cost
            sections |= opened
            chosen.update(added)
            for each in added:
                for term in each.terms:
                    unsaid[term] *= P.get("said", 0.3)
    return [line for line in lines if line in chosen]


def _with_needs(line: Line, chosen: dict[Line, None]) -> dict[Line, None]:
    added: dict[Line, None] = {}
    waiting = [line]
    while waiting:
        each = waiting.pop()
        if each not in chosen and each not in added:
            added[each] = None
            waiting += [*each.needs, each.parent] if each.parent else each.needs
    return added


def _cost(line: Line) -> int:
    """The most that `write` spends on it."""
    return 2 * _depth(line) + max(len(line.prefix) + 1 + (line.group is not None), len(_GAP)) + len(line.text)


def _depth(line: Line) -> int:
    depth = 0
    while line.parent:
        depth, line = depth + 1, line.parent
    return depth


def write(lines: Iterable[Line]) -> list[tuple[str, str]]:
    """The rows of Markdown, each with the id of its turn."""
    ordered = sorted(lines, key=lambda line: (SECTIONS.index(line.section), line.order))
    children: dict[Line | None, set[object]] = {}
    for line in ordered:
        children.setdefault(line.parent, set()).add(line.run or line)
    rows: list[tuple[str, str]] = []
    previous = Line("", "", 0)
    for line, following in zip(ordered, [*ordered[1:], None]):
        text = line.text
        if text.endswith(_COLONS) and line not in children and not (following and _adjoins(line, following)):
            text = text[:-1] + "."  # what it led into was left out
        if line.section != previous.section:
            rows += [("", ""), (f"## {line.section}", "")]
        elif line.group is not previous.group:
            rows.append(("", ""))
        if line.run is not None and (line.run, line.section) == (previous.run, previous.section):
            rows[-1] = (rows[-1][0] + (" " if _adjoins(previous, line) else _GAP) + text, rows[-1][1])
        elif line.parent is previous and len(children[previous]) == 1 and previous.text.endswith(_COLONS):
            rows[-1] = (f"{rows[-1][0]} {text}", rows[-1][1])
        else:
            rows.append(("  " * _depth(line) + line.prefix + text, line.turn))
        previous = line
    return rows[1:] if rows and not rows[0][0] else rows


def _adjoins(line: Line, following: Line) -> bool:
    return line.run is not None and line.run is following.run and following.order[-1] == line.order[-1] + 1
