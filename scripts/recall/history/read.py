"""Turns from the history: all of them, a session's, the latest, or what an id names."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from recall.base.errors import RecallError
from recall.base.ids import short_session
from recall.base.turn import PROSE_KINDS, Turn, session_author
from recall.history.blocks import join_blocks
from recall.history.scan import Place, read_as_stored, read_places, redacted, scan
from recall.history.write import open_catalog
from recall.store import authors
from recall.store.opening import locked
from recall.store.project import Project

_SHORTEST_ID = 4


class Found(NamedTuple):
    session: str
    turn: str = ""  # empty when the id names a whole session
    time: str = ""  # of that turn


def session_turns(project: Project, session: str, max_chars: float = float("inf")) -> list[Turn]:
    """A session's turns, oldest first: all, or as many of the last as hold `max_chars` of prose."""
    if not project.exists:
        return []
    with locked(project):
        return last_turns(project, open_catalog(project).session_places(session), max_chars)


def latest_turns(project: Project, limit: int) -> list[Turn]:
    """Oldest first. They go by their time, since an import or a merge adds old turns at the end of the file."""
    places = list(scan(project))
    times = {place.header.turn.id: place.header.turn.time for place in places}
    wanted = set(sorted(times, key=lambda id: times[id])[-limit:])
    return turns_at(project, (place for place in places if place.header.turn.id in wanted))


def last_turns(project: Project, last_first: Iterable[Place], max_chars: float) -> list[Turn]:
    """Read back until the turns hold `max_chars` of prose, but never take a turn's later blocks without its first."""
    taken = []
    for block in read_as_stored(project, last_first):
        taken.append(block)
        max_chars -= prose_chars(block.turn)
        if max_chars <= 0 and not block.skip:
            break
    return join_blocks(redacted(project, reversed(taken)))


def prose_chars(turn: Turn) -> int:
    """Other entries count a little, so that a session of nothing but commands is not read to its beginning."""
    return sum(len(entry.text) if entry.kind in PROSE_KINDS else 5 for entry in turn.entries)


def turns_at(project: Project, places: Iterable[Place]) -> list[Turn]:
    return join_blocks(read_places(project, sorted(places, key=lambda place: place.start)))


def all_sessions(project: Project) -> Iterator[list[Turn]]:
    """Every session's turns, holding one session in memory at a time."""
    places: dict[str, list[Place]] = {}
    for place in scan(project):
        places.setdefault(place.header.turn.session, []).append(place)
    return (turns_at(project, own) for own in places.values())


def own_sessions(project: Project) -> Iterator[list[Turn]]:
    """Like `all_sessions`, without those of teammates."""
    return (turns for turns in all_sessions(project) if authors.is_own(project, session_author(turns)))


def find(project: Project, given: str) -> Found | None:
    """The turn or session that an id names: in full, in its short form, or by a start that fits only one."""
    if not project.exists:
        return None
    with locked(project):
        catalog = open_catalog(project)
        turns = (place.header.turn for place in catalog.turn_places(given))
        found = {Found(turn.session, given, turn.time) for turn in turns}
        if found:
            return min(found)
        found = {Found(place.header.turn.session) for place in catalog.session_places(given)}
    if not found and len(given) >= _SHORTEST_ID:
        for turn in (place.header.turn for place in scan(project)):
            if turn.id.startswith(given):
                found.add(Found(turn.session, turn.id, turn.time))
            if turn.session.startswith(given) or short_session(turn.session).startswith(given):
                found.add(Found(turn.session))
    if len(found) > 1:
        candidates = ", ".join(sorted(each.turn or each.session for each in found)[:5])
        raise RecallError(f"The id {given!r} fits more than one thing: {candidates}", "Give it in full.")
    return found.pop() if found else None
