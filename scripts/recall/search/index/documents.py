"""A session cut into passages, and those passages as terms: the forms in which it is indexed and ranked.

Increment `cache.VERSION` when the passages or their terms change.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from recall.base import turn as kinds
from recall.base.turn import Entry, Turn, session_author, standing
from recall.git.checkout import is_feature_branch
from recall.search.index.denials import DENIAL_TERM, denied_subjects
from recall.text.terms import analyse

# Whose words a passage holds.
USER = "user"
AGENT = "agent"  # a plan, or the reply that ends a turn
NARRATION = "narration"  # what the agent said on the way
WORK = "work"  # commands, their output, changed files, tasks and commits
DELEGATED = "delegated"  # a subagent's report
SUMMARY = "summary"  # the session's title, or a recap, or a model's handoff
UNDONE = "undone"  # anything in a turn that the user took back

# One opens each passage's line in a body: for prose, work, narration and a subagent's report.
MARKS = ("", "$", "%", "&")
_MARK_OF = {WORK: MARKS[1], NARRATION: MARKS[2], UNDONE: MARKS[2], DELEGATED: MARKS[3]}
DATE_MARK = "§"  # opens a term for a date; it is no part of any word, so no text gives such a term

PASSAGE_CHARS = 600  # about a paragraph, and well within what a sentence model reads
_BREAKS = ("\n\n#", "\n\n", "\n", ". ", "。", " ")


class Passage(NamedTuple):
    turn: str
    time: str
    role: str
    text: str


class SessionSummary(NamedTuple):
    session: str
    agent: str
    branch: str  # of its latest turn
    title: str
    started: str
    ended: str  # when its latest turn began
    turns: int
    author: str
    files: tuple[str, ...]  # those it changed, latest first
    teammate: str = ""  # the author's name, if that is not the user. No index knows it


class Document(NamedTuple):
    """What the index knows of a session beside its terms."""

    summary: SessionSummary
    branches: list[str]
    days: dict[str, int]  # how many turns began on each, in UTC
    endings: list[list[str]]  # for each request, how it ended and then the ids of its turns
    undone: int  # how many turns were taken back

    def ending(self, turn: str) -> str:
        """How the request ended that this turn is part of."""
        return next((ending for ending, *turns in self.endings if turn in turns), "")


class Totals(NamedTuple):
    sessions: int
    size: int  # terms in them all


def document_of(turns: Sequence[Turn]) -> Document:
    from recall.digest.requests import by_request  # a search needs these only for sessions that have changed
    from recall.digest.title import title_of
    from recall.search.endings import ending_of

    first, last, author = turns[0], turns[-1], session_author(turns)
    facts = (first.session, first.agent, last.branch, title_of(turns), first.time, last.time, len(turns), author)
    pushed = (entry.text for entry, _ in kinds.entries(turns, kinds.PUSH) if is_feature_branch(entry.text))
    return Document(
        SessionSummary(*facts, tuple(changed_files(turns))),
        branches=sorted({*(turn.branch for turn in turns), *pushed}),
        days=dict(Counter(turn.time[:10] for turn in turns)),
        endings=[[ending_of(own), *(turn.id for turn in own)] for own in by_request(standing(turns))],
        undone=sum(turn.undone for turn in turns),
    )


def changed_files(turns: Sequence[Turn]) -> dict[str, str]:
    """Each changed path, with the last turn that changed it; latest first."""
    changed: dict[str, str] = {}
    for turn in reversed(turns):
        for entry in turn.entries:
            if entry.kind == kinds.FILE and not turn.undone:
                changed.setdefault(entry.text, turn.id)
    return changed


def passages_of(turns: Iterable[Turn]) -> list[Passage]:
    """Subagents' reports come last, so that ranking can tell where the conversation itself ends."""
    passages = [
        Passage(turn.id, turn.time, UNDONE if turn.undone and role != SUMMARY else role, piece)
        for turn in turns
        for role, text in _runs(turn)
        for piece in cut(text)
    ]
    return sorted(passages, key=lambda passage: passage.role == DELEGATED)


def body_of(passages: Sequence[Passage]) -> str:
    """A line of terms a passage, each term with a space on both sides."""
    lines, day = [], ""
    for passage in passages:
        own, parts = analyse(passage.text)
        dates = date_terms(passage.time) if passage.time[:10] != day else ""
        denial = f"{DENIAL_TERM} " if passage.role == USER and list(denied_subjects(passage.text)) else ""
        lines.append(f"{_MARK_OF.get(passage.role, '')} {own}{parts}{dates}{denial}\n")
        day = passage.time[:10]
    return "".join(lines)


def date_terms(time: str) -> str:
    """Terms by which a query can name the year, the month or the day."""
    year, month, day = time[:4], time[5:7], time[8:10]
    return f"§{year} §{month} §{year}§{month} §{month}§{day} " if (year + month + day).isdecimal() else ""


def cut(text: str) -> Iterator[str]:
    """Pieces of about equal length, each ending at the best break near its end."""
    start = 0
    while len(text) - start > PASSAGE_CHARS:
        end = start + min(PASSAGE_CHARS, (len(text) - start) * 2 // 3)
        found = ((text.rfind(mark, (start + end) // 2, end), mark) for mark in _BREAKS)
        end = next((at + 1 for at, mark in found if at >= 0), end)
        if piece := text[start:end].strip():
            yield piece
        start = end
    if piece := text[start:].strip():
        yield piece


def _runs(turn: Turn) -> Iterator[tuple[str, str]]:
    """Any title or recap, the user's messages, the agent's between them, and last the turn's work."""
    said: list[tuple[str, list[str]]] = []
    work: dict[str, None] = {}
    acts = [at for at, entry in enumerate(turn.entries) if entry.kind in (kinds.FILE, kinds.COMMAND)]
    for place, entry in enumerate(turn.entries):
        role = NARRATION if entry.kind == kinds.REPLY and acts and place < acts[-1] else AGENT
        if entry.kind in kinds.SUMMARY_KINDS or entry.kind == kinds.HANDOFF:
            is_standing = entry.status == kinds.RENAMED or not turn.undone
            yield SUMMARY if is_standing else UNDONE, entry.text
        elif entry.kind in (kinds.REPORT, kinds.NOTICE):
            yield DELEGATED, entry.text
        elif entry.kind not in kinds.PROSE_KINDS:
            work[_work_line(entry)] = None
        elif entry.kind in kinds.USER_KINDS:
            said.append((USER, [entry.detail, entry.text]))
        elif said and said[-1][0] == role:
            said[-1][1].append(entry.text)
        else:
            said.append((role, [entry.text]))
    yield from ((role, "\n\n".join(texts)) for role, texts in said)
    yield WORK, "\n".join(filter(None, work))


def _work_line(entry: Entry) -> str:
    if entry.kind == kinds.COMMAND:
        return f"$ {entry.text}\n{entry.detail}".rstrip()
    return f"{entry.detail} {entry.text}".strip() if entry.kind == kinds.COMMIT else entry.text
