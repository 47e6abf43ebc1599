"""Find the cues of `cue_words` in a sentence."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import cache

import textrank
from recall.digest import cue_words

_FIRST_UNSPACED = "\u3040"


def cues_in(sentence: str, words: list[str]) -> int:
    """The sum of the cues in `sentence`, whose words are `words`."""
    by_first_word = _spaced_phrases()
    joined = f" ^{' '.join(words)} "
    padded = joined.replace("^", "")
    found = 0
    for word in by_first_word.keys() & ["^" + words[0] if words else "", *words]:
        for phrase, cue in by_first_word[word]:
            if phrase in (joined if word[0] == "^" else padded):
                found |= cue
    if not joined.isascii() and max(joined) >= _FIRST_UNSPACED:
        anchored = "^" + sentence
        for phrase, cue in _unspaced_phrases():
            if phrase in anchored:
                found |= cue
    return found


def terms_after(cue: int, sentence: str) -> list[str]:
    """The terms that follow one of the cue's phrases, up to the next stop word or the end of the clause."""
    for clause in re.split("[,;:—(]", sentence):
        padded = f" {' '.join(textrank.words(clause))} "
        for phrase in _phrases_of(cue):
            terms: list[str] = []
            for word in padded.partition(phrase)[2].split():
                term = textrank.terms_among([word])
                if terms and not term:
                    break
                terms += term
            if terms:
                return terms
    return []


def topic_terms(terms: Iterable[str]) -> set[str]:
    """Those of `terms` that are not about housekeeping."""
    return set(terms) - _chores()


@cache
def cue_terms(cue: int) -> frozenset[str]:
    """The terms of a cue's own phrases, which say nothing of a sentence's topic."""
    return frozenset(textrank.terms("".join(_phrases_of(cue))))


@cache
def _chores() -> frozenset[str]:
    return frozenset(textrank.terms(cue_words.CHORES))


@cache
def _phrases_of(wanted: int) -> list[str]:
    return [f" {phrase} " for phrase, cue in _phrases(cue_words.SPACED) if cue == wanted]


@cache
def _spaced_phrases() -> dict[str, list[tuple[str, int]]]:
    by_first_word: dict[str, list[tuple[str, int]]] = {}
    for phrase, cue in _phrases(cue_words.SPACED):
        by_first_word.setdefault(phrase.partition(" ")[0], []).append((f" {phrase} ", cue))
    return by_first_word


@cache
def _unspaced_phrases() -> list[tuple[str, int]]:
    return list(_phrases(cue_words.UNSPACED))


def _phrases(tables: Iterable[dict[int, str]]) -> Iterator[tuple[str, int]]:
    return (
        (phrase.strip(), cue) for table in tables for cue, phrases in table.items() for phrase in phrases.split(",")
    )
