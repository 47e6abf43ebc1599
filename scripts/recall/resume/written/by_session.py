"""A handoff from the model of a session that is under way. It has seen more than the history holds."""

from __future__ import annotations

from recall.base.errors import RecallError
from recall.base.fence import fence
from recall.base.turn import Turn
from recall.digest.work import Work
from recall.resume.lookup import thread_of
from recall.resume.reader import Reader
from recall.resume.threads import work_of
from recall.resume.written.keeping import Kept, keep, refuse_unless_recording
from recall.resume.written.request import record_of, request
from recall.store import exclusions, sessions
from recall.store.opening import locked
from recall.store.project import FORGOTTEN, PAUSED, Project

_EARLIER_CHARS = 6000  # so that the request stays within what a client takes from a hook


def request_for(project: Project, session: str, focus: str) -> str:
    """With the record of the thread's other sessions, which this model knows at most from its start."""
    work, _ = _work(project, session)
    others = work._replace(turns=[turn for turn in work.turns if turn.session != session])
    if work.written and work.written.session == session:
        others = others._replace(turns=[turn for turn in others.turns if turn.id not in work.written.covers])
    record = record_of(others, _EARLIER_CHARS) if others.turns or others.written else ""
    return request(focus) + (
        record and f"\n\nIt covers this conversation, and this earlier record too:\n{fence(record)}"
    )


def keep_reply(project: Project, session: str, reply: str) -> Kept:
    work, own = _work(project, session)
    return keep(project, work, reply, own)


def refuse_if_it_saw_more(project: Project, session: str) -> None:
    """What was forgotten since its start may have reached it through its briefing, a note or a search."""
    refuse_unless_recording(project)
    record = sessions.load(project, session)
    has_forgotten = record.has_started and record.forgotten_at_start != len(exclusions.load(project, FORGOTTEN).ids)
    if has_forgotten or exclusions.summaries_key(session) in exclusions.load(project, PAUSED, FORGOTTEN).ids:
        raise RecallError(
            "This session's model may have seen what was paused, private or forgotten, so no handoff of its is kept",
            "Run `recall handoff` in a terminal, which reads only the history.",
        )


def _work(project: Project, session: str) -> tuple[Work, list[Turn]]:
    """The session's thread, and all the session's turns."""
    refuse_if_it_saw_more(project, session)
    thread = thread_of(project, session)
    if not thread:
        raise RecallError("Nothing has been recorded of this session yet", "Ask for a handoff once there is some work.")
    with locked(project):
        reader = Reader(project)
        return work_of(reader, thread), reader.turns(session)
