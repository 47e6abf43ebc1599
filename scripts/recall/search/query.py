"""What is asked for: a query's words, and the filters beside it. Any text is a valid query."""

from __future__ import annotations

import re
from collections.abc import Callable

from recall.record import Record
from recall.search.documents import DATE_MARK
from recall.search.terms import analyse
from textrank import STOP_WORDS

WORD = r"[A-Za-z](?:\+\+|#)|[^\s!-/:-@\[-^`{-~’“”—–·]+"

_MOST_CHARS = 2000  # of a pasted log, the start is what matters
_MOST_TERMS = 40
_SHORTEST_PREFIX = 4
_QUOTED = r'["“”]([^"“”]*)["“”]'
_MONTHS = "january february march april may june july august september october november december".split()
_DATE = r"(?:\b(\d\d?)(?:st|nd|rd|th)? (?:of )?)?\b({})\b(?: (\d\d?)(?:st|nd|rd|th)?\b)?(?:,? (\d{{4}})\b)?"


class Filters(Record):
    agent: str = ""
    branch: str = ""
    since: str = ""  # a stored time
    file: str = ""  # a changed path relative to the project, the end of one, or a folder


NO_FILTERS = Filters()


class Query(Record):
    text: str
    weights: dict[str, float]  # every term that is looked for
    phrases: tuple[str, ...]  # runs of terms that must be there
    runs: tuple[str, ...]  # runs of terms that count for more where they stand together as in the query
    frequencies: dict[str, int]  # how many sessions hold each term, once they are `counted`


def parse(text: str) -> Query:
    text = text[:_MOST_CHARS]
    quoted = re.findall(_QUOTED, text) if '"' in text or "”" in text else []
    phrases = tuple(filter(None, (analyse(phrase)[0].strip() for phrase in quoted)))
    words = re.findall(WORD, text)
    telling = [word for word in words if not _is_stop_word(word)] or words
    weights: dict[str, float] = {}
    for word in telling:
        own, parts = map(str.split, analyse(word))
        for term in parts:
            weights.setdefault(term, 1 / len(parts))
        weights.update(dict.fromkeys(own, 1.0))
    weights.update(dict.fromkeys(_dates(text.lower()), 1.0))
    weights = dict(list(weights.items())[:_MOST_TERMS])
    return Query(text, weights, phrases, _runs(analyse(text)[0].split(), weights), {})


def counted(query: Query, frequency: Callable[[str], int]) -> Query:
    """With its frequencies. A term that occurs nowhere may be the start of one that does: "authen", or half a hash."""
    weights, frequencies = {}, {}
    for term, weight in query.weights.items():
        sessions = frequency(term)
        if not sessions and len(term) >= _SHORTEST_PREFIX and term[0] != DATE_MARK:
            term += "*"
            sessions = frequency(term)
        weights[term], frequencies[term] = weight, sessions
    return query._replace(weights=weights, frequencies=frequencies)


def needle(terms: str) -> bytes:
    """How a term or a run of them stands in a body. With a final "*", it is only the start of a term."""
    return (f" {terms[:-1]}" if terms.endswith("*") else f" {terms} ").encode()


def is_file(path: str, wanted: str) -> bool:
    return f"/{wanted}/" in f"/{path}/"


def _is_stop_word(word: str) -> bool:
    """Capitals make a name of it: "AI", "IT", "NOT NULL"."""
    return word.lower() in STOP_WORDS and not (word.isupper() and len(word) > 1)


def _runs(sequence: list[str], weights: dict[str, float]) -> tuple[str, ...]:
    """Each two neighbouring terms, with the stop words between them."""
    places = [place for place, term in enumerate(sequence) if term in weights]
    runs = dict.fromkeys(" ".join(sequence[first : last + 1]) for first, last in zip(places, places[1:]))
    return tuple(runs)[:_MOST_TERMS]


def _dates(text: str) -> list[str]:
    """The terms of `documents.date_terms` for "in March", "May 2026" or "7 July"."""
    named = [month for month in _MONTHS if month in text]
    terms = []
    for before, month, after, year in re.findall(_DATE.format("|".join(named)), text) if named else ():
        number, day = f"§{_MONTHS.index(month) + 1:02d}", before or after
        if day:
            terms.append(f"{number}§{day:0>2}")
        if day or year or month != "may" or "in may" in text:
            terms.append(f"§{year}{number}" if year else number)
    return terms
