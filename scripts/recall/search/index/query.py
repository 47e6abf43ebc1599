"""What is asked for: a query's words, and the filters beside it. Any text is a valid query."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import NamedTuple

from recall.base import clock
from recall.base.errors import RecallError
from recall.store.project import Project
from recall.text.stop_words import FILLER, STOP_WORDS
from recall.text.terms import analyse

WORD = r"[CcFf](?:\+\+|#)|won['’]t|[^\s!-/:-@\[-^`{-~’“”—–·]+"

_MOST_CHARS = 2000  # of a pasted log, the start is what matters
_MOST_TERMS = 40
_SHORTEST_PREFIX = 4
_PARTS_WEIGHT = 0.5
_FILLER_WEIGHT = 0.3
_MONTHS = "january february march april may june july august september october november december".split()
_DAY = r"(\d\d?)(?:st|nd|rd|th)?"
_DATE = rf"(?:\b{_DAY} (?:of )?)?\b({'|'.join(_MONTHS)})\b(?: {_DAY}\b)?(?:,? (\d{{4}})\b)?"


class Filters(NamedTuple):
    agent: str = ""
    branch: str = ""  # a name or, if no branch has that, part of one
    since: str = ""  # a stored time
    file: str = ""  # a changed path relative to the project, a folder, or part of one: see `path_matches`
    until: str = ""  # a stored time


NO_FILTERS = Filters()


def filters_of(agent: str, branch: str, since: str, file: str, until: str) -> Filters:
    """From times as a person gives them; empty for no limit."""
    since_time, until_time = since and clock.parse_since(since), until and clock.parse_until(until)
    filters = Filters(agent, branch.strip(), since_time, file.strip(), until_time)
    if filters.until and filters.until <= filters.since:
        raise RecallError(f"The time from {since[:40]!r} until {until[:40]!r} is empty", 'Give the earlier as "since".')
    return filters


def in_project(filters: Filters, project: Project) -> Filters:
    """With the path as it is stored: relative to the working tree, with forward slashes."""
    path = filters.file.replace("\\", "/") + "/"
    for top in (project.top, project.root):
        path = path.removeprefix(top.replace("\\", "/") + "/")
    return filters._replace(file=path.removeprefix("./").rstrip("/"))


class Query(NamedTuple):
    text: str
    weights: dict[str, float]  # what is looked for: terms, and the runs of them that make a path or an identifier
    phrases: tuple[str, ...]  # runs of terms that must be there
    runs: tuple[str, ...]  # runs of terms that count for more where they stand together as in the query
    frequencies: dict[str, int]  # how many sessions hold each term, set by `with_frequencies`

    @property
    def subject(self) -> dict[str, float]:
        """The terms of which a result must hold one. A word such as "decide" only counts beside them."""
        return {term: weight for term, weight in self.weights.items() if weight > _FILLER_WEIGHT} or self.weights


def parse(text: str) -> Query:
    text = text[:_MOST_CHARS]
    quoted = text.replace("“", '"').replace("”", '"').split('"')[1:-1:2]  # a lone quote opens nothing
    phrases = tuple(filter(None, (analyse(phrase)[0].strip() for phrase in quoted)))
    words = [word for word in re.findall(WORD, text) if analyse(word)[0]]
    telling = [word for word in words if not _is_stop_word(word)] or words
    weights: dict[str, float] = {}
    for word in telling:
        own, parts = analyse(word)
        weights.update(dict.fromkeys(own.split(), _FILLER_WEIGHT if word.lower() in FILLER else 1.0))
        if parts and word.isascii():
            weights.setdefault(parts.strip(), _PARTS_WEIGHT)
    paths = (chunk for chunk in text.split() if "/" in chunk or "." in chunk.rstrip("."))
    weights.update((run, 1.0) for path in paths if path.isascii() and " " in (run := analyse(path)[0].strip()))
    weights.update(dict.fromkeys(_dates(text.lower()), 1.0))
    weights = dict(list(weights.items())[:_MOST_TERMS])
    return Query(text, weights, phrases, _runs(analyse(text)[0].split(), weights), {})


def with_frequencies(query: Query, frequency: Callable[[str], int]) -> Query:
    """A term that occurs nowhere is taken as the start of one that does: "authen", or half a hash."""
    weights, frequencies = {}, {}
    for term, weight in query.weights.items():
        sessions = frequency(term)
        if not sessions and len(term) >= _SHORTEST_PREFIX and term.isalnum():
            term += "*"
            sessions = frequency(term)
        weights[term], frequencies[term] = weight, sessions
    return query._replace(weights=weights, frequencies=frequencies)


def path_matches(path: str, wanted: str) -> bool:
    """A bare word may be any part of it, and a path any whole names in it. One with a leading slash is exact."""
    if wanted.startswith("/"):
        return f"/{path.lstrip('/')}/".startswith(f"{wanted}/")
    sought = f"/{wanted}/" if "/" in wanted or "." in wanted else wanted
    return sought.casefold() in f"/{path}/".casefold()


def _is_stop_word(word: str) -> bool:
    """Capitals make a name of it: "AI", "IT", "NOT NULL"."""
    return word.lower() in STOP_WORDS and not (word.isupper() and len(word) > 1)


def _runs(sequence: list[str], weights: dict[str, float]) -> tuple[str, ...]:
    """Each two neighbouring terms, with the stop words between them."""
    places = [place for place, term in enumerate(sequence) if term in weights]
    runs = dict.fromkeys(" ".join(sequence[first : last + 1]) for first, last in zip(places, places[1:]))
    return tuple(run for run in runs if run not in weights)[:_MOST_TERMS]


def _dates(text: str) -> list[str]:
    """The terms of `documents.date_terms` for "in March", "May 2026", "7 July" or "in 2025"."""
    terms = []
    for before, month, after, year in re.findall(_DATE, text):
        number, day = f"§{_MONTHS.index(month) + 1:02d}", before or after
        if day:
            terms.append(f"{number}§{day:0>2}")
        if day or year or month != "may" or "in may" in text:
            terms.append(f"§{year}{number}" if year else number)
    if not terms:  # a bare 2048 is more often a size
        terms = [f"§{year}" for year in re.findall(r"\b(?:in|of|during|spring|summer|autumn|fall) (20\d\d)\b", text)]
    return terms
