"""Which handler answers which call."""

from __future__ import annotations

from collections.abc import Callable
from http import HTTPStatus
from urllib.parse import unquote

from recall.web.api import forget, graph, notes, now, projects, search, sessions
from recall.web.request import Json, Refused, Request

Handler = Callable[[Request], Json]

ROUTES: dict[str, dict[str, Handler]] = {
    "/api/project": {"GET": projects.describe},
    "/api/projects": {"GET": projects.list_all},
    "/api/activity": {"GET": projects.activity},
    "/api/now": {"GET": now.briefing, "PATCH": now.change},
    "/api/corrections": {"POST": now.mark},
    "/api/corrections/ID": {"DELETE": now.take_back},
    "/api/threads/ID": {"GET": sessions.thread},
    "/api/how": {"GET": search.know_how},
    "/api/why": {"GET": search.reasons},
    "/api/sessions": {"GET": sessions.list_page},
    "/api/sessions/ID": {"GET": sessions.conversation},
    "/api/search": {"GET": search.results},
    "/api/notes": {"GET": notes.list_page, "POST": notes.create},
    "/api/notes/ID": {"GET": notes.one, "PATCH": notes.change},
    "/api/inbox": {"GET": notes.list_suggestions},
    "/api/inbox/ID": {"POST": notes.accept, "DELETE": notes.dismiss, "PUT": notes.put_back},
    "/api/forget/ID": {"GET": forget.preview, "POST": forget.carry_out},
    "/api/map": {"GET": graph.of_project},
}


def route(method: str, path: str) -> tuple[Handler, str]:
    """The handler, and the id in the path if there is one."""
    name, _, id = path.removeprefix("/api/").partition("/")
    handlers = ROUTES.get(f"/api/{name}/ID" if id else f"/api/{name}")
    if not handlers:
        raise Refused(HTTPStatus.NOT_FOUND, "The API has no such path", "docs/web.md lists them.")
    if method not in handlers:
        raise Refused(HTTPStatus.METHOD_NOT_ALLOWED, f"This path takes no {method}", f"Use {' or '.join(handlers)}.")
    return handlers[method], unquote(id)
