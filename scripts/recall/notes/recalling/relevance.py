"""Which notes clearly bear on a text. Speaking up wrongly costs the agent's attention, so silence is the default."""

from __future__ import annotations

from recall.notes.recalling.everyday import EVERYDAY, FILLER
from textrank import terms

TYPE_CHECKING = False
if TYPE_CHECKING:
    from recall.notes.recalling.index import Index

TAG = "#"

_KEY_LENGTH = 6  # "deploy" for "deployment", "commit" for "committed"
_PROMPT_CHARS = 1500  # what follows is a log or a plan, which touches on everything
_EVERYDAY_WEIGHT = 0.35
_PAIR_WEIGHT = 0.5
_HEAVIEST_NOTE = 8.0  # a long note is about its subject no less than a short one
_LEAST_EVIDENCE = 0.95
_LEAST_LIKENESS = 0.36
_CANDIDATES = 8


def keys(text: str) -> list[str]:
    found = (term[:_KEY_LENGTH] if term.isalpha() else term for term in terms(text))
    return [key for key in found if key not in _FILLER and not key.isdigit()]


_FILLER = frozenset(term[:_KEY_LENGTH] for term in terms(FILLER))
_EVERYDAY = frozenset(keys(EVERYDAY))


def weight(key: str, holders: int, notes: int) -> float:
    """Less for a word of every day's work, and for one that many notes share."""
    is_pair_of_characters = len(key) < 3 and not key.isascii()  # a word of Chinese or Japanese gives several
    own = _EVERYDAY_WEIGHT if key in _EVERYDAY or is_pair_of_characters else 1.0
    return own / (1 + max(holders - 2, 0) / (4 + notes / 25))


def overlap(index: Index, text: str) -> dict[int, float]:
    """For each note, the share of its terms that `text` holds."""
    shared, _ = _shared(index, keys(text))
    return {number: 100 * total / max(index.weights[number], 1) for number, total in shared.items()}


def bearing_on(index: Index, prompt: str) -> list[int]:
    """The numbers of the notes, the best first."""
    prompt = prompt[:_PROMPT_CHARS]
    wanted = keys(prompt)
    shared, prompt_weight = _shared(index, wanted)
    pairs = set(zip(wanted, wanted[1:]))
    scored = []
    for number in sorted(shared, key=lambda number: (-shared[number], number))[:_CANDIDATES]:
        own = keys(index.lines[number].rpartition(" (")[0])
        evidence = shared[number] + _PAIR_WEIGHT * len(pairs.intersection(zip(own, own[1:])))
        likeness = evidence / (prompt_weight * min(index.weights[number] / 100, _HEAVIEST_NOTE)) ** 0.5
        if evidence >= _LEAST_EVIDENCE and likeness >= _LEAST_LIKENESS:
            scored.append((-likeness, number))
    return [number for _, number in sorted(scored)]


def _shared(index: Index, wanted: list[str]) -> tuple[dict[int, float], float]:
    """The weight that each note has in common with `wanted`, and the weight of all of that."""
    shared: dict[int, float] = {}
    total = 0.0
    for key in dict.fromkeys(wanted):
        holders = index.holding(key)
        own = weight(key, len(holders), len(index.lines))
        total += own
        for number in holders:
            shared[number] = shared.get(number, 0.0) + own
        tagged = index.holding(TAG + key) if holders else []
        for number in tagged:
            shared[number] += weight(TAG + key, len(tagged), len(index.lines))
    return shared, total
