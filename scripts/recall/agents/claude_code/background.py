"""Commands that were left running. Their end is reported later, perhaps in another turn."""

from __future__ import annotations

import re

from recall.agents.json_rows import Row, content_at, object_at, objects_at, path_at, read_rows, text_at
from recall.agents.outcome import background_failure
from recall.base.turn import Entry


def failure_in(report: str, task: str, transcript: str) -> list[Entry]:
    """The entry for a task's command, if a notification or a tool's output says that it failed."""
    head = re.split(r"<(?:result|output|stdout|stderr)>", report)[0]
    codes = re.findall(r"(?:exit code |<exit_code>)(\d{1,9})", head)
    if not task or not ("<status>failed<" in head or ("<status>completed<" in head and codes)):
        return []
    call = _call_of(task, transcript) if codes[-1:] != ["0"] else {}
    command = text_at(object_at(call, "input"), "command")
    return background_failure(command, int(codes[-1]) if codes else None, path_at(call, "cwd"))


def _call_of(task: str, transcript: str) -> Row:
    calls: dict[str, Row] = {}
    for _, row in read_rows(transcript):
        is_named = object_at(row, "toolUseResult").get("backgroundTaskId") == task
        for block in objects_at(object_at(row, "message"), "content"):
            if block.get("type") == "tool_use":
                calls[text_at(block, "id")] = {**block, "cwd": row.get("cwd")}
            elif (call := calls.pop(text_at(block, "tool_use_id"), None)) and (
                is_named or f"with ID: {task}" in content_at(block, "content")[:200]
            ):
                return call
    return {}
