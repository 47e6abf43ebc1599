"""Turns on their way in and out. The ref has a file a session, to which its author adds the blocks that it lacks."""

from __future__ import annotations

import re
import time
from collections.abc import Iterable

from recall.base import Progress, clock
from recall.base.errors import RecallError
from recall.base.ids import short_session
from recall.capture.sanitize import MAX_LINE_CHARS, sanitize, scrub
from recall.capture.unrecorded import MAX_ENTRIES
from recall.history import backup, catalog
from recall.history.backup.settle import mend_if_changed
from recall.history.blocks import Block, read_block, split_blocks, write_block
from recall.history.pieces import Piece, lacking, pieces_of
from recall.history.scan import read_places, without_summaries
from recall.history.write import append_blocks, open_catalog
from recall.store import authors, exclusions
from recall.store.exclusions import DAWN, Exclusions, summaries_key
from recall.store.opening import locked
from recall.store.project import DELETED, FORGOTTEN, HISTORY, PAUSED, REMOVED, Project
from recall.store.settings import Settings
from recall.team.sync import snapshot
from recall.team.sync.snapshot import Snapshot, headers, path_of
from recall.team.sync.state import State
from recall.team.sync.traffic import Forgotten, Outgoing, Traffic

_SESSIONS_AT_ONCE = 200  # read under one lock, for which a hook may be waiting
_MOST_SECONDS_AHEAD = 7 * 86400  # a clock may be wrong, but a turn from the far future would always be the latest
_MAX_ENTRIES = 2 * MAX_ENTRIES  # titles and recaps come on top of a full turn


def take(project: Project, remote: Snapshot, state: State, arrived: Traffic, progress: Progress) -> set[str]:
    """Add what is new in the sessions that have changed on either side. Returns their sessions."""
    changed = changed_paths(project, remote, state)
    sessions: set[str] = set()
    damaged, is_cleared = 0, False
    horizon, cleared = clock.from_epoch(time.time() + _MOST_SECONDS_AHEAD), _cleared(project)
    forgotten = exclusions.load(project, FORGOTTEN).ids
    for batch in remote.batches(changed):
        progress(len(sessions), len(changed))
        sound = [each for path, data in batch.items() for each in headers(data) if _is_sound(each[1], path)]
        damaged += sum(len(split_blocks(data)) for data in batch.values()) - len(sound)
        sessions |= {header.turn.session for _, header in sound}
        offered = [each for each in sound if each[1].turn.time < horizon]
        arrived.waiting |= {path_of(header.turn.session) for _, header in sound if header.turn.time >= horizon}
        is_cleared |= any(cleared.covers(header.turn) and header.turn.id not in forgotten for _, header in offered)
        # Redacting is slow, so it is done without the lock, and only for what is new.
        new = (read_block(offered[number][0]) for number in _wanted(project, [header for _, header in offered]))
        blocks = [_fit_to_store(block, project.settings) for block in new if block]
        arrived.turns.update((block.turn.id, block.turn._replace(entries=())) for block in _append(project, blocks))
    if len(set(map(path_of, sessions))) < len(changed):
        state.checksums = {}  # a file no longer says whose it is, so every session is compared, and mends its own
    arrived.remarks += state.untold(authors.namesake_advice(project, (turn.author for turn in arrived.turns.values())))
    if arrived.waiting:
        arrived.remarks.append("Passed over turns dated far ahead of this machine's clock. One clock is wrong.")
    if is_cleared:
        until = clock.local_minute(max(span[1] for span in cleared.spans))
        arrived.remarks.append(f"The remote's turns from before {until} stay out, since you forgot all before then.")
    if damaged:
        arrived.remarks.append(f"Passed over damaged blocks of the remote's history: {damaged:,}.")
    return sessions


def give(
    project: Project,
    remote: Snapshot,
    state: State,
    also: set[str],
    forgotten: Forgotten,
    outgoing: Outgoing,
    progress: Progress,
) -> None:
    """Look at the sessions that have changed since the last sync, and `also` at these."""
    here, gone = _sessions_here(project), state.sessions.keys() - remote.blobs.keys()
    outgoing.checksums = {path: checksum for path, (_, checksum) in here.items()}
    grown = {id for path, (id, checksum) in here.items() if checksum != state.checksums.get(path) or path in gone}
    sessions, listed = sorted(grown | also), exclusions.parse(forgotten.everywhere)
    for start in range(0, len(sessions), _SESSIONS_AT_ONCE):
        progress(start, len(sessions))
        paths = {path_of(session): session for session in sessions[start : start + _SESSIONS_AT_ONCE]}
        theirs = remote.contents(paths)
        theirs.update((path, outgoing.changes[path] or b"") for path in paths if path in outgoing.changes)
        for path, blocks in _unsent(project, paths, theirs, listed).items():
            added = [write_block(_fit_to_leave(project, block, outgoing)) for block in blocks]
            outgoing.changes[path] = data = b"\n".join(filter(None, [theirs.get(path), *added]))
            if not snapshot.is_allowed(path, len(data)):
                session = short_session(paths[path])
                raise RecallError(f"Session {session} is too large to sync", f"`recall forget {session}` removes it.")


def changed_paths(project: Project, remote: Snapshot, state: State) -> list[str]:
    """The ref's sessions that have changed on either side. The others hold nothing that has to be taken in or out."""
    here = {path: checksum for path, (_, checksum) in _sessions_here(project).items()}
    return [
        path
        for path in remote.paths(snapshot.HISTORY)
        if (state.sessions.get(path), state.checksums.get(path)) != (remote.blobs[path].id, here.get(path))
    ]


def _sessions_here(project: Project) -> dict[str, tuple[str, int]]:
    """By path, each session's id, and a number that changes with its turns and with whose it is taken to be."""
    with locked(project):
        mend_if_changed(project)
        every = catalog.sessions(project)
    teammates = authors.teammates(project, (each.author for each in every))
    return {path_of(each.id): (each.id, each.checksum ^ (each.author in teammates)) for each in every}


def _lacking(wanted: list[Block], held: Iterable[Block]) -> list[int]:
    """Their positions in `wanted`. A turn of the earlier plugin has no count, and is whole."""
    numbered = (Piece(number, number, each.turn.id, each.skip, each.total) for number, each in enumerate(wanted))
    pieces = (Piece(0, 0, each.turn.id, each.skip, each.total or MAX_ENTRIES) for each in held)
    return [piece.start for piece in lacking(numbered, pieces)]


def _is_sound(header: Block, path: str) -> bool:
    """One without an author would pass for the user's."""
    turn = header.turn
    is_named = bool(re.fullmatch("[0-9a-f]{12}", turn.id) and turn.author.strip())
    is_small = max(map(len, [turn.session, turn.agent, turn.branch, turn.folder, header.early])) <= MAX_LINE_CHARS
    is_plain = (
        f"{turn.session}{turn.agent}".isprintable()
        and max(header.total, abs(header.shift), len(turn.covers)) <= _MAX_ENTRIES
    )
    return is_named and clock.is_stored(turn.time) and is_small and is_plain and path_of(turn.session) == path


def _fit_to_store(block: Block, settings: Settings) -> Block:
    """Redacted and clipped as the user's own are. Written anew, it holds nothing else."""
    turn = block.turn
    entries = (entry._replace(status=entry.status[:MAX_LINE_CHARS]) for entry in turn.entries[:_MAX_ENTRIES])
    turn = turn._replace(entries=tuple(sanitize(entry, settings, ()) for entry in entries))
    return block._replace(turn=turn._replace(branch=scrub(turn.branch, settings), folder=scrub(turn.folder, settings)))


def _wanted(project: Project, blocks: list[Block]) -> list[int]:
    """The positions of those that the history lacks. What the user has forgotten or deleted by hand stays out."""
    with locked(project):
        held = [place.header for place in open_catalog(project).places_of(frozenset(each.turn.id for each in blocks))]
        set_aside = {piece.id for piece in pieces_of(backup.path(project, backup.SET_ASIDE, HISTORY))}
        deleted = (exclusions.load(project, REMOVED).ids - set_aside) | exclusions.load(project, DELETED).ids
        deleted -= {block.turn.id for block in held}
        forgotten = exclusions.load(project, FORGOTTEN)
        unwanted = Exclusions(forgotten.ids | deleted, forgotten.spans + _cleared(project).spans)
    return [number for number in _lacking(blocks, held) if not unwanted.covers(blocks[number].turn)]


def _cleared(project: Project) -> Exclusions:
    """A pause here does not concern other machines, but `forget --before` leaves a span among the pauses."""
    return Exclusions(frozenset(), tuple(span for span in exclusions.load(project, PAUSED).spans if span[0] == DAWN))


def _append(project: Project, blocks: list[Block]) -> list[Block]:
    """Those that are still wanted: a hook or `forget` may have run meanwhile."""
    with locked(project):
        forgotten = exclusions.load(project, FORGOTTEN).ids
        new = [blocks[number] for number in _wanted(project, blocks)]
        new = [without_summaries(block) if summaries_key(block.turn.session) in forgotten else block for block in new]
        append_blocks(open_catalog(project), sorted(new, key=lambda block: block.turn.time), is_synced=True)
    return new


def _unsent(
    project: Project, sessions: dict[str, str], theirs: dict[str, bytes], forgotten: Exclusions
) -> dict[str, list[Block]]:
    """By path, the user's blocks of these sessions that the remote's file lacks, and that no clone has forgotten."""
    unsent = {}
    with locked(project):
        listed = open_catalog(project)
        for path, session in sessions.items():
            places = [place for place in listed.session_places(session) if place.header.turn.session == session][::-1]
            held = (header for _, header in headers(theirs.get(path, b"")))
            lacked = (places[number] for number in _lacking([place.header for place in places], held))
            wanted = [place for place in lacked if not forgotten.covers(place.header.turn)]
            teammates = authors.teammates(project, (place.header.turn.author for place in wanted))
            blocks = list(read_places(project, (each for each in wanted if each.header.turn.author not in teammates)))
            if blocks:
                is_untitled = summaries_key(session) in forgotten.ids
                unsent[path] = list(map(without_summaries, blocks)) if is_untitled else blocks
    return unsent


def _fit_to_leave(project: Project, block: Block, outgoing: Outgoing) -> Block:
    """With an author, since elsewhere a turn without one would count as its reader's."""
    author = block.turn.author or authors.own_author(project)
    outgoing.turns[block.turn.id] = block.turn._replace(author=author, entries=())
    for text in filter(None, (text for entry in block.turn.entries for text in (entry.text, entry.detail))):
        outgoing.scan(f"turn {block.turn.id}", text, project.settings)
    return block._replace(turn=block.turn._replace(author=author))
