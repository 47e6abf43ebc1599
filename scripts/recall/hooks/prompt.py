"""The user has sent a message: give the notes and the earlier work that bear on it."""

from __future__ import annotations

from recall.agents.protocol import Agent, Event, Response
from recall.base import clock
from recall.hooks.boundary import Boundary
from recall.hooks.hints import for_notes, with_know_how
from recall.store import sessions
from recall.store.opening import locked
from recall.store.project import Project


def on_prompt(project: Project, agent: Agent, event: Event, boundary: Boundary) -> Response:
    notice, is_command = "", event.text.startswith("/recall:")
    if not project.settings.capture_history:  # it may be turned on before this turn's Stop
        from recall.capture.live import withhold_session

        withhold_session(project, event.session)
    elif project.is_paused:  # and the switch may be gone by then
        from recall.capture.pause import note_pause, note_told, paused_since

        with locked(project):
            note_pause(project)
        knows_pause = sessions.load(project, event.session).knows_pause == paused_since(project)
        if event.attended and not is_command and not knows_pause:
            note_told(project, event.session)
            notice = "Recall: recording is paused in this project. `recall unpause` turns it back on."
    with boundary:
        _note_begun(project, agent, event)
    response, record = Response(), sessions.load(project, event.session)
    if (focus := _handoff_focus(agent, event.text)) is not None:
        from recall.hooks import handoffs

        return handoffs.ask(project, agent, event, focus)
    if record.is_writing_handoff and event.text.strip():
        sessions.update(project, event.session, is_writing_handoff=False)
        notice = f"{notice}\nRecall: no handoff was kept, since the model gave no reply.".lstrip()
    if event.text.strip() and not is_command:
        if record.is_owed_briefing or record.owed_start:  # its start had nothing to give, or no way to
            from recall.hooks.start import briefing_for

            sessions.update(project, event.session, is_owed_briefing=False, owed_start="")
            response = briefing_for(project, agent, event._replace(source=record.owed_start or event.source), boundary)
        elif project.settings.auto_sync and record.knows_syncs:
            with boundary:
                response = _arrivals(project, agent, event, record.knows_syncs)
        response = response if response.context else for_notes(project, agent, event)
        if not record.has_asked:
            with boundary:
                response = with_know_how(project, agent, event, response)
    return response._replace(notice="\n".join(filter(None, [response.notice, notice])))


def _arrivals(project: Project, agent: Agent, event: Event, since: str) -> Response:
    from recall.store.last_sync import arrived_since

    now = clock.now()
    if not (arrived := arrived_since(project, since)):
        return Response()
    from recall.hooks import arrivals

    response = arrivals.give(project, agent, event, arrived)
    sessions.update(project, event.session, knows_syncs=now)
    return response


def _handoff_focus(agent: Agent, prompt: str) -> str | None:
    """None unless the prompt asks for a handoff. A client may give it as the one-line template of its command."""
    command, prompt = agent.TRAITS.handoff_command, prompt.strip().strip('"')
    rest = prompt.removeprefix(command)
    if not command or rest == prompt or rest[:1].isalnum():
        return None
    return (rest.partition("\n")[2] if rest.startswith(":") else rest).strip().strip('"')


def _note_begun(project: Project, agent: Agent, event: Event) -> None:
    """Note where the session can be read in mid-turn: a note that is saved then must do without its secrets."""
    if project.may_write and event.is_archived:
        locked(project)  # which makes the store
        sessions.update(project, event.session, agent=agent.NAME, is_in_turn=True)
    elif event.transcript:
        sessions.update(project, event.session, agent=agent.NAME, transcript=event.transcript)
