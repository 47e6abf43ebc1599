"""What `extension.js` tells the hook, and what it is answered.

Projects keep the extension that they were given, so fields may be added here but never renamed.
"""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import Any

from recall.agents import protocol
from recall.agents.json_rows import path_at, text_at
from recall.agents.protocol import CAPTURE, COMMAND, EDIT, END, FAILURE, PROMPT, START, Event, Response

_KINDS = (START, CAPTURE, END, PROMPT, EDIT, COMMAND, FAILURE)  # it calls them by these names
_SOURCES = {"resume": protocol.RESUMED, "compact": protocol.COMPACTED, "new": protocol.CLEARED}


def read_event(payload: dict[str, Any], environment: Mapping[str, str]) -> Event | None:
    name, folder = text_at(payload, "event"), path_at(payload, "cwd")
    if name not in _KINDS or not os.path.isdir(folder):
        return None
    return Event(
        kind=name,
        session=text_at(payload, "session"),
        folder=folder,
        transcript=path_at(payload, "transcript"),
        source=_SOURCES.get(text_at(payload, "reason"), protocol.FRESH),
        attended=payload.get("attended") is not False,
        command=text_at(payload, "command"),
        text=text_at(payload, "text"),
        paths=tuple(filter(None, [path_at(payload, "path")])),
    )


def write_response(payload: dict[str, Any], response: Response) -> dict[str, Any]:
    return {name: text for name, text in (("context", response.context), ("notice", response.notice)) if text}
