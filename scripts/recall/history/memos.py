"""Results that are slow to work out, kept in the index under a key made of all that they depend on."""

from __future__ import annotations

import json
import time
from collections.abc import Callable, Iterator, Sequence, Set
from contextlib import suppress
from typing import TYPE_CHECKING, Any, TypeVar

from recall import __version__
from recall.base import Progress
from recall.base.file_lock import let_others_in
from recall.base.ids import stable_id
from recall.history.fingerprint import fingerprint, has_only_grown
from recall.store import database
from recall.store.opening import locked
from recall.store.project import Project

if TYPE_CHECKING:
    from sqlite3 import Connection

_Item = TypeVar("_Item")
_STEP_SECONDS = 0.2  # of work, after which it is saved and hooks get the store's lock


class Outdated(Exception):
    """What the work is made from has changed since it began."""


class Memos:
    """Make it with the store locked. After that it takes the lock itself, for one result at a time."""

    def __init__(self, project: Project, progress: Progress | None = None, shelf: str = "") -> None:
        """Each `shelf` is loaded and finished apart from the others."""
        self._shelf = shelf
        self._project, self._progress, self._history = project, progress, fingerprint(project)
        self._kept: dict[str, str] = {}
        self._unsaved: dict[str, str] = {}
        self._used: set[str] = set()
        self._rested = time.monotonic()
        with suppress(database.Unavailable):
            sql = "SELECT key, value FROM memos WHERE shelf = ?"
            self._kept = database.use(project, lambda index: dict(index.execute(sql, (shelf,))))

    def get(self, make: Callable[[], object], *sources: object) -> Any:
        """What `make` returns, as it comes back from JSON. `make` may read the history."""
        self._used.add(key := stable_id(__version__, ascii(sources)))
        if key not in self._kept:
            with locked(self._project):
                self._check()
                self._kept[key] = self._unsaved[key] = json.dumps(make())
            if time.monotonic() > self._rested + _STEP_SECONDS:
                self.save()
                let_others_in()
                self._rested = time.monotonic()
        return json.loads(self._kept[key])

    def with_progress(self, items: Sequence[_Item]) -> Iterator[_Item]:
        for done, item in enumerate(items):
            if self._progress:
                self._progress(done, len(items))
            yield item

    def finish(self) -> None:
        """Save what is new, and delete what was not asked for."""
        self.save(self._kept.keys() - self._used)

    def save(self, unused: Set[str] = frozenset()) -> None:
        shelf, unsaved = self._shelf, self._unsaved

        def write(index: Connection) -> None:
            with database.transaction(index):
                index.executemany("DELETE FROM memos WHERE shelf = ? AND key = ?", ((shelf, key) for key in unused))
                index.executemany("REPLACE INTO memos VALUES (?, ?, ?)", ((shelf, *row) for row in unsaved.items()))

        with locked(self._project), suppress(database.Unavailable):
            self._check()
            if unused or self._unsaved:
                database.use(self._project, write)
        self._unsaved = {}

    def _check(self) -> None:
        if not has_only_grown(self._project, self._history):
            raise Outdated
