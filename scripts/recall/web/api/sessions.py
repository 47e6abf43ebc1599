"""The list of sessions, and one session's turns and thread."""

from __future__ import annotations

import sys
from itertools import islice

from recall.base import turn
from recall.base.errors import Unknown
from recall.resume.current import current
from recall.search.index.backends import Index
from recall.search.index.documents import Document, document_of
from recall.search.index.indexing import consult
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


def thread(request: Request) -> Json:
    """The sessions that share a thread with this one, newest first. An old one that is out of view has none."""
    project = request.project
    holding = (each for each in current(project).threads if request.id in each.sessions)
    own = next((each for each in holding if request.text("thread") in ("", each.id)), None)
    ids = own.sessions if own else []

    def documents(index: Index) -> list[Document]:
        return list(islice((each for each in index.documents() if each.summary.session in ids), len(ids)))

    return {"title": own.title if own else "", "sessions": [_as_json(each, "") for each in consult(project, documents)]}


def _as_json(document: Document, teammate: str) -> Json:
    summary = document.summary._replace(teammate=teammate)
    files = {"files": summary.files[:_FILES_LISTED], "file_count": len(summary.files)}
    ending = document.endings[-1][0] if document.endings else ""
    return {**summary._asdict(), "ending": ending, "undone": document.undone, **files}
