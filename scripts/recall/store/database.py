"""The index: one SQLite file, derived from the history and the notes.

`history/catalog.py` keeps it up with the history. Nothing but SQLite may open the file: closing it anywhere else in the
process would drop SQLite's locks. Everything also works without it, more slowly.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from json import JSONDecodeError
from typing import TYPE_CHECKING, TypeVar

from recall.base import files
from recall.base.errors import RecallError
from recall.store import cache
from recall.store.opening import locked
from recall.store.project import Project

if TYPE_CHECKING:
    from sqlite3 import Connection

Result = TypeVar("Result")

_PATIENCE = 2  # seconds. Long work takes turns by the store's lock, so SQLite's own is never held for long
_PAGE_BYTES = 32768  # compacting a file of SQLite's usual small pages takes three times as long
_NOT_DAMAGE = ("locked", "readonly", "disk is full", "unable to open", "disk I/O", "no such module")

# A `session` column holds a hash of the id, and records are JSON: the history can hold text that SQLite cannot.
_SCHEMA = """
CREATE TABLE state (
    listed TEXT,  -- the fingerprint of the history that `blocks` and `sessions` describe
    turns INTEGER,  -- in all those sessions
    lost_text INTEGER,  -- whether deleted text may still lie in the file
    model TEXT  -- the fingerprint of the model that made the vectors
);
INSERT INTO state VALUES ('[]', 0, 0, '');
CREATE TABLE blocks (start INTEGER PRIMARY KEY, end INTEGER, turn TEXT, short_session TEXT, header TEXT);
CREATE INDEX blocks_by_turn ON blocks (turn);
CREATE INDEX blocks_by_session ON blocks (short_session);
CREATE TABLE sessions (session TEXT PRIMARY KEY, checksum INTEGER, record TEXT);
CREATE TABLE memos (shelf TEXT, key TEXT, value TEXT, PRIMARY KEY (shelf, key));
CREATE TABLE documents (
    number INTEGER PRIMARY KEY, session TEXT UNIQUE, checksum INTEGER, ended TEXT,
    terms INTEGER, embeddable INTEGER  -- how many terms it has, and how many passages that need vectors
);
CREATE TABLE contents (
    number INTEGER PRIMARY KEY, document TEXT,
    turns TEXT  -- for each passage, the id of its turn
);
CREATE INDEX documents_by_time ON documents (ended, session);
CREATE TABLE deeds (
    key TEXT, time TEXT, turn TEXT, number INTEGER, PRIMARY KEY (key, time, turn, number)
) WITHOUT ROWID;
CREATE INDEX deeds_by_document ON deeds (number);
CREATE TABLE vectors (session TEXT PRIMARY KEY, is_complete INTEGER, positions BLOB, keys BLOB, data BLOB);
CREATE TABLE note_vectors (key TEXT PRIMARY KEY, data BLOB);
"""


class Unavailable(RecallError):
    """There can be no index: Python lacks SQLite or FTS5, or the disk is full or read-only."""

    def __init__(self, cause: str) -> None:
        self.reason = cause
        super().__init__(f"The index cannot be used: {cause}", "See `recall doctor`.")


def use(project: Project, work: Callable[[Connection], Result]) -> Result:
    """Run `work` on the index. One that turns out to be damaged is made anew, and `work` is run again."""
    try:
        import sqlite3
    except ImportError as error:
        raise Unavailable("this Python has no sqlite3 module") from error
    if not project.exists:
        raise Unavailable("nothing has been recorded in this project")

    def attempt() -> Result:
        try:
            with closing(_connect(project)) as database:
                return work(database)
        except sqlite3.OperationalError as error:
            if any(words in str(error) for words in _NOT_DAMAGE):
                raise Unavailable(str(error)) from error
            raise

    try:
        return attempt()
    except (sqlite3.DatabaseError, JSONDecodeError, UnicodeDecodeError):
        with locked(project):
            cache.remove(project, cache.INDEX)
            return attempt()


def exists(project: Project) -> bool:
    return os.path.exists(cache.path(project, cache.INDEX))


@contextmanager
def transaction(database: Connection) -> Iterator[None]:
    with database:
        database.execute("BEGIN IMMEDIATE")
        yield


def is_sound(database: Connection) -> bool:
    """Reads every page, so it finds damage that no question has met yet."""
    return database.execute("PRAGMA quick_check(1)").fetchall() == [("ok",)]


def erase(database: Connection, table: str) -> None:
    """Empty a table and overwrite its pages, which is far quicker than `compact`."""
    database.execute("PRAGMA secure_delete = ON")
    database.execute(f"DELETE FROM {table}")


def compact(database: Connection) -> None:
    """Erase what was deleted. Words stay in FTS5's segments until those are merged, and rows in the file's gaps."""
    if database.execute("SELECT 1 FROM state WHERE lost_text").fetchall():
        if database.execute("SELECT 1 FROM sqlite_master WHERE name = 'words'").fetchall():
            database.execute("INSERT INTO words (words) VALUES ('optimize')")
        database.execute("VACUUM")
        database.execute("UPDATE state SET lost_text = 0")


def _connect(project: Project) -> Connection:
    """A copied folder can bring an index, whose rows would pass for this project's memory. So it needs its seal."""
    if database := _if_sealed(project, cache.VERSION):
        return database
    with locked(project):
        try:
            return _if_sealed(project, cache.VERSION) or _create(project)
        except OSError as error:
            raise Unavailable(str(error.strerror)) from error


def _if_sealed(project: Project, version: int) -> Connection | None:
    seal = cache.load(project, cache.INDEX_SEAL)
    if not seal or seal[0] != version or not exists(project):
        return None
    database = _open(cache.path(project, cache.INDEX))
    is_sealed = False
    try:
        is_sealed = database.execute("PRAGMA user_version").fetchall() == [(seal[1],)]
    finally:
        if not is_sealed:
            database.close()
    return database if is_sealed else None


def _create(project: Project) -> Connection:
    """Empty, but for the vectors of an earlier version's index, which take hours to make."""
    from recall.store.take_over import copy_vectors

    path, mark = cache.path(project, cache.INDEX), int.from_bytes(os.urandom(3), "big") + 1
    new, (version, _) = path + files.TEMPORARY, cache.load(project, cache.INDEX_SEAL) or (0, 0)
    files.remove(f"{new}-journal")
    files.replace(new, b"")  # SQLite would let everyone read it
    with closing(_open(new)) as database:
        database.executescript(f"PRAGMA page_size = {_PAGE_BYTES}; BEGIN; {_SCHEMA} PRAGMA user_version = {mark};")
        if earlier := _if_sealed(project, version):
            with closing(earlier):
                copy_vectors(project, earlier, database)
        database.commit()
    cache.remove(project, cache.INDEX)
    files.rename(new, path)
    cache.save(project, cache.INDEX_SEAL, [cache.VERSION, mark])
    return _open(path)


def _open(path: str) -> Connection:
    """Nothing is in a transaction until it says BEGIN."""
    import sqlite3

    return sqlite3.connect(path, timeout=_PATIENCE, isolation_level=None)
