"""Making, changing and deleting notes."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from recall.base import clock, files
from recall.base.errors import RecallError
from recall.base.file_lock import FileLock
from recall.base.front_matter import Document
from recall.base.ids import stable_id
from recall.base.user_folder import user_folder
from recall.capture.outside_turns import known_now
from recall.capture.sanitize import scrub
from recall.history.backup import saved_notes
from recall.notes import caches, markdown
from recall.notes.hidden import MARKERS, restored_items, restored_text
from recall.notes.listing import notes_folder
from recall.notes.loading import list_files, load_notes, require_note, settings_for
from recall.notes.note import AGENT, FACT, PREFERENCE, STATUSES, SUPERSEDED, TYPES, USER, Note, is_active
from recall.redact.scan import NOTHING_KNOWN, Known
from recall.store import authors, known_projects
from recall.store.opening import locked
from recall.store.project import NOTES, Project
from recall.store.settings import Settings
from recall.text.rules import rule_kind
from recall.text.similarity import are_near, topic
from recall.text.stop_words import STOP_WORDS
from textrank import split_sentences

_HEAD = ("type", "tags", "paths", "pinned", "status", "created", "updated", "sources", "author", "supersedes")
_CHANGEABLE = frozenset({"text", "type", "tags", "paths", "pinned", "status", "superseded_by", "sources"})
_CHOICES = {"type": TYPES, "status": STATUSES, "author": (USER, AGENT)}
_WORDS_IN_ID = 4
_LONGEST_SLUG = 32
_ID_ATTEMPTS = 1000
_MOST_SIMILAR = 3
_NEGATIONS = frozenset({"no", "not", "don", "t"})  # an id without them would say the opposite


class Kept(NamedTuple):
    note: Note
    similar: tuple[Note, ...] = ()  # active notes that say much the same
    is_new: bool = True  # false if a note with the same text already existed


class Conflict(RecallError):
    def __init__(self, id: str) -> None:
        super().__init__(f"The note {id} has changed since it was read", "Read it again, then repeat the change.")


def remember(
    project: Project,
    text: str,
    *,
    type: str = "",
    tags: Iterable[str] = (),
    paths: Iterable[str] = (),
    pinned: bool = False,
    is_global: bool = False,
    supersedes: str = "",
    sources: Iterable[str] = (),
    author: str = USER,
) -> Kept:
    """A note that supersedes another takes over its pin and reach, and its type, tags and paths unless given some."""
    now = clock.now()
    is_global = is_global or bool(supersedes and author == USER and require_note(project, supersedes).is_global)
    given = Note("", text, type or guess_type(text), tuple(tags), tuple(paths), pinned, created=now, updated=now)
    given = given._replace(sources=tuple(sources), author=author, is_global=is_global)
    note = checked(project, given, known=known_now(project))
    with _changing(project, is_global):
        old = require_note(project, supersedes) if supersedes else None
        if old:
            _refuse_if_left_to_git(project, old)
            note = note._replace(type=type or old.type, tags=note.tags or old.tags, paths=note.paths or old.paths)
            note = note._replace(pinned=pinned or (old.pinned and author == USER), supersedes=old.id)
        others = [other for other in load_notes(project) if is_active(other) and other.id != note.supersedes]
        own = (other for other in others if not other.teammate)
        same = next((other for other in own if (other.text, other.is_global) == (note.text, is_global)), None)
        if not same:
            note = _create(project, note)
        elif (same.pinned and author == AGENT) or _is_left_to_git(project, same):
            note = same  # only the user changes a pinned note
        else:
            note = _merge(project, same, note._replace(type=type or same.type))
        if old:
            update(project, old.id, status=SUPERSEDED, superseded_by=note.id)
    terms = topic(note.text)
    similar = [other for other in others if other is not same and are_near(terms, topic(other.text))]
    return Kept(note, tuple(similar[:_MOST_SIMILAR]), not same)


def update(project: Project, id: str, *, expected_version: str = "", **changes: Any) -> Note:
    """Change the given fields, and nothing else in the file. Raises `Conflict` if it is not the expected version."""
    if unknown := changes.keys() - _CHANGEABLE:
        raise RecallError(f"A note's {min(unknown)!r} cannot be set", f"Set {', '.join(sorted(_CHANGEABLE))}.")
    before = require_note(project, id)
    _refuse_if_left_to_git(project, before)
    with _changing(project, before.is_global):
        document = markdown.read_document(before.path)
        if expected_version and expected_version != markdown.version_of(document):
            raise Conflict(before.id)
        changed = before._replace(**changes, updated=clock.now())
        known = known_now(project) if changes.keys() & {"text", "tags", "paths"} else NOTHING_KNOWN
        is_bare = _is_only_a_secret(before.text)  # if it was written so by hand
        after = checked(project, changed, may_be_secret=is_bare, known=known)
        keys = [*(key for key in changes if key != "text"), "updated"]
        if not document.text("created"):
            keys.append("created")
        if before.teammate and after.text != before.text:
            after = after._replace(written_by=authors.own_author(project))
            keys.append(markdown.WRITTEN_BY)
        settings = settings_for(project, is_global=before.is_global)
        written = after._replace(
            text=document.body if after.text == before.text else restored_text(after.text, document.body, settings),
            tags=restored_items(after.tags, document.items("tags"), markdown.clean_tags, settings),
            paths=restored_items(after.paths, document.items("paths"), markdown.clean_paths, settings),
        )
        markdown.save(before.path, document.changed(markdown.head_values(written, keys))._replace(body=written.text))
        caches.drop(project, everywhere=before.is_global, vectors=after.text != before.text)
    return require_note(project, before.id)


def guess_type(text: str) -> str:
    return PREFERENCE if any(map(rule_kind, split_sentences(text))) else FACT


def checked(project: Project, note: Note, *, may_be_secret: bool = False, known: Known = NOTHING_KNOWN) -> Note:
    """`note` redacted and normalised for writing. Raises if a field is invalid."""
    for field, choices in _CHOICES.items():
        if getattr(note, field) not in choices:
            raise RecallError(f"{getattr(note, field)!r:.40} is no {field} of a note", f"Use {', '.join(choices)}.")
    settings = settings_for(project, is_global=note.is_global)
    tags, paths, sources = (
        [scrub(each, settings, known=known) for each in ([texts] if isinstance(texts, str) else texts)]
        for texts in (note.tags, note.paths, note.sources)
    )
    return note._replace(
        text=_checked_text(note.text, settings, may_be_secret, known),
        tags=markdown.clean_tags(tags),
        paths=markdown.clean_paths(_relative(project, path) for path in paths),
        sources=tuple(sources),
        pinned=bool(note.pinned),
    )


def _is_left_to_git(project: Project, note: Note) -> bool:
    name = note.path[len(project.path(NOTES)) + 1 :].replace(os.sep, "/")
    return not note.is_global and name in saved_notes.left_to_git(project)


def _refuse_if_left_to_git(project: Project, note: Note) -> None:
    if _is_left_to_git(project, note):
        raise RecallError(
            f"Git tracks the note {note.id}, and you have not agreed to share notes from this clone",
            "Run `recall share --notes` first, or edit its file. `recall forget` hides it from you alone.",
        )


def _checked_text(text: str, settings: Settings, may_be_secret: bool, known: Known) -> str:
    text = files.skim(text.replace("\0", "").encode("utf-8", "replace")).strip()  # as it will be read back
    if not text:
        raise RecallError("A note needs some text", 'For example: recall remember "Use pnpm, not npm."')
    kept = scrub(text, settings, known=known)
    if re.search(MARKERS, kept) and _is_only_a_secret(kept) and not may_be_secret:
        raise RecallError("That is nothing but a secret, so no note was saved", "Note where it is kept instead.")
    return kept


def _is_only_a_secret(redacted: str) -> bool:
    """Whether no word is left but the secret's own label, as in `API_KEY=…` or "Authorization: Bearer …"."""
    label = r"(?i)(?:export )?[\w.\"'-]{1,80} ?[:=] ?(?:bearer |basic )?[\"']?\0|-----[A-Z ]{1,60}-----"
    return not any(map(str.isalnum, re.sub(label, "", re.sub(MARKERS, "\0", redacted))))


def _relative(project: Project, path: str) -> str:
    if not os.path.isabs(path) and ".." not in re.split(r"[/\\]", path):
        return path
    real = os.path.realpath(os.path.join(project.root, path))
    for top in (project.top, project.root):
        if files.is_inside(real, top):
            return real[len(top) :] or "**"
    raise RecallError(f"{path} is outside the project", "Give a path relative to its top.")


def _create(project: Project, note: Note) -> Note:
    folder = notes_folder(project, is_global=note.is_global)
    if os.path.islink(folder):
        raise RecallError(f"{folder} is a symbolic link, which Recall never follows", "Remove the link.")
    files.make_folder(folder)
    taken = {file.id.lower() for file in list_files(project)}
    # The digits keep two people's notes on one subject from meeting in a merge.
    marks = (stable_id(note.text, note.created, str(attempt))[:4] for attempt in range(_ID_ATTEMPTS))
    ids = (f"{words}-{mark}" for mark in marks for words in (slug(note.text), "note"))
    settings = settings_for(project, is_global=note.is_global)
    # Joined words can look like a key.
    id = next((id for id in ids if id not in taken and scrub(id, settings) == id), "")
    if not id:
        raise RecallError("Every name for the note would be redacted", 'Narrow "redact_patterns" in your settings.')
    writer = "" if note.is_global else authors.own_author(project)
    document = Document((), note.text).changed({**markdown.head_values(note, _HEAD), markdown.WRITTEN_BY: writer})
    markdown.save(os.path.join(folder, f"{id}.md"), document)
    if not note.is_global:
        known_projects.register(project)
    return require_note(project, id)


def _merge(project: Project, kept: Note, again: Note) -> Note:
    tags, paths = kept.tags + again.tags, kept.paths + again.paths
    sources, pinned = tuple(dict.fromkeys(kept.sources + again.sources)), kept.pinned or again.pinned
    return update(project, kept.id, type=again.type, tags=tags, paths=paths, pinned=pinned, sources=sources)


def slug(text: str) -> str:
    words = re.findall(r"[^\W_]+", re.sub(rf"{MARKERS}|\[\[[^]]*]]", "", text[:400]).lower())
    telling = [word for word in words if word not in STOP_WORDS or word in _NEGATIONS] or words
    joined = re.sub(r"-t\b", "t", "-".join(telling))
    return "-".join(joined.split("-")[:_WORDS_IN_ID])[:_LONGEST_SLUG].strip("-") or "note"


@contextmanager
def _changing(project: Project, is_global: bool) -> Iterator[None]:
    if is_global:
        files.make_folder(user_folder())
    with FileLock(os.path.join(user_folder(), ".notes.lock")) if is_global else locked(project):
        yield
        if not is_global:
            caches.keep_copy(project)
