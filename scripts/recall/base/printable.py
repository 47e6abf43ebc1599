"""Making stored text safe to show: a terminal would obey its control characters."""

from __future__ import annotations

import re


def printable(text: str) -> str:
    return re.sub("[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]", "\ufffd", text.replace("\r\n", "\n"))


def plain_notice(text: str) -> str:
    """Defuse HTML tags too: a client may show a notice as Markdown, where `<textarea>` would swallow the rest."""
    return printable(re.sub(r"<([A-Za-z/!?][^<>\n]*)(>?)", _as_text, text))


def _as_text(tag: re.Match[str]) -> str:
    return f"‹{tag[1]}{tag[2] and '›'}"
