"""What a sync has brought since a session started, given with its next prompt."""

from __future__ import annotations

from recall.agents.protocol import FRESH, Agent, Event, Response
from recall.resume import briefing
from recall.resume.current import current
from recall.resume.handoff import line_for
from recall.resume.repository import look_at
from recall.resume.start import Digest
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
    digest, every = briefing.session_digest(project, event), current(project).threads
    threads = [each for each in every if each.weight > SCRIPTED and not arrived.isdisjoint(each.sessions)]
    is_corrected = CORRECTIONS in arrived and digest.session == sessions.load(project, event.session).handed != ""
    if not is_corrected and all(each.id != digest.thread for each in threads):
        digest = Digest()
        if threads and project.settings.resume != "off":
            repository = look_at(project, threads[:_MOST_THREADS])
            rows = "".join(f"- {line_for(each, repository)}\n" for each in threads[:_MOST_THREADS])
            digest = Digest(f"# Threads with new turns\n\n{rows}", is_open=False)
    notes = briefing.session_notes(project, event, digest, room_after)
    pinned, others = (tuple(told.untold(project, event.session, "", each)) for each in (notes.pinned, notes.others))
    notes = briefing.Opening(pinned, others)
    response = briefing.brief(project, event, digest, notes, room_after)
    if not response.context:
        return Response()
    briefing.mark_given(project, event, digest, response, notes)
    what = f" — {digest.headline}" if digest.headline else "."
    return Response(_NEWER + response.context, f"Recall: gave the agent what a sync has brought{what}")
