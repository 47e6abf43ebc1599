"""Words beyond ASCII: accents, other alphabets, and scripts that put no space between words."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from itertools import groupby
from unicodedata import category, normalize

_GAP, _SPACED, _UNSPACED = range(3)
# Thai to Burmese, Khmer, kana, Han, and Hangul, which has spaces but joins its particles to the word.
_UNSPACED_RANGES = (
    "\u0e00\u109f",
    "\u1780\u17ff",
    "\u3040\u30ff",
    "\u3400\ud7a3",
    "\uf900\ufaff",
    "\U00020000\U000323af",
)
_FIRST_HAN = "\u3400"
_CYRILLIC_STEM = 6  # its many endings are cut off by length, which needs no grammar
_PLAIN_LETTERS = {"ß": "ss", "ø": "o", "Ø": "O", "ł": "l", "Ł": "L", "đ": "d", "Đ": "D", "ı": "i", "æ": "ae", "œ": "oe"}


def pieces(word: str) -> Iterator[tuple[str, str]]:
    """Either an ASCII word, or terms and further parts. An unspaced run gives its pairs of characters."""
    for kind, characters in groupby("".join(map(_folded, normalize("NFKC", word))), _kind):
        run = "".join(characters)
        if kind == _UNSPACED:
            pairs = "".join(f"{run[start : start + 2]} " for start in range(max(len(run) - 1, 1)))
            yield pairs, "".join(f"{character} " for character in run if character >= _FIRST_HAN and len(run) > 1)
        elif kind == _SPACED:
            yield run if run.isascii() else f"{_stem(run.casefold().replace('_', ''))} ", ""


@cache
def _folded(character: str) -> str:
    """Without its accent, or a space if it is no part of a word."""
    code = ord(character)
    if 0x300 <= code <= 0x36F or 0xFE00 <= code <= 0xFE0F:  # loose accents and variation selectors
        return ""
    if character != "_" and category(character)[0] not in "LNM":
        return " "
    if code < 0x530 or 0x1E00 <= code <= 0x1FFF:  # Latin, Greek and Cyrillic
        return _PLAIN_LETTERS.get(character) or normalize("NFD", character)[0]
    return character


@cache
def _kind(character: str) -> int:
    is_unspaced = any(bounds[0] <= character <= bounds[1] for bounds in _UNSPACED_RANGES)
    return _GAP if character == " " else _UNSPACED if is_unspaced else _SPACED


def _stem(word: str) -> str:
    return word[:_CYRILLIC_STEM].rstrip("аеиоуыэюяь") or word if "\u0400" <= word[0] <= "\u04ff" else word
