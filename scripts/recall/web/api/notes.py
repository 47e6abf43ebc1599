"""Listing, making and changing notes, and deciding on suggested ones. Notes are removed through `forget`."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus

from recall.base import files
from recall.base.errors import RecallError, Unknown
from recall.history.backup.saved_notes import names_in, write
from recall.notes import editing, inbox
from recall.notes.loading import find_note, list_files, load_notes
from recall.notes.markdown import Broken, read_document
from recall.notes.note import Note, as_json, is_active
from recall.store.opening import locked
from recall.web.request import Json, Refused, Request

_EDITABLE = {"text": str, "type": str, "tags": list, "paths": list, "pinned": bool}
_LAST = "last-decided"  # a folder in the inbox
_SHOWN = {"active": (True,), "closed": (False,), "all": (True, False)}


def list_page(request: Request) -> Json:
    shown, kind, tag = request.text("show") or "active", request.text("type"), request.text("tag")
    if shown not in _SHOWN:
        raise RecallError(f"show is {shown[:40]!r}", f"Give {', '.join(_SHOWN)}.")
    notes = [
        note
        for note in load_notes(request.project)
        if is_active(note) in _SHOWN[shown] and kind in ("", note.type) and tag in ("", *note.tags)
    ]
    notes.sort(key=lambda note: (note.pinned, note.created, note.id), reverse=True)
    page = request.page()
    return page.of("notes", list(map(as_json, page.cut(notes))))


def one(request: Request) -> Json:
    return {"note": as_json(_named(request))}


def create(request: Request) -> Json:
    fields = request.fields(**_EDITABLE, is_global=bool, sources=list, supersedes=str)
    return _kept_as_json(editing.remember(request.project, fields.pop("text", ""), **fields))


def change(request: Request) -> Json:
    changes = request.fields(**_EDITABLE, status=str, version=str)
    version = changes.pop("version", "")
    if not version:
        raise RecallError("A change must say which version of the note it was made to", "Give the note's `version`.")
    id = _named(request, version).id
    return {"note": as_json(editing.update(request.project, id, expected_version=version, **changes))}


def list_suggestions(request: Request) -> Json:
    page = request.page()
    return page.of("suggestions", [each._asdict() for each in page.cut(inbox.waiting(request.project))])


def accept(request: Request) -> Json:
    fields = request.fields(**_EDITABLE, is_global=bool)
    with _undoable(request) as id:
        return _kept_as_json(inbox.accept(request.project, id, **fields))


def dismiss(request: Request) -> Json:
    with _undoable(request) as id:
        inbox.dismiss(request.project, id)
    return {}


def put_back(request: Request) -> Json:
    """The suggestion that was decided last waits again."""
    project, name = request.project, f"{request.id}.md"
    with locked(project, make_store=False):
        if name not in names_in(project.path(inbox.INBOX, _LAST)):
            raise Refused(HTTPStatus.NOT_FOUND, "That suggestion is gone", "Only the last decision can be undone.")
        files.rename(project.path(inbox.INBOX, _LAST, name), project.path(inbox.INBOX, name))
    return {}


@contextmanager
def _undoable(request: Request) -> Iterator[str]:
    """Gives the suggestion's id, and keeps its file until the next decision, in a place that forgetting reaches."""
    project = request.project
    with locked(project, make_store=False):
        id = inbox.require(project, request.id).id
        content = files.read(project.path(inbox.INBOX, f"{id}.md"))
        yield id
        files.remove_tree(project.path(inbox.INBOX, _LAST))
        write(project.path(inbox.INBOX, _LAST, f"{id}.md"), content)


def _kept_as_json(kept: editing.Kept) -> Json:
    return {"note": as_json(kept.note), "similar": list(map(as_json, kept.similar)), "is_new": kept.is_new}


def _named(request: Request, version: str = "") -> Note:
    """A note whose file was renamed is still known by its version."""
    if note := find_note(request.project, request.id):
        return note
    for file in list_files(request.project):
        if file.id == request.id:
            try:
                read_document(file.entry.path)
            except Broken as error:
                raise Refused(HTTPStatus.NOT_FOUND, error.cause, error.remedy) from error
    renamed = [note for note in load_notes(request.project) if note.version == version]
    if len(renamed) != 1:
        raise Unknown(request.id)
    return renamed[0]
