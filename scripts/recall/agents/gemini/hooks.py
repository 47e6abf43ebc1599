"""What Gemini CLI tells a hook, and what it accepts in answer."""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import Any

from recall.agents import protocol
from recall.agents.gemini import SHELL, shell_result, typed_words
from recall.agents.json_rows import content_at, first_text, object_at, path_at, text_at
from recall.agents.protocol import CAPTURE, EDIT, END, FAILURE, PROMPT, START, Event, Response

_KINDS = {"SessionStart": START, "BeforeAgent": PROMPT, "AfterAgent": CAPTURE, "SessionEnd": END}
# When it reopens a session, it leaves out each message that begins with a hook's text. So that needs the memory again.
_SOURCES = {"clear": protocol.CLEARED, "resume": protocol.COMPACTED}


def read_event(payload: dict[str, Any], environment: Mapping[str, str]) -> Event | None:
    name, folder = text_at(payload, "hook_event_name"), path_at(payload, "cwd")
    if not os.path.isdir(folder):
        return None
    event = Event(CAPTURE, text_at(payload, "session_id"), folder, path_at(payload, "transcript_path"))
    if name in _KINDS:
        source = _SOURCES.get(first_text(payload, "source", "reason"), protocol.FRESH)
        # It drops the answer to a start after `/clear`, and names a file that it will not use after `--resume`.
        is_late = name == "SessionStart" and source != protocol.FRESH
        event = event._replace(transcript="") if is_late else event
        text = typed_words(text_at(payload, "prompt"))
        return event._replace(kind=_KINDS[name], source=source, text=text, is_answered_at_prompt=is_late)
    if name == "PreCompress" and payload.get("trigger") == "manual":  # "auto" comes before every request
        return event._replace(kind=START, source=protocol.COMPACTED, is_answered_at_prompt=True)
    tool, arguments = payload.get("tool_name"), object_at(payload, "tool_input")
    event = event._replace(command=text_at(arguments, "command"))
    if name == "BeforeTool":  # where a hook cannot add context
        return event._replace(kind=protocol.COMMAND)
    output, failed = shell_result(content_at(object_at(payload, "tool_response"), "llmContent"))
    if tool == SHELL and failed:
        return event._replace(kind=FAILURE, text=output)
    paths = tuple(filter(None, [path_at(arguments, "file_path")]))
    return event._replace(kind=EDIT, paths=paths) if name == "AfterTool" else None


def write_response(payload: dict[str, Any], response: Response) -> dict[str, Any]:
    answer: dict[str, Any] = {"systemMessage": response.notice} if response.notice else {}
    if response.context:
        name = text_at(payload, "hook_event_name")
        answer["hookSpecificOutput"] = {"hookEventName": name, "additionalContext": response.context}
    return answer
