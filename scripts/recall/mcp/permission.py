"""An agent reads this project's memory freely, and another project's with the user's consent."""

from __future__ import annotations

from collections.abc import Mapping

from recall.agents.json_rows import object_at
from recall.base.errors import RecallError
from recall.mcp.rpc import Object
from recall.mcp.scope import ALL, Launch
from recall.mcp.tool import READS, Tool
from recall.search import reading

_KEY = "other-projects"


def is_about_memory(tool: Tool) -> bool:
    """Whether it gives out what a project has stored."""
    return tool.effect == READS and "project" in tool.parameters


def stays_here(tool: Tool, launch: Launch, arguments: Mapping[str, object]) -> bool:
    """Whether the call is known to read no project but the client's own."""
    try:
        here, stores = launch.project(), launch.projects(str(arguments.get("project") or ""))
        if here and "id" in tool.parameters:  # an id that is not this project's is looked for in the others
            reading.read(here, str(arguments.get("id")), around=0)
    except RecallError:
        return False
    return all(here and each.store == here.store for each in stores)


def question(tool: Tool, params: Object) -> Object:
    """The result that has the client ask its user and call again; empty once the user has agreed."""
    if answer := object_at(object_at(params, "inputResponses"), _KEY):
        if answer.get("action") != "accept":
            raise RecallError("The user has not allowed this call to read other projects", "Keep to this project.")
        return {}
    named = object_at(params, "arguments").get("project")
    whose = f"the project {named!r}" if named and named != ALL else "your other projects"
    message = f"Let the agent's `{tool.name}` read Recall's memory of {whose}?"
    # A form without fields is shown as a plain approval, which a client that has full access gives by itself.
    form = {"mode": "form", "message": message, "requestedSchema": {"type": "object", "properties": {}}}
    return {"resultType": "input_required", "inputRequests": {_KEY: {"method": "elicitation/create", "params": form}}}
