"""A command is about to run. There is nothing to give: the hook runs so that the store is kept out of any build."""

from __future__ import annotations

from recall.agents.protocol import Agent, Event, Response
from recall.hooks.boundary import Boundary
from recall.store.project import Project


def handle(project: Project, agent: Agent, event: Event, boundary: Boundary) -> Response:
    return Response()
