"""What Claude Code tells a hook, and what it accepts in answer."""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import Any

from recall.agents import protocol
from recall.agents.callers import has_moved
from recall.agents.claude_code import TRAITS, is_scripted
from recall.agents.json_rows import object_at, path_at, text_at
from recall.agents.protocol import Event, Response
from recall.base.drives import native
from recall.base.files import is_inside
from recall.git.checkout import find_checkout

_KINDS = {
    "SessionStart": protocol.START,
    "Stop": protocol.CAPTURE,
    "StopFailure": protocol.CAPTURE,
    "PreCompact": protocol.CAPTURE,
    "SessionEnd": protocol.END,
    "UserPromptExpansion": protocol.SLASH_COMMAND,
    "UserPromptSubmit": protocol.PROMPT,
    "PreToolUse": protocol.EDIT,
    "PostToolUseFailure": protocol.FAILURE,
}
_TEXT_KEYS = {protocol.PROMPT: "prompt", protocol.FAILURE: "error"}
_PATH_KEYS = ("file_path", "notebook_path")
_SOURCES = {
    "resume": protocol.RESUMED,
    "fork": protocol.RESUMED,
    "compact": protocol.COMPACTED,
    "clear": protocol.CLEARED,
}


def read_event(payload: dict[str, Any], environment: Mapping[str, str]) -> Event | None:
    name = text_at(payload, "hook_event_name")
    folder = _launch_folder(native(environment.get(TRAITS.folder_variable, "")), path_at(payload, "cwd"))
    if name not in _KINDS or not folder:
        return None
    transcript, current, left = path_at(payload, "transcript_path"), path_at(payload, "cwd"), ""
    if has_moved(folder, current, by_user=_is_filed_under(transcript, current)):
        left, folder = folder, current
    return Event(
        kind=_KINDS[name],
        session=text_at(payload, "session_id") or os.path.basename(transcript).removesuffix(".jsonl"),
        folder=folder,
        transcript=transcript and os.path.abspath(os.path.expanduser(transcript)),
        source=_SOURCES.get(text_at(payload, "reason" if name == "SessionEnd" else "source"), protocol.FRESH),
        attended=name != "StopFailure"  # whose answer the client never shows
        and environment.get("CLAUDE_CODE_SESSION_ATTENDED") != "0"
        and not is_scripted(environment.get("CLAUDE_CODE_ENTRYPOINT", "")),
        prompt_id=text_at(payload, "prompt_id"),
        reply=text_at(payload, "last_assistant_message") if name == "Stop" else "",
        command=text_at(payload, "command_name") or text_at(object_at(payload, "tool_input"), "command"),
        text=_typed(text_at(payload, _TEXT_KEYS.get(_KINDS[name], "command_args"))),
        paths=tuple(filter(None, (text_at(object_at(payload, "tool_input"), key) for key in _PATH_KEYS))),
        subagent=text_at(payload, "agent_id"),
        left="" if is_inside(folder, left) else left,
    )


def write_response(payload: dict[str, Any], response: Response) -> dict[str, Any]:
    name = text_at(payload, "hook_event_name")
    if response.output:
        # Blocking the expansion is what spares the model call.
        specific = {"hookEventName": name, "suppressOriginalPrompt": True}
        return {"decision": "block", "reason": response.output, "hookSpecificOutput": specific}
    answer: dict[str, Any] = {"systemMessage": response.notice} if response.notice else {}
    if response.context:
        answer["hookSpecificOutput"] = {"hookEventName": name, "additionalContext": response.context}
    return answer


def _is_filed_under(transcript: str, folder: str) -> bool:
    """The user's `/cd` takes the transcript along to the new folder, and the agent's `cd` does not."""
    flattened = "".join(each if each.isascii() and each.isalnum() else "-" for each in folder)
    return os.path.basename(os.path.dirname(transcript)) == flattened


def _typed(prompt: str) -> str:
    """Empty for a background task's result, which the client also submits as a prompt."""
    return "" if prompt.startswith("<task-notification>") else prompt


def _launch_folder(launched_in: str, current: str) -> str:
    if not launched_in:
        return current if os.path.isdir(current) else ""
    if os.path.isdir(launched_in):
        return launched_in
    # `claude -w` removes its worktree before SessionEnd, and then runs the hook in the main checkout.
    return current if os.path.isdir(current) and find_checkout(os.path.abspath(current)) else ""
