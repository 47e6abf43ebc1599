"""The commands that turn the recording off and on."""

from __future__ import annotations

from recall.base import files
from recall.base.errors import RecallError
from recall.capture.live import catch_up
from recall.capture.pause import end_pause, secure_pause
from recall.history import backup
from recall.store import faults
from recall.store.opening import locked
from recall.store.project import PAUSE_SWITCH, Project


def pause(project: Project) -> None:
    """Record what was said so far, then pause. Afterwards it could not be told from what is said under the pause."""
    try:
        with locked(project):
            if not project.is_paused:
                _record_then_pause(project)
    except (OSError, RecallError) as error:
        cause, remedy = faults.explain(error)
        if project.is_paused:
            raise RecallError(f"Recording is paused, but something else failed. {cause}", remedy) from error
        raise RecallError(f"Recording is NOT paused. {cause}", f"{remedy} Then pause again.") from error


def unpause(project: Project) -> None:
    if project.is_paused:
        with locked(project):
            catch_up(project)  # while still paused, so that all that was said meanwhile is marked as withheld
            end_pause(project)


def _record_then_pause(project: Project) -> None:
    """Only a full disk prevents the pause. Other trouble, such as an unreadable transcript, might never clear."""
    failure = None
    try:
        for each in (project, *backup.others(project)):  # the pause is theirs too
            if each.exists:
                catch_up(each)
    except (OSError, RecallError) as error:
        if faults.is_disk_full(error):
            raise
        failure = error
    files.replace(project.path(PAUSE_SWITCH), b"")
    secure_pause(project)
    if failure:
        raise failure
