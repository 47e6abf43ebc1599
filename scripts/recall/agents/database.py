"""Reading a client's SQLite database, without ever changing it or adding a file beside it."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING, Any, NamedTuple

from recall.base import files
from recall.base.errors import RecallError

if TYPE_CHECKING:
    from sqlite3 import Connection

_MAGIC = b"SQLite format 3\0"
_WAL_FLAG = slice(18, 19)  # in the file's header
_TIMEOUT = 2.0  # seconds to wait for a client that is writing


def is_database(path: str) -> bool:
    return files.read(path, len(_MAGIC)) == _MAGIC


class Database(NamedTuple):
    connection: Connection

    def rows(self, query: str, *values: str) -> Iterator[Any]:
        return self.connection.execute(query, values)

    def columns(self, table: str) -> set[str]:
        """Empty if there is no such table."""
        return {name for (name,) in self.rows("SELECT name FROM pragma_table_info(?)", table)}


@contextmanager
def open_database(path: str) -> Iterator[Database]:
    """In the block, SQLite's errors become ones that name the file."""
    try:
        import sqlite3
    except ImportError as error:
        cause = f"Cannot read {path}: this Python has no sqlite3 module"
        raise RecallError(cause, "Run the import with one that has.") from error
    try:
        with closing(sqlite3.connect(_address(path), timeout=_TIMEOUT, uri=True)) as connection:
            connection.text_factory = lambda data: data.decode("utf-8", "replace")
            yield Database(connection)
    except sqlite3.Error as error:
        raise RecallError(f"Cannot read {path}: {error}", "If its agent is running, close it and try again.") from error


def _address(path: str) -> str:
    path = os.path.realpath(path)
    # Even to read, SQLite would make the log files of a database that nobody has open, unless told it cannot change.
    is_at_rest = files.read(path, 100)[_WAL_FLAG] == b"\2" and not os.path.exists(f"{path}-wal")
    quoted = path.replace(os.sep, "/").replace("%", "%25").replace("?", "%3f").replace("#", "%23")
    uri = f"file:///{quoted.removeprefix('/')}?mode=ro"
    return f"{uri}&immutable=1" if is_at_rest else uri
