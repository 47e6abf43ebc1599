"""Recording at the end of a turn or a session, without keeping the user waiting."""

from __future__ import annotations

from recall.agents.protocol import Agent, Event
from recall.base import files
from recall.base.file_lock import Busy
from recall.capture.live import catch_up
from recall.history import backup
from recall.store import sessions
from recall.store.opening import locked
from recall.store.project import HISTORY, Project

_QUICK_BYTES = 2_000_000  # of history, which is mended or scanned in a tenth of a second
_PATIENCE = 0.3  # seconds, for the store's lock


def record(project: Project, agent: Agent, event: Event) -> bool:
    """Returns False if that would be slow. The transcript is then noted, for the background process to read."""
    is_plain = project.exists and project.settings.capture_history and not project.is_paused
    if not is_plain or not event.transcript or event.turns or event.piece:
        catch_up(project, agent.NAME, event)  # only this hook can tell what to record, or to keep out
        return True
    try:
        with locked(project).within(_PATIENCE):
            if not _is_slow(project):
                catch_up(project, agent.NAME, event)
                return True
    except Busy:
        pass
    sessions.update(project, event.session, agent=agent.NAME, transcript=event.transcript)
    return False


def _is_slow(project: Project) -> bool:
    if files.size(project.path(HISTORY)) < _QUICK_BYTES:
        return False
    from recall.history.catalog import unlisted_bytes

    return backup.has_changed(project, backup.HISTORY_SEEN) or unlisted_bytes(project) > _QUICK_BYTES
