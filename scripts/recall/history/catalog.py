"""Where each turn and session lies in the history, and the one loop that keeps the index up with it.

The index lists the history's blocks up to some byte, and whoever asks scans the rest. So recording need not write to
the index, and works without one. All else in the index is made from a session and marked with its checksum, by which
it is known to be out of date. Use everything here with the store locked.
"""

import json
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple
from zlib import crc32

from recall.base.ids import short_session, stable_id
from recall.base.turn import Turn
from recall.history.blocks import Block
from recall.history.fingerprint import Fingerprint, fingerprint, has_only_grown, rules_checksum
from recall.history.scan import Place, scan
from recall.store import database, exclusions
from recall.store.project import FORGOTTEN, HISTORY, Project

if TYPE_CHECKING:
    from sqlite3 import Connection

_SCANNED_BYTES = 100_000  # so much is scanned sooner than the index is opened


class Session(NamedTuple):
    id: str
    time: str = ""  # of its latest turn
    branch: str = ""  # of its latest turn
    size: int = 0  # bytes of history
    turns: int = 0
    scripted: bool = True
    author: str = ""
    checksum: int = 0  # of its blocks, and of all that decides how they are read


class Catalog:
    """The history as it was when this was made, and the blocks given to `add` since."""

    def __init__(self, project: Project, index: "Connection | None" = None) -> None:
        """`index` is for a caller that has it open, and has seen that the history has only grown."""
        self.project, self._index = project, index
        self._listed = 0  # the index is asked for the blocks before this byte
        self._unlisted: dict[tuple[str, str], list[Place]] = {}  # by column and key, as is the next
        self._looked_up: dict[tuple[str, str], list[Place]] = {}
        if index:
            self._listed = listed(index).size
        elif fingerprint(project).size > _SCANNED_BYTES:
            with suppress(database.Unavailable):
                self._listed = database.use(project, lambda index: _listed_enough(project, index))
        self.add(scan(project, self._listed))

    def add(self, places: Iterable[Place]) -> None:
        for place in places:
            for key in (("turn", place.header.turn.id), ("short_session", _short_key(place.header.turn.session))):
                self._unlisted.setdefault(key, []).append(place)

    def turn_places(self, identity: str) -> Iterator[Place]:
        """A turn's blocks, last first."""
        return reversed(self.places_of([identity]))

    def places_of(self, ids: Iterable[str]) -> list[Place]:
        """The blocks of many turns, in the file's order. To ask for any of them again costs nothing."""
        return self._places("turn", [each for each in ids if each.isalnum()])

    def session_places(self, session: str) -> Iterator[Place]:
        """A session's blocks, last first. `session` is a full id or its short form."""
        for place in reversed(self._places("short_session", [_short_key(session)])):
            if session in (place.header.turn.session, short_session(place.header.turn.session)):
                yield place

    def _places(self, column: str, keys: list[str]) -> list[Place]:
        def look_up(index: "Connection") -> None:
            if listed(index).size < self._listed:  # it was found damaged, and is new
                update(self.project, index)
            sql = f"SELECT start, end, header FROM blocks WHERE +start < ? AND {column} = ?"
            for key in new:
                self._looked_up[column, key] = [_place(*row) for row in index.execute(sql, (self._listed, key))]

        new = [key for key in keys if (column, key) not in self._looked_up] if self._listed else []
        if new and self._index:
            look_up(self._index)
        elif new:
            database.use(self.project, look_up)
        tables = (self._looked_up, self._unlisted)
        return sorted(place for table in tables for key in keys for place in table.get((column, key), ()))


def sessions(project: Project) -> list[Session]:
    """Newest first."""

    def ask(index: "Connection") -> dict[str, Session]:
        update(project, index)
        return _sessions_in(index)

    try:
        found = database.use(project, ask)
    except database.Unavailable:
        found = {}
        for _ in _counted(project, scan(project), found):
            pass
    return sorted(found.values(), key=lambda session: (session.time, session.id), reverse=True)


def unlisted_bytes(project: Project) -> int:
    """How much of the history would have to be scanned to find a turn."""
    return fingerprint(project).size - _totals(project)[0]


def count_turns(project: Project) -> int:
    """It needs no lock."""
    listed_bytes, listed_turns = _totals(project)
    return listed_turns + sum(not place.header.skip for place in scan(project, listed_bytes))


def _totals(project: Project) -> tuple[int, int]:
    """How many bytes and turns the index lists rightly."""

    def ask(index: "Connection") -> tuple[int, int]:
        known, (turns,) = listed(index), index.execute("SELECT turns FROM state").fetchone()
        return (known.size, turns) if has_only_grown(project, known) else (0, 0)

    if fingerprint(project).size > _SCANNED_BYTES and database.exists(project):
        with suppress(database.Unavailable):
            return database.use(project, ask)
    return 0, 0


def update(project: Project, index: "Connection") -> None:
    """List the new blocks. After any other change list them all, and find the few sessions that differ."""
    known, now = listed(index), fingerprint(project)
    if known == now:
        return
    before = _sessions_in(index)
    has_grown = has_only_grown(project, known)
    after = dict(before) if has_grown else {}
    with database.transaction(index):
        if not has_grown:
            index.execute("DELETE FROM blocks")
            index.execute("DELETE FROM memos WHERE shelf != ''")  # the others go when they are next finished
        places = _counted(project, scan(project, known.size if has_grown else 0), after)
        index.executemany("REPLACE INTO blocks VALUES (?, ?, ?, ?, ?)", map(_row, places))
        outdated = [(stable_id(id),) for id, session in before.items() if after.get(id) != session]
        index.executemany("DELETE FROM sessions WHERE session = ?", outdated)
        new = (session for id, session in after.items() if before.get(id) != session)
        index.executemany(
            "INSERT INTO sessions VALUES (?, ?, ?)", ((stable_id(s.id), s.checksum, json.dumps(s)) for s in new)
        )
        totals = (json.dumps(now), sum(each.turns for each in after.values()), bool(outdated) and not has_grown)
        index.execute("UPDATE state SET listed = ?, turns = ?, lost_text = lost_text OR ?", totals)


def _listed_enough(project: Project, index: "Connection") -> int:
    """Up to which byte the index lists the blocks. It is updated unless little is left to scan."""
    known = listed(index)
    if fingerprint(project).size - known.size > _SCANNED_BYTES or not has_only_grown(project, known):
        update(project, index)
    return listed(index).size


def listed(index: "Connection") -> Fingerprint:
    """Of the history as the index knows it."""
    return Fingerprint(*json.loads(index.execute("SELECT ifnull(max(listed), '') FROM state").fetchone()[0]))


def _sessions_in(index: "Connection") -> dict[str, Session]:
    rows = (Session(*json.loads(record)) for (record,) in index.execute("SELECT record FROM sessions"))
    return {session.id: session for session in rows}


def _counted(project: Project, places: Iterator[Place], sessions: dict[str, Session]) -> Iterator[Place]:
    """Pass the places on, and count each in its session."""
    forgotten, rules = exclusions.load(project, FORGOTTEN).ids, rules_checksum(project)
    if not fingerprint(project).size:
        return
    with open(project.path(HISTORY), "rb") as stream:
        for place in places:
            turn = place.header.turn
            old = sessions.get(turn.session)
            old = old or Session(turn.session, checksum=rules ^ (exclusions.summaries_key(turn.session) in forgotten))
            stream.seek(place.start)
            data = stream.read(place.end - place.start)
            sessions[turn.session] = Session(
                turn.session,
                *((turn.time, turn.branch) if turn.time >= old.time else (old.time, old.branch)),
                size=old.size + len(data) - 2 * len(turn.author),  # which stands in header and heading, and is no work
                turns=old.turns + (not place.header.skip),
                scripted=old.scripted and turn.scripted,
                author=old.author or turn.author,
                checksum=crc32(data, crc32(turn.id.encode(), old.checksum)),
            )
            yield place


def _row(place: Place) -> tuple[object, ...]:
    start, end, header = place
    return start, end, header.turn.id, _short_key(header.turn.session), json.dumps(header)


def _place(start: int, end: int, header: str) -> Place:
    fields, *counts = json.loads(header)
    turn = Turn(*fields)
    return Place(start, end, Block(turn._replace(entries=(), covers=tuple(turn.covers)), *counts))


def _short_key(session: str) -> str:
    return stable_id(short_session(session))
