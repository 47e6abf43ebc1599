"""The sessions that opencode keeps in its database, or has exported."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence

from recall.agents.database import is_database, open_database
from recall.agents.json_rows import Row, object_at, path_at, text_at, time_at
from recall.agents.listing import paths_in
from recall.agents.opencode import NAME, tables
from recall.agents.opencode.transcript import read_export, read_turns, turns_of
from recall.agents.protocol import RawTurn, StoredSession
from recall.base import files
from recall.base.errors import UnknownForm


def is_own_file(path: str, head: bytes) -> bool:
    if is_database(path):
        with open_database(path) as database:
            return bool(tables.known_tables(database))
    text = files.skim(head[:400])
    return "".join(text[text.find("{") :].split()).startswith(('{"info":{', '{"messages":['))


def find_files(folders: Sequence[str]) -> Iterator[str]:
    """It uses this folder on every system, and gives each release channel a database of its own."""
    data = os.environ.get("XDG_DATA_HOME") or os.path.expanduser("~/.local/share")
    folder = os.path.join(data, "opencode")
    paths = [path for path in paths_in(folder, ".db") if os.path.basename(path).startswith("opencode")]
    chosen = os.path.join(folder, os.environ.get("OPENCODE_DB", ""))
    return iter(dict.fromkeys([chosen, *paths] if os.path.isfile(chosen) else paths))


def list_sessions(path: str) -> Iterator[StoredSession]:
    if not is_database(path):
        yield _stored(path, read_export(path)[0])
        return
    with open_database(path) as database:
        sessions = tables.list_sessions(database)
        is_known = tables.known_tables(database) and not tables.has_later_tables(database)
    yield from (_stored(path, info) for info in sessions)
    if not is_known:
        raise UnknownForm(f"{path} keeps sessions in a form that Recall does not know", "Update Recall.")


def read_session(stored: StoredSession) -> Iterator[RawTurn]:
    if not is_database(stored.path):
        yield from read_turns(stored.path)
        return
    with open_database(stored.path) as database:
        info, messages = tables.read_session(database, stored.session)
    yield from turns_of(info, messages)


def _stored(path: str, info: Row) -> StoredSession:
    folder, started = path_at(info, "directory"), time_at(object_at(info, "time"), "created")
    return StoredSession(NAME, text_at(info, "id"), path, folder, started, bool(info.get("parentID")))
