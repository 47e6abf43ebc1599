"""Putting a question to a project's index, once that is up to date."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from recall.base import Progress
from recall.base.file_lock import let_others_in
from recall.history.backup.settle import mend_if_changed
from recall.search.index import indexing
from recall.search.index.base_index import Index
from recall.search.index.sqlite_index import SqliteIndex
from recall.store import cache, database
from recall.store.database import Result, Unavailable
from recall.store.project import Project, locked

if TYPE_CHECKING:
    from sqlite3 import Connection


def consult(project: Project, ask: Callable[[Index], Result], progress: Progress | None = None) -> Result:
    """Where there can be no index, the history itself is read."""
    try:
        return consult_file(project, ask, progress)
    except Unavailable:
        from recall.search.index.memory_index import MemoryIndex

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
        if left := indexing.step(project, index, only_changed=only_changed):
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
