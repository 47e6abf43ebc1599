"""Cursor: its editor and its terminal agent. Written from samples, and not yet tried against the client."""

from __future__ import annotations

import os
from typing import Any

from recall.agents.protocol import Traits
from recall.base import files

NAME = "cursor"
TITLE = "Cursor"
SLASH = ""
HOW_TO_RECONNECT = "Run `recall install --cursor`, and trust the workspace. Headless runs fire no hooks."
TRAITS = Traits(colour="violet", session_suffixes=(".jsonl", ".vscdb"))
_CONTEXT_LIMIT = 10_000  # characters; Cursor documents no limit, so this is Claude Code's


def is_sender(payload: dict[str, Any]) -> bool:
    return "cursor_version" in payload or "conversation_id" in payload


def is_own_path(path: str) -> bool:
    return any(folder in f"/{path}" for folder in ("/.cursor/plans/", "/.cursor/projects/"))


def connected_at(top: str) -> float:
    hooks = os.path.join(top, ".cursor", "hooks.json")
    return files.changed_at(hooks) if b"recall" in files.read(hooks) else 0


def room_after(context: str) -> int:
    return _CONTEXT_LIMIT - len(context)


def resume_command(session: str) -> list[str]:
    return ["cursor-agent", "--resume", session]
