"""Gemini CLI."""

from __future__ import annotations

import os
from typing import Any

from recall.agents.protocol import Traits, char_limit
from recall.base import files

NAME = "gemini"
TITLE = "Gemini CLI"
HOW_TO_RECONNECT = "Start Gemini CLI at the top of this project, trust the folder, and see that `/hooks` lists recall."
TRAITS = Traits(
    resume="gemini --resume {}",
    colour="rose",
    own_paths=r"/\.gemini/tmp/",
    keeps_sessions="By default, Gemini CLI deletes its sessions after 30 days.",
)
SHELL = "run_shell_command"
EDITORS = ("write_file", "replace")
room_after = char_limit(40_000)  # Gemini CLI has no limit, so this one only stops a runaway file
_ADDED, _ADDED_END = "<hook_context>", "</hook_context>"
_AFTER_OUTPUT = ("Process Group PGID", "Background PIDs", "Signal", "Exit Code")  # from the last line up
_ATTACHED = "\n--- Content from referenced files ---"


def is_sender(payload: dict[str, Any]) -> bool:
    """It names no transcript when it cannot keep one."""
    if "timestamp" not in payload:
        return False
    is_own_session = payload.get("session_id", "") == os.environ.get("GEMINI_SESSION_ID")
    return is_own_session or "/chats/session-" in str(payload.get("transcript_path")).replace("\\", "/")


def gemini_home() -> str:
    return f"{os.environ.get('GEMINI_CLI_HOME') or '~'}/.gemini"


def settings_file(top: str) -> str:
    return os.path.join(top, ".gemini", "settings.json")


def connected_at(top: str) -> float:
    settings = files.read(settings_file(top))
    return files.changed_at(settings_file(top)) if b"recall" in settings and b"AfterAgent" in settings else 0


def typed_words(text: str) -> str:
    """A prompt without what hooks have put before and after it, and without the files that it names.

    The client escapes every bracket in what a hook gives it, so the first closing tag is its own.
    """
    if text.startswith(_ADDED) and _ADDED_END in text:
        text = text.partition(_ADDED_END)[2]
    if text.endswith(_ADDED_END) and _ADDED in text:
        text = text.rpartition(_ADDED)[0]
    return text.partition(_ATTACHED)[0].strip()


def shell_result(result: str) -> tuple[str, bool | None]:
    """What a command printed, and whether it failed. Only one that ran to its end has lines after its output."""
    text = result.removeprefix("<untrusted_context>\n").partition("\n</untrusted_context>")[0]
    text = text.partition(f"\n\n{_ADDED}")[0]
    lines, told = text.split("\n"), {}
    for label in _AFTER_OUTPUT:
        if lines[1:] and lines[-1].startswith(f"{label}: "):
            told[label] = lines.pop().partition(": ")[2]
    output = "\n".join(lines).removeprefix("Output: ").removeprefix("(empty)")
    if not told or "Signal" in told:
        return output, None
    return output, told.get("Exit Code", "0") != "0"
