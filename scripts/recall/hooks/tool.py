"""The agent is about to call one of Recall's tools: spare the user a prompt if it only reads this project's memory."""

from __future__ import annotations

from recall.agents.protocol import Agent, Event, Response
from recall.base.errors import RecallError
from recall.hooks.boundary import Boundary
from recall.mcp import reading_tools
from recall.mcp.scope import Launch
from recall.search import reading
from recall.store.project import Project


def on_tool(project: Project, agent: Agent, event: Event, boundary: Boundary) -> Response:
    tool = next((each for each in reading_tools.TOOLS if each.name == event.command), None)
    if not tool or "project" not in tool.parameters:
        return Response()
    try:
        stores = Launch(event.folder, "").projects(str(event.arguments.get("project") or ""))
        if "id" in tool.parameters:  # an id that is not this project's is looked for in the others
            reading.read(project, str(event.arguments.get("id")), around=0)
    except RecallError:
        return Response()
    return Response(is_allowed=[each.store for each in stores] == [project.store])
