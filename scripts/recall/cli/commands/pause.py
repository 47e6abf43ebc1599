"""`pause` and `unpause`."""

from __future__ import annotations

from argparse import Namespace

from recall.base import files
from recall.base.errors import RecallError
from recall.capture.live import catch_up
from recall.capture.pause import end_pause, secure_pause
from recall.history import backup
from recall.store import faults
from recall.store.opening import locked
from recall.store.project import PAUSE_SWITCH, Project


def run(project: Project, args: Namespace) -> None:
    if args.command == "pause":
        _pause(project)
        print("Recording is paused in this project. Nothing said from now until you unpause is ever stored.")
        return
    if was_paused := project.is_paused:
        with locked(project):
            catch_up(project)  # while still paused, so that all that was said meanwhile is marked as withheld
            end_pause(project)
    if not project.settings.capture_history:
        print('Not paused, but nothing is recorded while "capture_history" is false in recall.config.json.')
    else:
        print("Recording again, from the next prompt on." if was_paused else "Recording was not paused.")


def _pause(project: Project) -> None:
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
