"""opencode. It has no transcript: its plugin hands the messages over, and its database keeps them."""

from __future__ import annotations

import os
from typing import Any

from recall.agents.protocol import Traits
from recall.base import files

NAME = "opencode"
TITLE = "opencode"
SLASH = ""
HOW_TO_RECONNECT = "Run `recall install --opencode` with the latest Recall, and restart opencode."
TRAITS = Traits(
    colour="accent", session_suffixes=(".json", ".db"), handoff_command="/recall-handoff", model_program="opencode"
)
_CONTEXT_LIMIT = 40_000  # characters; opencode has no limit, so this one only stops a runaway file


def is_sender(payload: dict[str, Any]) -> bool:
    return payload.get("agent") == NAME


def plugin_file(top: str) -> str:
    return os.path.join(top, ".opencode", "plugins", "recall.js")


def is_own_path(path: str) -> bool:
    return any(folder in f"/{path}" for folder in ("/.opencode/plans/", "/.local/share/opencode/plans/"))


def connected_at(top: str) -> float:
    return files.changed_at(plugin_file(top))


def room_after(context: str) -> int:
    return _CONTEXT_LIMIT - len(context)


def resume_command(session: str) -> list[str]:
    return ["opencode", "--session", session]
