"""Asking pi's model one question."""

from __future__ import annotations

from contextlib import AbstractContextManager, nullcontext

from recall.agents.protocol import ModelCall

_WITHOUT = ("session", "tools", "extensions", "mcp", "skills", "context-files")


def call(program: str, folder: str) -> AbstractContextManager[ModelCall]:
    return nullcontext(ModelCall(["--print", *(f"--no-{each}" for each in _WITHOUT)]))
