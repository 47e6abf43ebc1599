"""The agent is about to read or change files, perhaps by a command: give it their notes.

A client hands them over with the tool's result. So it is the reading that brings them before an edit.
"""

from __future__ import annotations

from recall.agents.protocol import Agent, Event, Response
from recall.hooks.boundary import Boundary
from recall.hooks.hints import for_notes
from recall.store.project import Project


def handle(project: Project, agent: Agent, event: Event, boundary: Boundary) -> Response:
    return for_notes(project, agent, event)
