"""Adding to the index the words of the sessions that have changed. Call everything here with the store locked."""

from __future__ import annotations

import json
import time
from typing import TYPE_CHECKING

from recall.base.ids import stable_id
from recall.history import catalog
from recall.history.catalog import Catalog
from recall.history.fingerprint import has_only_grown
from recall.history.read import turns_at
from recall.search.index import vectors
from recall.search.index.documents import body_of, document_of, passages_of
from recall.store import database
from recall.store.project import Project

if TYPE_CHECKING:
    from sqlite3 import Connection

_STEP_SECONDS = 0.2  # for which the store's lock is held
_WORDS = "CREATE VIRTUAL TABLE IF NOT EXISTS words USING fts5(body, tokenize = ascii)"
_NEW = "NOT EXISTS (SELECT 1 FROM documents WHERE session = sessions.session AND checksum = sessions.checksum)"
_WAS_INDEXED = "(session IN (SELECT session FROM documents) OR session IN (SELECT session FROM vectors))"


def step(project: Project, index: Connection, *, only_changed: bool = False) -> int:
    """Index some sessions, and return how many are left. `only_changed` passes over those that it never had."""
    catalog.update(project, index)
    index.execute(_WORDS)  # not part of the schema, so that the rest of the index works without FTS5
    sql = f"SELECT session FROM sessions WHERE {_NEW} AND {_WAS_INDEXED if only_changed else 1} ORDER BY rowid"
    waiting = index.execute(sql).fetchall()
    gone = "SELECT session FROM documents UNION SELECT session FROM vectors EXCEPT SELECT session FROM sessions"
    if (removed := index.execute(gone).fetchall()) or waiting:
        places, give_up = Catalog(project, index), time.monotonic() + _STEP_SECONDS
        with database.transaction(index):
            for (key,) in removed:
                _delete(index, key)
                index.execute("DELETE FROM vectors WHERE session = ?", (key,))
            while waiting:
                (record,) = index.execute("SELECT record FROM sessions WHERE session = ?", waiting.pop()).fetchone()
                _replace(index, places, catalog.Session(*json.loads(record)))
                if time.monotonic() > give_up:
                    break
    return len(waiting)


def is_usable(project: Project, index: Connection) -> bool:
    """Whether it can be asked as it is: it has words, and none that the history has lost."""
    has_lost = index.execute("SELECT 1 FROM state WHERE lost_text OR NOT EXISTS (SELECT 1 FROM documents)").fetchall()
    return not has_lost and has_only_grown(project, catalog.listed(index))


def _replace(index: Connection, places: Catalog, session: catalog.Session) -> None:
    key, own = stable_id(session.id), places.session_places(session.id)
    turns = turns_at(places.project, (place for place in own if place.header.turn.session == session.id))
    passages = passages_of(turns)
    body, embeddable = body_of(passages), vectors.embeddable(passages)
    _delete(index, key)
    ended = turns[-1].time.encode(errors="replace").decode()
    row = (key, session.checksum, ended, body.count(" ") - len(passages), len(embeddable))
    number = index.execute("INSERT INTO documents VALUES (NULL, ?, ?, ?, ?, ?)", row).lastrowid
    index.execute("INSERT INTO contents VALUES (?, ?)", (number, json.dumps(document_of(turns))))
    index.execute("INSERT INTO words (rowid, body) VALUES (?, ?)", (number, body))
    vectors.keep(index, key, embeddable)


def _delete(index: Connection, key: str) -> None:
    for row in index.execute("SELECT number FROM documents WHERE session = ?", (key,)).fetchall():
        for table in ("words", "contents", "documents"):
            index.execute(f"DELETE FROM {table} WHERE rowid = ?", row)
