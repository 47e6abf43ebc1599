"""The sessions that Copilot CLI keeps: `session-state/<session>/events.jsonl`."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence

from recall.agents.copilot import EVENTS, NAME, copilot_home
from recall.agents.copilot.transcript import read_header, read_turns
from recall.agents.json_rows import object_at, path_at, text_at, time_at
from recall.agents.listing import paths_in, session_in
from recall.agents.protocol import RawTurn, StoredSession


def is_own_file(path: str, head: bytes) -> bool:
    return b'"session.start"' in head.partition(b"\n")[0] and bool(read_header(path))


def find_files(folders: Sequence[str]) -> Iterator[str]:
    sessions = paths_in(os.path.expanduser(f"{copilot_home()}/session-state"))
    return filter(os.path.isfile, (os.path.join(session, EVENTS) for session in sessions))


def list_sessions(path: str) -> Iterator[StoredSession]:
    header = read_header(path)
    folder, started = path_at(object_at(header, "context"), "cwd"), time_at(header, "startTime")
    is_subagent = "detachedFromSpawningParentSessionId" in header
    return session_in(path, NAME, text_at(header, "sessionId"), folder, started, is_subagent=is_subagent)


def read_session(stored: StoredSession) -> Iterator[RawTurn]:
    return read_turns(stored.path)
