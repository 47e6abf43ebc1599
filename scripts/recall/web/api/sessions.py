"""The list of sessions, and one session's turns."""

from __future__ import annotations

import sys

from recall.base import turn
from recall.base.errors import Unknown
from recall.search.index.documents import Document, document_of
from recall.search.reading import read_anywhere
from recall.search.sessions import list_documents
from recall.store import authors
from recall.web.request import Json, Request

_FILES_LISTED = 12


def list_page(request: Request) -> Json:
    project, filters, page = request.project, request.filters(), request.page()
    documents = list_documents(project, filters, limit=page.limit + 1, offset=page.offset)
    names = authors.teammates(project, (each.summary.author for each in documents))
    return page.of("sessions", [_as_json(each, names.get(each.summary.author, "")) for each in documents])


def conversation(request: Request) -> Json:
    """A turn's id gives the page of its session that holds the turn, unless an offset is given."""
    reading = read_anywhere([request.project], request.id, around=sys.maxsize)
    if not reading.turns:
        raise Unknown(request.id)
    page = request.page()
    place = next((place for place, each in enumerate(reading.turns) if each.id == reading.focus), 0)
    page = page._replace(offset=request.number("offset", place - place % page.limit))
    return {
        **_as_json(document_of(reading.turns), reading.teammate),
        "project": reading.project,
        "reopen": reading.reopen,
        "focus": reading.focus,
        "offset": page.offset,
        **page.of("page", list(map(turn.as_json, page.cut(reading.turns)))),
    }


def _as_json(document: Document, teammate: str) -> Json:
    summary = document.summary._replace(teammate=teammate)
    files = {"files": summary.files[:_FILES_LISTED], "file_count": len(summary.files)}
    return {**summary._asdict(), **document.outcome._asdict(), **files}
