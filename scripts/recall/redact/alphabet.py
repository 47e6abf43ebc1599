"""Find words by the classes of their characters, with `bytes.translate`: fast, and nothing to compile."""

from __future__ import annotations

# No provider's token has a shorter unbroken stretch, and few ordinary words are as long.
_LONG_WORD = b" " + b"w" * 16

_LOWER = b"abcdefghijklmnopqrstuvwxyz"
_DIGITS = b"0123456789"


def _table(classes: dict[bytes, bytes]) -> bytes:
    table = bytearray(b" " * 256)
    for symbol, members in classes.items():
        for member in members:
            table[member] = symbol[0]
    return bytes(table)


_WORDS = _table({b"w": _LOWER + _LOWER.upper() + _DIGITS + b"_-."})
_CLASSES = _table({b"a": _LOWER, b"A": _LOWER.upper(), b"0": _DIGITS})


def word_mask(plain: bytes) -> bytes:
    """`w` for each character that can be part of a name or a token, and a space for any other."""
    return plain.translate(_WORDS) + b" "


def classes(word: str) -> str:
    """`a`, `A` or `0` for each small letter, capital or digit, and a space for any other character."""
    return word.encode("ascii", "replace").translate(_CLASSES).decode()


def long_words(plain: bytes) -> str:
    """The words that could be tokens, each after a space. Names such as `a-long-branch-name` are left out."""
    mask = b" " + word_mask(plain)
    words = [b""]
    end = 0
    while (start := mask.find(_LONG_WORD, end)) >= 0:
        end = mask.find(b" ", start + 1)
        word = plain[start : end - 1]
        if word.strip(_LOWER + b"_-.") or b"a" * 16 in word.translate(_CLASSES):
            words.append(word)
    return b" ".join(words).decode()


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())
