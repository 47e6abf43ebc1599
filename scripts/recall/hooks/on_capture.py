"""A turn has ended, or is about to be compacted: record it."""

from __future__ import annotations

from recall.agents.protocol import Agent, Event, Response
from recall.hooks.boundary import Boundary
from recall.hooks.recording import record
from recall.store import sessions
from recall.store.project import Project


def handle(project: Project, agent: Agent, event: Event, boundary: Boundary) -> Response:
    if not record(project, agent, event):
        from recall.hooks import background

        background.request(project)
    if sessions.load(project, event.session).is_writing_handoff:
        from recall.hooks import handoffs

        return handoffs.keep_reply(project, agent, event)
    return Response()
