"""What Copilot CLI tells a hook that has one of Claude Code's names, and what it accepts in answer."""

from __future__ import annotations

import json
import os
import time
from collections.abc import Mapping
from typing import Any

from recall import RESOURCES
from recall.agents import protocol
from recall.agents.codex import patched_files
from recall.agents.copilot import OWN_COMMAND, events_file, shell_result
from recall.agents.json_rows import first_text, object_at, path_at, text_at, time_at
from recall.agents.protocol import CAPTURE, EDIT, END, FAILURE, PROMPT, START, Event, Response, route_of
from recall.agents.suggestions import spelled
from recall.base import clock, files

_KINDS = {
    "SessionStart": START,
    "UserPromptSubmit": PROMPT,
    "PreToolUse": EDIT,
    "PostToolUse": FAILURE,
    "Stop": CAPTURE,
    "PreCompact": START,
    "SessionEnd": END,
}
_INTERACTIVE = "COPILOT_LOADER_PID"  # only an interactive session has a process that can restart it
_INVOKED = 'The user explicitly invoked the "'
_NO_HANDOFF = "Recall cannot keep a handoff from Copilot CLI. Run `recall handoff` in a terminal."
_PATIENCE = 0.5  # seconds


def read_event(payload: dict[str, Any], environment: Mapping[str, str]) -> Event | None:
    name, folder = text_at(payload, "hook_event_name"), path_at(payload, "cwd")
    kind, subagent, arguments = _KINDS.get(name), text_at(payload, "agent_id"), object_at(payload, "tool_input")
    if not kind or not os.path.isdir(folder) or (subagent and kind not in (EDIT, FAILURE)):
        return None
    session = first_text(payload, "parent_agent_id", "session_id")
    event = Event(
        kind=kind,
        session=session,
        folder=folder,
        transcript=path_at(payload, "transcript_path") or events_file(session),
        source=protocol.REPEATED,  # it stores nothing that it is given at a start
        attended=_INTERACTIVE in environment,
        command=text_at(arguments, "command"),
        subagent=subagent,
        route=route_of(environment),
    )
    if name == "PreCompact":
        return event._replace(source=protocol.COMPACTED, is_answered_at_prompt=True)
    if kind == PROMPT:
        return _prompted(event, text_at(payload, "prompt"))
    if kind == EDIT:
        patched = [path for path, _ in patched_files(text_at(payload, "tool_input") or text_at(arguments, "input"))]
        return event._replace(paths=tuple(filter(None, [path_at(arguments, "path"), *patched])))
    if kind == FAILURE:
        output, code = shell_result(text_at(object_at(payload, "tool_result"), "text_result_for_llm"))
        return event._replace(text=output) if code else None
    if kind == CAPTURE:
        _await_writing(event.transcript, time_at(payload, "timestamp"))
    return event


def write_response(payload: dict[str, Any], response: Response) -> dict[str, Any]:
    """It shows the user only a line of progress, which must come before the answer and apart from it."""
    if response.notice and _INTERACTIVE in os.environ:
        print(json.dumps({"type": "progress", "message": response.notice}))
    asks_handoff = text_at(payload, "prompt").removeprefix(_INVOKED).startswith(f"{OWN_COMMAND}handoff")
    if output := spelled(_NO_HANDOFF) if asks_handoff else response.output:
        return {"handled": True, "responseContent": output}
    return {"additionalContext": response.context} if response.context else {}


def _prompted(event: Event, prompt: str) -> Event | None:
    """The client offers the plugin's slash commands, and would only show their text to the model."""
    if prompt.startswith(_INVOKED + OWN_COMMAND):
        prompt = _as_typed(prompt)
    if prompt.startswith(OWN_COMMAND):
        command, *rest = prompt[1:].split(maxsplit=1)
        asked = event._replace(kind=protocol.SLASH_COMMAND, command=command, text="".join(rest).strip())
        return asked if event.route == "plugin" else None
    return event if prompt.startswith("<system_notification>") else event._replace(text=prompt)


def _as_typed(expanded: str) -> str:
    """The arguments stand where the command's file has its placeholder, or else at the end."""
    name = os.path.basename(expanded.removeprefix(_INVOKED + OWN_COMMAND).partition('"')[0])
    template = files.skim(files.read(os.path.join(RESOURCES, "commands", f"{name}.md"))).replace("\r", "")
    before, found, after = template.partition("$ARGUMENTS")
    rest = expanded.partition(before[-20:] if found else "\nARGUMENTS: ")[2].removesuffix("</skill-context>")
    return f"{OWN_COMMAND}{name} {rest.rstrip().removesuffix(after.rstrip())}"


def _await_writing(transcript: str, fired: str) -> None:
    """The client writes its events in batches, so a turn's last may come a moment after the hook has begun."""
    give_up = time.monotonic() + _PATIENCE
    while clock.from_epoch(files.changed_at(transcript)) < fired and time.monotonic() < give_up:
        time.sleep(0.01)
