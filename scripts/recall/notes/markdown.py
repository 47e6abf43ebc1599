"""A note as a Markdown file, and back."""

from __future__ import annotations

import os
import re
import stat
import time
from collections.abc import Iterable

from recall.base import clock, files, front_matter
from recall.base.errors import RecallError
from recall.base.front_matter import Document, Value
from recall.base.ids import stable_id
from recall.base.turn import plain_author
from recall.capture.sanitize import scrub
from recall.history.backup import saved_notes
from recall.notes.note import ACTIVE, AGENT, FACT, RESOLVED, STATUSES, SUPERSEDED, TYPES, USER, Note
from recall.store.settings import Settings

MAX_FILE_BYTES = 256 * 1024  # a hundred pages
WRITTEN_BY = saved_notes.WRITTEN_BY

_STATUS_WORDS = {
    **{status: status for status in STATUSES},
    **dict.fromkeys(("", "open", "accepted", "current"), ACTIVE),
    **dict.fromkeys(("done", "closed", "archived", "rejected"), RESOLVED),
    **dict.fromkeys(("superceded", "deprecated", "obsolete"), SUPERSEDED),
}


class Broken(RecallError):
    def __init__(self, path: str, cause: str, remedy: str = "Mend or remove that file.") -> None:
        super().__init__(f"{path} cannot be read as a note: {cause}", remedy)


def read_text(path: str) -> str:
    """Raises `Broken` for anything but a regular file of text."""
    try:
        mode = os.lstat(path).st_mode
        if not stat.S_ISREG(mode):
            raise Broken(path, "it is a link, which Recall never follows" if stat.S_ISLNK(mode) else "it is no file")
        data = files.read(path, MAX_FILE_BYTES + 1)
    except OSError as error:
        raise Broken(path, str(error.strerror)) from error
    if len(data) > MAX_FILE_BYTES:
        raise Broken(path, f"it is larger than {MAX_FILE_BYTES // 1024} KB")
    try:
        return files.decode(data, path)
    except files.Undecodable as error:
        raise Broken(path, error.reason, files.CONVERT) from error


def parse(path: str, text: str) -> Document:
    text = text.rstrip("\0\x1a")  # what some Windows programs end a file with
    if "\0" in text:
        raise Broken(path, "it is not text")
    if "<<<<<<< " in text and len(set(re.findall(r"(?m)^(<{7} |>{7} )", "".join(text.split("```")[::2])))) == 2:
        raise Broken(path, "it holds the markers of a merge conflict")
    try:
        document = front_matter.read(text)
    except ValueError as error:
        raise Broken(path, str(error)) from error
    if not document.body.strip():
        raise Broken(path, "it has no text")
    return document


def read_document(path: str) -> Document:
    return parse(path, read_text(path))


def to_note(document: Document, path: str, settings: Settings) -> Note:
    """Redacted, since people write notes by hand. Its id and its place are for the caller to fill in."""

    def scrubbed(texts: Iterable[str]) -> tuple[str, ...]:
        return tuple(scrub(text, settings) for text in texts)

    kind = document.text("type").lower()
    created = _time(document.text("created"))
    updated = _time(document.text("updated")) or created or clock.from_epoch(files.changed_at(path) or time.time())
    supersedes, superseded_by = (document.text(key).strip("[]") for key in ("supersedes", "superseded_by"))
    return Note(
        id="",
        text=scrub(document.body, settings),
        type=kind if kind in TYPES else FACT,
        tags=clean_tags(scrubbed(document.items("tags"))),
        paths=clean_paths(scrubbed(document.items("paths"))),
        pinned=document.flag("pinned"),
        status=_STATUS_WORDS.get(document.text("status").lower(), ACTIVE),
        created=created or updated,
        updated=updated,
        sources=scrubbed(document.items("sources")),
        author=AGENT if document.text("author").lower() == AGENT else USER,
        supersedes=supersedes and scrub(supersedes, settings),
        superseded_by=superseded_by and scrub(superseded_by, settings),
        path=path,
        version=version_of(document),
        written_by=plain_author(document.text(WRITTEN_BY)),
    )


def without_writer(text: str) -> str:
    """A note's file for searching or scanning, in which its writer's name and address must not count."""
    return re.sub(rf'(?m)^{WRITTEN_BY}: "[^"<\n]*<[^">\n]*>"$', "", text, count=1)


def version_of(document: Document) -> str:
    return stable_id(*document.head, document.body)


def warnings(document: Document) -> list[str]:
    """A warning for each front matter value that is invalid, and so is read as its default."""
    found = []
    if document.text("type").lower() not in ("", *TYPES):
        found.append(f"its type is none of {', '.join(TYPES)}, so it counts as a fact")
    if document.text("status").lower() not in _STATUS_WORDS:
        found.append(f"its status is none of {', '.join(STATUSES)}, so it counts as active")
    if not document.flag("pinned") and document.text("pinned").lower() not in ("", "false", "no", "off", "n", "0"):
        found.append('"pinned" is neither true nor false, so it counts as false')
    for key in ("created", "updated"):
        if document.text(key) and not _time(document.text(key)):
            found.append(f'"{key}" is not a date like 2026-08-03, so it is ignored')
    return found


def head_values(note: Note, keys: Iterable[str]) -> dict[str, Value]:
    """These fields of a note, as front matter values. The id of another note is written as a link."""
    values = {key: getattr(note, key) for key in keys}
    return {key: f"[[{value}]]" if value and key.startswith("supersede") else value for key, value in values.items()}


def save(path: str, document: Document) -> None:
    """Never writes what it could not read back."""
    text = front_matter.write(document)
    data = text.encode("utf-8", "replace")
    try:
        parse(path, text)
        if len(data) > MAX_FILE_BYTES:
            raise Broken(path, f"it is larger than {MAX_FILE_BYTES // 1024} KB")
    except Broken as error:
        raise RecallError(f"The note was not saved: {error.cause.rpartition(': ')[2]}", "Change its text.") from error
    files.replace(path, data, durable=True)


def clean_tags(tags: Iterable[str]) -> tuple[str, ...]:
    """As Obsidian has them: without "#", and without spaces."""
    parts = (part for tag in tags for part in re.split(r"[,#]", tag))
    return tuple(dict.fromkeys("-".join(part.split()) for part in parts if part.strip()))


def clean_paths(paths: Iterable[str]) -> tuple[str, ...]:
    cleaned = (path.strip().replace("\\", "/").removeprefix("./").strip("/") for path in paths)
    return tuple(dict.fromkeys(filter(None, cleaned)))


def _time(text: str) -> str:
    """Only a date that begins with its year, since 01/02/2026 can be read in two ways."""
    date = re.match(r"((?:19[7-9]|2\d\d)\d)[-/.](\d\d?)[-/.](\d\d?)(?!\d)(.*)", text)
    if not date:
        return ""
    day = f"{date[1]}-{date[2]:0>2}-{date[3]:0>2}"
    for spelling in (day + date[4], day):
        try:
            return clock.from_epoch(clock.to_epoch(spelling))
        except ValueError:
            continue
    return ""
