"""Two ways in which a client asks the same thing twice, and must not get two answers or two different ones."""

from __future__ import annotations

import time
from collections.abc import Callable

from recall.agents.protocol import Event
from recall.base import files
from recall.resume.start import Digest
from recall.store import cache, sessions
from recall.store.opening import locked
from recall.store.project import FORGOTTEN, Project

_CLAIM_SECONDS = 60  # longer than a hook may take, so it holds even if the client runs the two in turn
_KEPT_DIGESTS = 20


def is_answered_by_twin(project: Project, event: Event) -> bool:
    """With both the plugin and a project's own hooks, the first of the two to hear of a start answers it."""
    if not project.may_write:
        return False
    with sessions.lock(project):
        route, moment = sessions.load(project, event.session).started_by
        if route != event.route and abs(time.time() - moment) < _CLAIM_SECONDS:
            return True
        sessions.update(project, event.session, started_by=(event.route, time.time()))
    return False


def same_digest(project: Project, session: str, make: Callable[[], Digest]) -> Digest:
    """What the session was given when it first asked, so that its prompt cache holds when it is reopened."""
    if not project.may_write:
        return make()
    with locked(project, make_store=False):
        terms = f"{files.stamp(project.path(FORGOTTEN))} {project.settings.resume}"
        known = cache.load(project, cache.GIVEN) or {}
        given = {key: row for key, row in known.items() if row[0] == terms}
        if session not in given:
            given[session] = [terms, *make()]
            cache.save(project, cache.GIVEN, dict(list(given.items())[-_KEPT_DIGESTS:]))
    return Digest(*given[session][1:])
