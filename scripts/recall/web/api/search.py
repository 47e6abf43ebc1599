"""Search, in one project or all; the project's commands and pitfalls; and the reasons for a file."""

from __future__ import annotations

from recall.resume.answers import why
from recall.resume.knowhow import how
from recall.search.engine import search
from recall.search.hit import as_json
from recall.store.known_projects import with_others
from recall.web.request import Json, Request


def results(request: Request) -> Json:
    page = request.page()
    projects = with_others(request.project) if request.flag("all") else [request.project]
    query, is_new = request.text("q"), not request.flag("again")
    hits = search(projects, query, request.filters(), limit=page.limit + 1, offset=page.offset, is_new=is_new)
    return page.of("results", list(map(as_json, hits)))


def know_how(request: Request) -> Json:
    return how.as_json(how.how(request.project, request.text("q")))


def reasons(request: Request) -> Json:
    project = request.project
    return why.as_json(why.why(project, request.text("target"), project.top, request.page().limit))
