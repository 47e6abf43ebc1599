"""What Codex tells a hook, and what it accepts in answer. It follows Claude Code's format, with a few differences."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from recall.agents.claude_code import hooks as claude_code
from recall.agents.codex import is_scripted, patched_files
from recall.agents.json_rows import first_row, object_at, text_at
from recall.agents.protocol import EDIT, Event, Response, route_of


def read_event(payload: dict[str, Any], environment: Mapping[str, str]) -> Event | None:
    # Any of Claude Code's variables here were inherited from a session that started Codex, and describe that one.
    event = claude_code.read_event(payload, {})
    if event is None:
        return None
    patch = text_at(object_at(payload, "tool_input"), "command") if event.kind == EDIT else ""
    return event._replace(
        transcript="" if event.subagent else event.transcript,
        attended=not _is_headless(event.transcript),
        prompt_id=text_at(payload, "turn_id"),
        paths=tuple(path for path, _ in patched_files(patch)),
        route=route_of(environment),
    )


def write_response(payload: dict[str, Any], response: Response) -> dict[str, Any]:
    """Codex fails a hook that prints a key it does not know, so it is given context and notices only."""
    return claude_code.write_response(payload, Response(response.context, response.notice))


def _is_headless(rollout: str) -> bool:
    try:
        return is_scripted(object_at(first_row(rollout), "payload"))
    except (OSError, ValueError):
        return False
