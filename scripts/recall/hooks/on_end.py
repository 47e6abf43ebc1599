"""A session ends: record the rest, and have what the next will be given prepared in the background."""

from __future__ import annotations

import os

from recall.agents.protocol import CLEARED, Agent, Event, Response
from recall.base import clock
from recall.hooks import background
from recall.hooks.boundary import Boundary
from recall.hooks.recording import record
from recall.store import sessions
from recall.store.project import CONTEXT, Project


def handle(project: Project, agent: Agent, event: Event, boundary: Boundary) -> Response:
    ending = {"ended": clock.now(), "was_cleared": event.source == CLEARED}
    sessions.update(project, event.session, **ending, is_owed_handoff=project.settings.auto_handoff)  # it may be killed
    is_recorded = False
    with boundary:
        is_recorded = record(project, agent, event)
    # A container may stop with its client, and a script may read the file next. So the very first is waited for.
    if is_recorded and project.settings.auto_save_context == "on_end" and not os.path.exists(project.path(CONTEXT)):
        from recall.resume.current import current

        current(project)
    background.request(project)
    background.request_sync(project)
    return Response()
