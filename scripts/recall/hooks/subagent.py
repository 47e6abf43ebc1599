"""A subagent starts, knowing nothing that its session was told: give it what holds for any work."""

from __future__ import annotations

from recall.agents.protocol import Agent, Event, Response
from recall.base.fence import fence
from recall.hooks.boundary import Boundary
from recall.notes.recalling.session_start import opening_notes
from recall.resume import prepared
from recall.resume.knowhow import known
from recall.store import told
from recall.store.project import Project

_MOST_CHARS = 1500
_FIRST_FOR_NOTES = 900  # so that many pinned notes leave room for some commands
_GUIDANCE = "The user's standing notes, and how this project is run. Take into account what applies to your work."


def on_subagent(project: Project, agent: Agent, event: Event, boundary: Boundary) -> Response:
    pinned = opening_notes(project, "").pinned
    facts = known.unstruck(project, prepared.latest(project).facts) if project.settings.hints else []
    know_how = known.lines(known.within_room(facts))
    lines: list[str] = []
    for candidates, limit in ((pinned, _FIRST_FOR_NOTES), (know_how, _MOST_CHARS), (pinned, _MOST_CHARS)):
        for line in candidates:
            if line not in lines and len(_text([*lines, line])) <= limit:
                lines.append(line)
    if not lines:
        return Response()
    if pinned and not project.is_paused:
        told.note(project, event.session, event.subagent, lines)
    return Response(_text(lines))


def _text(lines: list[str]) -> str:
    return _GUIDANCE + "\n" + fence("\n".join(lines))
