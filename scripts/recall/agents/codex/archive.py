"""The sessions that Codex keeps: `sessions/YYYY/MM/DD/rollout-*.jsonl`, and those that the user archived."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence

from recall.agents.codex import NAME, codex_home
from recall.agents.codex.transcript import is_subagent, read_meta, read_rollout, session_of
from recall.agents.json_rows import COMPRESSED, path_at, time_at
from recall.agents.listing import paths_in, session_in
from recall.agents.protocol import RawTurn, StoredSession

_DATE_LEVELS = 3


def is_own_file(path: str, head: bytes) -> bool:
    return (path.endswith(COMPRESSED) or b'"session_meta"' in head.partition(b"\n")[0]) and bool(read_meta(path))


def find_files(folders: Sequence[str]) -> Iterator[str]:
    for name in ("sessions", "archived_sessions"):
        yield from _rollouts(os.path.join(codex_home(), name), _DATE_LEVELS)


def list_sessions(path: str) -> Iterator[StoredSession]:
    meta = read_meta(path)
    session, started = session_of(path, meta) if meta else "", time_at(meta, "timestamp")
    return session_in(path, NAME, session, path_at(meta, "cwd"), started, is_subagent=is_subagent(meta))


def read_session(stored: StoredSession) -> Iterator[RawTurn]:
    return read_rollout(stored.path, read_meta(stored.path), is_latest=False)


def _rollouts(folder: str, levels: int) -> Iterator[str]:
    for path in paths_in(folder):
        if path.endswith((".jsonl", COMPRESSED)):
            yield path
        elif levels:
            yield from _rollouts(path, levels - 1)
