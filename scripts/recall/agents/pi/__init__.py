"""pi. It has no hooks, so an extension of Recall's calls the hook."""

from __future__ import annotations

import os
from typing import Any

from recall.agents.protocol import Traits, char_limit
from recall.base import files

NAME = "pi"
TITLE = "pi"
HOW_TO_RECONNECT = "Start pi at the top of this project, and trust the folder: only then does it load the extension."
TRAITS = Traits(resume="pi --session {}", colour="ink", model_program="pi")
room_after = char_limit(40_000)  # pi has no limit, so this one only stops a runaway file


def is_sender(payload: dict[str, Any]) -> bool:
    return payload.get("agent") == NAME


def pi_home() -> str:
    return os.environ.get("PI_CODING_AGENT_DIR") or "~/.pi/agent"


def extension_file(top: str) -> str:
    return os.path.join(top, ".pi", "extensions", "recall.js")


def connected_at(top: str) -> float:
    return files.changed_at(extension_file(top))
