"""A hook's run: read the event, answer it, and let no failure reach the client."""

from __future__ import annotations

import gc
import json
import os
import sys
from importlib import import_module
from typing import Any

from recall import agents
from recall.agents import protocol
from recall.agents.protocol import CAPTURE, EDIT, END, FAILURE, SUBAGENT, TOOL, Agent, Event, Response
from recall.hooks.boundary import Boundary
from recall.store import settings
from recall.store.ignore_files import QUICK, IgnoreFiles
from recall.store.opening import Excluded, open_project
from recall.store.project import remove_scratch_folders

# An event of kind K is answered by `on_K` in the module K, unless this names another. No other module is imported.
_MODULES = {CAPTURE: "recording", END: "recording", EDIT: "hints", FAILURE: "hints"}


def main() -> int:
    """Exit 2 would make the client ask the model again, so there is no argument to get wrong and no status but 0."""
    gc.disable()  # a short run makes no garbage worth looking for
    try:
        if answer := _answer(sys.stdin.buffer.read()):
            sys.stdout.write(json.dumps(answer))  # ASCII, so that the stream's encoding cannot matter
            sys.stdout.flush()
    except (Exception, KeyboardInterrupt) as error:
        with Boundary(os.getcwd()):
            raise RuntimeError(f"the hook could not be answered ({error!r})") from error
    remove_scratch_folders()  # a hook leaves without running `atexit`
    return 0


def _answer(data: bytes) -> dict[str, Any]:
    if os.environ.get(protocol.UNRECORDED):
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
    if event.kind == protocol.SLASH_COMMAND:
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
        if event.kind != protocol.COMMAND:  # that hook runs only to keep the store out of a build
            module = import_module(f"recall.hooks.{_MODULES.get(event.kind, event.kind)}")
            response = getattr(module, f"on_{event.kind}")(boundary.project, agent, event, boundary)
    # What is printed as a session ends, or with nobody watching, is never seen: it waits for a later hook.
    is_seen, notices = event.kind not in (END, SUBAGENT, TOOL) and event.attended, []
    with boundary:  # at every event, since a project can take up a builder at any moment
        if (project := boundary.project) and project.may_write:
            command = "" if event.paths else event.command  # an edit's is a patch
            ignore_files = IgnoreFiles(project.root, project.store, QUICK, event.paths, command)
            ignore_files.update()
            notices = [f"Recall: {each}" for each in ignore_files.take_notices()] if is_seen else []
    notices += boundary.notices() if is_seen else []
    notice = "\n".join(filter(None, [response.notice, *notices]))
    return response._replace(notice=_as_shown(notice, agent))


def _as_shown(notice: str, agent: Agent) -> str:
    if "`" in notice:
        from recall.agents.suggestions import spelled

        notice = spelled(notice, agent.TRAITS.slash)
    if "<" in notice or not notice.replace("\n", "").isprintable():  # it may quote a prompt, a path or a setting
        from recall.base.printable import plain_notice

        notice = plain_notice(notice)
    return notice
