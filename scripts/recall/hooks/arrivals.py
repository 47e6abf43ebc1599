"""What a sync has brought since a session started, given with its next prompt."""

from __future__ import annotations

from recall.agents.protocol import FRESH, Agent, Event, Response
from recall.resume import briefing
from recall.resume.current import current
from recall.resume.handoff import line_for
from recall.resume.repository import look_at
from recall.resume.start import Overview
from recall.resume.thread import SCRIPTED
from recall.store import sessions, told
from recall.store.last_sync import CORRECTIONS
from recall.store.project import Project

_NEWER = "This memory has just come by sync, and is newer than any that you were given before.\n"
_MOST_THREADS = 5


def give(project: Project, agent: Agent, event: Event, arrived: set[str]) -> Response:
    """New notes, and the handoff that a start would get now if that has changed, or else the threads that have."""

    def room_after(text: str) -> int:
        return agent.room_after(_NEWER + text)

    event = event._replace(source=FRESH)
    overview, every = briefing.session_overview(project, event), current(project).threads
    threads = [each for each in every if each.weight > SCRIPTED and not arrived.isdisjoint(each.sessions)]
    is_corrected = CORRECTIONS in arrived and overview.session == sessions.load(project, event.session).handed != ""
    if not is_corrected and all(each.id != overview.thread for each in threads):
        overview = Overview()
        if threads and project.settings.resume != "off":
            repository = look_at(project, threads[:_MOST_THREADS])
            rows = "".join(f"- {line_for(each, repository)}\n" for each in threads[:_MOST_THREADS])
            overview = Overview(f"# Threads with new turns\n\n{rows}", is_open=False)
    notes = briefing.session_notes(project, event, overview, room_after)
    pinned, others = (tuple(told.untold(project, event.session, "", each)) for each in (notes.pinned, notes.others))
    notes = briefing.Opening(pinned, others)
    response = briefing.brief(project, event, overview, notes, room_after)
    if not response.context:
        return Response()
    briefing.mark_given(project, event, overview, response, notes)
    what = f" — {overview.headline}" if overview.headline else "."
    return Response(_NEWER + response.context, f"Recall: gave the agent what a sync has brought{what}")
