"""opencode. It has no transcript: its plugin hands the messages over, and its database keeps them."""

from __future__ import annotations

import os
from typing import Any

from recall.agents.protocol import Traits, char_limit
from recall.base import files

NAME = "opencode"
TITLE = "opencode"
HOW_TO_RECONNECT = "Run `recall install --opencode` with the latest Recall, and restart opencode."
TRAITS = Traits(
    resume="opencode --session {}",
    colour="accent",
    own_paths=r"/(?:\.opencode|\.local/share/opencode)/plans/",
    session_suffixes=(".json", ".db"),
    handoff_command="/recall-handoff",
    model_program="opencode",
)
room_after = char_limit(40_000)  # opencode has no limit, so this one only stops a runaway file


def is_sender(payload: dict[str, Any]) -> bool:
    return payload.get("agent") == NAME


def plugin_file(top: str) -> str:
    return os.path.join(top, ".opencode", "plugins", "recall.js")


def connected_at(top: str) -> float:
    return files.changed_at(plugin_file(top))
