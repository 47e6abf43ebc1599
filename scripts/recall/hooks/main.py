"""A hook's run: read the event, answer it, and let no failure reach the client."""

from __future__ import annotations

import gc
import os
import sys

from recall import agents, quickjson
from recall.agents.protocol import CAPTURE, EDIT, END, PROMPT, SLASH_COMMAND, UNRECORDED, Event, Response
from recall.agents.sender import sender_of
from recall.store.project import Project, open_project

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from recall.agents.protocol import Agent
    from recall.hooks.boundary import Boundary


def main() -> int:
    """Exit 2 would make the client ask the model again, so there is no argument to get wrong and no status but 0."""
    gc.set_threshold(50_000)  # a short run makes no garbage worth looking for
    try:
        answer = _answer(sys.stdin.buffer.read())
        if answer:
            sys.stdout.write(quickjson.dumps(answer))  # ASCII, so that the stream's encoding cannot matter
            sys.stdout.flush()
    except (Exception, KeyboardInterrupt) as error:
        from recall.hooks.boundary import Boundary

        with Boundary(os.getcwd()):
            raise RuntimeError(f"the hook could not be answered ({error!r})") from error
    gc.freeze()  # spares the collections on the way out
    return 0


def _answer(data: bytes) -> dict[str, Any]:
    if os.environ.get(UNRECORDED):
        return {}
    try:
        payload = quickjson.loads(data.decode("utf-8", "replace").lstrip("\ufeff"))
    except (ValueError, RecursionError):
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
    if event.kind in (PROMPT, EDIT) and not event.is_archived and _has_nothing_to_do(event):
        return Response()
    from recall.hooks.boundary import Boundary

    boundary = Boundary(event.folder)
    response = Response()
    with boundary:
        boundary.project = open_project(event.folder)
        response = _handle(boundary.project, agent, event, boundary)
    # What is printed as a session ends, or with nobody watching, is never seen: it waits for a later hook.
    notices = boundary.notices() if event.kind != END and event.attended else []
    return response._replace(notice="\n".join(filter(None, [response.notice, *notices])))


def _has_nothing_to_do(event: Event) -> bool:
    """These hooks run all the time, so the common case is settled before anything more is imported."""
    from recall.notes.recalling.hints import may_have_hints

    try:
        project = open_project(event.folder)
        return not project.is_paused and not may_have_hints(project, event)
    except Exception:  # it comes up again inside the boundary
        return False


def _handle(project: Project, agent: Agent, event: Event, boundary: Boundary) -> Response:
    from recall.hooks.events import HANDLERS

    # Recording twice is harmless, and notes keep their own count; any other answer must not be given twice.
    if event.route and event.kind not in (CAPTURE, END, PROMPT, EDIT):
        from recall.hooks.repeats import is_answered_by_twin

        with boundary:
            if is_answered_by_twin(project, event):
                return Response()
    return HANDLERS[event.kind](project, agent, event, boundary)
