"""Results that are slow to work out, kept in the index under a key made of all that they depend on."""

from __future__ import annotations

import json
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any, TypeVar

from recall import __version__
from recall.base.ids import stable_id
from recall.store import database
from recall.store.project import Project

if TYPE_CHECKING:
    from sqlite3 import Connection

_Item = TypeVar("_Item")
_STEP_SECONDS = 0.5  # for which the store's lock is held


class OutOfTime(Exception):
    """Save the memos, let others have the store's lock, and begin again."""


class Memos:
    """Use it with the store locked."""

    def __init__(self, project: Project) -> None:
        self.progress = (0, 0)
        self._project = project
        self._kept: dict[str, str] = {}
        self._used: dict[str, str] = {}
        self._give_up = float("inf")  # without an index, to begin again would be to begin from nothing
        self._is_late = False
        with suppress(database.Unavailable):
            self._kept = database.use(project, lambda index: dict(index.execute("SELECT key, value FROM memos")))
            self._give_up = time.monotonic() + _STEP_SECONDS

    def get(self, make: Callable[[], object], *sources: object) -> Any:
        """What `make` returns, as it comes back from JSON."""
        key = stable_id(__version__, ascii(sources))
        if key not in self._kept and self._is_late:
            raise OutOfTime
        self._used[key] = self._kept.get(key) or json.dumps(make())
        self._is_late |= key not in self._kept and time.monotonic() > self._give_up
        return json.loads(self._used[key])

    def counting(self, items: Sequence[_Item]) -> Iterator[_Item]:
        """The items, with `progress` following them."""
        for done, item in enumerate(items):
            self.progress = done, len(items)
            yield item

    def save(self, *, is_finished: bool) -> None:
        """Finished work has asked for all that it needs, so the rest is deleted."""

        def write(index: Connection) -> None:
            with database.transaction(index):
                index.executemany("DELETE FROM memos WHERE key = ?", ((key,) for key in unused))
                index.executemany("REPLACE INTO memos VALUES (?, ?)", new)

        unused = self._kept.keys() - self._used.keys() if is_finished else ()
        new = [(key, value) for key, value in self._used.items() if key not in self._kept]
        try:
            if unused or new:
                database.use(self._project, write)
        except database.Unavailable:
            if not is_finished:  # the next step would only do the same again
                raise
