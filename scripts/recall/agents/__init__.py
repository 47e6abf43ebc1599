"""The only code that knows a client's formats. Each agent is a module that satisfies `protocol.Agent`."""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import ModuleType

    from recall.agents.protocol import Agent, Archive

NAMES = ("claude-code", "opencode", "codex", "cursor")


def load(name: str) -> Agent:
    """Imported on demand, so that a hook pays for its own agent alone."""
    return _module(name)


def load_archive(name: str) -> Archive:
    """The part of an agent that no hook needs."""
    return _module(f"{name}.archive")


def _module(name: str) -> ModuleType:
    module = f"{__name__}.{name.replace('-', '_')}"
    __import__(module)
    return sys.modules[module]
