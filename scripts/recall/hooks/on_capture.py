"""A turn has ended, or is about to be compacted: record it."""

from __future__ import annotations

from recall.agents.protocol import Agent, Event, Response
from recall.hooks.boundary import Boundary
from recall.hooks.recording import record
from recall.store.project import Project


def handle(project: Project, agent: Agent, event: Event, boundary: Boundary) -> Response:
    if not record(project, agent, event):
        from recall.hooks import background

        background.request(project)
    return Response()
