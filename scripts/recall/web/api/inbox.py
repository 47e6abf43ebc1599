"""Suggested notes, and the user's word on each."""

from __future__ import annotations

from recall.notes import inbox
from recall.web.api.notes import EDITABLE, kept_as_json
from recall.web.request import Json, Request


def list_page(request: Request) -> Json:
    page = request.page()
    return page.of("suggestions", [each._asdict() for each in page.cut(inbox.waiting(request.project))])


def accept(request: Request) -> Json:
    return kept_as_json(inbox.accept(request.project, request.id, **request.fields(**EDITABLE, is_global=bool)))


def dismiss(request: Request) -> Json:
    inbox.dismiss(request.project, request.id)
    return {}
