"""What Recall knows of its clients. Each agent is a package whose modules satisfy the protocols in `protocol.py`.

The modules are imported on demand, so that a hook pays only for what it uses of its own agent.
"""

from __future__ import annotations

from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING, Any

from recall.agents.protocol import Agent, Archive, Hooks, Models, Traits, Transcripts
from recall.base.errors import RecallError

if TYPE_CHECKING:
    from recall.agents.client import Setup

NAMES = ("claude-code", "opencode", "codex", "cursor", "pi", "gemini", "copilot")
# Later agents imitate earlier ones: they run their hooks, and their files hold the same marks. So they are asked first.
ASKING_ORDER = NAMES[::-1]


def sender_of(payload: dict[str, Any]) -> Agent | None:
    """The agent that is calling a hook, if it is one of these."""
    return next((agent for agent in map(load, ASKING_ORDER) if agent.is_sender(payload)), None)


def unknown_sender(payload: dict[str, Any]) -> RecallError:
    """It names the input's fields, which may tell the client, and none of their values."""
    fields = ", ".join(sorted(key for key in payload if key.isidentifier()))[:200] or "none"
    cause = f"A client that Recall does not know ran its hook, and was not recorded (the fields: {fields})"
    return RecallError(cause, "Update Recall, or take its hooks out of that client.")


def load(name: str) -> Agent:
    return _module(name)


def load_hooks(name: str) -> Hooks:
    return _module(f"{name}.hooks")


def load_transcripts(name: str) -> Transcripts:
    return _module(f"{name}.transcript")


def load_archive(name: str) -> Archive:
    return _module(f"{name}.archive")


def load_setup(name: str) -> Setup:
    return _module(f"{name}.setup")


def load_model(name: str) -> Models:
    return _module(f"{name}.model")


def model_programs() -> dict[str, str]:
    """The agents whose model Recall can ask, by the name of their program."""
    return {program: name for name in NAMES if (program := load(name).TRAITS.model_program)}


def all_traits() -> list[Traits]:
    return [load(name).TRAITS for name in NAMES]


def _module(name: str) -> ModuleType:
    return import_module(f"{__name__}.{name.replace('-', '_')}")
