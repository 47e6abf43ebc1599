"""A session starts: catch up, and give it the memory."""

from __future__ import annotations

import os
import time
from contextlib import suppress

from recall.agents.protocol import CLEARED, COMPACTED, REPEATED, Agent, Event, Response
from recall.base import clock, files
from recall.capture.live import catch_up
from recall.hooks import background
from recall.hooks.boundary import Boundary
from recall.importing.offer import offer_import, warn_of_silence
from recall.install import launcher
from recall.resume import briefing, prepared
from recall.resume.knowhow.suggesting import mention_new_habit
from recall.resume.start import Overview, from_file
from recall.store import cache, sessions
from recall.store.opening import locked
from recall.store.project import FORGOTTEN, Project
from recall.store.settings import HOW_TO_OPT_OUT, OPT_OUT_OVERRULED

_CLAIM_SECONDS = 60  # longer than a hook may take, so it holds even if the client runs the two in turn
_KEPT_OVERVIEWS = 20


def on_start(project: Project, agent: Agent, event: Event, boundary: Boundary) -> Response:
    with boundary:
        if _is_answered_by_twin(project, event):
            return Response()
    with boundary:
        catch_up(project, agent.NAME, event)
    for warning in project.warnings:
        boundary.tell_once(warning)
    with boundary:
        if not project.has_history:
            from recall.history.backup import left_behind

            for remark in left_behind.remarks(project):
                boundary.tell_once(remark)
    with suppress(OSError):  # `doctor` says so, if another agent needs it
        launcher.point_here()
    with boundary:  # before the briefing is made, so that nothing arrives between the two
        if project.settings.auto_sync and not sessions.load(project, event.session).knows_syncs:
            sessions.update(project, event.session, knows_syncs=clock.now())
    response = Response()
    if event.is_answered_at_prompt:
        with boundary:
            _leave_to_prompt(project, event)
    else:
        response = briefing_for(project, agent, event, boundary)
    notices = [response.notice]
    with boundary:
        if project.is_paused and event.attended:
            from recall.capture.pause import note_told

            note_told(project, event.session)
        notices.append(offer_import(project, event))
    notices += _reminders(project)
    with boundary:
        notices += warn_of_silence(project, event)
    with boundary:
        notices.append(mention_new_habit(project, event))
    with boundary:
        is_unindexed = os.path.exists(cache.path(project, cache.UNINDEXED))  # the first request will need that
        if is_unindexed or background.is_wanted(project) or prepared.is_behind(project):
            background.request(project)
    with boundary:
        if project.is_synced and event.source != COMPACTED:
            from recall.store.last_sync import reminder

            notices.append(reminder(project))
            background.request_sync(project)
    return response._replace(notice="\n".join(filter(None, notices)))


def briefing_for(project: Project, agent: Agent, event: Event, boundary: Boundary) -> Response:
    overview = None
    with boundary:
        overview = (
            _same_overview(project, event) if event.source == REPEATED else briefing.session_overview(project, event)
        )
    # An old handoff is better than none, when the store cannot be written.
    overview = overview or from_file(project)
    notes = briefing.Opening()
    with boundary:
        notes = briefing.session_notes(project, event, overview, agent.room_after)
    response = briefing.brief(project, event, overview, notes, agent.room_after)
    with boundary:
        briefing.mark_given(project, event, overview, response, notes)
    return response


def _leave_to_prompt(project: Project, event: Event) -> None:
    if event.source == CLEARED:  # only now can it be told which session was cleared
        _same_overview(project, event)
    sessions.update(project, event.session, owed_start=REPEATED if event.source == CLEARED else event.source)


def _is_answered_by_twin(project: Project, event: Event) -> bool:
    """With both the plugin and a project's own hooks, the first of the two to hear of a start answers it."""
    if not event.route or not project.may_write:
        return False
    with sessions.lock(project):
        route, moment = sessions.load(project, event.session).started_by
        if route != event.route and abs(time.time() - moment) < _CLAIM_SECONDS:
            return True
        sessions.update(project, event.session, started_by=(event.route, time.time()))
    return False


def _same_overview(project: Project, event: Event) -> Overview:
    """What the session was given when it first asked, so that its prompt cache holds when it is reopened."""
    if not project.may_write:
        return briefing.session_overview(project, event)
    with locked(project, make_store=False):
        terms = f"{files.stamp(project.path(FORGOTTEN))} {project.settings.resume}"
        known = cache.load(project, cache.GIVEN) or {}
        given = {key: row for key, row in known.items() if row[0] == terms}
        if event.session not in given:
            given[event.session] = [terms, *briefing.session_overview(project, event)]
            cache.save(project, cache.GIVEN, dict(list(given.items())[-_KEPT_OVERVIEWS:]))
    return Overview(*given[event.session][1:])


def _reminders(project: Project) -> list[str]:
    """Said at every start: the user may have forgotten a pause, and a clone may have set the others."""
    reminders = []
    if project.overrules_opt_out:
        reminders.append(f"Recall: {OPT_OUT_OVERRULED}. {HOW_TO_OPT_OUT}")
    if project.is_paused:
        reminders.append("Recall: recording is paused. `recall unpause` turns it back on.")
    if not project.settings.redact:
        reminders.append('Recall: redaction is off ("redact" in recall.config.json), so secrets are stored as typed.')
    return reminders
