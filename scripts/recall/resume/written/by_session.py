"""A handoff from the model of a session that is under way. It has seen more than the history holds."""

from __future__ import annotations

from recall.base.errors import RecallError
from recall.base.fence import fence
from recall.base.turn import Turn
from recall.digest.work import Work
from recall.redact.private import private_spans
from recall.resume.lookup import thread_of
from recall.resume.reader import Reader
from recall.resume.threads import whole_work
from recall.resume.written.keeping import Kept, keep, refuse_unless_recording
from recall.resume.written.request import record_of, request
from recall.store import corrections, exclusions, sessions
from recall.store.opening import locked
from recall.store.project import FORGOTTEN, PAUSED, Project
from recall.text.lines import one_line

_EARLIER_CHARS = 6000  # so that the request stays within what a client takes from a hook
_MOST_CORRECTIONS = 10


def request_for(project: Project, session: str, focus: str) -> str:
    """With the record of the thread's other sessions, which this model knows at most from its start."""
    work, _ = _work(project, session, focus)
    others = work._replace(turns=[turn for turn in work.turns if turn.session != session])
    if work.written and work.written.session == session:
        others = others._replace(turns=[turn for turn in others.turns if turn.id not in work.written.covers])
    sessions.update(project, session, shown_until=max((turn.time for turn in others.turns), default=""))
    text = request(focus)
    if others.turns or others.written:
        text += "\n\nIt covers this conversation, and this earlier record too:\n"
        text += fence(record_of(others, _EARLIER_CHARS))
    ids = {turn.id for turn in (*work.turns, *filter(None, [work.written]))}
    marks = corrections.load(project, corrections.STRUCK) + corrections.load(project, corrections.DONE)
    if said := [f"- {each.kind}: {one_line(each.text, 120)}" for each in marks if each.text and each.turn in ids]:
        text += "\n\nThe user has struck these as wrong, or marked them done. Leave them out, in any wording:\n"
        text += fence("\n".join(said[-_MOST_CORRECTIONS:]))
    return text


def keep_reply(project: Project, session: str, reply: str) -> Kept:
    """What another terminal has done since the model was shown the record is not covered, and so follows it."""
    work, seen = _work(project, session)
    first = next((turn.time for turn in work.turns if turn.session == session), "")
    until = max(first, sessions.load(project, session).shown_until)
    known = [turn for turn in work.turns if turn.session == session or turn.time <= until]
    return keep(project, work._replace(turns=known), reply, seen)


def _work(project: Project, session: str, focus: str = "") -> tuple[Work, list[Turn]]:
    """The session's thread, and the other turns that its model may repeat: its own, and those that it was handed."""
    refuse_unless_recording(project)
    record = sessions.load(project, session)
    # What was forgotten since its start may have reached it through its briefing, a note or a search.
    has_forgotten = record.forgotten_at_start != exclusions.count_forgotten(project)
    is_guarded = exclusions.summaries_key(session) in exclusions.load(project, PAUSED, FORGOTTEN).ids
    if has_forgotten or is_guarded or private_spans(focus):
        raise RecallError(
            "This session's model may have seen what was paused, private or forgotten, so no handoff of its is kept",
            "Run `recall handoff` in a terminal, which reads only the history.",
        )
    thread = thread_of(project, session)
    if not thread:
        raise RecallError("Nothing has been recorded of this session yet", "Ask for a handoff once there is some work.")
    with locked(project):
        reader = Reader(project, is_whole=True)
        work = whole_work(reader, thread)
        is_elsewhere = record.handed and record.handed not in thread.sessions
        return work, [*(reader.turns(record.handed) if is_elsewhere else ()), *reader.turns(session)]
