"""Reading what an id names: the turns around a turn, a whole session, or a note."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from recall import agents
from recall.base import clock
from recall.base import turn as kinds
from recall.base.errors import RecallError, Unknown
from recall.base.turn import Entry, Turn, labelled, session_author
from recall.base.turn import as_json as turn_as_json
from recall.digest.title import title_of
from recall.history.read import find, session_turns
from recall.notes import note as notes
from recall.notes.loading import find_note
from recall.store import authors, known_projects
from recall.store.project import Project
from recall.text.lines import dotted

_SPEAKERS = {
    kinds.PROMPT: "{}",
    kinds.ASIDE: "{}, mid-turn",
    kinds.ANSWER: "{}, answering",
    kinds.REJECTION: "{}, refusing",
    kinds.NOTICE: "Notice",
    kinds.REPLY: "Agent",
    kinds.PLAN: "Plan",
    kinds.REPORT: "Subagent",
    kinds.RECAP: "Recap",
    kinds.HANDOFF: "Handoff, by a model",
}
_ACTIONS = {
    kinds.FILE: "Changed",
    kinds.COMMAND: "Ran",
    kinds.TASK: "Task",
    kinds.COMMIT: "Committed",
    kinds.PULL_REQUEST: "Opened",
    kinds.PUSH: "Pushed",
    kinds.REVERT: "Reverted",
    kinds.UNNAMED_CHANGES: "May have changed other files",
    kinds.CUT_SHORT: "Cut short",
}


class Reading(NamedTuple):
    project: str
    title: str
    note: notes.Note | None = None
    turns: tuple[Turn, ...] = ()
    focus: str = ""  # the turn that was asked for; empty for a whole session
    earlier: int = 0  # how many of the session's turns are left out before `turns`
    later: int = 0
    reopen: str = ""  # the command that reopens the session in its own agent
    author: str = ""
    teammate: str = ""  # the author's name, if that is not the user


def read(project: Project, id: str, *, around: int = 2) -> Reading:
    id = id.strip()
    if note := find_note(project, id):
        return Reading(project.root, notes.title(note), note)
    found = find(project, id)
    turns = session_turns(project, found.session) if found else []
    if not (found and turns):
        raise Unknown(id)
    place = next((place for place, turn in enumerate(turns) if turn.id == found.turn), None)
    first, last = (0, len(turns)) if place is None else (max(place - around, 0), min(place + around + 1, len(turns)))
    shown, author = tuple(turns[first:last]), session_author(turns)
    teammate = authors.teammate(project, author)
    reading = Reading(project.root, title_of(turns), None, shown, found.turn, first, len(turns) - last)
    return reading._replace(reopen="" if teammate else _reopen(turns[0]), author=author, teammate=teammate)


def read_anywhere(first: Sequence[Project], id: str, *, around: int) -> Reading:
    """In these projects, or else in any known one, so that an id from a search of all needs no project."""
    for project in first:
        with suppress(Unknown):
            return read(project, id, around=around)
    for project in known_projects.with_others(*first)[len(first) :]:
        with suppress(RecallError, OSError):
            return read(project, id, around=around)
    raise Unknown(id)


def render(reading: Reading) -> str:
    return "\n\n".join(text for text, _ in sections(reading))


def sections(reading: Reading) -> list[tuple[str, bool]]:
    """The paragraphs of `render`, and whether each is a heading."""
    if reading.note:
        return [(_note_heading(reading.note), True), (reading.note.text, False)]
    last = reading.turns[-1]
    whose = labelled(reading.teammate)
    parts = [(f"{reading.title}\n{dotted(f'Session {last.session}', whose, last.agent, last.branch)}".lstrip(), True)]
    if reading.reopen:
        parts.append((f"Reopen it with: {reading.reopen}", False))
    if reading.earlier or reading.later:
        start, end = reading.earlier + 1, reading.earlier + len(reading.turns)
        span = f"Turns {start} to {end}" if start < end else f"Turn {start}"
        parts.append((f"{span} of {end + reading.later}. The session's id reads them all.", False))
    for turn in reading.turns:
        undone = f"undone by {reading.teammate or 'the user'}" if turn.undone else ""
        mark = "the turn asked for" if turn.id == reading.focus else ""
        parts.append((f"── {dotted(turn.id, f'{clock.to_minute(turn.time)} UTC', undone, mark)}", True))
        parts.append(("\n".join(filter(None, (_entry(entry, whose or "User") for entry in turn.entries))), False))
    return parts


def as_json(reading: Reading) -> dict[str, object]:
    note = notes.as_json(reading.note) if reading.note else None
    return {**reading._asdict(), "note": note, "turns": list(map(turn_as_json, reading.turns))}


def _reopen(turn: Turn) -> str:
    """The command that reopens the session; none for an id, perhaps a stranger's, that could be an option or code."""
    if turn.agent not in agents.NAMES or not re.fullmatch(r"\w[\w.-]*", turn.session, re.ASCII):
        return ""
    return agents.load(turn.agent).TRAITS.resume.format(turn.session)


def _entry(entry: Entry, person: str) -> str:
    """Stored text is indented, so that none of it can pass for a heading or a speaker."""
    if entry == Entry(kinds.NOTICE):
        return "Notice: a hook or a plugin made the agent go on"
    if entry.kind in _SPEAKERS:
        head, body = f"{_SPEAKERS[entry.kind].format(person)}: {entry.detail}".rstrip(), entry.text
    elif entry.status == kinds.MERGED:
        head, body = f"Merged: {entry.text or 'a pull request'}", ""
    elif entry.kind in _ACTIONS and (entry.text or entry.kind != kinds.TASK):
        commit = entry.detail if entry.kind == kinds.COMMIT else ""
        label = " ".join(filter(None, (_ACTIONS[entry.kind], commit, entry.status and f"({entry.status})")))
        head, body = f"{label}: {entry.text}".removesuffix(": "), entry.detail if entry.kind == kinds.COMMAND else ""
    else:
        return ""
    return "\n".join([" ".join(head.split()), *(f"    {line}".rstrip() for line in body.splitlines())])


def _note_heading(note: notes.Note) -> str:
    facts = dotted(
        f"Note {note.id}",
        labelled(note.teammate),
        note.type,
        notes.state(note),
        "pinned" if note.pinned else "",
        "user-wide" if note.is_global else "",
        clock.local_day(note.updated),
    )
    lists = {"Tags": note.tags, "Paths": note.paths, "From turns": note.sources, "Links": notes.links(note)}
    return "\n".join([facts, *(f"{name}: {', '.join(items)}" for name, items in lists.items() if items)])
