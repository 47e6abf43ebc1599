"""What a short text is about, and whether two say much the same."""

from __future__ import annotations

from functools import lru_cache

from recall.text.stop_words import EVERYDAY, FILLER, STOP_WORDS
from recall.text.terms import analyse

_NEAR = 0.6  # Dice's coefficient: three words in common, of five each
_SUBJECTLESS = frozenset(analyse(" ".join(STOP_WORDS | FILLER))[0].split())
EVERYDAY_TERMS = frozenset(analyse(" ".join(EVERYDAY))[0].split())


def subject_terms(text: str) -> list[str]:
    """The terms that say what `text` is about, in order. An identifier counts only as a whole."""
    terms = analyse(text)[0].split()
    return [term for term in terms if term not in _SUBJECTLESS and not term.isdigit() and not _is_hiragana(term)]


def topic(text: str) -> frozenset[str]:
    return frozenset(subject_terms(text))


@lru_cache(maxsize=4096)
def telling_terms(text: str) -> frozenset[str]:
    """Those of its topic that are not in every other message of a programmer. Addresses tell nothing."""
    return topic(" ".join(word for word in text.split() if "://" not in word)) - EVERYDAY_TERMS


def are_near(one: frozenset[str], other: frozenset[str]) -> bool:
    return bool(one) and 2 * len(one & other) >= _NEAR * (len(one) + len(other))


def _is_hiragana(term: str) -> bool:
    """Japanese writes its particles and endings so."""
    return "\u3040" <= term < "\u30a0"
