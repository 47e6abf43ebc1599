"""The only code that knows a client's formats. Each agent is a module that satisfies `protocol.Agent`."""

from __future__ import annotations

import sys

from recall.errors import RecallError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from recall.agents.protocol import Agent

# Asked in this order. Claude Code is last, because other clients imitate its hooks.
NAMES = ("claude-code",)

_HEAD_BYTES = 256 * 1024


def load(name: str) -> Agent:
    """Imported on demand, so that a hook pays for its own agent alone."""
    module = f"{__name__}.{name.replace('-', '_')}"
    __import__(module)
    return sys.modules[module]


def for_transcript(path: str) -> Agent:
    try:
        with open(path, "rb") as stream:
            head = stream.read(_HEAD_BYTES)
    except OSError as error:
        raise RecallError(f"Cannot read {path}: {error.strerror}", "Check the path.") from error
    for agent in map(load, NAMES):
        if agent.wrote(head):
            return agent
    raise RecallError(f"{path} is not a transcript that Recall knows", f"It reads those of {', '.join(NAMES)}.")
