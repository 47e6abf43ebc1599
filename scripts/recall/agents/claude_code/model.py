"""Asking Claude Code's model one question."""

from __future__ import annotations

from contextlib import AbstractContextManager, nullcontext

from recall.agents.protocol import ModelCall


def call(program: str, folder: str) -> AbstractContextManager[ModelCall]:
    """Not `--bare`, which also skips a subscription's sign-in."""
    return nullcontext(ModelCall(["-p", "--no-session-persistence", "--safe-mode", "--strict-mcp-config", "--tools="]))
