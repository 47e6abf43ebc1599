"""Making the index from the notes."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable

from recall.base.turn import labelled
from recall.notes.loading import load_notes
from recall.notes.note import AGENT, GENERATED_SUFFIX, Note, is_active, next_lapse
from recall.notes.recalling.index import Index
from recall.notes.recalling.relevance import TAG, weight
from recall.store import faults
from recall.store.project import Project
from recall.text.similarity import subject_terms

_LONGEST_TEXT = 1000  # characters of one note that an agent is given unasked
FILE_NAME = r"(?<![\w./-])(?:\./)?((?:[\w.-]{1,80}/){0,12}[\w.-]{1,80}\.[A-Za-z]\w{0,5})(?![\w/])"


def build(project: Project) -> tuple[float, Index]:
    """With the time at which the first of the notes lapses."""
    log = faults.log_paths(project.root, project)
    every = load_notes(project, lambda error: faults.log(log, str(error), is_error=False))
    notes = sorted(filter(is_active, every), key=lambda note: (note.updated, note.id), reverse=True)
    project_name = subject_terms(os.path.basename(project.root))  # everything here is about that
    terms = [[term for term in _terms(note) if term not in project_name] for note in notes]
    holders = _holders(terms)
    return next_lapse(notes), Index(
        lines=list(map(line, notes)),
        kinds="".join(note.type[0].upper() if note.pinned else note.type[0] for note in notes),
        weights=[round(100 * sum(weight(term, len(holders[term]), len(notes)) for term in own)) for own in terms],
        terms=holders,
        paths=_holders(note.paths for note in notes),
        mentions=_holders(re.findall(FILE_NAME, note.text[:_LONGEST_TEXT]) for note in notes),
    )


def line(note: Note) -> str:
    """A list item. Its id lets the agent read, resolve or supersede the note."""
    text = note.text if len(note.text) <= _LONGEST_TEXT else f"{note.text[:_LONGEST_TEXT].rstrip()}… [cut short]"
    details = [note.type, note.updated[:10]]
    if note.teammate:
        details.append(f"from {labelled(note.teammate)} and not from the user")
    if note.author == AGENT:
        details.append("saved by an agent")
    if note.is_global:
        details.append("all projects")
    if note.paths:
        details.append(f"for {' '.join(note.paths)[:200]}")
    return f"- {text} ({', '.join(details)}, note {note.id})".replace("\n", "\n  ")


def _terms(note: Note) -> list[str]:
    # A file that was named by hand has its title in its name.
    title = "" if re.search(GENERATED_SUFFIX, note.id) else note.id
    tags = subject_terms(" ".join(note.tags))
    said = subject_terms(f"{title} {note.text[:_LONGEST_TEXT]}")
    return list(dict.fromkeys([*said, *tags, *(TAG + tag for tag in tags)]))


def _holders(keys_by_note: Iterable[Iterable[str]]) -> dict[str, list[int]]:
    holders: dict[str, list[int]] = {}
    for number, own in enumerate(keys_by_note):
        for key in dict.fromkeys(own):
            holders.setdefault(key, []).append(number)
    return holders
