"""Cutting one of Cursor's agent transcripts into turns. It holds no ids, no folder and no results of tool calls."""

from __future__ import annotations

import json
import os
import re
import sys
from collections.abc import Iterator

from recall.agents.cursor.chat import Chat
from recall.agents.json_rows import content_at, object_at, objects_at, read_rows, text_at
from recall.agents.listing import letters_of, paths_in
from recall.agents.protocol import RawTurn
from recall.base import clock, files

# <timestamp>Monday, Aug 24, 2026, 3:01 PM (UTC-5)</timestamp>
_TIMESTAMP = r"<timestamp>\w+, (\w{3})\w* (\d+), (\d{4}), (\d+):(\d\d)\s([AP])M \(UTC(?:([+-])(\d+)(?::(\d\d))?)?\)"
_MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split()
TRANSCRIPTS = "agent-transcripts"
_EVIDENCE_BYTES = 1024 * 1024


def session_of(path: str) -> str:
    return os.path.basename(path).removesuffix(".jsonl")


def read_turns(path: str, offset: int = 0, *, folder: str = "") -> Iterator[RawTurn]:
    """The file is read whole, since a turn is known by its number."""
    chat = Chat(session_of(path), folder or folder_of(path))
    for _, row in read_rows(path):
        message = object_at(row, "message")
        if row.get("role") == "user":
            added, found, query = content_at(message, "content").partition("<user_query>")
            if found and (words := (query.rpartition("</user_query>")[0] or query).strip()):
                chat.add_prompt(words, _time_in(added))
        elif row.get("role") == "assistant":
            chat.add_reply(content_at(message, "content"))
            for block in objects_at(message, "content"):
                if block.get("type") == "tool_use":
                    chat.add_call(text_at(block, "name"), object_at(block, "input"))
        elif row.get("type") == "turn_ended":
            chat.end_turn(text_at(row, "status"), text_at(row, "error"))
    yield from chat.turns(clock.from_epoch(os.path.getmtime(path)))


def _time_in(text: str) -> str:
    found = re.search(_TIMESTAMP, text) if "<timestamp>" in text else None
    if not found or found[1] not in _MONTHS:
        return ""
    month, day, year, hour, minute, half, sign, zone_hours, zone_minutes = found.groups("0")
    date = f"{year}-{_MONTHS.index(month) + 1:02}-{day:0>2}"
    zone = f"{'-' if sign == '-' else '+'}{zone_hours:0>2}:{zone_minutes:0>2}"
    hours = int(hour[:2]) % 12 + (12 if half == "P" else 0)
    return clock.from_iso(f"{date}T{hours:02}:{minute}:00{zone}")


def folder_of(transcript: str) -> str:
    """The folder that a transcript was recorded in. Cursor keeps only its flattened path, so the disk is searched.

    Empty if no folder fits the name, or if several do and the transcript does not mention exactly one of them.
    """
    place, found, _ = os.path.abspath(transcript).rpartition(f"{os.sep}{TRANSCRIPTS}{os.sep}")
    name = os.path.basename(place)
    if not found or not letters_of(name):
        return ""
    top = f"{letters_of(name)[0].upper()}:\\" if sys.platform == "win32" else "/"
    near = [folder for folder in _with_letters(top, letters_of(name)) if _words(folder) == _words(name)]
    fitting = [folder for folder in near if _flattened(folder) == _flattened(name)] or near
    if len(fitting) > 1:
        text = files.read(transcript, _EVIDENCE_BYTES)
        fitting = [folder for folder in fitting if _as_in_json(folder + os.sep) in text]
    return fitting[0] if len(fitting) == 1 else ""


def _with_letters(folder: str, letters: str) -> Iterator[str]:
    own = letters_of(folder)
    if own == letters:
        yield folder
    for path in paths_in(folder):
        more = letters_of(os.path.basename(path))
        # A link whose name has no letters could lead round in a circle.
        if letters.startswith(more, len(own)) and os.path.isdir(path) and (more or not os.path.islink(path)):
            yield from _with_letters(path, letters)


def _flattened(path: str) -> str:
    return "".join(letters_of(character) or "-" for character in path).lstrip("-")


def _words(path: str) -> list[str]:
    return _flattened(path).replace("-", " ").split()


def _as_in_json(text: str) -> bytes:
    return json.dumps(text, ensure_ascii=False)[1:-1].encode("utf-8", "replace")
