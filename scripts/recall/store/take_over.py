"""Taking over what releases up to 1.1.0 kept among their caches and cannot be made again, or only slowly."""

from __future__ import annotations

import json
import os
from array import array
from collections import defaultdict
from typing import TYPE_CHECKING, Any
from zlib import crc32

from recall.base import files
from recall.base.ids import stable_id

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


def move_state(cache: str, state: str) -> None:
    """From the cache's folder to the state's. It can be cut short and run again. Call with the store locked."""
    files.make_folder(os.path.join(state, "live"))
    for session, record in _records(cache).items():
        if not os.path.exists(path := os.path.join(state, "live", stable_id(session))):
            files.write_sealed(path, json.dumps({"id": session, **record}).encode())
    if silences := files.read_sealed(os.path.join(cache, "silences.json")):
        files.write_sealed(os.path.join(state, "silences.json"), silences)
    for name in _PLAIN_FILES:
        if os.path.isfile(os.path.join(cache, name)):
            files.rename(os.path.join(cache, name), os.path.join(state, name))
    for name in _OBSOLETE:
        files.remove(os.path.join(cache, name))
    files.remove_tree(os.path.join(cache, "catalog"))


def copy_vectors(cache: str, old: Connection, new: Connection) -> None:
    """From the index of any earlier version. Sessions get them back as they are indexed: see `vectors.keep`."""
    columns = {name for _, name, *_ in old.execute("PRAGMA table_info(vectors)")}
    if "keys" in columns:
        new.executemany("INSERT INTO vectors VALUES (?, ?, ?, ?, ?)", old.execute("SELECT * FROM vectors"))
    elif "positions" in columns:
        sql = "SELECT number, session, positions, data FROM vectors JOIN sessions USING (number) WHERE length(data)"
        for number, session, positions, data in old.execute(sql):
            texts = dict(old.execute("SELECT position, text FROM passages WHERE number = ?", (number,)))
            keys = array("I", (crc32(texts[position].encode()) for position in array("I", positions)))
            new.execute(
                "INSERT INTO vectors VALUES (?, 0, ?, ?, ?)", (stable_id(session), positions, bytes(keys), data)
            )
    if columns:
        new.execute("UPDATE state SET model = ?", old.execute("SELECT model FROM state").fetchone())
    of_notes = _load(cache, "notes-vectors.json").items()
    new.executemany("INSERT INTO note_vectors VALUES (?, ?)", ((key, bytes.fromhex(data)) for key, data in of_notes))
    files.remove(os.path.join(cache, "notes-vectors.json"))


def _records(cache: str) -> dict[str, dict[str, Any]]:
    records: defaultdict[str, dict[str, Any]] = defaultdict(dict)
    for session, row in _load(cache, "positions.json").items():
        records[session].update(zip(_POSITION, row))
    for session, row in _load(cache, "links.json").items():
        records[session].update(zip(_LINK, row), has_started=True)
    for session, agent in _load(cache, "unfinished.json").items():
        records[session].update(agent=agent, is_in_turn=True)
    if owed := _load(cache, "briefing-owed.json"):
        records[owed]["is_owed_briefing"] = True
    # A line of this file is a listener's key and the checksums of what it was shown.
    shown = [line.split() for line in files.skim(files.read(os.path.join(cache, "notes-shown"))).splitlines()]
    for session, record in records.items():
        told = " ".join(" ".join(line[1:]) for line in shown if line[:1] == [stable_id(session)])
        record["told"] = {"": told.rpartition("afresh")[2].split()}
        record["has_asked"] = any(line[:1] == [stable_id(f"{session} first request")] for line in shown)
    return records


def _load(cache: str, name: str) -> Any:
    return json.loads(files.read_sealed(os.path.join(cache, name)) or "{}")
