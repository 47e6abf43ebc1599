"""Fetching a thread's handoff, leaving one, and correcting handoffs at the user's word."""

from __future__ import annotations

from recall.agents.callers import launch_session
from recall.base import clock, files
from recall.base.errors import RecallError
from recall.base.fence import fence
from recall.capture.live import catch_up
from recall.history.read import session_turns
from recall.mcp.scope import one_project
from recall.mcp.tool import ONE_PROJECT, Call, Tool, choice, text
from recall.resume import correcting, lookup
from recall.resume.current import current
from recall.resume.written import by_session
from recall.store import corrections, sessions
from recall.store.project import Project

_ACTIVE_SECONDS = 1800
_KINDS = {"done": corrections.DONE, "strike": corrections.STRUCK}


def fetch_thread(project: Project, given: str) -> str:
    """The named thread's handoff. From this turn on, the asking session's work belongs to that thread."""
    catch_up(project)
    thread = lookup.thread_named(project, given)
    if session := _asking_session(project):
        latest = session_turns(project, session, 1)[-1:]
        lookup.take_up(project, session, thread, latest[0].time if latest else clock.now())
    return lookup.handoff_for(project, thread)


def _asking_session(project: Project) -> str:
    """The session that the client named at launch or, if `/clear` has ended that, the open one that wrote last."""
    live = (record for record in sessions.live(project) if not record.ended)
    written = {record.id: moment for record in live if (moment := files.changed_at(record.transcript))}
    if (named := launch_session()) in written:
        return named
    is_known = named and sessions.load(project, named) != sessions.Record(named)
    return max(written, key=written.__getitem__, default="") if is_known else ""


def _correct(call: Call) -> str:
    project = one_project(call.launch, call.arguments["project"])
    catch_up(project)
    action, words = call.arguments["action"], call.arguments["words"]
    marked, similar = correcting.correct(project, _KINDS[action], words)
    others = "\n- ".join(["\nThese are like it, and stay:", *similar]) if similar else ""
    return f"Marked {_KINDS[action]}. `recall {action} --undo` takes that back.\n{fence(marked + others)}"


def _handoff(call: Call) -> str:
    project = one_project(call.launch, "")
    catch_up(project)
    named = call.session or _asking_session(project)
    session, *others = [named] if named else sessions.active(project, _ACTIVE_SECONDS) or [""]
    if others or not session:
        cause = "Recall cannot tell which session this is, so no handoff was kept"
        raise RecallError(cause, "The user can ask for one with Recall's handoff command, or `recall handoff`.")
    if not call.arguments["text"].strip():
        return f"{by_session.request_for(project, session, '')}\nGive that answer to this tool, as `text`."
    kept = by_session.keep_reply(project, session, call.arguments["text"])
    current(project)
    return kept.notice


TOOLS = (
    Tool(
        "handoff",
        "Leave a handoff",
        "Leave the next session a handoff. Without text, it tells the form.",
        {"text": text(longest=20_000)},
        _handoff,
        read_only=False,
    ),
    Tool(
        "correct",
        "Correct the handoff",
        "Only when the user says so: close an open step, or strike a wrong statement from later handoffs.",
        {"action": choice("", *_KINDS), "words": text("Some words of the line."), "project": ONE_PROJECT},
        _correct,
        required=("action", "words"),
        read_only=False,
    ),
)
