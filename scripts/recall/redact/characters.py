"""Find words by the classes of their characters, with `bytes.translate`: fast, and nothing to compile."""

from __future__ import annotations

from collections.abc import Iterable

Span = tuple[str, int, int]  # a kind of secret, and where it starts and ends

ODD_SPACES = "\xa0\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u202f\u205f\u3000"
ZERO_WIDTH = "\xad\u200b\u200c\u200e\u200f\u2060\ufeff"
_ESCAPES = ("\\u001", "\\u00a0", "\\u00A0", "\\x1", "\\xa0", "\\033", "\\e[")
_COLOUR_ENDS = ("^[[", "[0m", "[00m", "[22m", "[39m")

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


def shape_of(word: str) -> str:
    """Each character's class: "Key-42" gives "Aaa 00"."""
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


def has_invisible(text: str) -> bool:
    """Whether colour codes or unusual spaces may stand between a name and its value, or within either."""
    return (
        "\x1b" in text
        or "&nbsp;" in text
        or ("\\" in text and contains_any(text, _ESCAPES))
        or ("[" in text and contains_any(text, _COLOUR_ENDS))
        or (not text.isascii() and contains_any(text, ODD_SPACES + ZERO_WIDTH + "␛"))
    )


def replaced(text: str, spans: Iterable[Span]) -> str:
    """Put each span's string in the place that it gives. They are in order, and do not overlap."""
    pieces, position = [], 0
    for new, start, end in spans:
        pieces += [text[position:start], new]
        position = end
    return "".join(pieces) + text[position:]


def contains_any(text: str, parts: Iterable[str]) -> bool:
    return any(map(text.__contains__, parts))


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())
