"""Suggested notes, which wait for the user to accept them and are never given to an agent.

They are files in `inbox/`, which ignores itself even in a shared store. Its file `decided` lists, by id alone, those
that were accepted or dismissed. That list is in the safe folder and the user's folder too, where it outlasts the store.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Set
from contextlib import suppress
from typing import Any, NamedTuple

from recall.base import clock, files
from recall.base.errors import RecallError
from recall.base.front_matter import Document
from recall.base.ids import stable_id
from recall.capture.sanitize import scrub
from recall.history.catalog import Catalog
from recall.notes.editing import Kept, checked, guess_type, remember
from recall.notes.loading import load_notes
from recall.notes.markdown import Broken, read_document, save, to_note
from recall.notes.note import Note
from recall.store import corrections, exclusions
from recall.store.marks import repeats
from recall.store.opening import locked
from recall.store.project import DECIDED, GITIGNORE, Project
from recall.text.wording import wording

INBOX = "inbox"
_LISTED = "`recall review --list` lists them."
_COURTESIES = r"\b(?:please|pls|plz|kindly|thanks|thank you|also|ok|okay|btw|bitte|danke|пожалуйста|спасибо)\b"


class NotWaiting(RecallError):
    """It has been decided, or was never there."""


class Suggestion(NamedTuple):
    text: str
    type: str = ""
    quote: str = ""  # the words in the history that it rests on
    origin: str = ""  # why it is suggested
    sources: tuple[str, ...] = ()  # turn ids
    tags: tuple[str, ...] = ()
    paths: tuple[str, ...] = ()
    created: str = ""  # when it was said
    id: str = ""  # given by `offer`
    pinned: bool = False  # once it is accepted
    wordings: tuple[str, ...] = ()  # for a habit, the ids of all the ways in which it was said


def count_waiting(project: Project) -> int:
    return len(waiting(project))


def waiting(project: Project) -> list[Suggestion]:
    """The latest first."""
    return sorted(_standing(project, _stored(project)), key=lambda suggestion: suggestion.created, reverse=True)


def by_key(project: Project) -> dict[str, Suggestion]:
    """Those that are waiting, under the id of each of their wordings."""
    return {key: suggestion for suggestion in waiting(project) for key in _keys(suggestion)}


def offer(project: Project, suggestions: Iterable[Suggestion]) -> list[Suggestion]:
    """Add those that are not waiting, decided or noted already, and return them. A waiting habit gets its new count."""
    noted, known = {stable_id(_gist(each.text)) for each in load_notes(project)}, by_key(project)
    new = []
    for suggestion in _standing(project, [kept for each in suggestions if (kept := _scrubbed(project, each))]):
        if earlier := next((known[key] for key in _keys(suggestion) if key in known), None):
            _recount(project, earlier, suggestion)
        elif noted.isdisjoint(_keys(suggestion)):
            noted.update(_keys(suggestion))
            new.append(suggestion)
    return [suggestion for suggestion in new if _add(project, suggestion)]


def drop_habits_except(project: Project, keys: Set[str]) -> None:
    """Remove the habits that have none of these wordings. Call with the store locked."""
    for suggestion in _stored(project):
        if suggestion.wordings and keys.isdisjoint(suggestion.wordings):
            files.remove(_path(project, suggestion.id))


def accept(project: Project, id: str, *, text: str = "", **options: Any) -> Kept:
    """Make it a note, perhaps in other words. `options` are those of `editing.remember`."""
    with locked(project):
        suggestion = require(project, id)
        fields = {field: getattr(suggestion, field) for field in ("type", "tags", "paths", "sources", "pinned")}
        kept = remember(project, text or suggestion.text, **{**fields, **options})
        _decide(project, suggestion)
    return kept


def dismiss(project: Project, id: str) -> None:
    with locked(project):
        _decide(project, require(project, id))


def require(project: Project, given: str) -> Suggestion:
    """By its id, or by a start that fits only one."""
    found = _standing(project, _stored(project, given)) if given else []
    if len(found) > 1:
        raise RecallError(f"{given!r} fits several suggestions", _LISTED)
    if not found:
        raise NotWaiting(f"No suggestion {given[:80]!r} is waiting", _LISTED)
    return found[0]


def make_folder(project: Project) -> None:
    """Call with the store locked."""
    files.make_folder(project.path(INBOX))
    if not os.path.exists(project.path(INBOX, GITIGNORE)):
        files.replace(project.path(INBOX, GITIGNORE), b"# Suggestions are yours alone, even in a shared store.\n*\n")


def _standing(project: Project, suggestions: list[Suggestion]) -> list[Suggestion]:
    """Without those that repeat what was struck, or rest on an undone turn. Their files stay: both can be reversed."""
    undone = {}
    if sources := [turn for each in suggestions for turn in each.sources]:
        with locked(project):
            places = Catalog(project).places_of(sources)
            undone = {place.header.turn.id: place.header.turn.undone for place in places}
    struck = [each for each in corrections.load(project, corrections.STRUCK) if not each.teammate]
    return [
        each
        for each in suggestions
        if not any(map(undone.get, each.sources))
        and not any(repeats(text, each.sources, struck) for text in (each.text, each.quote))
    ]


def _scrubbed(project: Project, suggestion: Suggestion) -> Suggestion | None:
    """The suggestion redacted and normalised; None if it could never become a note."""
    kind = suggestion.type or guess_type(suggestion.text)
    try:
        note = checked(project, Note("", suggestion.text, kind, suggestion.tags, suggestion.paths))
    except RecallError:
        return None
    quote, origin = (scrub(text, project.settings) for text in (suggestion.quote, suggestion.origin))
    created = suggestion.created or clock.now()
    checked_fields = {field: getattr(note, field) for field in ("text", "type", "tags", "paths")}
    id = stable_id(wording(quote or note.text))
    return suggestion._replace(**checked_fields, quote=quote, origin=origin, created=created, id=id)


def _recount(project: Project, earlier: Suggestion, habit: Suggestion) -> None:
    """Its id and its text stay, since the user may have read them and be about to accept it."""
    sources = tuple(dict.fromkeys(habit.sources + earlier.sources))
    if habit.wordings and (habit.origin, set(sources)) != (earlier.origin, set(earlier.sources)):
        wordings = tuple(sorted({*habit.wordings, *earlier.wordings}))
        with locked(project):
            document = read_document(path := _path(project, earlier.id))
            counted = document.changed({"origin": habit.origin, "created": habit.created})
            save(path, counted.changed({"sources": sources, "wordings": wordings}))


def _add(project: Project, suggestion: Suggestion) -> bool:
    """False if it has been decided, or could not be read back."""
    head = {key: value for key, value in suggestion._asdict().items() if key not in ("id", "text")}
    with locked(project):  # for one at a time, so that a large import holds up no hook
        make_folder(project)
        decided = b"".join(map(files.read, [project.path(INBOX, DECIDED), *exclusions.list_paths(project, DECIDED)]))
        if any(id.encode() in decided for id in _keys(suggestion)):
            return False
        try:
            save(_path(project, suggestion.id), Document((), suggestion.text).changed(head))
        except RecallError:
            return False
    return True


def _decide(project: Project, suggestion: Suggestion) -> None:
    exclusions.extend_list(project.path(INBOX, DECIDED), _keys(suggestion))
    exclusions.secure(project, DECIDED, _keys(suggestion))
    files.remove(_path(project, suggestion.id))


def _keys(suggestion: Suggestion) -> list[str]:
    """The ids under which a decision is recorded, so that the same words are not suggested again."""
    own = [suggestion.id, stable_id(wording(suggestion.text)), stable_id(_gist(suggestion.text))]
    return list(dict.fromkeys([*own, *suggestion.wordings]))


def _gist(text: str) -> str:
    """Its wording without "please" and the like."""
    return " ".join(re.sub(_COURTESIES, "", wording(text)).split())


def _stored(project: Project, start: str = "") -> list[Suggestion]:
    """Those whose ids begin with `start`. A broken file is left out."""
    names = map(os.path.basename, files.paths_in(project.path(INBOX)))
    found = []
    for id in sorted(name[:-3] for name in names if name.endswith(".md") and name[:-3].startswith(start)):
        with suppress(Broken):
            found.append(_read(project, id))
    return found


def _read(project: Project, id: str) -> Suggestion:
    document = read_document(_path(project, id))
    note = to_note(document, _path(project, id), project.settings)
    quote, origin = (scrub(document.text(key), project.settings) for key in ("quote", "origin"))
    read = Suggestion(note.text, note.type, quote, origin, note.sources, note.tags, note.paths, note.created, id)
    return read._replace(pinned=note.pinned, wordings=tuple(document.items("wordings")))


def _path(project: Project, id: str) -> str:
    return project.path(INBOX, f"{id}.md")
