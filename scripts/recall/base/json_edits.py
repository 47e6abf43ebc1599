"""Adding to and removing from JSON as text, so that comments, order and layout stay as their author left them."""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from recall.base import jsonc
from recall.base.draft import Draft

_DECODER = json.JSONDecoder()
_BLANK = re.compile(r"\s*")


class Member(NamedTuple):
    """An item of an array, or a key and its value."""

    key: str | None
    value: Any
    start: int
    value_start: int
    end: int


def find(text: str, keys: Sequence[str]) -> Member | None:
    """The member at the path `keys`, if any. Raises ValueError if the text is not JSON."""
    strict = jsonc.to_strict(text)
    value = jsonc.loads(strict)
    start = _skip(strict, 0)
    found: Member | None = Member(None, value, start, start, len(strict.rstrip()))
    for key in keys:
        # Of two equal keys, parsers take the last.
        found = found and {member.key: member for member in members(text, found)}.get(key)
    return found


def members(text: str, container: Member) -> list[Member]:
    if not isinstance(container.value, (dict, list)):
        return []
    strict = jsonc.to_strict(text)
    found = []
    position = _skip(strict, container.value_start + 1)
    while position < container.end - 1:
        start, key = position, None
        if isinstance(container.value, dict):
            key, position = _DECODER.raw_decode(strict, position)
            position = _skip(strict, _skip(strict, position) + 1)
        value, end = _DECODER.raw_decode(strict, position)
        found.append(Member(key, value, start, position, end))
        position = _skip(strict, _skip(strict, end) + 1)
    return found


def append(draft: Draft, container: Member, key: str | None, value: object) -> None:
    """Add a last member, laid out like its neighbours."""
    text, closing = draft.text, container.end - 1
    siblings = members(text, container)
    label = "" if key is None else f"{json.dumps(key)}: "
    content_end = len(text[:closing].rstrip())  # after any comment
    is_one_line = "\n" not in text[container.value_start : closing]
    if is_one_line and (siblings or content_end > container.value_start + 1):
        addition = f" {label}{json.dumps(value)}"
    else:
        step, outer = _indent_step(text), _indent_at(text, container.start)
        is_own_line = siblings and "\n" in text[container.value_start : siblings[-1].start]
        indent = _indent_at(text, siblings[-1].start) if is_own_line else outer + step
        addition = f"\n{label}{json.dumps(value, indent=step)}".replace("\n", f"\n{indent}")
        addition += f"\n{outer}" if is_one_line else ""
    has_trailing_comma = bool(siblings) and _comma_after(text, siblings[-1]) is not None
    draft.insert(content_end, addition + "," * has_trailing_comma)
    if siblings and not has_trailing_comma:
        draft.insert(siblings[-1].end, ",")


def remove(text: str, container: Member, member: Member) -> str:
    siblings = members(text, container)
    comma = _comma_after(text, member)
    if comma is None and len(siblings) > 1:
        comma = _comma_after(text, siblings[-2])
    start = len(text[: member.start].rstrip())
    if "\n" in text[start : member.start] and text[member.end :].partition("\n")[0].strip(", \t\r"):
        start = member.start  # what follows on its line must not end up inside a comment on the line before
    cuts = [(start, member.end)] + ([] if comma is None else [(comma, comma + 1)])
    for begin, end in sorted(cuts, reverse=True):
        text = text[:begin] + text[end:]
    return text


def _comma_after(text: str, member: Member) -> int | None:
    # With a value in place of the closing bracket, a trailing comma is not blanked out along with the comments.
    rest = jsonc.to_strict(re.sub(r"[]}]", "0", text[member.end :]))
    position = _skip(rest, 0)
    return member.end + position if rest[position] == "," else None


def _skip(strict: str, position: int) -> int:
    blank = _BLANK.match(strict, position)
    return blank.end() if blank else position


def _indent_at(text: str, position: int) -> str:
    line = text[text.rfind("\n", 0, position) + 1 : position]
    return line[: len(line) - len(line.lstrip(" \t"))]


def _indent_step(text: str) -> str:
    first = re.search(r'\n([ \t]+)"', text)
    return first[1] if first else "  "
