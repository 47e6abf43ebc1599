"""One result of a search: its fields, the part of its passage that it shows, and which words to highlight."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from recall.search.index.query import WORD
from recall.text.terms import analyse

SESSION = "session"
NOTE = "note"
Span = tuple[int, int]

_EXCERPT_CHARS = 320
_LEAD_IN = 100  # how far before the first highlight to look for the start of its sentence
_FIRST_UNSPACED = "\u0e00"  # Thai; Chinese and Japanese come later
_SENTENCE_ENDS = (". ", "? ", "! ", "。", " · ")


class Hit(NamedTuple):
    kind: str
    id: str  # of the turn or the note: what `read` takes
    session: str
    agent: str
    time: str
    branch: str
    title: str
    passage: str
    highlights: tuple[tuple[int, int], ...]  # each a start and an end in `passage`
    project: str = ""
    score: float = 0  # comparable within one search; a note that leads has 1 added
    undone: bool = False  # the user took the turn back
    struck: bool = False  # the user struck something in the passage as wrong
    ending: str = ""  # how the request ended that the turn is part of
    author: str = ""
    teammate: str = ""  # the author's name, if that is not the user


def as_json(hit: Hit) -> dict[str, object]:
    return {**hit._asdict(), "score": round(hit.score, 4)}


def excerpt(text: str, weights: Mapping[str, float]) -> tuple[str, tuple[Span, ...]]:
    """One line of `text` that holds as much of the query as fits, and where the query's terms stand in it."""
    line = _one_line(text)
    found = list(_find(line, weights))
    start, end = 0, len(line)
    if end > _EXCERPT_CHARS:
        latest = end - _EXCERPT_CHARS // 2  # a match at the very end still comes with what led to it
        starts = dict.fromkeys([0, *(_start_before(line, min(first, latest)) for first, _, _ in found)])
        start = max(starts, key=lambda start: _rank_start(found, start, weights))
        end = _end_before(line, start + _EXCERPT_CHARS)
    opening = "…" if start and not line.endswith(_SENTENCE_ENDS, 0, start) else ""
    shift = len(opening) - start
    spans = _merged([(first + shift, last + shift) for first, last, _ in found if start <= first and last <= end])
    return opening + line[start:end] + ("…" if end < len(line) else ""), spans


def _one_line(text: str) -> str:
    """`text` on one line, without Markdown's marks. A " ·" stands for each line end that has no punctuation."""
    lines = []
    for line in text.replace("**", "").splitlines():
        line = " ".join(line.split()).removeprefix("- ")
        if line.strip("-|:=─ ") and not line.startswith("```"):
            line = line.lstrip("#").lstrip() if line.startswith(("# ", "##")) else line
            lines.append(line if line.endswith(tuple(".?!:,;。")) else f"{line} ·")
    return " ".join(lines).removesuffix(" ·") or " ".join(text.split())


def _find(line: str, weights: Mapping[str, float]) -> Iterator[tuple[int, int, str]]:
    starts = tuple(term[:-1] for term in weights if term.endswith("*"))
    for word in _words(line):
        for term in "".join(analyse(word[0])).split():
            if term in weights or term.startswith(starts):
                if term in word[0] and term[0] >= _FIRST_UNSPACED:  # such a run is far longer than what was sought
                    yield from ((*at.span(), term) for at in re.compile(term).finditer(line, *word.span()))
                else:
                    yield (*word.span(), term)


def _words(line: str) -> Iterator[re.Match[str]]:
    """A Latin word that touches an unspaced script is a word of its own."""
    for word in re.finditer(WORD, line):
        if word[0].isascii() or max(word[0]) < _FIRST_UNSPACED:
            yield word
        else:
            yield from re.compile("[!-~]+|[^!-~]+").finditer(line, *word.span())


def _start_before(line: str, position: int) -> int:
    earliest = max(position - _LEAD_IN, 0)
    ends = [at + len(mark) for mark in _SENTENCE_ENDS if (at := line.rfind(mark, earliest, position)) >= 0]
    if ends or not earliest:
        return max(ends, default=0)
    space = line.find(" ", earliest + _LEAD_IN // 2, position)
    return space + 1 if space >= 0 else earliest


def _end_before(line: str, position: int) -> int:
    if position >= len(line):
        return len(line)
    space = line.rfind(" ", position - _LEAD_IN // 2, position)
    return len(line[:space].removesuffix(" ·")) if space > 0 else position


def _rank_start(found: list[tuple[int, int, str]], start: int, weights: Mapping[str, float]) -> tuple[float, int]:
    """The weight of the terms shown from `start`. Ties go to the line's opening, and then to the latest start."""
    terms = {term for first, last, term in found if start <= first and last <= start + _EXCERPT_CHARS - _LEAD_IN // 4}
    return round(sum(weights.get(term, 1) for term in terms), 6), start or _EXCERPT_CHARS * _EXCERPT_CHARS


def _merged(spans: list[Span]) -> tuple[Span, ...]:
    merged: list[Span] = []
    for first, last in sorted(spans):
        if merged and first <= merged[-1][1]:
            first, earlier_last = merged.pop()
            last = max(last, earlier_last)
        merged.append((first, last))
    return tuple(merged)
