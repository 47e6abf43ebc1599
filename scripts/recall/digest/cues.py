"""Find the cues of `cue_words` in a sentence."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cache

import textrank
from recall.digest import cue_words

FIRST_UNSPACED = "\u3040"  # kana and Han come after it


class _Index:
    """The phrases of some languages, each filed where few others have to be tried along with it."""

    def __init__(self, tables: Iterable[dict[int, str]]) -> None:
        self.words: dict[str, int] = {}
        self.titles: dict[str, int] = {}
        self.openings: dict[str, list[tuple[str, int]]] = {}  # under the first word
        self.phrases: dict[str, list[tuple[str, int]]] = {}  # under the longest word, which is likely the rarest
        for phrase, cue in _phrases(tables):
            if phrase[0] == "^":
                self.openings.setdefault(phrase[1:].partition(" ")[0], []).append((f" {phrase[1:]} ", cue))
            elif phrase[-1] == ":":
                self.titles[phrase[:-1]] = cue
            elif " " in phrase:
                self.phrases.setdefault(max(phrase.split(), key=len), []).append((f" {phrase} ", cue))
            else:
                self.words[phrase] = self.words.get(phrase, 0) | cue
        self.keys = frozenset([*self.words, *self.phrases])


def cues_in(sentence: str, words: list[str]) -> int:
    """The sum of the cues in `sentence`, whose words are `words`."""
    if not words:
        return 0
    index = _spaced_index()
    joined = f" {' '.join(words)} "
    found = index.titles[words[0]] if words[0] in index.titles and sentence.partition(":")[0].isalpha() else 0
    for phrase, cue in index.openings.get(words[0], ()):
        if joined.startswith(phrase):
            found |= cue
    for word in index.keys.intersection(words):
        found |= index.words.get(word, 0)
        for phrase, cue in index.phrases.get(word, ()):
            if phrase in joined:
                found |= cue
    if not joined.isascii() and max(words) >= FIRST_UNSPACED:
        found |= _unspaced_cues("^" + sentence)
    return found


def _unspaced_cues(anchored: str) -> int:
    phrases = _unspaced_phrases()
    found = 0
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
def _spaced_index() -> _Index:
    return _Index(cue_words.SPACED)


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
