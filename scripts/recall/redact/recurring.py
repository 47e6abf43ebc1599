"""Find the repeats of a known secret or private passage, which may have no name or tag beside them.

An ordinary word is not tracked: hiding every "postgres" would ruin a session, and give the password away as well.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from urllib.parse import quote, unquote

from recall.redact.characters import Span, word_set
from recall.redact.private import PRIVATE
from recall.redact.values import is_hex, is_odd, is_product, looks_chosen, looks_random
from recall.text.stop_words import FILLER, STOP_WORDS

_SHORTEST = 4
_SHORTEST_PLAIN_PASSWORD = 6
_SHORTEST_UNMISTAKABLE = 8  # with a digit or a symbol, so that it can be told from the word that it is glued to
_REMARK_CHARS = 600  # a longer passage is a pasted text, in which capitals and short phrases are nothing special
_PHRASE_WORDS = 4

# Stock passwords, and what is written with a capital without being anybody's name.
_COMMON = word_set(
    """
    admin administrator root guest user users default password passwords passwd secret secrets changeme changeit example
    sample dummy demo test tests testing local localhost development staging production private public master main
    database server client service system manager docker vagrant redis mongo mongodb mariadb oracle rabbitmq minio
    minioadmin elastic grafana keycloak airflow jenkins kafka nginx django flask rails laravel spring wordpress supabase
    linux android chrome firefox safari github gitlab google apple microsoft amazon azure slack stripe jira kubernetes
    terraform typescript javascript rust ruby swift kotlin claude codex cursor english json html http https yaml readme
    todo note code file data build deploy release project team login token email account config
    monday tuesday wednesday thursday friday saturday sunday january february march april june july august september
    october november december
    1234 1000 1024 2048 3000 3306 4096 5000 5173 5432 6379 8000 8080 9000
    """
)
_ACCOUNT = r"(?i)(?:user|name|_db|database| -u)\W{1,4}([\w-]+)|//([\w-]+):"
_NAME = r"(?<![^\s(\"“])[A-ZÀ-ÞА-Я][^\W\d_]+"
_THOUSANDS = ",. '_\u00a0\u202f"
_CLAUSE_END = r"[.!?;:,](?:\s|$)|[\n。、，！？]"


def trackable(secrets: Mapping[str, str], text: str) -> dict[str, str]:
    """Return the `secrets` that are neither ordinary words nor the name of an account in `text`."""
    words = {value for value in secrets if value.replace("_", "").replace("-", "").isalpha()}
    names = {name for pair in re.findall(_ACCOUNT, text) for name in pair} if words else set()
    plain = {word for word in words if word in names or len(word) < _SHORTEST_PLAIN_PASSWORD}
    return {value: kind for value, kind in secrets.items() if value not in plain and _is_distinctive(value)}


def recurrences(text: str, known: Mapping[str, str]) -> Iterator[Span]:
    """Yield each repeat in `text` of a secret or private passage. `known` maps each to its kind."""
    lowered = text.lower()
    for hidden, kind in known.items():
        for part in _search_terms(hidden, kind == PRIVATE):
            if part.lower() in lowered:
                yield from ((kind, *match.span()) for match in re.finditer(_pattern(part), text))


def suspects(text: str) -> dict[str, str]:
    """The words that look like passwords or keys, for a session whose earlier secrets cannot be read again."""
    words = (word.rstrip(".,;:") for word in re.split(r"[\s\"'`=()]+", text))
    return {word: "secret" for word in words if looks_chosen(word) and not is_hex(word.replace("-", ""))}


def _pattern(part: str) -> str:
    is_name = part.isalpha() and part.istitle()
    pattern = f"(?:{part}|{part.upper()})" if is_name else f"(?i:{re.escape(part)})"  # "Mark" and "MARK", not "mark"
    if len(part) >= _SHORTEST_UNMISTAKABLE and is_odd(part) and not part.isdigit():
        return pattern
    return rf"(?:(?<![A-Za-z0-9])|(?<= -p)){pattern}(?![A-Za-z0-9])"


@lru_cache(4096)
def _search_terms(hidden: str, is_passage: bool) -> frozenset[str]:
    """Return the spellings and pieces of a secret or private passage that count as a repeat of it."""
    if is_passage:
        return frozenset(filter(_is_distinctive, _passage_terms(hidden)))
    encoded = quote(hidden, safe="", errors="replace")
    pieces = filter(looks_random, re.findall(r"[\w+/-]+", hidden.removeprefix("0x")))  # of a cookie or a key
    return frozenset(filter(_is_distinctive, [hidden, encoded, unquote(hidden), *pieces]))


def _passage_terms(passage: str) -> Iterator[str]:
    """Yield the passage, its clauses and its unusual words; if it is short, also its numbers, names and phrases."""
    yield passage.strip().rstrip(".!")
    words = (word.strip(".,;:!?()[]{}<>*") for word in re.split(r"[\s\"'`=\u2000-\uffff]+", passage))
    yield from (word for word in words if is_odd(word) or re.fullmatch(r"\w+(?:[.-]\w+){2,}", word))
    yield from _number_spellings(passage) if len(passage) <= _REMARK_CHARS else ()
    for clause in map(str.strip, re.split(_CLAUSE_END, passage)):
        said = clause.split()
        if len(said) >= _PHRASE_WORDS or (len(clause) > _PHRASE_WORDS and min(clause) > "\u2000"):
            yield clause
        if len(passage) <= _REMARK_CHARS:
            # A sentence's first word has a capital whatever it is.
            yield from re.findall(_NAME, " ".join(said[1:]))
            yield from re.findall(rf"^{_NAME}(?= [A-Z]|['’]s\b| (?:is|was|has|had|will|wants|said)\b)", clause)
            # Two names in a row are no ordinary words in any case, so they are also hidden in paths and identifiers.
            pairs = re.findall(rf"(?=({_NAME}) ({_NAME}))", clause)
            yield from (mark.join(pair) for pair in pairs if all(map(_is_distinctive, pair)) for mark in (*" _-.", ""))
            phrases = (said[start : start + _PHRASE_WORDS] for start in range(len(said) - _PHRASE_WORDS + 1))
            yield from (" ".join(phrase) for phrase in phrases if sum(map(_is_distinctive, phrase)) > 1)


def _number_spellings(passage: str) -> Iterator[str]:
    """Yield each number as it is written, as digits alone, and with every thousands separator."""
    for pattern in (r"\d[\d,.]{2,}\d", rf"\d+(?:[{_THOUSANDS}]\d{{3}}(?!\d))*", r"\d+(?:[ -]\d+)+"):
        for number in re.findall(pattern, passage):
            yield number
            if _is_distinctive(digits := re.sub(r"\D", "", number)):
                yield from (digits, *(f"{int(digits):,}".replace(",", mark) for mark in _THOUSANDS))


def _is_distinctive(text: str) -> bool:
    words = re.findall(r"[^\W_]+", text.lower())
    is_common = all(word in _COMMON or word in STOP_WORDS or word in FILLER for word in words)
    is_year = len(text) == 4 and text.isdigit() and text.startswith(("19", "20"))
    return len(text) >= _SHORTEST and not (is_year or (is_common and not is_odd(text)) or is_product(text))
