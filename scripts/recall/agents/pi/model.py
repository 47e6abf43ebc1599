"""Asking pi's model one question."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from recall.agents.protocol import ModelCall

_WITHOUT = ("session", "tools", "extensions", "mcp", "skills", "context-files")


@contextmanager
def call(program: str, folder: str) -> Iterator[ModelCall]:
    yield ModelCall(["--print", *(f"--no-{each}" for each in _WITHOUT)])
