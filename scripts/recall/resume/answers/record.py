"""Finding turns by what they did, and reading their sessions."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property

from recall.base import Progress
from recall.base.turn import Entry, Statement, Turn
from recall.digest.timeline import deed_of
from recall.digest.work import Work
from recall.resume.reader import Reader
from recall.search.index.deeds import END_OF_TIME, Deed
from recall.search.index.indexing import consult
from recall.store.opening import locked
from recall.store.project import Project


class Record:
    """It holds the store's lock only while it reads, so git can be asked in between."""

    def __init__(self, project: Project, progress: Progress | None = None) -> None:
        self.project, self.progress = project, progress
        self._deeds: dict[str, list[Deed]] = {}
        self._works: dict[str, Work] = {}

    @cached_property
    def reader(self) -> Reader:
        with locked(self.project):
            return Reader(self.project, is_whole=True)

    def work(self, session: str) -> Work:
        with locked(self.project):
            if session not in self._works:
                self._works[session] = self.reader.work(self.reader.turns(session))
        return self._works[session]

    def look_up(self, keys: Iterable[str], spans: Mapping[str, tuple[str, str]] | None = None) -> None:
        """Many keys cost little more than one. Those in `spans` are known only between their two times."""
        if new := {key: (spans or {}).get(key, ("", END_OF_TIME)) for key in keys if key not in self._deeds}:
            self._deeds |= consult(
                self.project, lambda index: {key: index.deeds(key, *span) for key, span in new.items()}, self.progress
            )

    def deeds(self, key: str) -> list[Deed]:
        """The latest first."""
        self.look_up([key])
        return self._deeds[key]

    def turns(self, key: str, since: str = "", until: str = END_OF_TIME) -> Iterator[tuple[Work, Turn]]:
        """Each with its session, the latest first. A session is read only once it is reached."""
        for deed in self.deeds(key):
            if since <= deed.time < until:
                with locked(self.project):
                    work = self.work(self.reader.session_of(deed.turn))
                yield from ((work, turn) for turn in work.turns if turn.id == deed.turn)


def stands(work: Work, turn: Turn, deed: Entry) -> bool:
    """False if the user struck this commit, revert or pull request from a handoff."""
    return work.stands(Statement(deed_of(deed), turn.id))
