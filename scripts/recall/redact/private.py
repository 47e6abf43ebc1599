"""Passages that their author marked as not to be stored."""

from __future__ import annotations

import re

from recall.redact.characters import replaced

PRIVATE = "private"  # as a kind, beside those of secrets
MARKER = "[private]"


def drop_private(text: str) -> str:
    """Replace each `<private>…</private>`, and all that follows an unclosed `<private>`, with `[private]`."""
    return replaced(text, ((MARKER, *span) for span in private_spans(text)))


def passages(text: str) -> list[str]:
    """What stands between the tags of each private passage."""
    return [re.sub(r"(?ai)^<private\s*>|</private\s*>\Z", "", text[start:end]) for start, end in private_spans(text)]


def private_spans(text: str) -> list[tuple[int, int]]:
    """The start and end of each private passage, with its tags.

    An opening tag alone in a code span or block only mentions the tag, and opens nothing unless a closing tag follows.
    """
    if "<" not in text or "<private" not in text.lower():
        return []
    inline = re.finditer(r"(?ai)(?<![\w`])(`+) ?(?P<code><private\s*>) ?\1(?!`)", text)
    fenced = re.finditer(r"(?ms)^ *(`{3,}|~{3,}(?!~))[^`\n]*\n(?P<code>.*?)(?:^ *\1|\Z)", text)
    alone = (each for each in (*inline, *fenced) if each["code"].strip().lower() == "<private>")
    named = {text.index("<", each.start("code")) for each in alone}
    spans = []
    depth, start = 0, None
    for tag in re.finditer(r"(?ai)<private\s*>|(?!(?<=`)</private>`)(</private\s*>)", text):
        if not tag[1]:
            start = start if depth else tag.start()
            depth += tag.start() not in named
        elif depth > 1:
            depth -= 1
        elif start is not None:
            spans.append((start, tag.end()))
            depth, start = 0, None
    return [*spans, (start or 0, len(text))] if depth else spans
