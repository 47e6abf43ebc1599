"""What Cursor tells a hook, and what it accepts in answer. Written from its documentation; never run against it."""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import Any

from recall.agents.cursor import NAME
from recall.agents.json_rows import first_text, path_at, text_at
from recall.agents.outcome import command_entries
from recall.agents.protocol import CAPTURE, END, START, Event, RawTurn, Response, route_of
from recall.agents.speakers import from_user, without_reasoning
from recall.base import clock
from recall.base.drives import native
from recall.base.ids import stable_id
from recall.base.turn import CUT_SHORT, FAILED, FILE, INTERRUPTED, REPLY, Entry, Turn, is_automatic
from recall.git.checkout import find_checkout
from recall.git.refs import current_branch
from recall.redact.outputs import setting_lines

# In lower case, since Claude Code's hooks, which Cursor also runs, may be told an event's name in their own spelling.
_KINDS = {"sessionstart": START, "stop": CAPTURE, "precompact": CAPTURE, "sessionend": END}
_CUT_SHORT = {"aborted": INTERRUPTED, "error": FAILED}


def read_event(payload: dict[str, Any], environment: Mapping[str, str]) -> Event | None:
    name, folder = text_at(payload, "hook_event_name").lower(), _workspace(payload, environment)
    session = first_text(payload, "conversation_id", "session_id")
    # The plugin's hooks hear of a prompt, but never of what follows it.
    entries = [] if environment.get("CLAUDE_PLUGIN_ROOT") else _entries(name, payload, folder)
    if not (folder and session and (entries or name in _KINDS)):
        return None
    kind = _KINDS.get(name, CAPTURE)
    return Event(
        kind=kind,
        session=session,
        folder=folder,
        transcript=path_at(payload, "transcript_path"),
        # Only the answer to a start has a place for a notice, so at other times notices must wait.
        attended=kind == START and not payload.get("is_background_agent"),
        piece=_piece(session, payload, folder, entries) if entries else None,
        route=route_of(environment),
    )


def write_response(payload: dict[str, Any], response: Response) -> dict[str, Any]:
    if text_at(payload, "hook_event_name") == "beforeSubmitPrompt":
        return {"continue": True}
    answer = {"additional_context": response.context, "user_message": response.notice}
    return {key: text for key, text in answer.items() if text}


def _workspace(payload: dict[str, Any], environment: Mapping[str, str]) -> str:
    roots = payload.get("workspace_roots")
    named = [environment.get("CURSOR_PROJECT_DIR"), *(roots if isinstance(roots, list) else ())]
    return next(filter(os.path.isdir, (native(folder) for folder in named if isinstance(folder, str))), "")


def _entries(name: str, payload: dict[str, Any], folder: str) -> list[Entry]:
    if name == "aftershellexecution":
        command, output = text_at(payload, "command"), text_at(payload, "output")
        return command_entries(command, output, None, path_at(payload, "cwd") or folder)
    if name == "stop" and text_at(payload, "status") in _CUT_SHORT:
        return [Entry(CUT_SHORT, "", _CUT_SHORT[payload["status"]])]
    if name == "beforesubmitprompt":
        return from_user(text_at(payload, "prompt"))
    if name == "afteragentresponse" and (reply := without_reasoning(text_at(payload, "text"))):
        return [Entry(REPLY, reply)]
    path = text_at(payload, "file_path").strip()
    return [Entry(FILE, path)] if name == "afterfileedit" and path else []


def _piece(session: str, payload: dict[str, Any], folder: str, entries: list[Entry]) -> RawTurn:
    """A generation is one prompt with all that answers it."""
    checkout = find_checkout(os.path.realpath(folder))
    branch = current_branch(checkout) if checkout else ""
    identity = stable_id(NAME, session, text_at(payload, "generation_id"))
    turn = Turn(identity, session, NAME, clock.now(), branch, tuple(entries), is_automatic(entries), folder=folder)
    return RawTurn(turn, folder, shown=tuple(setting_lines(text_at(payload, "output"))))
