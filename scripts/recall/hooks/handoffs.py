"""`/recall:handoff` and its like: the prompt's hook hands the model the request, and the turn's end keeps the reply."""

from __future__ import annotations

import os

from recall.agents.protocol import Agent, Event, Response
from recall.base import files
from recall.base.errors import RecallError
from recall.base.user_folder import user_folder
from recall.capture.live import catch_up
from recall.capture.unfinished import read_stored
from recall.hooks import background
from recall.resume.written import by_session
from recall.store import sessions
from recall.store.project import Project
from recall.store.settings import user_file

_REFUSED = "Recall will keep no handoff from this session. Write none, and tell the user only this:"
_TOLD = "told-of-auto-handoff"  # in the user's folder


def ask(project: Project, agent: Agent, event: Event, focus: str) -> Response:
    catch_up(project, agent.NAME, event)
    try:
        request = by_session.request_for(project, event.session, focus)
    except RecallError as refusal:
        return Response(f"{_REFUSED} {refusal}", f"Recall: {refusal}")
    sessions.update(project, event.session, is_writing_handoff=True)
    return Response(request)


def keep_reply(project: Project, agent: Agent, event: Event) -> Response:
    """A turn can be reported before its reply is there. If none ever comes, the next prompt says so."""
    turns = event.turns or (read_stored(project, agent.NAME, event.session) if event.reads_archive else ())
    if not (reply := event.reply or (turns[-1].muted_reply if turns else "")):
        return Response()
    sessions.update(project, event.session, is_writing_handoff=False)
    try:
        kept = by_session.keep_reply(project, event.session, reply)
    except RecallError as refusal:
        return Response(notice=f"Recall: {refusal}")
    background.request(project)
    return Response(notice=f"Recall: {kept.notice}{_first_time_advice(project)}")


def _first_time_advice(project: Project) -> str:
    if project.settings.auto_handoff or os.path.exists(path := os.path.join(user_folder(), _TOLD)):
        return ""
    files.make_folder(user_folder())
    files.replace(path, b"")
    return (
        f' To have one written whenever a session ends, set "auto_handoff" to true in {user_file()}.'
        " That needs a model command, which `recall handoff` in a terminal offers."
    )
