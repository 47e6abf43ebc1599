"""Sessions written by version 0.4 of the earlier plugin of this name. They are read in place and never rewritten."""

from __future__ import annotations

import re
from collections.abc import Iterator

from recall.base.ids import stable_id
from recall.base.turn import COMMAND, FILE, PROMPT, REPLY, Entry, Turn
from recall.history.blocks import FORMAT_MARK, OPENING, Block

_HEADING = re.compile(r"## Session (\S+) — (\d{4}-\d\d-\d\d) (\d\d:\d\d)\s*")
_SESSION_ENDS = (OPENING, FORMAT_MARK, b"# Project history")
_TOOL = re.compile(r"\s+- `(\w+)(?:: (.*))?`\s*")
_SPEAKERS = {"**You:**": PROMPT, "**Claude:**": REPLY}
_TOOLS = {"Bash": COMMAND, "Edit": FILE, "MultiEdit": FILE, "Write": FILE, "NotebookEdit": FILE}


def scan_session(path: str, start: int) -> Iterator[tuple[int, int, Block]]:
    """The start, end and header of each turn below the heading at `start`. A turn runs up to the next."""
    turns: list[tuple[int, bytearray]] = []
    with open(path, "rb") as stream:
        stream.seek(start)
        if not (heading := _HEADING.fullmatch(stream.readline().decode("utf-8", "replace"))):
            return
        for line in stream:
            if line.startswith(_SESSION_ENDS) or _HEADING.fullmatch(line.decode("utf-8", "replace")):
                break
            if line.startswith(b"**You:**") or (line.startswith(b"**Claude:**") and not turns):
                turns.append((stream.tell() - len(line), bytearray()))
            if turns:
                turns[-1][1].extend(line)
    session, time = heading[1], f"{heading[2]}T{heading[3]}:00.000Z"
    for begin, data in turns:
        # The id comes from the words, since forgetting another turn changes this one's place.
        identity = stable_id(session, time, *data.decode("utf-8", "replace").split())
        yield begin, begin + len(data), Block(Turn(identity, session, "claude-code", time, "", ()))


def read_entries(data: bytes, project_name: str) -> tuple[Entry, ...]:
    parts: list[tuple[str, list[str]]] = []
    for line in data.decode("utf-8", "replace").replace("\r\n", "\n").split("\n"):
        speaker, _, said = line.partition(" ")
        tool = _TOOL.fullmatch(line)
        if speaker in _SPEAKERS:
            parts.append((_SPEAKERS[speaker], [said]))
        elif tool:
            kind, subject = _TOOLS.get(tool[1], ""), tool[2] or ""
            parts.append((kind, [subject.split(f"/{project_name}/", 1)[-1] if kind == FILE else subject]))
        elif parts and not line.startswith(("<<<<<<<", "=======", ">>>>>>>")):
            parts[-1][1].append(line)
    entries = (Entry(kind, "\n".join(lines).strip()) for kind, lines in parts if kind)
    return tuple(entry for entry in entries if entry.text)
