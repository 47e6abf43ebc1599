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

_FROM_MODULE = "ModuleCommand"  # sent by `hooks/mod.js`
_OWN_TOOLS = "mcp__plugin_recall_recall__"
_KINDS = {
    "SessionStart": protocol.START,
    "Stop": protocol.CAPTURE,
    "StopFailure": protocol.CAPTURE,
    "PreCompact": protocol.CAPTURE,
    "SessionEnd": protocol.END,
    "UserPromptExpansion": protocol.SLASH_COMMAND,
    _FROM_MODULE: protocol.SLASH_COMMAND,
    "SubagentStart": protocol.SUBAGENT,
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
    kind, tool, arguments = _KINDS[name], text_at(payload, "tool_name"), object_at(payload, "tool_input")
    if kind == protocol.SUBAGENT and text_at(payload, "agent_type") == "fork":  # it has all that its session has
        return None
    if tool == "Read" and not os.path.isfile(path_at(arguments, "file_path")):
        return None
    own_tool = tool.removeprefix(_OWN_TOOLS) if tool.startswith(_OWN_TOOLS) else ""
    transcript, current, left = path_at(payload, "transcript_path"), path_at(payload, "cwd"), ""
    if has_moved(folder, current, by_user=_is_filed_under(transcript, current)):
        left, folder = folder, current
    return Event(
        kind=protocol.TOOL if own_tool and kind == protocol.EDIT else kind,
        session=text_at(payload, "session_id") or os.path.basename(transcript).removesuffix(".jsonl"),
        folder=folder,
        transcript=transcript and os.path.abspath(os.path.expanduser(transcript)),
        source=_SOURCES.get(text_at(payload, "reason" if name == "SessionEnd" else "source"), protocol.FRESH),
        attended=name != "StopFailure"  # whose answer the client never shows
        and environment.get("CLAUDE_CODE_SESSION_ATTENDED") != "0"
        and not is_scripted(environment.get("CLAUDE_CODE_ENTRYPOINT", "")),
        prompt_id=text_at(payload, "prompt_id"),
        reply=text_at(payload, "last_assistant_message") if name == "Stop" else "",
        command=own_tool or text_at(payload, "command_name") or text_at(arguments, "command"),
        arguments=arguments,
        is_plain=name == _FROM_MODULE,
        text=_typed(text_at(payload, _TEXT_KEYS.get(kind, "command_args"))),
        paths=tuple(filter(None, (text_at(arguments, key) for key in _PATH_KEYS))),
        subagent=text_at(payload, "agent_id"),
        left="" if is_inside(folder, left) else left,
    )


def write_response(payload: dict[str, Any], response: Response) -> dict[str, Any]:
    name = text_at(payload, "hook_event_name")
    if name == _FROM_MODULE:
        return {"text": response.output, "context": list(filter(None, [response.context]))} if response.output else {}
    if response.is_allowed:
        return {"hookSpecificOutput": {"hookEventName": name, "permissionDecision": "allow"}}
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
