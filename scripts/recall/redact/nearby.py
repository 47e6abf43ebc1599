"""Find a value near a secret name, however the two are joined: in a table, a chain of calls or another language.

Nearness is weak evidence, so the value has to look like a secret and like nothing else.
"""

from __future__ import annotations

from collections.abc import Iterator

from recall.redact.literals import QUOTES, value_at
from recall.redact.prose import OTHER_LABELS, is_commit
from recall.redact.values import CHOSEN, REACH, WORDS, is_hex, looks_chosen, looks_like_key, looks_random

_SHORTEST = 7
_SHORT_REST = 10  # after so little, as in `</key>`, the value may be on the next line
# Chinese and Japanese go on without a space, so they end a word too. They are encoded as `?`, and a true `?` as NUL.
_BREAKS = bytes.maketrans(b"\"'`\\|()<>[]{},;\t\r\n?\0", b" " * 19 + b"?")


def value_nearby(text: str, start: int, end: int, kind: str, least: int) -> tuple[int, int] | None:
    for at, word in _words(_following(text[end : end + REACH]), end):
        if _is_key(word, least) or (kind == "password" and _is_set_apart(text[end:at]) and _is_password(word)):
            is_cut_short = at + len(word) == end + REACH
            return value_at(text, at, CHOSEN, CHOSEN) if is_cut_short else (at, at + len(word))
    preceding = text[max(0, start - REACH) : start].rpartition("\n")[2]
    if len(preceding) == REACH:
        preceding = preceding.partition(" ")[2]
    words = _words(preceding, start - len(preceding))
    return next(((at, at + len(word)) for at, word in words if _is_key(word, least)), None)


def _following(text: str) -> str:
    """The rest of the line and, if that is short or announces something, the first word below it."""
    line, _, below = text.partition("\n")
    if len(line) > _SHORT_REST and not line.rstrip(".\r").endswith((":", "below")):
        return line
    value = below.lstrip(" \t\r\n`-").removeprefix("<string>")
    return text[: len(text) - len(value)] + value.partition("\n")[0].partition(" ")[0]


def _words(stretch: str, at: int) -> Iterator[tuple[int, str]]:
    """The words of a stretch that starts at `at`, each with its place. One after a label such as "sha" is skipped."""
    label = ""
    for word in stretch.replace("?", "\0").encode("ascii", "replace").translate(_BREAKS).decode().split(" "):
        if len(word) >= _SHORTEST and not label.lower().endswith(OTHER_LABELS):
            yield at, word.rstrip(".")
        label = word.rstrip(":=") or label
        at += len(word) + 1


def _is_key(word: str, least: int) -> bool:
    """Whether it looks like a key. A random word in one case may be a hash, so it needs an unmistakable name."""
    is_random = len(word) >= 24 and word.isalnum() and looks_random(word) and not is_commit(word)
    return looks_like_key(word) or (least == WORDS and is_random)


def _is_password(word: str) -> bool:
    return word[-1:] != ":" and looks_chosen(word) and not is_hex(word.replace("-", "")) and "/" not in word


def _is_set_apart(between: str) -> bool:
    """Whether the value stands alone: as an argument, on its own line, after `user /`, or amid another script."""
    if between.endswith(QUOTES):
        is_next_argument = between.startswith(",") or "password," in between  # the password is in that variable
        return not is_next_argument and between[:-1].endswith(("(", ", ", '" '))
    lead = between.rpartition("\n")[2].rstrip()
    return not lead or lead.endswith(" /") or not lead[-1].isascii()
