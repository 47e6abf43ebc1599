"""The sessions that Cursor keeps: agent transcripts, and the editor's database. Many a chat is in both."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence

from recall.agents.cursor import NAME
from recall.agents.cursor.state import CHATS, FILE_NAME, list_chats, read_chat
from recall.agents.cursor.transcript import TRANSCRIPTS, folder_of, read_turns, session_of
from recall.agents.database import is_database, open_database
from recall.agents.json_rows import first_row
from recall.agents.listing import named_after, paths_in, session_in, settings_folder
from recall.agents.protocol import RawTurn, StoredSession
from recall.base.turn import latest_titles

_PROJECTS = os.path.join("~", ".cursor", "projects")


def is_own_file(path: str, head: bytes) -> bool:
    if is_database(path):
        with open_database(path) as database:
            return bool(database.columns(CHATS))
    row = first_row(path) if b'"role"' in head or b'"turn_ended"' in head else {}
    return row.keys() >= {"role", "message"} or row.get("type") == "turn_ended"


def find_files(folders: Sequence[str]) -> Iterator[str]:
    database = os.path.join(settings_folder(), "Cursor", "User", "globalStorage", FILE_NAME)
    if os.path.isfile(database):
        yield database
    for place in named_after(os.path.expanduser(_PROJECTS), folders):
        for path in paths_in(os.path.join(place, TRANSCRIPTS)):
            yield from filter(os.path.isfile, _transcript_paths(place, session_of(path)))


def list_sessions(path: str) -> Iterator[StoredSession]:
    if is_database(path):
        return list_chats(path)
    is_subagent = os.path.basename(os.path.dirname(os.path.abspath(path))) == "subagents"
    return session_in(path, NAME, session_of(path), folder_of(path), is_subagent=is_subagent)


def read_session(stored: StoredSession) -> Iterator[RawTurn]:
    """A transcript wins over the database, because hooks read it and a turn must always read the same."""
    if not is_database(stored.path):
        return read_turns(stored.path, folder=stored.folder)
    turns = list(read_chat(stored))
    times = {raw.turn.id: raw.turn.time for raw in turns}
    titles = tuple(latest_titles(raw.turn for raw in turns))
    for place in named_after(os.path.expanduser(_PROJECTS), [stored.folder]):
        for path in filter(os.path.isfile, _transcript_paths(place, stored.session)):
            if own := list(read_turns(path, folder=stored.folder)):
                turns = [*own[:-1], own[-1].changed(entries=own[-1].turn.entries + titles)]
    return (raw.changed(time=times.get(raw.turn.id, raw.turn.time)) for raw in turns)


def _transcript_paths(place: str, session: str) -> list[str]:
    return [os.path.join(place, TRANSCRIPTS, *own, f"{session}.jsonl") for own in ([session], [])]
