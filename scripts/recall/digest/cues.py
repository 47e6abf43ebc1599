"""Find the cues of `cue_words` in a sentence."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cache

import textrank
from recall.digest import cue_words

FIRST_UNSPACED = "\u3040"  # kana and Han come after it


def cues_in(sentence: str, words: list[str]) -> int:
    """The sum of the cues in `sentence`, whose words are `words`."""
    phrases = _spaced_phrases()
    joined = f" ^ {' '.join(words)} "
    found = _titles().get(sentence.partition(":")[0].lower(), 0)
    for word in phrases.keys() & words:
        for phrase, cue in phrases[word]:
            if phrase in joined:
                found |= cue
    if not joined.isascii() and max(joined) >= FIRST_UNSPACED:
        anchored = "^" + sentence
        phrases = _unspaced_phrases()
        for character in phrases.keys() & anchored:
            for phrase, cue in phrases[character]:
                if phrase in anchored:
                    found |= cue
    return found


def terms_after(cue: int, sentence: str) -> list[str]:
    """The terms that follow one of the cue's phrases, up to the next stop word or the end of the clause."""
    for mark in ";:—(":
        sentence = sentence.replace(mark, ",")
    for clause in sentence.split(","):
        joined = f" ^ {' '.join(textrank.words(clause))} "
        for phrase in _phrases_of(cue):
            terms: list[str] = []
            for word in joined.partition(phrase)[2].split():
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
def _phrases_of(cue: int) -> list[str]:
    return [_padded(phrase) for table in cue_words.SPACED for phrase in table.get(cue, "").split(",") if phrase]


@cache
def _spaced_phrases() -> dict[str, list[tuple[str, int]]]:
    """Each phrase under its longest word, which is likely its rarest, so that few have to be looked for."""
    phrases: dict[str, list[tuple[str, int]]] = {}
    for phrase, cue in _phrases(cue_words.SPACED):
        if not phrase.endswith(":"):
            phrases.setdefault(max(phrase.lstrip("^").split(), key=len), []).append((_padded(phrase), cue))
    return phrases


@cache
def _titles() -> dict[str, int]:
    return {phrase[:-1]: cue for phrase, cue in _phrases(cue_words.SPACED) if phrase.endswith(":")}


@cache
def _unspaced_phrases() -> dict[str, list[tuple[str, int]]]:
    """Each phrase under its first character."""
    phrases: dict[str, list[tuple[str, int]]] = {}
    for phrase, cue in _phrases(cue_words.UNSPACED):
        phrases.setdefault(phrase.lstrip("^")[0], []).append((phrase, cue))
    return phrases


def _padded(phrase: str) -> str:
    return f" {phrase.strip().replace('^', '^ ')} "


def _phrases(tables: Iterable[dict[int, str]]) -> Iterator[tuple[str, int]]:
    for table in tables:
        for cue, phrases in table.items():
            yield from ((phrase.strip(), cue) for phrase in phrases.split(","))
