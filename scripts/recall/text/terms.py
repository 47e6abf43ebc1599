"""Text to terms. Passages and queries both go through here, so that they meet whatever their spelling.

A word gives its own terms, which keep their order for the sake of phrases, and perhaps further parts:
`getUser` and `get_user` both give "getus", with the parts "get" and "user".
"""

from __future__ import annotations

import re

from recall.text.non_ascii import pieces
from recall.text.stem import stem

_SEPARATORS = bytes(byte if byte > 127 or chr(byte).isalnum() or byte == 95 else 32 for byte in range(256))
_LANGUAGE = r"\b([CcFf])(\+\+|#)"
_SPELT_OUT = {"++": "plusplus", "#": "sharp"}
_LONGEST_WORD = 80  # anything longer is data, and nobody types it
_MOST_WORDS = 30_000  # bounds the memory of a long indexing
_LONGEST_KEPT = 40  # a longer one is a Chinese sentence or the like, and will not come again


class _Analyses(dict[str, tuple[str, str]]):
    """Each word's own terms and its parts, worked out once. Every term is followed by a space."""

    def __missing__(self, word: str) -> tuple[str, str]:
        if len(self) >= _MOST_WORDS:
            self.clear()
        analysis = _analyse_ascii(word) if word.isascii() else _analyse_unicode(word)
        if len(word) <= _LONGEST_KEPT:
            self[word] = analysis
        return analysis


_ANALYSES = _Analyses()


def analyse(text: str) -> tuple[str, str]:
    """The terms of `text` in order, and its further parts. Every term is followed by a space."""
    if "++" in text or ("#" in text and any(f"{letter}#" in text for letter in "CcFf")):
        text = re.sub(_LANGUAGE, lambda name: f"{name[1].lower()}{_SPELT_OUT[name[2]]} ", text, flags=re.A)
    text = text.replace("won't", "wont").replace("won’t", "wont")  # or "won't" would be a form of "win"
    # Translating bytes is several times faster than matching a pattern.
    words = text.encode(errors="replace").translate(_SEPARATORS).decode().split()
    analyses = list(map(_ANALYSES.__getitem__, words))
    return "".join([own for own, _ in analyses]), "".join([parts for _, parts in analyses if parts])


def _analyse_ascii(word: str) -> tuple[str, str]:
    if word.isalpha() and word[1:].islower():
        return _term(word), ""
    parts = re.findall(r"[A-Z]{2,}s(?![a-z])|[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+", word[:_LONGEST_WORD])
    is_hash = len(word) > 6 and not word.strip("0123456789abcdef")
    if is_hash:
        return _term(word), _term(word[:7]) if len(word) > 7 else ""
    return _term(word.replace("_", "")), "".join(map(_term, parts)) if len(parts) > 1 else ""


def _term(word: str) -> str:
    word = word[:_LONGEST_WORD].lower()
    return word and f"{stem(word) if word.isalpha() else word} "


def _analyse_unicode(word: str) -> tuple[str, str]:
    own, parts = "", ""
    for terms, further in pieces(word):
        terms, further = _ANALYSES[terms] if terms.isascii() else (terms, further)
        own, parts = own + terms, parts + further
    return own, parts
