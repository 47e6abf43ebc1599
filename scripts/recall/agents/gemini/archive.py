"""The sessions that Gemini CLI keeps: `tmp/<a name for the folder>/chats/session-<time>-<id>.jsonl`."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence

from recall.agents.gemini import NAME, gemini_home
from recall.agents.gemini.transcript import folder_of, read_header, read_turns
from recall.agents.json_rows import text_at, time_at
from recall.agents.listing import paths_in, session_in
from recall.agents.protocol import RawTurn, StoredSession


def is_own_file(path: str, head: bytes) -> bool:
    return b'"projectHash"' in head.partition(b"\n")[0] and bool(read_header(path))


def find_files(folders: Sequence[str]) -> Iterator[str]:
    for project in paths_in(os.path.expanduser(f"{gemini_home()}/tmp")):
        yield from paths_in(os.path.join(project, "chats"), ".jsonl")


def list_sessions(path: str) -> Iterator[StoredSession]:
    header = read_header(path)
    session, started = text_at(header, "sessionId"), time_at(header, "startTime")
    return session_in(path, NAME, session, folder_of(path), started, is_subagent=header.get("kind") == "subagent")


def read_session(stored: StoredSession) -> Iterator[RawTurn]:
    return read_turns(stored.path)
