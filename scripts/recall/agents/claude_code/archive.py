"""The sessions that Claude Code keeps: `projects/<flattened folder>/<session>.jsonl`."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence

from recall.agents.claude_code import NAME, claude_home
from recall.agents.claude_code.transcript import read_turns
from recall.agents.json_rows import path_at, read_rows, time_at
from recall.agents.listing import named_after, paths_in, session_in
from recall.agents.protocol import RawTurn, StoredSession
from recall.base.errors import UnknownForm

_MARKS = (b'"parentUuid"', b'"sessionId"', b'"leafUuid"', b'"uuid"', b'"messageId"')


def is_own_file(path: str, head: bytes) -> bool:
    return any(mark in head for mark in _MARKS)


def find_files(folders: Sequence[str]) -> Iterator[str]:
    projects = os.path.join(claude_home(), "projects")
    # CLAUDE_CODE_PROJECT_DIR_NAME gives a folder any name, and need not be set where `import` is run.
    own_name = os.environ.get("CLAUDE_CODE_PROJECT_DIR_NAME")
    names = {path: os.path.basename(path) for path in paths_in(projects)}
    renamed = (path for path, name in names.items() if name == own_name or not (name[0] == "-" or name[1:3] == "--"))
    for folder in dict.fromkeys([*named_after(projects, folders), *renamed]):
        yield from paths_in(folder, ".jsonl")


def list_sessions(path: str) -> Iterator[StoredSession]:
    """Different folders flatten to one name, so it is the first `cwd` in the file that tells where it was."""
    session = os.path.basename(path).removesuffix(".jsonl")
    for _, row in read_rows(path):
        if (folder := path_at(row, "cwd")) or row.get("type") in ("user", "assistant"):
            # Early versions kept a subagent's rows in its parent's file, which never begins with one.
            is_subagent = row.get("isSidechain") is True and session.startswith("agent-")
            return session_in(path, NAME, session, folder, time_at(row, "timestamp"), is_subagent=is_subagent)
    if os.path.getsize(path) and not any(read_rows(path)):
        raise UnknownForm(f"Cannot read {path}: none of its lines is JSON", "It may be damaged, or newer than Recall.")
    return iter(())


def read_session(stored: StoredSession) -> Iterator[RawTurn]:
    return read_turns(stored.path)
