"""A hook's run: read the event, answer it, and let no failure reach the client."""

from __future__ import annotations

import json
import os
import sys

from recall import agents
from recall.agents.protocol import CAPTURE, END, PROMPT, SLASH_COMMAND, Event, Response
from recall.agents.sender import sender_of
from recall.hooks.boundary import Boundary
from recall.hooks.events import HANDLERS
from recall.store.project import Project, open_project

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
    agent = agents.load(sender_of(payload))
    event = agent.read_event(payload, os.environ)
    return agent.write_response(payload, respond(agent, event)) if event else {}


def respond(agent: Agent, event: Event) -> Response:
    if event.kind == SLASH_COMMAND:
        from recall.hooks.slash import run_slash_command

        return run_slash_command(agent, event)
    boundary = Boundary(event.folder)
    response = Response()
    with boundary:
        boundary.project = open_project(event.folder)
        response = _handle(boundary.project, agent, event, boundary)
    # What is printed as a session ends, or with nobody watching, is never seen: it waits for a later hook.
    notices = boundary.notices() if event.kind != END and event.attended else []
    return response._replace(notice="\n".join(filter(None, [response.notice, *notices])))


def _handle(project: Project, agent: Agent, event: Event, boundary: Boundary) -> Response:
    if event.route and event.kind not in (CAPTURE, END):  # recording twice is harmless; answering twice is not
        from recall.hooks.repeats import is_answered_by_twin

        with boundary:
            if is_answered_by_twin(project, event):
                return Response()
    if event.is_archived and event.kind == PROMPT:
        from recall.capture.unfinished import note_begun

        with boundary:
            note_begun(project, agent.NAME, event)
    return HANDLERS[event.kind](project, agent, event, boundary)
