"""The agent is about to call one of Recall's tools: spare the user a prompt if it only reads this project's memory."""

from __future__ import annotations

from recall.agents.protocol import Agent, Event, Response
from recall.hooks.boundary import Boundary
from recall.mcp import permission, reading_tools
from recall.mcp.scope import Launch
from recall.store.project import Project


def on_tool(project: Project, agent: Agent, event: Event, boundary: Boundary) -> Response:
    tool = next((each for each in reading_tools.TOOLS if each.name == event.command), None)
    if not tool or not permission.is_about_memory(tool):
        return Response()
    return Response(is_allowed=permission.stays_here(tool, Launch(event.folder, ""), event.arguments))
