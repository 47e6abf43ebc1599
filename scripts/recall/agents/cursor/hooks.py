"""What Cursor tells a hook, and what it accepts in answer. Written from its documentation; never run against it."""

from __future__ import annotations

import os

from recall.agents.protocol import CAPTURE, END, START, Event, Response
from recall.agents.rows import text_at

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any

_CONTEXT_LIMIT = 10_000  # characters; Cursor documents no limit, so this is Claude Code's
_KINDS = {"sessionStart": START, "stop": CAPTURE, "preCompact": CAPTURE, "sessionEnd": END}


def read_event(payload: dict[str, Any], environment: Mapping[str, str]) -> Event | None:
    name, folder = text_at(payload, "hook_event_name"), environment.get("CURSOR_PROJECT_DIR", "")
    if name not in _KINDS or not os.path.isdir(folder):
        return None
    return Event(_KINDS[name], text_at(payload, "conversation_id"), folder, text_at(payload, "transcript_path"))


def write_response(payload: dict[str, Any], response: Response) -> dict[str, Any]:
    return {"additional_context": response.context} if response.context else {}


def room_after(context: str) -> int:
    return _CONTEXT_LIMIT - len(context)
