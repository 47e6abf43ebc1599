"""Turns that a hook's input carries, because their client has no transcript to follow. Needs the store locked."""

from __future__ import annotations

import os

from recall import agents
from recall.agents.protocol import Event, RawTurn, in_conversation
from recall.base.ids import stable_id
from recall.base.turn import OPENING_KINDS
from recall.capture.known import known_after
from recall.capture.recorder import Recorder
from recall.store import exclusions, sessions
from recall.store.project import FROM_HOOKS, Project


def record_carried(project: Project, agent: str, event: Event) -> None:
    recorder = Recorder(project)
    for raw in recorder.screen(event.turns):
        recorder.add(raw)
    if event.piece and _is_recorded_from_hooks(project, event, event.piece):
        has_transcript = os.path.isfile(event.transcript)  # it may have appeared since the first prompt
        earlier = agents.load_transcripts(agent).read_turns(event.transcript) if has_transcript else ()
        recorder.extend(event.piece._replace(known=known_after(in_conversation(earlier), project.settings)))
    recorder.flush()
    sessions.update(project, event.session, is_in_turn=False)


def _is_recorded_from_hooks(project: Project, event: Event, piece: RawTurn) -> bool:
    """Whether a session is recorded from its hooks alone, as it is from the first prompt that names no transcript.

    The client may keep it all the same, in other words and under other ids. So it is listed in `from-hooks`, and from
    then on no transcript or import adds to it: that would double its turns, and undo a pause.
    """
    key = stable_id(event.session)
    if key in exclusions.load(project, FROM_HOOKS).ids:
        return True
    if event.transcript or piece.turn.entries[0].kind not in OPENING_KINDS:
        return False
    exclusions.add(project, FROM_HOOKS, [key])
    return True
