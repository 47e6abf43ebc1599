"""Reading a model's reply, in any of the ways that models write Markdown, as items under the handoff's headings."""

from __future__ import annotations

import re
from collections.abc import Iterator

from recall.digest.written import GOAL, GOTCHAS, HEADINGS, STATE
from recall.text.lines import code, unstyled

_NAMES = {**{name.lower(): name for name in HEADINGS}, "status": STATE, "dead ends": GOTCHAS}
_BULLET = r"\s*(?:[-*+•]|\d+[.)]) +"
_NOTHING = r"(?i)(?:none|n/a|nothing|unknown)(?: yet| so far| \(.*\))?\.?"


def read_reply(reply: str) -> dict[str, list[str]]:
    """By heading. What precedes the last Goal that a State follows is a draft or a greeting."""
    parts: list[tuple[str, list[str]]] = [("", [])]
    for line in _without_blocks(reply.replace("\r", "").expandtabs(4)):
        if heading := _heading(line):
            parts.append((heading[0], heading[1:]))
        else:
            parts[-1][1].append(line)
    names = [name for name, _ in parts]
    first = max((place for place, name in enumerate(names) if name == GOAL and STATE in names[place:]), default=1)
    _drop_farewell(parts[-1][1])
    sections: dict[str, list[str]] = {}
    for name, lines in parts[first:]:
        sections.setdefault(name, []).extend(each for each in _items(lines) if not re.fullmatch(_NOTHING, each))
    return sections


def _without_blocks(reply: str) -> Iterator[str]:
    """A code block becomes code spans, unless it wraps the whole handoff. A table's rows become items."""
    for place, piece in enumerate(re.split(r"(?m)^ *(?:```|~~~).*\n?", reply)):
        lines = piece.removesuffix("\n").split("\n") if piece else []
        if place % 2 and not {GOAL, STATE} <= {name for line in lines for name in _heading(line)[:1]}:
            yield from (f"        - {code(line.strip(), 300)}" for line in lines if line.strip())
            continue
        for line in (each for each in lines if not re.fullmatch(r"[\s|:=]*[-=]{3}[-\s|:=]*", each)):
            cells = line.strip().strip("|").split("|")
            yield "- " + " — ".join(map(str.strip, cells)) if line.lstrip().startswith("|") else line


def _heading(line: str) -> list[str]:
    """The heading that a line is, and its own first line; empty if it is none. An unknown one leads a part of State."""
    head, _, rest = re.sub(r"^[\W\d_]+", "", line).partition(":")
    head, rest = head.strip("*_# "), rest.lstrip("*_ ")
    if head.lower() in _NAMES and (not re.match(_BULLET, line) or "**" in line or line.lstrip()[0].isdigit()):
        return [_NAMES[head.lower()], rest]
    if not re.match(r"\s*#+ ", line):
        return []
    named = re.search(rf"\b(?:{'|'.join(_NAMES)})\b", head.lower())
    return [_NAMES[named[0]], rest] if named else [STATE, f"{head}: {rest}".rstrip()]


def _drop_farewell(lines: list[str]) -> None:
    """Such as an offer to change the handoff: a paragraph after the last list."""
    if listed := [place for place, line in enumerate(lines) if re.match(_BULLET, line)]:
        del lines[next((place for place in range(listed[-1], len(lines)) if not lines[place].strip()), len(lines)) :]


def _items(lines: list[str]) -> list[str]:
    """What is nested stays with what leads it: alone, the items under "Do not:" would say the opposite."""
    items: list[str] = []
    depth, is_open = -1, False  # how far the item that is being read is indented
    for line in lines:
        words, indent = unstyled(re.sub(f"^{_BULLET}", "", line)), len(line) - len(line.lstrip())
        is_bullet = bool(re.match(_BULLET, line))
        if words and items and (indent > depth if is_bullet else is_open and not words.endswith(":")):
            items[-1] += f"; {words}" if is_bullet and items[-1][-1] not in ":.;" else f" {words}"
        elif words:
            items.append(words)
            depth = indent + 1 if is_bullet else -1 if words.endswith(":") else 3
        is_open = bool(words)
    return items
