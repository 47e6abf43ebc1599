"""Putting a question to a project's index, after adding to it the words of the sessions that have changed."""

from __future__ import annotations

import json
import time
from collections.abc import Callable
from typing import TYPE_CHECKING

from recall.base import Progress
from recall.base.file_lock import let_others_in
from recall.base.ids import stable_id
from recall.history import catalog
from recall.history.backup.settle import mend_if_changed
from recall.history.catalog import Catalog
from recall.history.fingerprint import has_only_grown
from recall.search.index import vectors
from recall.search.index.backends import Index, MemoryIndex, SqliteIndex, turns_of
from recall.search.index.deeds import deeds_of
from recall.search.index.documents import body_of, document_of, passages_of
from recall.store import cache, database
from recall.store.database import Result, Unavailable
from recall.store.opening import locked
from recall.store.project import Project

if TYPE_CHECKING:
    from sqlite3 import Connection

_STEP_SECONDS = 0.2  # for which the store's lock is held
_WORDS = "CREATE VIRTUAL TABLE IF NOT EXISTS words USING fts5(body, tokenize = ascii)"
_NEW = "NOT EXISTS (SELECT 1 FROM documents WHERE session = sessions.session AND checksum = sessions.checksum)"
_WAS_INDEXED = "(session IN (SELECT session FROM documents) OR session IN (SELECT session FROM vectors))"


def consult(project: Project, ask: Callable[[Index], Result], progress: Progress | None = None) -> Result:
    """Where there can be no index, the history itself is read."""
    try:
        return consult_file(project, ask, progress)
    except Unavailable:
        return ask(MemoryIndex(project))


def consult_file(
    project: Project,
    ask: Callable[[SqliteIndex], Result],
    progress: Progress | None = None,
    *,
    only_changed: bool = False,
) -> Result:
    """Like `consult`, but raises `Unavailable`. It indexes in steps, between which hooks get the store's lock."""

    def step(index: Connection) -> tuple[int, list[Result]]:
        if left := _index_some(project, index, only_changed=only_changed):
            return left, []
        database.compact(index)
        return 0, [ask(SqliteIndex(project, index))]

    if not project.exists:
        raise Unavailable("nothing has been recorded in this project")
    total = 0
    while True:
        with locked(project):
            mend_if_changed(project)
            left, answers = database.use(project, step)
        if answers:
            return answers[0]
        total = max(total, left + 1)
        if progress:
            progress(total - left, total)
        let_others_in()


def purge(project: Project, progress: Progress | None = None) -> None:
    """Erase from the index's file all words and vectors that the history no longer has."""
    if database.exists(project):
        try:
            database.use(project, lambda index: index.execute("UPDATE state SET lost_text = 1").close())
            consult_file(project, lambda index: None, progress, only_changed=True)
        except Unavailable:
            cache.remove(project, cache.INDEX)


def _index_some(project: Project, index: Connection, *, only_changed: bool = False) -> int:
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
    """Whether it can be asked as it is: it has words, and none that the history has lost. Needs the store's lock."""
    has_lost = index.execute("SELECT 1 FROM state WHERE lost_text OR NOT EXISTS (SELECT 1 FROM documents)").fetchall()
    return not has_lost and has_only_grown(project, catalog.listed(index))


def _replace(index: Connection, places: Catalog, session: catalog.Session) -> None:
    key, turns = stable_id(session.id), turns_of(places, session.id)
    passages = passages_of(turns)
    body, embeddable = body_of(passages), vectors.embeddable(passages)
    _delete(index, key)
    ended = turns[-1].time.encode(errors="replace").decode()
    row = (key, session.checksum, ended, body.count(" ") - len(passages), len(embeddable))
    number = index.execute("INSERT INTO documents VALUES (NULL, ?, ?, ?, ?, ?)", row).lastrowid
    contents = (number, json.dumps(document_of(turns)), " ".join(passage.turn for passage in passages))
    index.execute("INSERT INTO contents VALUES (?, ?, ?)", contents)
    index.execute("INSERT INTO words (rowid, body) VALUES (?, ?)", (number, body))
    index.executemany("REPLACE INTO deeds VALUES (?, ?, ?, ?)", ((*deed, number) for deed in deeds_of(turns)))
    vectors.keep(index, key, embeddable)


def _delete(index: Connection, key: str) -> None:
    for row in index.execute("SELECT number FROM documents WHERE session = ?", (key,)).fetchall():
        index.execute("DELETE FROM deeds WHERE number = ?", row)
        for table in ("words", "contents", "documents"):
            index.execute(f"DELETE FROM {table} WHERE rowid = ?", row)
