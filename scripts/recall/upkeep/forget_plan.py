"""Working out which turns and notes a forgetting would take. Nothing here removes anything."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from recall.base import clock, files
from recall.base.errors import RecallError, Unknown
from recall.base.ids import short_session
from recall.base.turn import Turn
from recall.capture.live import catch_up
from recall.history.backup import saved_notes
from recall.history.backup.saved_notes import writer_of
from recall.history.blocks import join_blocks
from recall.history.read import find, session_turns
from recall.history.scan import Place, handoffs_covering, read_places, scan_file
from recall.notes.loading import find_note, load_notes
from recall.notes.note import Note
from recall.store import authors, corrections, exclusions
from recall.store.project import FORGOTTEN, HISTORY, Project
from recall.upkeep import matching, note_files
from recall.upkeep.matching import holds
from recall.upkeep.sweep import histories

SHOWN = 30  # the most turns that a plan reads whole, to show them
_SHORTEST_MATCH = 3


class Plan(NamedTuple):
    """What would go."""

    ids: frozenset[str] = frozenset()  # of turns
    turns: tuple[Turn, ...] = ()  # all of those that an id names, or the first of those that a search finds
    notes: tuple[Note, ...] = ()
    paths: tuple[str, ...] = ()  # the notes' files, with their copies and those that cannot be read as notes
    session: str = ""  # set when a session goes as a whole
    matching: str = ""  # the text to forget, as `matching.folded` gives it
    outside_turns: tuple[str, ...] = ()  # histories that will still hold that text, in lines added or damaged by hand
    before: str = ""  # nothing earlier is ever to be recorded
    is_everything: bool = False
    sessions: frozenset[str] = frozenset()  # that lose a turn, and with it their titles and recaps
    summarized: frozenset[str] = frozenset()  # sessions that lose only titles and recaps, which hold the text
    saved: tuple[str, ...] = ()  # what the user has left for the next session with `save`
    teammates: frozenset[str] = frozenset()  # those of the turns and sessions that are not the user's
    arrived: frozenset[str] = frozenset()  # the lines of the user's list in another clone, when this plan follows them
    citing: tuple[str, ...] = ()  # the files of the user's notes that lose a source, and stay


def for_id(project: Project, given: str) -> Plan:
    note = find_note(project, given)
    pool = note_files.of_user() if note and note.is_global else note_files.of_project(project)
    name = note_files.id_of(note.path) if note else given
    if paths := [path for path in pool if note_files.id_of(path) == name]:
        namesakes = {other.path for other in load_notes(project) if note and other.id != note.id}
        return _with_notes(project, Plan(), lambda path: path in paths and path not in namesakes)
    catch_up(project)
    plan = Plan()
    if found := find(project, given):
        turns = tuple(turn for turn in session_turns(project, found.session) if found.turn in ("", turn.id))
        plan = Plan(frozenset(turn.id for turn in turns), turns, session="" if found.turn else found.session)
        plan = plan._replace(sessions=frozenset([found.session]), teammates=_of_teammates(project, turns))
        given = found.turn or found.session

    def is_named(turn: Turn) -> bool:
        return given in (turn.id, turn.session, short_session(turn.session))

    plan = _with_turns(project, plan, histories(project)[1:], lambda path: _places(path, is_named))
    if not plan.ids:
        raise Unknown(given)
    return _with_notes(project, plan)


def for_text(project: Project, text: str) -> Plan:
    """Every turn and note that holds `text`."""
    wanted = matching.folded(text)
    if len(wanted) < _SHORTEST_MATCH and wanted.isascii():
        raise RecallError(f"{text!r} would match nearly everything", f"Give at least {_SHORTEST_MATCH} characters.")
    catch_up(project)
    search = matching.Search(wanted)
    plan = _with_turns(project, Plan(matching=wanted), histories(project), search.places)
    plan = _with_summaries(project, plan._replace(outside_turns=tuple(search.outside_turns)), search.summarized)
    return _with_notes(project, plan, lambda path: note_files.says(path, wanted))


def for_earlier_than(project: Project, when: str) -> Plan:
    """Every turn that began before then. Notes are meant to last, so only those that were made from one go."""
    catch_up(project)
    plan = Plan(before=min(when, clock.now()))
    plan = _with_turns(project, plan, histories(project), lambda path: _places(path, lambda turn: turn.time < when))
    return _with_notes(project, plan)


def for_everything(project: Project) -> Plan:
    catch_up(project)
    plan = _with_turns(project, Plan(before=clock.now(), is_everything=True), histories(project), scan_file)
    own = set(note_files.of_project(project))
    return _with_notes(project, plan, lambda path: path in own)


def for_lines(project: Project, own: frozenset[str], others: frozenset[str]) -> Plan:
    """What has been forgotten in other clones: by the user, and by others, whose lines take nothing of the user's."""
    by_user, by_others = exclusions.parse(own), exclusions.parse(others)
    is_own, theirs = authors.protected(project), set[str]()

    def is_named(turn: Turn) -> bool:
        if by_others.covers(turn) and not is_own(turn.author):
            theirs.update((turn.id, turn.session))
        return by_user.covers(turn) or turn.id in theirs

    def applies(line: str, author: str) -> bool:
        return line in own or (line in others and not is_own(author))

    plan = _with_turns(project, Plan(arrived=own), histories(project), lambda path: _places(path, is_named))
    plan = plan._replace(teammates=plan.teammates | theirs)
    held = {place.header.turn.session: place.header.turn for place in scan_file(project.path(HISTORY))}
    done = exclusions.load(project, FORGOTTEN).ids
    keys = {key: turn for session, turn in held.items() if (key := exclusions.summaries_key(session)) not in done}
    plan = _with_summaries(project, plan, [turn for key, turn in keys.items() if applies(key, turn.author)])
    notes = {path: files.read(path) for path in note_files.of_project(project)}
    named = {path for path, data in notes.items() if applies(saved_notes.note_key(path, data), writer_of(data))}
    plan = _with_notes(project, plan, named.__contains__, own | (plan.ids - plan.teammates))
    users = (path for path, data in notes.items() if path not in plan.paths and is_own(writer_of(data)))
    citing = (path for path in (*users, *note_files.of_user()) if note_files.came_from(path, plan.ids & plan.teammates))
    return plan._replace(citing=tuple(citing))


def goes_with(correction: corrections.Correction, plan: Plan) -> bool:
    is_matched = bool(plan.matching) and holds(plan.matching, correction.text)
    return plan.is_everything or is_matched or correction.turn in plan.ids or correction.time < plan.before


def _places(path: str, is_wanted: Callable[[Turn], bool]) -> Iterator[Place]:
    return (place for place in scan_file(path) if is_wanted(place.header.turn))


def _with_turns(project: Project, plan: Plan, paths: list[str], search: Callable[[str], Iterable[Place]]) -> Plan:
    ids, turns, sessions = set(plan.ids), list(plan.turns), set(plan.sessions)
    found = []
    for path in paths:
        shown: list[Place] = []
        for place in search(path):
            turn = place.header.turn
            if turn.id not in ids and len(turns) + len(shown) < SHOWN:
                shown.append(place)
            ids.add(turn.id)
            sessions.add(turn.session)
            found.append(turn)
        turns += join_blocks(read_places(project, shown, path))
    theirs = plan.teammates | _of_teammates(project, found)
    return plan._replace(ids=frozenset(ids), turns=tuple(turns), sessions=frozenset(sessions), teammates=theirs)


def _with_handoffs(project: Project, plan: Plan) -> Plan:
    """Add what a model wrote of the plan's turns. That is no news to its session, which keeps its titles."""
    found = _with_turns(project, plan, histories(project), lambda path: handoffs_covering(path, plan.ids))
    return found._replace(sessions=plan.sessions)


def _with_summaries(project: Project, plan: Plan, turns: list[Turn]) -> Plan:
    """Add the titles and recaps of these turns' sessions."""
    sessions = frozenset(turn.session for turn in turns) - plan.sessions
    return plan._replace(summarized=sessions, teammates=plan.teammates | _of_teammates(project, turns))


def _of_teammates(project: Project, turns: Sequence[Turn]) -> frozenset[str]:
    """The ids and sessions of those that are not the user's."""
    names = authors.teammates(project, (turn.author for turn in turns))
    return frozenset(id for turn in turns if turn.author in names for id in (turn.id, turn.session))


def _with_notes(
    project: Project,
    plan: Plan,
    is_wanted: Callable[[str], bool] = lambda path: False,
    sources: frozenset[str] | None = None,
) -> Plan:
    """Add those that are wanted, and those that were made from `sources`, which by default are the plan's turns."""
    plan = _with_handoffs(project, plan)
    pool, ids = (*note_files.of_project(project), *note_files.of_user()), plan.ids if sources is None else sources
    paths = {path for path in pool if is_wanted(path) or (ids and note_files.came_from(path, ids))}
    paths |= {original for original in map(files.original_of, paths) if os.path.exists(original)}
    return plan._replace(
        notes=tuple(note for note in load_notes(project) if note.path in paths),
        paths=tuple(sorted(paths)),
        saved=tuple(each.text for each in corrections.load(project, corrections.NOTE) if goes_with(each, plan)),
    )
