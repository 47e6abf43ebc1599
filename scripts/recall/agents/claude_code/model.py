"""Asking Claude Code's model one question."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from recall.agents.protocol import ModelCall


@contextmanager
def call(program: str, folder: str) -> Iterator[ModelCall]:
    """Not `--bare`, which also skips a subscription's sign-in."""
    yield ModelCall(["-p", "--no-session-persistence", "--safe-mode", "--strict-mcp-config", "--tools="])
