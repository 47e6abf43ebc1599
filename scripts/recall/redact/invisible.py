"""Text as it shows on a screen: without colour codes and zero-width characters, and with ordinary spaces."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Callable

from recall.redact.characters import ODD_SPACES, ZERO_WIDTH, Span

# The escape character itself, as source code, JSON and `cat -v` write it, or lost in copying.
_ESCAPE = r"(?:\x1b|\\{1,2}(?:u001[bB]|x1[bB]|033|e)|\^\[|[←␛\ufffd])"
_COLOUR = _ESCAPE + r"(?:\[[\d;:?]{0,40}[A-Za-z]|\(B)|\[\d[\d;]{0,20}m(?!\])"
_LINK = r"\x1b\][^\a\x1b]{0,999}(?:\a|\x1b\\)"
_INVISIBLE = rf"([{ODD_SPACES}]|&nbsp;|\\u00[aA]0|\\xa0)|[{ZERO_WIDTH}]|{_COLOUR}|{_LINK}"


def find_in_visible(text: str, find: Callable[[str], list[Span]]) -> list[Span]:
    """Run `find` on the visible text, and return its spans with their offsets in `text`."""
    pieces = []
    shown_starts, true_starts = [0], [0]  # of each run of characters that is the same in both
    for match in re.finditer(_INVISIBLE, text):
        pieces.append(text[true_starts[-1] : match.start()] + (" " if match[1] else ""))
        shown_starts.append(shown_starts[-1] + len(pieces[-1]))
        true_starts.append(match.end())

    def place(index: int) -> int:
        run = bisect_right(shown_starts, index) - 1
        return true_starts[run] + index - shown_starts[run]

    shown = "".join(pieces) + text[true_starts[-1] :]
    return [(kind, place(start), place(end - 1) + 1) for kind, start, end in find(shown)]


def blank_invisible(text: str) -> str:
    """Replace what is invisible with as many spaces, so that offsets stay the same."""
    return re.sub(_INVISIBLE, lambda match: " " * len(match[0]), text)
