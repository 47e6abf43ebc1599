"""The sessions that pi keeps: `sessions/--<flattened folder>--/<time>_<session>.jsonl`."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence

from recall.agents.json_rows import path_at, text_at, time_at
from recall.agents.listing import named_after, paths_in, session_in
from recall.agents.pi import NAME, pi_home
from recall.agents.pi.transcript import read_header, read_turns
from recall.agents.protocol import RawTurn, StoredSession


def is_own_file(path: str, head: bytes) -> bool:
    return b'"session"' in head.partition(b"\n")[0] and bool(read_header(path))


def find_files(folders: Sequence[str]) -> Iterator[str]:
    chosen = filter(None, [os.path.expanduser(os.environ.get("PI_CODING_AGENT_SESSION_DIR", ""))])
    for folder in dict.fromkeys([*named_after(os.path.expanduser(f"{pi_home()}/sessions"), folders), *chosen]):
        yield from paths_in(folder, ".jsonl")


def list_sessions(path: str) -> Iterator[StoredSession]:
    header = read_header(path)
    return session_in(path, NAME, text_at(header, "id"), path_at(header, "cwd"), time_at(header, "timestamp"))


def read_session(stored: StoredSession) -> Iterator[RawTurn]:
    return read_turns(stored.path)
