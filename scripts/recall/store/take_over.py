"""Taking over what releases up to 1.1.0 kept among their caches and cannot be made again, or only slowly."""

from __future__ import annotations

import os
from array import array
from collections import defaultdict
from typing import TYPE_CHECKING, Any
from zlib import crc32

from recall.base import files
from recall.base.ids import stable_id
from recall.store import cache, state
from recall.store.project import LIVE, Project

if TYPE_CHECKING:
    from sqlite3 import Connection

_PLAIN_FILES = ("import-offered", "usage", "usage.old", "mark", "forgetting")
_OBSOLETE = """
    catalog.json positions.json links.json unfinished.json claims.json briefing-owed.json silences.json notes-shown
    context.json threads.json know-how.json know-how-sessions.json decisions.json topics.sqlite given.json
    imported.json notes-index.json notes-opening.json notes-search.json
""".split()
_POSITION = ("agent", "transcript", "offset", "landmark", "size", "bookmarks")
_LINK = ("handed", "chosen", "ended", "was_cleared", "terminal")


def move_state(project: Project) -> None:
    """From the cache's folder to the state's. It can be cut short and run again. Call with the store locked."""
    files.make_folder(state.path(project, LIVE))
    for session, record in _records(project).items():
        if not os.path.exists(path := state.path(project, LIVE, stable_id(session))):
            state.save(path, {"id": session, **record})
    if silences := cache.load(project, "silences.json"):
        state.save(state.path(project, state.SILENCES), silences)
    for name in _PLAIN_FILES:
        if os.path.isfile(cache.path(project, name)):
            files.rename(cache.path(project, name), state.path(project, name))
    for name in _OBSOLETE:
        cache.remove(project, name)
    files.remove_tree(cache.path(project, "catalog"))


def copy_vectors(project: Project, old: Connection, new: Connection) -> None:
    """From the index of any earlier version. Sessions get them back as they are indexed: see `vectors.keep`."""
    columns = {name for _, name, *_ in old.execute("PRAGMA table_info(vectors)")}
    if "keys" in columns:
        new.executemany("INSERT INTO vectors VALUES (?, ?, ?, ?, ?)", old.execute("SELECT * FROM vectors"))
    elif "positions" in columns:
        sql = "SELECT number, session, positions, data FROM vectors JOIN sessions USING (number) WHERE length(data)"
        for number, session, positions, data in old.execute(sql):
            texts = dict(old.execute("SELECT position, text FROM passages WHERE number = ?", (number,)))
            keys = array("I", (crc32(texts[position].encode()) for position in array("I", positions)))
            row = (stable_id(session), positions, bytes(keys), data)
            new.execute("INSERT INTO vectors VALUES (?, 0, ?, ?, ?)", row)
    if columns:
        new.execute("UPDATE state SET model = ?", old.execute("SELECT model FROM state").fetchone())
    of_notes = (cache.load(project, "notes-vectors.json") or {}).items()
    new.executemany("INSERT INTO note_vectors VALUES (?, ?)", ((key, bytes.fromhex(data)) for key, data in of_notes))
    cache.remove(project, "notes-vectors.json")


def _records(project: Project) -> dict[str, dict[str, Any]]:
    records: defaultdict[str, dict[str, Any]] = defaultdict(dict)
    for session, row in (cache.load(project, "positions.json") or {}).items():
        records[session].update(zip(_POSITION, row))
    for session, row in (cache.load(project, "links.json") or {}).items():
        records[session].update(zip(_LINK, row), has_started=True)
    for session, agent in (cache.load(project, "unfinished.json") or {}).items():
        records[session].update(agent=agent, is_in_turn=True)
    if owed := cache.load(project, "briefing-owed.json"):
        records[owed]["is_owed_briefing"] = True
    # A line of this file is a listener's key and the checksums of what it was shown.
    shown = [line.split() for line in files.skim(files.read(cache.path(project, "notes-shown"))).splitlines()]
    for session, record in records.items():
        told = " ".join(" ".join(line[1:]) for line in shown if line[:1] == [stable_id(session)])
        record["told"] = {"": told.rpartition("afresh")[2].split()}
        record["has_asked"] = any(line[:1] == [stable_id(f"{session} first request")] for line in shown)
    return records
