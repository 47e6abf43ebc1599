"""Cursor: its editor and its terminal agent. Written from samples, and not yet tried against the client."""

from __future__ import annotations

import os
from typing import Any

from recall.agents.protocol import Traits, char_limit
from recall.base import files

NAME = "cursor"
TITLE = "Cursor"
HOW_TO_RECONNECT = "Run `recall install --cursor`, and trust the workspace. Headless runs fire no hooks."
TRAITS = Traits(
    resume="cursor-agent --resume {}",
    colour="violet",
    own_paths=r"/\.cursor/(?:plans|projects)/",
    session_suffixes=(".jsonl", ".vscdb"),
)
room_after = char_limit(10_000)  # Cursor documents no limit, so this is Claude Code's


def is_sender(payload: dict[str, Any]) -> bool:
    return "cursor_version" in payload or "conversation_id" in payload


def connected_at(top: str) -> float:
    hooks = os.path.join(top, ".cursor", "hooks.json")
    return files.changed_at(hooks) if b"recall" in files.read(hooks) else 0
