"""Recording at the end of a turn or a session, without keeping the user waiting."""

from __future__ import annotations

import os
from contextlib import suppress

from recall.agents.protocol import CLEARED, Agent, Event, Response
from recall.base import clock, files
from recall.base.file_lock import Busy
from recall.capture.live import catch_up
from recall.history import backup
from recall.hooks import background
from recall.hooks.boundary import Boundary
from recall.store import sessions
from recall.store.opening import locked
from recall.store.project import CONTEXT, HISTORY, Project

_QUICK_BYTES = 2_000_000  # of history, which is mended or scanned in a tenth of a second
_PATIENCE = 0.3  # seconds, for the store's lock


def on_capture(project: Project, agent: Agent, event: Event, boundary: Boundary) -> Response:
    """A turn has ended, or is about to be compacted."""
    if not _record(project, agent, event):
        background.request(project)
    if sessions.load(project, event.session).is_writing_handoff:
        from recall.hooks import handoffs

        return handoffs.keep_reply(project, agent, event)
    return Response()


def on_end(project: Project, agent: Agent, event: Event, boundary: Boundary) -> Response:
    """Record the rest, and have what the next session will be given prepared in the background."""
    ending = {"ended": clock.now(), "was_cleared": event.source == CLEARED}
    sessions.update(project, event.session, **ending, is_owed_handoff=project.settings.auto_handoff)  # it may be killed
    is_recorded = False
    with boundary:
        is_recorded = _record(project, agent, event)
    # A container may stop with its client, and a script may read the file next. So the very first is waited for.
    if is_recorded and project.settings.auto_save_context == "on_end" and not os.path.exists(project.path(CONTEXT)):
        from recall.resume.current import current

        current(project)
    background.request(project)
    background.request_sync(project)
    return Response()


def _record(project: Project, agent: Agent, event: Event) -> bool:
    """Returns False if that would be slow. The transcript is then noted, for the background process to read."""
    is_plain = project.exists and project.settings.capture_history and not project.is_paused
    if not is_plain or not event.transcript or event.turns or event.piece:
        catch_up(project, agent.NAME, event)  # only this hook can tell what to record, or to keep out
        return True
    with suppress(Busy), locked(project).within(_PATIENCE):
        if not _is_slow(project):
            catch_up(project, agent.NAME, event)
            return True
    sessions.update(project, event.session, agent=agent.NAME, transcript=event.transcript)
    return False


def _is_slow(project: Project) -> bool:
    if files.size(project.path(HISTORY)) < _QUICK_BYTES:
        return False
    from recall.history.catalog import unlisted_bytes

    return backup.has_changed(project, backup.HISTORY_SEEN) or unlisted_bytes(project) > _QUICK_BYTES
