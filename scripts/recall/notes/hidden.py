"""Editing a hand-written note through its redacted form, without losing the secrets and private passages in it."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from itertools import takewhile
from typing import NamedTuple

from recall.capture.sanitize import scrub
from recall.redact import drop_private, find_secrets
from recall.redact.characters import replaced
from recall.redact.private import MARKER, private_spans
from recall.redact.scan import marker_of
from recall.store.settings import Settings

MARKERS = r"(?i)\[(?:redacted|private)[^]]*]"

_CONTEXT_CHARS = 60  # on each side of a marker, by which it is recognised after the edit


class _Hidden(NamedTuple):
    marker: str
    start: int
    end: int
    words: str  # what goes back in its place


def restored_text(edited: str, written: str, settings: Settings) -> str:
    """`edited`, with each marker replaced by the text that it hides in `written`, the note's file."""
    public = drop_private(written)
    found = find_secrets(public, settings.redact_patterns) if settings.redact else []
    secrets = [_Hidden(marker_of(kind), start, end, public[start:end]) for kind, start, end in found]
    passages = [_Hidden(MARKER, start, end, _closed(written[start:end])) for start, end in private_spans(written)]

    def restored(form: str) -> str:
        with_secrets = _put_back(edited, public, [each._replace(words=form.format(each.words)) for each in secrets])
        return _put_back(with_secrets, written, passages)

    # A secret is often known only by the name beside it, which the edit may have taken away.
    is_still_hidden = re.split(MARKERS, scrub(restored("{}"), settings)) == re.split(MARKERS, edited)
    return restored("{}" if is_still_hidden else "<private>{}</private>")


def restored_items(
    edited: Iterable[str], written: Iterable[str], clean: Callable[[list[str]], tuple[str, ...]], settings: Settings
) -> tuple[str, ...]:
    """The edited tags or paths, with each redacted one replaced by its original."""
    originals: dict[tuple[str, ...], list[str]] = {}
    for item in written:
        if (shown := scrub(item, settings)) != item:
            originals.setdefault(clean([shown]), []).append(item)
    return tuple(original for item in edited for original in originals.get((item,), [item]))


def _closed(passage: str) -> str:
    """With its missing `</private>` tags, or it would hide whatever is added after it."""
    while drop_private(f"{passage}.") == MARKER:
        passage += "</private>"
    return passage


def _put_back(edited: str, original: str, hidden: list[_Hidden]) -> str:
    """Markers look alike, so each is paired with the one whose surroundings it shares most, and else by their order."""
    shown, position, starts = "", 0, []
    for each in hidden:
        shown += original[position : each.start]
        starts.append(len(shown))
        shown, position = shown + each.marker, each.end
    shown += original[position:]
    pairs = [
        (-_shared(_around(shown, starts[number], each.marker), _around(edited, at.start(), each.marker)), number, at)
        for number, each in enumerate(hidden)
        for at in re.finditer(re.escape(each.marker), edited)
    ]
    placed: dict[tuple[int, int], int] = {}
    for _, number, at in sorted(pairs, key=lambda pair: pair[:2]):
        if at.span() not in placed and number not in placed.values():
            placed[at.span()] = number
    return replaced(edited, ((hidden[number].words, *span) for span, number in sorted(placed.items())))


def _around(text: str, start: int, marker: str) -> tuple[str, str]:
    """The text before the marker, reversed, and the text after it."""
    end = start + len(marker)
    return text[max(start - _CONTEXT_CHARS, 0) : start][::-1], text[end : end + _CONTEXT_CHARS]


def _shared(one: tuple[str, str], other: tuple[str, str]) -> int:
    """How many characters two markers' surroundings share. A secret's name comes before it, so that counts double."""
    return 2 * _common_start(one[0], other[0]) + _common_start(one[1], other[1])


def _common_start(one: str, other: str) -> int:
    return len(list(takewhile(lambda pair: pair[0] == pair[1], zip(one, other))))
