"""What the shim in `opencode/` tells the hook, and what it is answered.

The shim sends {"agent": "opencode", "event", "session", "directory", "attended"}, and with that "info" and "messages"
to capture or end, "text" for a prompt, "tool_input" for an edit, and "command" and "text" for a failure. opencode 2
shows a plugin no messages from before a compaction, so there it sends "stored" instead, and the database is read.
Projects keep the shim that they were given, so fields may be added here but never renamed.
"""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import Any

from recall.agents.codex import patched_files
from recall.agents.json_rows import object_at, objects_at, path_at, text_at
from recall.agents.opencode.transcript import turns_of
from recall.agents.protocol import CAPTURE, EDIT, END, FAILURE, PROMPT, REPEATED, START, Event, Response

_KINDS = (START, CAPTURE, END, PROMPT, EDIT, FAILURE)  # it calls them by these names


def read_event(payload: dict[str, Any], environment: Mapping[str, str]) -> Event | None:
    name, folder = text_at(payload, "event"), path_at(payload, "directory")
    if name not in _KINDS or not os.path.isdir(folder):
        return None
    return Event(
        kind=name,
        session=text_at(payload, "session"),
        folder=folder,
        source=REPEATED,
        attended=payload.get("attended") is not False,
        command=text_at(payload, "command"),
        text=text_at(payload, "text"),
        paths=_edited_files(object_at(payload, "tool_input")),
        turns=tuple(turns_of(object_at(payload, "info"), objects_at(payload, "messages"))),
        is_archived=True,
        reads_archive=payload.get("stored") is True,
    )


def write_response(payload: dict[str, Any], response: Response) -> dict[str, Any]:
    return {name: text for name, text in (("context", response.context), ("notice", response.notice)) if text}


def _edited_files(tool_input: dict[str, Any]) -> tuple[str, ...]:
    if "patchText" in tool_input:  # OpenAI's models edit with the tool that they have in Codex
        return tuple(path for path, _ in patched_files(text_at(tool_input, "patchText")))
    return tuple(filter(None, [text_at(tool_input, "filePath")]))
