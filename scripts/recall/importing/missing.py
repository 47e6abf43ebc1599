"""Telling which turns of a stored session the history lacks. It takes no lock and writes nothing."""

from __future__ import annotations

from collections.abc import Iterator

from recall import agents
from recall.agents.protocol import RawTurn, StoredSession, in_conversation
from recall.base.errors import RecallError
from recall.base.ids import short_session, stable_id
from recall.base.turn import SUMMARY_KINDS, Turn
from recall.capture.elsewhere import OtherProjects
from recall.capture.known import known_after
from recall.capture.unrecorded import counted, progress, screen
from recall.history.scan import Place, scan
from recall.importing.discovery import stored_sessions, unreadable
from recall.importing.scope import Scope
from recall.redact.scan import NOTHING_KNOWN
from recall.store import exclusions
from recall.store.project import FORGOTTEN, FROM_HOOKS, PAUSED, REMOVED, Project

_MINUTE_CHARS = len("2026-08-03T09:01")


class Missing:
    """A turn that `turns` has yielded counts as recorded from then on, so a fork yields only its own."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self._given: dict[str, int] = {}
        self._by_turn: dict[str, list[Place]] = {}
        self._by_session: dict[str, list[Place]] = {}
        self._legacy: set[str] = set()
        self._exclusions = exclusions.load(project, PAUSED, FORGOTTEN)
        self._by_minute = self._exclusions._replace(
            spans=tuple((start[:_MINUTE_CHARS], *rest) for start, *rest in self._exclusions.spans)
        )
        self._others = OtherProjects(project)
        self._from_hooks = exclusions.load(project, FROM_HOOKS).ids
        for place in scan(project):
            turn = place.header.turn
            if place.header.total:
                self._by_turn.setdefault(turn.id, []).append(place)
                self._by_session.setdefault(turn.session, []).append(place)
            else:  # only the earlier plugin's turns are not counted, and they have ids of another kind
                self._legacy.add(turn.session)

    def turn_places(self, identity: str) -> Iterator[Place]:
        return reversed(self._by_turn.get(identity, []))

    def session_places(self, session: str) -> Iterator[Place]:
        return reversed(self._by_session.get(session, []))

    def turns(self, stored: StoredSession, scope: Scope | None) -> Iterator[tuple[RawTurn, bool]]:
        """Each turn that the recorder should see, and whether it has more to add than a title, a recap or a mark.

        Given a `scope`, turns for which the session had moved to another project are left out.
        """
        if short_session(stored.session) in self._legacy or stable_id(stored.session) in self._from_hooks:
            return  # the history has it, under ids that say nothing of which turns
        raws = screen(
            self._others.mark_withheld(read_turns(stored), scope.former if scope else ()), self, self._exclusions
        )
        known, learned = NOTHING_KNOWN, 0
        for number, raw in enumerate(raws, 1):
            turn = raw.turn
            last = max((place.header for place in self.turn_places(turn.id)), key=lambda b: b.total, default=None)
            is_marked_wrongly = last and last.turn.session == turn.session and last.turn.undone != turn.undone
            if raw.is_withheld or self._is_excluded(turn) or (scope and scope.is_foreign(raw.folder)):
                if raw.is_withheld or is_marked_wrongly:
                    yield raw.changed(entries=()), False
                continue
            entries = counted(turn)
            fresh = entries[max(progress(raw, last, self)[0], self._given.get(turn.id, 0)) :]
            self._given[turn.id] = max(len(entries), self._given.get(turn.id, 0))
            if fresh or is_marked_wrongly or len(entries) < len(turn.entries):
                # Only now, so that a session with nothing new is not searched for secrets.
                known, learned = known_after(raws[learned:number], self.project.settings, known), number
                yield raw._replace(known=known), any(entry.kind not in SUMMARY_KINDS for entry in fresh)

    def _is_excluded(self, turn: Turn) -> bool:
        """A time without seconds is compared by the minute, or a turn just after a pause would seem to precede it."""
        return (self._by_minute if turn.time.endswith(":00.000Z") else self._exclusions).covers(turn)


def read_turns(stored: StoredSession) -> Iterator[RawTurn]:
    """A turn without a time takes the one before it: given today's, it would pass for the newest work."""
    time = stored.started
    try:
        for raw in in_conversation(agents.load_archive(stored.agent).read_session(stored)):
            time = raw.turn.time or time
            yield raw.changed(time=time)
    except OSError as error:
        raise unreadable(stored.path, error) from error


def agent_of_unrecorded(project: Project, except_session: str) -> str:
    """The agent of a session that an import would add, other than this one and what is set aside. Empty for none."""
    try:
        scope, missing, removed = Scope(project), None, exclusions.load(project, REMOVED).ids
        for stored in stored_sessions(scope.folders, skip=lambda _: None):
            if stored.session != except_session and scope.holds(stored.folder):
                missing = missing or Missing(project)
                if any(is_news and raw.turn.id not in removed for raw, is_news in missing.turns(stored, scope)):
                    return stored.agent
    except (OSError, RecallError):
        pass
    return ""
