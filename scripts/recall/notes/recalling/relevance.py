"""Which notes clearly bear on a text. Speaking up wrongly costs the agent's attention, so silence is the default."""

from __future__ import annotations

from recall.notes.recalling.index import Index
from recall.text.similarity import EVERYDAY_TERMS, subject_terms

TAG = "#"

_LONGEST_WORD = 13  # what is longer is an identifier, and only the whole of it means anything
_PROMPT_CHARS = 1500  # what follows is a log or a plan, which touches on everything
_EVERYDAY_WEIGHT = 0.35
_IDENTIFIER_WEIGHT = 1.5
_PAIR_WEIGHT = 0.5
_SUBJECT_KEYS = 2  # a note usually opens with what it is about
_SUBJECT_BONUS = 0.3
_HEAVIEST_NOTE = 8.0  # a long note is about its subject no less than a short one
_LEAST_EVIDENCE = 1.25  # more than one word that a note mentions in passing, or two everyday words in a row
_LEAST_SIMILARITY = 0.4  # a cosine, apart from the bonuses
_CANDIDATES = 8

_MOST_AT_START = 8
# By a type's first letter. Preferences and open points matter to any work; the rest only to their subjects.
_TYPE_SCORES = {"p": 0.6, "o": 0.5, "d": 0.1, "l": 0.1, "f": 0.0}
_FRESHNESS = 0.3  # for the latest note, and less and less for those before it


def weight(key: str, holders: int, notes: int) -> float:
    """How much a term counts: less for an everyday word, and less the more of the `notes` hold it."""
    is_pair_of_characters = len(key) < 3 and not key.isascii()  # a word of Chinese or Japanese gives several
    is_slight = key in EVERYDAY_TERMS or is_pair_of_characters
    own = _EVERYDAY_WEIGHT if is_slight else _IDENTIFIER_WEIGHT if len(key) > _LONGEST_WORD else 1.0
    return own / (1 + max(holders - 2, 0) / (4 + notes / 25))


def most_relevant(index: Index, handoff: str, edits_bring_notes: bool) -> list[str]:
    """The lines of the unpinned notes that a session starts with, the best first."""
    shared = _shared(index, subject_terms(handoff))
    shares = {number: 100 * total / max(index.weights[number], 1) for number, total in shared.items()}
    # A note about certain files waits for their edit, unless the work was on them last time.
    waiting = {number for numbers in index.paths.values() for number in numbers}
    paths = {span for span in handoff.split("`")[1::2] if " " not in span} if waiting else ()
    touched = {number for path in paths for number in index.about(path)}
    scores = {
        number: _TYPE_SCORES[kind] + shares.get(number, 0) + _FRESHNESS / (1 + number / 4) + (number in touched) / 2
        for number, kind in enumerate(index.kinds)
        if kind.islower() and not (edits_bring_notes and number in waiting and number not in touched)
    }
    return [index.lines[number] for number in sorted(scores, key=lambda number: -scores[number])[:_MOST_AT_START]]


def bearing_on(index: Index, prompt: str) -> list[int]:
    """The numbers of the notes that are relevant to a prompt, the best first."""
    wanted = subject_terms(" ".join(word for word in prompt[:_PROMPT_CHARS].split() if "://" not in word))
    indexed = index.terms.keys() & wanted
    prompt_weight = sum(weight(key, len(index.terms.get(key, ())), len(index.lines)) for key in dict.fromkeys(wanted))
    shared = _shared(index, wanted)
    pairs = {pair for pair in zip(wanted, wanted[1:]) if indexed.issuperset(pair)}
    scored = []
    for number in sorted(shared, key=lambda number: (-shared[number], number))[:_CANDIDATES]:
        own = subject_terms(index.lines[number].rpartition(" (")[0])
        evidence = shared[number] + _PAIR_WEIGHT * len(pairs.intersection(zip(own, own[1:])))
        evidence += _SUBJECT_BONUS * any(key in indexed for key in own[:_SUBJECT_KEYS])
        note_weight = min(max(index.weights[number], 1) / 100, _HEAVIEST_NOTE)
        similarity = evidence / (prompt_weight * note_weight) ** 0.5
        if evidence >= _LEAST_EVIDENCE and similarity >= _LEAST_SIMILARITY:
            scored.append((-similarity, number))
    return [number for _, number in sorted(scored)]


def _shared(index: Index, terms: list[str]) -> dict[int, float]:
    """The weight of those terms in each note that holds any. A tag counts twice."""
    shared: dict[int, float] = {}
    for key in dict.fromkeys([*terms, *(TAG + term for term in terms)]):
        holders = index.terms.get(key, [])
        own = weight(key.removeprefix(TAG), len(holders), len(index.lines))
        for number in holders:
            shared[number] = shared.get(number, 0.0) + own
    return shared
