"""Codex: its terminal client, its editor extension and its desktop app."""

from __future__ import annotations

import os
from typing import Any

from recall.agents.protocol import Traits
from recall.base import files

NAME = "codex"
TITLE = "Codex"
HOW_TO_RECONNECT = 'Start Codex in this project, trust the folder, and approve Recall at "Hooks need review".'
TRAITS = Traits(
    resume="codex resume {}",
    colour="blue",
    own_paths=r"/\.codex/memories/",
    remove_plugin="codex plugin remove recall@recall",
    session_suffixes=(".jsonl", ".jsonl.zst"),
    runs_readers_unasked=True,
    workspaces_key="x-codex-turn-metadata",
    session_key="threadId",
    handoff_command="$recall:handoff",
    model_program="codex",
)
_CONTEXT_LIMIT = 10_000  # UTF-8 bytes; one more, and the middle is cut out
_HEAD_BYTES = 256  # a rollout's first line gives its type after a time and a number


def is_sender(payload: dict[str, Any]) -> bool:
    """Codex gives null when it keeps no rollout, and may name one that it has yet to write."""
    path = payload.get("transcript_path", "")
    if not isinstance(path, str):
        return path is None
    if os.path.basename(path).startswith("rollout-"):
        return True
    return os.path.isfile(path) and os.access(path, os.R_OK) and b'"session_meta"' in files.read(path, _HEAD_BYTES)


def codex_home() -> str:
    return os.path.expanduser(os.environ.get("CODEX_HOME") or "~/.codex")


def connected_at(top: str) -> float:
    """An approval is written to the user's configuration, so a change there counts too."""
    hooks, config = os.path.join(top, ".codex", "hooks.json"), os.path.join(codex_home(), "config.toml")
    is_connected = b"recall" in files.read(hooks)
    if not is_connected and b"recall@" in files.read(config):
        from recall.agents.codex.approval import enabled_plugin

        is_connected = bool(enabled_plugin(codex_home()))
    return max(files.changed_at(hooks), files.changed_at(config)) if is_connected else 0


def is_scripted(meta: dict[str, Any]) -> bool:
    """Whether a program or another agent drives the session that a rollout's first line describes."""
    driver = str(meta.get("originator")).lower()
    return meta.get("source") in ("exec", "mcp") or any(mark in driver for mark in ("_exec", "sdk", "claude"))


def patched_files(patch: str) -> list[tuple[str, bool]]:
    """Each path in the input of the `apply_patch` tool, and whether it is deleted. A move deletes the old path."""
    found: list[tuple[str, bool]] = []
    for line in patch.split("\n"):
        header, _, path = line.partition(": ")
        if header == "*** Move to" and found:
            found[-1] = (found[-1][0], True)
        if header in ("*** Add File", "*** Update File", "*** Delete File", "*** Move to"):
            found.append((path.strip(), header == "*** Delete File"))
    return found


def room_after(context: str) -> int:
    return _CONTEXT_LIMIT - len(context.encode("utf-8", "replace"))
