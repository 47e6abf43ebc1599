"""What the hooks know of each session that the history does not say. It holds ids and checksums, never words.

Each session has a file. It is in `live/` for as long as hooks follow the session, and then in `ended/`.
"""

import json
import os
import time
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Optional

from recall.base import clock, files
from recall.base.file_lock import FileLock
from recall.base.ids import stable_id
from recall.store import exclusions, state
from recall.store.opening import locked
from recall.store.project import ENDED, LIVE, LOCK, Project

_CLEAR_SECONDS = 30  # a client ends a session and starts the next at once
_IDLE_SECONDS = 7 * 24 * 3600  # after which a session that never ended counts as killed

Bookmark = tuple[str, int, int, int]  # a secret's kind, its start and length in bytes, and how often JSON escaped it


class Choice(NamedTuple):
    """Work that a session took up beyond doubt: it is a fork, or it asked for that handoff."""

    since: str = ""  # empty if from its start
    session: str = ""
    until: str = ""  # the end of that work, which tells it from anything else that its session went on to


class Record(NamedTuple):
    id: str
    # Its position.
    agent: str = ""
    transcript: str = ""
    offset: int = 0  # where to read on from
    landmark: int = 0  # a checksum of the bytes before `offset`, which tells a rewritten file
    size: int = 0  # how large the transcript was when last read
    bookmarks: Sequence[Bookmark] = ()  # of what the session has hidden
    is_bookmarked: bool = False  # whether those are all, up to `size`
    is_in_turn: bool = False  # of a client with a database: a turn has begun, and has not been reported as over
    has_started: bool = False  # its start was seen, so its end is expected too
    ended: str = ""
    was_cleared: bool = False
    terminal: str = ""  # the client that it ran in, for as long as no later session has started there
    # Its ties.
    handed: str = ""  # the session whose work it was given at its start, which it may or may not go on with
    chosen: Sequence[Sequence[str]] = ()  # each a `Choice`, the oldest first
    # What it has been told.
    told: Mapping[str, Sequence[str]] = {}  # checksums of notes and hints, by subagent; "" is the main agent
    has_asked: bool = False  # its first request has come, and with it any related work
    knows_pause: str = ""  # when the pause began that it knows of
    is_owed_briefing: bool = False  # it has imported sessions since its start
    forgotten_at_start: int = 0  # how many things had been forgotten when its model's context began, if that is known
    shown_until: str = ""  # the time of the latest turn of another session that it was shown, to write a handoff
    owed_start: str = ""  # the source of a start that its next prompt is to answer
    knows_syncs: str = ""  # under "auto_sync": it has been given what had arrived before this time
    is_writing_handoff: bool = False  # its model's next reply is to be kept as one
    is_owed_handoff: bool = False  # it has ended under "auto_handoff"
    started_by: tuple[str, float] = ("", 0)  # which set of hooks last answered its start, and when

    def chosen_at(self, moment: str) -> Choice:
        return next((Choice(*row) for row in reversed(self.chosen) if row[0] <= moment), Choice())


def load(project: Project, session: str) -> Record:
    """An empty record if there is none."""
    found = (_read(project, _path(project, folder, session)) for folder in (LIVE, ENDED))
    return next(filter(None, found), Record(session))


def live(project: Project) -> list[Record]:
    """The least recently active first."""
    return _latest(project, [LIVE])


def latest(project: Project, count: int) -> list[Record]:
    """Whether or not they have ended."""
    return _latest(project, [ENDED, LIVE], count)


def active(project: Project, seconds: float) -> list[str]:
    """The sessions that have not ended and did something so lately, the last to do so last."""
    times = {record.id: _last_active(project, record) for record in live(project) if record.agent and not record.ended}
    return [id for id in sorted(times, key=times.__getitem__) if times[id] > time.time() - seconds]


def update(project: Project, session: str, **fields: Any) -> None:
    """Change these fields, and follow the session again if it had ended. This makes no store."""
    if project.may_write and session:
        with lock(project):
            old, path = load(project, session), _path(project, LIVE, session)
            if (new := old._replace(**fields)) != old or not os.path.exists(path):
                changed = {key: value for key, value in new._asdict().items() if value != new._field_defaults.get(key)}
                files.make_folder(state.path(project, LIVE))
                state.save(path, changed)
                files.remove(_path(project, ENDED, session))


def lock(project: Project) -> FileLock:
    """The records have a lock of their own, so that a prompt or an edit never waits for work on the history."""
    has_store = project.exists  # asked first: one that another hook makes meanwhile may still lack its folders
    store_lock = locked(project, make_store=False)  # which makes any that is missing
    return FileLock(state.path(project, LOCK)) if has_store else store_lock


def note_started(project: Project, session: str, handed: str, terminal: str, *, is_blank: bool) -> None:
    """A session that is reopened is handed nothing new. One that this client had before is over.

    `is_blank` is false for a fork, whose model has seen all that the original's saw.
    """
    for before in live(project) if terminal else ():
        if before.terminal == terminal and before.id != session:
            update(project, before.id, terminal="", ended=before.ended or clock.now())
    old = load(project, session)
    if not old.has_started:
        update(project, session, has_started=True, forgotten_at_start=exclusions.count_forgotten(project) * is_blank)
    update(project, session, ended="", was_cleared=False, terminal=terminal, handed=handed or old.handed)


def note_chosen(project: Project, session: str, choice: Choice) -> None:
    with lock(project):
        chosen = [Choice(*row) for row in load(project, session).chosen]
        if choice not in chosen:
            update(project, session, chosen=sorted([choice, *(each for each in chosen if each.since != choice.since)]))
            files.replace(state.path(project, state.TIES_CHANGED), os.urandom(8))


def just_cleared(records: Sequence[Record], terminal: str) -> Optional[Record]:
    """The session that a `/clear` has just ended, if that is known. Its last hook may have been killed."""
    if own := [each for each in records if terminal == each.terminal != ""]:
        return own[-1]
    since = clock.from_epoch(time.time() - _CLEAR_SECONDS)
    cleared = [each for each in records if each.was_cleared and each.ended > since]
    return max(cleared, key=lambda each: each.ended, default=None)


def retire(project: Project) -> None:
    """Stop following the sessions that are over. Call when their transcripts have been read."""
    with lock(project):
        for record in live(project):
            idle = time.time() - _last_active(project, record)
            is_over = idle > (_CLEAR_SECONDS if record.ended else _IDLE_SECONDS)
            if is_over and not record.is_in_turn and not record.is_owed_handoff:
                files.make_folder(state.path(project, ENDED))
                files.rename(_path(project, LIVE, record.id), _path(project, ENDED, record.id))


def _last_active(project: Project, record: Record) -> float:
    return max(map(files.changed_at, (_path(project, LIVE, record.id), record.transcript)))


def _path(project: Project, folder: str, session: str) -> str:
    return state.path(project, folder, stable_id(session))


def _latest(project: Project, folders: list[str], count: int = 0) -> list[Record]:
    found = (path for folder in folders for path in files.paths_in(state.path(project, folder)))
    paths = sorted((path for path in found if os.path.basename(path).isalnum()), key=files.changed_at)
    return list(filter(None, (_read(project, path) for path in paths[-count:])))


def _read(project: Project, path: str) -> Optional[Record]:
    fields = state.load(project, path) or _ties(path)
    return Record(**{key: fields[key] for key in fields.keys() & Record._fields}) if fields else None


def _ties(path: str) -> dict[str, Any]:
    """Of a record that was copied here. It may be a stranger's, so the file that it names is not read."""
    try:
        fields = json.loads(files.read(path).partition(b"\n")[2])
        chosen = [Choice(*map(str, row)) for row in fields.get("chosen", ())]
        return {"id": str(fields["id"]), "handed": str(fields.get("handed", "")), "chosen": chosen}
    except (ValueError, TypeError, KeyError, AttributeError):
        return {}
