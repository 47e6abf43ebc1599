"""Claude Code, from 1.0 on."""

from __future__ import annotations

import os
from typing import Any

from recall.agents.protocol import Traits
from recall.base import files

NAME = "claude-code"
TITLE = "Claude Code"
HOW_TO_RECONNECT = "Update the plugin, and see that `/hooks` in Claude Code lists Recall's."
TRAITS = Traits(
    resume="claude --resume {}",
    colour="amber",
    slash="/recall:",
    # Its memory and its scratchpads are known by any absolute path, wherever the client's home is.
    own_paths=r"/\.claude/(?:plans/|projects/|agent-memory)|^//(?:.*/)?(?:projects/.*/memory|scratchpad)/",
    remove_plugin="claude plugin uninstall recall@recall",
    sidecar_suffixes=(".meta.json",),
    worktrees=".claude/worktrees/",
    subagent_worktrees=".claude/worktrees/agent-",
    keeps_sessions="By default, Claude Code deletes its transcripts after 30 days.",
    handoff_command="/recall:handoff",
    model_program="claude",
    memory_index="MEMORY.md",
    memory_types={"feedback": "preference", "user": "preference", "project": "fact", "reference": "fact"},
    folder_variable="CLAUDE_PROJECT_DIR",
    session_variable="CLAUDE_CODE_SESSION_ID",
    process_variable="CLAUDE_PID",
)
_ROW_TYPES, _ROW_KEYS = ("user", "assistant", "summary"), {"uuid", "sessionId", "messageId"}
_CONTEXT_LIMIT = 10_000  # UTF-16 code units; one more, and the model gets only the first 2,000


def is_sender(payload: dict[str, Any]) -> bool:
    """Many clients run its hooks, with input of nearly the same form. Most add a timestamp, and none has its rows."""
    path = payload.get("transcript_path", "")
    if "hook_event_name" not in payload or not isinstance(path, str) or not (path or "session_id" in payload):
        return False
    if files.is_inside(path, os.path.join(claude_home(), "projects")):
        return True
    return "timestamp" not in payload and not (os.path.isfile(path) and os.access(path, os.R_OK) and _is_foreign(path))


def _is_foreign(transcript: str) -> bool:
    from itertools import islice

    from recall.agents.json_rows import read_rows

    rows = [row for _, row in islice(read_rows(transcript), 5)]
    return bool(rows) and not any(row.get("type") in _ROW_TYPES or row.keys() & _ROW_KEYS for row in rows)


def claude_home() -> str:
    return os.path.expanduser(os.environ.get("CLAUDE_CONFIG_DIR") or "~/.claude")


def connected_at(top: str) -> float:
    """The nearest settings that name the plugin decide."""
    from recall.agents.json_rows import object_at, parse_object

    own = [os.path.join(top, ".claude", name) for name in ("settings.local.json", "settings.json")]
    paths = [*own, os.path.join(claude_home(), "settings.json")]
    for path in paths:
        plugins = object_at(parse_object(files.skim(files.read(path))), "enabledPlugins")
        if states := [state for name, state in plugins.items() if name.startswith("recall@")]:
            return max(map(files.changed_at, paths)) if any(states) else 0
    return 0


def is_scripted(entry_point: str) -> bool:
    """Whether a program, rather than a person, starts the client in this way."""
    return entry_point.startswith("sdk-") or entry_point in ("mcp", "claude-code-github-action")


def room_after(context: str) -> int:
    return _CONTEXT_LIMIT - len(context.encode("utf-16-le", "replace")) // 2
