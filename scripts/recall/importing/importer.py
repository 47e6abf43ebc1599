"""Adding stored sessions to one project's history."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from recall import __version__
from recall.agents.protocol import READER, RawTurn, StoredSession
from recall.base.errors import RecallError
from recall.base.ids import stable_id
from recall.capture.recorder import Recorder
from recall.history.fingerprint import Fingerprint, fingerprint, has_only_grown
from recall.importing.discovery import Report
from recall.importing.missing import Missing, read_turns
from recall.importing.offer import mark_offered
from recall.importing.scope import Scope
from recall.store import cache
from recall.store.opening import locked
from recall.store.project import Project

_BATCH_CHARS = 300_000  # redacted and written under the lock, in about a twentieth of a second
_ENTRY_CHARS = 100  # what an entry costs beyond its text


class Added(NamedTuple):
    """How many turns were added from one session, and the times of the first and last."""

    agent: str
    turns: int
    first: str
    last: str


class Importer:
    """Call `finish` after the last `add`. Files are read with the store unlocked, so that hooks get their turn."""

    def __init__(self, project: Project, skip: Report, *, since: str = "", dry_run: bool = False) -> None:
        _refuse_unless_recording(project)
        self.added: dict[str, Added] = {}
        self._project, self._skip, self._since, self._dry_run = project, skip, since, dry_run
        self._batch: list[RawTurn] = []
        self._batch_chars = 0
        # What was read to its end need not be read again, for as long as the history has done nothing but grow.
        since_then, stamps = cache.load(project, cache.IMPORTED) or ((), {})
        self._history = fingerprint(project)
        self._finished: dict[str, str] = stamps if stamps and has_only_grown(project, Fingerprint(*since_then)) else {}
        self._missing = Missing(project)

    def add(self, stored: StoredSession, scope: Scope | None = None) -> None:
        """Without a `scope` the session is taken whole, wherever it went."""
        bounds = (scope.folders, self._project.settings.exclude) if scope else ""  # these decide which turns it gives
        key = stable_id(__version__, str(READER), stored.path, stored.session, str(bounds))
        if stored.stamp and self._finished.get(key) == stored.stamp:
            return
        for raw, is_news in self._missing_turns(stored, scope, key):
            turn = raw.turn
            if is_news:
                _, turns, first, last = self.added.get(turn.session) or Added(turn.agent, 0, turn.time, turn.time)
                self.added[turn.session] = Added(turn.agent, turns + 1, min(first, turn.time), max(last, turn.time))
            if not self._dry_run:
                self._batch.append(raw)
                self._batch_chars += sum(len(entry.text) + _ENTRY_CHARS for entry in turn.entries)
                if self._batch_chars > _BATCH_CHARS:
                    self._write()

    def finish(self) -> None:
        if not self._dry_run and (self.added or self._project.exists):
            self._write()
            mark_offered(self._project)

    def _missing_turns(self, stored: StoredSession, scope: Scope | None, key: str) -> Iterator[tuple[RawTurn, bool]]:
        try:
            if self._is_recent(stored):
                yield from self._missing.turns(stored, scope)
                if stored.stamp:
                    self._finished[key] = stored.stamp
        except RecallError as error:
            self._skip(error)

    def _is_recent(self, stored: StoredSession) -> bool:
        """A session is taken whole or not at all: the history expects its turns to arrive in order."""
        if not self._since:
            return True
        if stored.updated and stored.updated < self._since:
            return False
        return any(raw.turn.time >= self._since for raw in read_turns(stored))

    def _write(self) -> None:
        with locked(self._project):
            _refuse_unless_recording(self._project)  # or the recorder would withhold these turns for good
            recorder = Recorder(self._project, is_import=True)
            for raw in self._batch:
                recorder.add(raw)
            recorder.flush()
            if has_only_grown(self._project, self._history):
                self._history = fingerprint(self._project)
                cache.save(self._project, cache.IMPORTED, [self._history, self._finished])
        self._batch, self._batch_chars = [], 0


def oldest_first(sessions: list[StoredSession]) -> list[StoredSession]:
    """So that turns which a fork repeats stand under the session that they came from."""
    return sorted(sessions, key=lambda stored: (stored.started, stored.updated))


def _refuse_unless_recording(project: Project) -> None:
    if project.is_paused:
        raise RecallError(f"Recording is paused in {project.root}", "Run `recall unpause` there, then import again.")
    if not project.settings.capture_history:
        raise RecallError(f"Recording is off in {project.root}", 'Set "capture_history" to true, then import again.')
