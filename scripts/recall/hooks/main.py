"""A hook's run: read the event, answer it, and let no failure reach the client."""

from __future__ import annotations

import json
import os
import sys

from recall import agents
from recall.agents.protocol import END, SLASH_COMMAND, Event, Response
from recall.hooks.boundary import Boundary
from recall.hooks.events import HANDLERS
from recall.store.project import open_project

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from recall.agents.protocol import Agent


def main() -> int:
    """Exit 2 would make the client ask the model again, so there is no argument to get wrong and no status but 0."""
    try:
        answer = _answer(sys.stdin.buffer.read())
        if answer:
            sys.stdout.write(json.dumps(answer))  # ASCII, so that the stream's encoding cannot matter
            sys.stdout.flush()
    except (Exception, KeyboardInterrupt) as error:
        with Boundary(os.getcwd()):
            raise RuntimeError(f"the hook could not be answered ({error!r})") from error
    return 0


def _answer(data: bytes) -> dict[str, Any]:
    try:
        payload = json.loads(data.decode("utf-8", "replace").lstrip("\ufeff"))
    except ValueError:
        payload = None
    if not isinstance(payload, dict):
        sys.stderr.write("recall: this hook expects a JSON object from a coding agent on its standard input.\n")
        return {}
    for agent in map(agents.load, agents.NAMES):
        event = agent.read_event(payload, os.environ)
        if event:
            return agent.write_response(payload, respond(agent, event))
    return {}


def respond(agent: Agent, event: Event) -> Response:
    if event.kind == SLASH_COMMAND:
        from recall.hooks.slash import run_slash_command

        return run_slash_command(agent, event)
    boundary = Boundary(event.folder)
    response = Response()
    with boundary:
        boundary.project = open_project(event.folder)
        response = HANDLERS[event.kind](boundary.project, agent, event, boundary)
    # What is printed as a session ends, or with nobody watching, is never seen: it waits for a later hook.
    notices = boundary.notices() if event.kind != END and event.attended else []
    return response._replace(notice="\n".join(filter(None, [response.notice, *notices])))
