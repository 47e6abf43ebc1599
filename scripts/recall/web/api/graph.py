"""Notes, files and sessions, and what links them. What is drawn is bounded, so that it stays readable."""

from __future__ import annotations

import os
import re
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from recall.base.path_patterns import matches
from recall.history.read import session_turns
from recall.history.write import open_catalog
from recall.notes.loading import load_notes
from recall.notes.note import Note, is_active, links, title
from recall.notes.recalling.indexing import FILE_NAME
from recall.search.index.documents import SessionSummary, document_of
from recall.search.sessions import list_sessions
from recall.store.opening import locked
from recall.store.project import Project
from recall.web.request import Json, Request

Link = tuple[str, str]


class _Limits(NamedTuple):
    notes: int = 120
    latest_sessions: int = 80
    older_sessions: int = 20  # that are shown because a note came from them
    files: int = 160
    files_per_session: int = 6
    files_per_pattern: int = 4


_NO_LIMITS = _Limits(*[sys.maxsize - 1] * len(_Limits._fields))


class _Node(NamedTuple):
    kind: str
    id: str
    label: str
    time: str = ""
    text: str = ""  # of a note, for finding it


def of_project(request: Request) -> Json:
    project, is_whole = request.project, request.flag("all")
    most = _NO_LIMITS if is_whole else _Limits()
    active = sorted(filter(is_active, load_notes(project)), key=lambda note: (note.pinned, note.updated), reverse=True)
    notes = active[: most.notes]
    latest = list_sessions(project, limit=most.latest_sessions + 1)
    origins = _origins(project, notes)
    sessions = _with_older(project, latest[: most.latest_sessions], origins, most.older_sessions)

    changes = Counter(path for session in sessions for path in session.files)
    known = [*(path for path, _ in changes.most_common()), *_unchanged_files(notes, changes)]
    concerned = [(note.id, path) for note in notes for path in _concerned(note, known, most.files_per_pattern)]
    concerned += _mentioned(project, notes, known)
    # A file that other sessions changed too says more than one that hangs from this session alone.
    changed = [
        (session.session, path)
        for session in sessions
        for path in sorted(session.files, key=lambda path: -changes[path])[: most.files_per_session]
    ]
    changed.sort(key=lambda link: -changes[link[1]])
    paths = list(dict.fromkeys(path for _, path in concerned + changed))[: most.files]
    shown = set(paths)
    tied = {session for _, session in origins} | {session for session, path in changed if path in shown}
    drawn = [each for each in sessions if is_whole or each.session in tied]

    nodes = [
        *(_Node("note", note.id, title(note), note.updated, note.text) for note in notes),
        *(_Node("session", each.session, each.title, each.ended) for each in drawn),
        *(_Node("file", path, path) for path in paths),
    ]
    linked = {
        ("note", "note"): [(note.id, other) for note in notes for other in links(note)],
        ("note", "session"): origins,
        ("note", "file"): concerned,
        ("session", "file"): changed,
    }
    return {
        "nodes": [node._asdict() for node in nodes],
        "links": sorted(set(_numbered(nodes, linked))),
        "is_partial": len(active) > most.notes or len(latest) > most.latest_sessions or bool(changes.keys() - shown),
    }


def _origins(project: Project, notes: Sequence[Note]) -> list[Link]:
    """Each note with the sessions that it came from."""
    if not project.exists:
        return []
    with locked(project):
        places = open_catalog(project).places_of({source for note in notes for source in note.sources})
    sessions = {place.header.turn.id: place.header.turn.session for place in places}
    return [(note.id, sessions[source]) for note in notes for source in note.sources if source in sessions]


def _with_older(project: Project, latest: list[SessionSummary], origins: list[Link], most: int) -> list[SessionSummary]:
    listed = {summary.session for summary in latest}
    older = list(dict.fromkeys(session for _, session in origins if session not in listed))[:most]
    return latest + [document_of(turns).summary for session in older if (turns := session_turns(project, session))]


def _unchanged_files(notes: Sequence[Note], changes: Counter[str]) -> list[str]:
    """Those that only notes name."""
    named = {path for note in notes for path in note.paths if "*" not in path and path not in changes}
    return sorted(path for path in named if not any(matches(path, changed) for changed in changes))


def _concerned(note: Note, known: list[str], most: int) -> Iterator[str]:
    """A pattern that fits no known file stands for itself."""
    for pattern in note.paths:
        yield from [path for path in known if matches(pattern, path)][:most] or [pattern]


def _mentioned(project: Project, notes: Sequence[Note], known: list[str]) -> Iterator[Link]:
    """Each note with the files that its text names: by their paths, or by an ending that only one file has."""
    by_name: dict[str, list[str]] = {}
    for path in known:
        by_name.setdefault(path.rpartition("/")[2], []).append(path)
    for note in notes:
        for name in dict.fromkeys(re.findall(FILE_NAME, note.text)):
            fitting = [path for path in by_name.get(name.rpartition("/")[2], ()) if f"/{path}".endswith(f"/{name}")]
            if name in fitting or (".." not in name and os.path.isfile(os.path.join(project.top, name))):
                yield note.id, name
            elif len(fitting) == 1:
                yield note.id, fitting[0]


def _numbered(nodes: list[_Node], linked: dict[Link, list[Link]]) -> Iterator[tuple[int, int]]:
    numbers = {(node.kind, node.id): number for number, node in enumerate(nodes)}
    for kinds, pairs in linked.items():
        for pair in pairs:
            one, other = (numbers.get(end) for end in zip(kinds, pair))
            if one is not None and other is not None and one != other:
                yield min(one, other), max(one, other)
