"""A hook's run: read the event, answer it, and let no failure reach the client."""

from __future__ import annotations

import gc
import json
import os
import sys
from importlib import import_module
from typing import Any

from recall import agents
from recall.agents.protocol import CAPTURE, END, SLASH_COMMAND, SUBAGENT, TOOL, UNRECORDED, Agent, Event, Response
from recall.hooks.boundary import Boundary
from recall.store import settings
from recall.store.ignore_files import QUICK, IgnoreFiles
from recall.store.opening import Excluded, open_project
from recall.store.project import Project, remove_scratch_folders

_IS_CPYTHON = sys.implementation.name == "cpython"  # PyPy's collector has no such settings


def main() -> int:
    """Exit 2 would make the client ask the model again, so there is no argument to get wrong and no status but 0."""
    if _IS_CPYTHON:
        gc.set_threshold(50_000)  # a short run makes no garbage worth looking for
    try:
        answer = _answer(sys.stdin.buffer.read())
        if answer:
            sys.stdout.write(json.dumps(answer))  # ASCII, so that the stream's encoding cannot matter
            sys.stdout.flush()
    except (Exception, KeyboardInterrupt) as error:
        with Boundary(os.getcwd()):
            raise RuntimeError(f"the hook could not be answered ({error!r})") from error
    remove_scratch_folders()  # a hook leaves without running `atexit`
    if _IS_CPYTHON:
        gc.freeze()  # spares the collections on the way out
    return 0


def _answer(data: bytes) -> dict[str, Any]:
    if os.environ.get(UNRECORDED):
        return {}
    try:
        payload = json.loads(data.decode("utf-8", "replace").lstrip("\ufeff"), strict=False)
    except (ValueError, RecursionError):
        payload = None
    if not isinstance(payload, dict):
        sys.stderr.write("recall: this hook expects a JSON object from a coding agent on its standard input.\n")
        return {}
    if not (agent := agents.sender_of(payload)):
        folder = payload.get("cwd")
        with Boundary(folder if isinstance(folder, str) and os.path.isdir(folder) else os.getcwd()):
            raise agents.unknown_sender(payload)
        return {}
    hooks = agents.load_hooks(agent.NAME)
    event = hooks.read_event(payload, os.environ)
    return hooks.write_response(payload, respond(agent, event)) if event else {}


def respond(agent: Agent, event: Event) -> Response:
    if event.kind == SLASH_COMMAND:
        from recall.hooks.slash import run_slash_command  # it brings the whole command line

        return run_slash_command(agent, event)
    if event.left and event.kind in (CAPTURE, END):  # its last turns there may not be recorded yet
        respond(agent, event._replace(folder=event.left, left="", attended=False))
    boundary = Boundary(event.folder)
    response = Response()
    with boundary:
        try:
            boundary.project = open_project(event.folder)
        except Excluded:
            from recall.capture.off_limits import note_excluded

            note_excluded(event.folder, settings.of_user()[0].exclude)
            return response
        # Each kind of event has a module, so that a hook pays for its own imports alone.
        response = import_module(f"recall.hooks.on_{event.kind}").handle(boundary.project, agent, event, boundary)
    # What is printed as a session ends, or with nobody watching, is never seen: it waits for a later hook.
    is_seen, notices = event.kind not in (END, SUBAGENT, TOOL) and event.attended, []
    with boundary:
        if boundary.project and boundary.project.may_write:
            ignore_files = _kept_out_of_builds(boundary.project, event)
            notices = [f"Recall: {each}" for each in ignore_files.take_notices()] if is_seen else []
    notices += boundary.notices() if is_seen else []
    notice = "\n".join(filter(None, [response.notice, *notices]))
    if "`" in notice:
        from recall.agents.suggestions import spelled

        notice = spelled(notice, agent.TRAITS.slash)
    return response._replace(notice=_plain(notice))


def _kept_out_of_builds(project: Project, event: Event) -> IgnoreFiles:
    """At every event, since a project can take up a builder at any moment."""
    command = "" if event.paths else event.command  # an edit's is a patch
    ignore_files = IgnoreFiles(project.root, project.store, QUICK, event.paths, command)
    ignore_files.update()
    return ignore_files


def _plain(notice: str) -> str:
    """It may quote a prompt, a path or a project's settings."""
    if "<" not in notice and notice.replace("\n", "").isprintable():
        return notice
    from recall.base.printable import plain_notice

    return plain_notice(notice)
