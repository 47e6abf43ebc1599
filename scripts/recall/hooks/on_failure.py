"""A command has failed: say what solved its error before."""

from __future__ import annotations

from recall.agents.protocol import Agent, Event, Response
from recall.hooks.boundary import Boundary
from recall.hooks.hints import with_know_how
from recall.store.project import Project


def handle(project: Project, agent: Agent, event: Event, boundary: Boundary) -> Response:
    return with_know_how(project, agent, event, Response())
