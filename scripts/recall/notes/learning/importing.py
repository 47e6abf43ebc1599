"""Notes from elsewhere: a Markdown list, a folder of Markdown files, or JSON Lines."""

from __future__ import annotations

import json
import os
import re
from typing import NamedTuple

from recall.agents import all_traits
from recall.base import files, jsonc
from recall.base.errors import RecallError
from recall.base.front_matter import Document
from recall.notes import markdown
from recall.notes.inbox import Suggestion
from recall.notes.listing import walk
from recall.notes.note import ACTIVE, OPEN, TYPES
from recall.store.settings import Settings

_MAX_LIST_BYTES = 20_000_000
_ITEM = r"( {0,3})(?:[-*+•–]|\d{1,4}[.)])\s+(?:\[([ xX])]\s+)?(\S.*)"
_AGENTS_TYPES = {theirs: ours for traits in all_traits() for theirs, ours in traits.memory_types.items()}
_AGENTS_INDEXES = {traits.memory_index for traits in all_traits()}


class Found(NamedTuple):
    suggestions: list[Suggestion]
    problems: list[str]  # what was skipped, and why


def read_notes(path: str, settings: Settings) -> Found:
    found = Found([], [])
    real = os.path.realpath(path)  # the user named this one, so it may be a link
    if os.path.isdir(real):
        for entry in walk(real):
            try:
                text = markdown.read_text(entry.path)
                _add_markdown(found, entry.path, text, settings, may_be_list=entry.name in _AGENTS_INDEXES)
            except markdown.Broken as error:
                found.problems.append(error.cause)
        return found
    if not os.path.isfile(real):
        raise RecallError(f"{path} is neither a file nor a folder", "Check the path.")
    if os.path.getsize(real) > _MAX_LIST_BYTES:
        raise RecallError(f"{path} is larger than {_MAX_LIST_BYTES // 10**6} MB", "Import it in parts.")
    text = files.decode(files.read(real), path)
    if path.lower().endswith((".jsonl", ".ndjson", ".json")) or text.lstrip().startswith("{"):
        _add_json_lines(found, path, text)
    else:
        _add_markdown(found, real, text, settings, may_be_list=True)
    return found


def _add_markdown(found: Found, path: str, text: str, settings: Settings, *, may_be_list: bool) -> None:
    """A file with a type of its own is one note, whatever lists it holds."""
    document = markdown.parse(path, text)
    note = markdown.to_note(document, path, settings)  # redacted whole, before it is cut into items
    origin = f"imported from {os.path.basename(path)}"
    items = _list_items(note.text) if may_be_list and not _type_of(document) else []
    for item in items:
        if not re.match(r"\[[^]]*]\([^):]*\.md\)", item.text):  # an index's link to a file that is imported itself
            found.suggestions.append(item._replace(origin=origin, tags=item.tags + note.tags, paths=note.paths))
    if not items and note.status == ACTIVE:
        found.suggestions.append(
            Suggestion(_titled(note.text, document, path), _type_of(document), "", origin, (), note.tags, note.paths)
        )


def _type_of(document: Document) -> str:
    nested = re.search(r"\btype: *(\w+)", document.text("metadata"))
    kind = (document.text("type") or (nested[1] if nested else "")).lower()
    return kind if kind in TYPES else _AGENTS_TYPES.get(kind, "")


def _titled(text: str, document: Document, path: str) -> str:
    """Add the file's name as a heading if there is none: in an Obsidian vault, only it may name the subject."""
    if text.startswith("#") or _type_of(document):
        return text
    return f"# {document.text('title') or os.path.splitext(os.path.basename(path))[0]}\n\n{text}"


def _list_items(text: str) -> list[Suggestion]:
    """The outermost items, each with all that is indented below it, and its heading as a tag. Ticked ones are done."""
    items: list[tuple[str | None, str, list[str]]] = []  # checkbox, heading, lines
    heading, margin, is_open, is_code = "", 0, False, False
    for line in text.split("\n"):
        item = None if is_code else re.fullmatch(_ITEM, line)
        is_code ^= line.lstrip().startswith("```") and line.count("```") == 1
        if item and (not is_open or len(item[1]) <= margin + 1) and item[3].strip("-* "):
            margin, is_open = len(item[1]), True
            items.append((item[2], heading, [item[3].rstrip()]))
        elif not is_code and re.match(r"#+\s", line):
            heading = line.strip("#").strip() if line.startswith("##") else ""
            is_open = False
        elif is_open and (not line[:1].strip() or (items[-1][2][-1] and line[0].isalpha())):
            items[-1][2].append(line.removeprefix(" " * (margin + 2)).rstrip())
        else:
            is_open = False
    return [
        Suggestion("\n".join(lines), OPEN if box else "", tags=(heading.lower(),))
        for box, heading, lines in items
        if box in (None, " ")
    ]


def _add_json_lines(found: Found, path: str, text: str) -> None:
    for number, row in _rows(text):
        if not isinstance(row, dict) or not isinstance(row.get("text"), str) or not row["text"].strip():
            found.problems.append(f'{path}, {number}: not a JSON object with a "text"')
            continue
        kind = str(row.get("type")).lower()
        tags, paths = (_strings(row.get(key)) for key in ("tags", "paths"))
        origin = f"imported from {os.path.basename(path)}"
        found.suggestions.append(Suggestion(row["text"], kind if kind in TYPES else "", "", origin, (), tags, paths))


def _rows(text: str) -> list[tuple[str, object]]:
    """Each row of JSON Lines, with its place for an error message. One JSON array or object is accepted too."""
    whole = _loads(text)
    if isinstance(whole, (list, dict)):
        return [(f"item {n}", row) for n, row in enumerate(whole if isinstance(whole, list) else [whole], 1)]
    return [(f"line {n}", _loads(line.rstrip(", "))) for n, line in enumerate(text.split("\n"), 1) if line.strip()]


def _loads(text: str) -> object:
    try:
        return json.loads(jsonc.to_strict(text), strict=False)
    except (ValueError, RecursionError):
        return None


def _strings(value: object) -> tuple[str, ...]:
    values = value if isinstance(value, list) else [value]
    return tuple(str(each) for each in values if isinstance(each, (str, int)))
