"""What every front does before it reads the memory: undo whatever git has done to it."""

from __future__ import annotations

from contextlib import suppress

from recall.base.errors import RecallError
from recall.history import backup
from recall.store.project import Project


def settled(project: Project) -> Project:
    """A store that cannot be mended now can still be read, and the next hook reports the cause."""
    if not backup.is_settled(project):
        from recall.history.backup.repair import mend_all

        with suppress(OSError, RecallError):
            mend_all(project)
    return project


def mend_if_changed(project: Project) -> None:
    """For the history alone, with the store locked. Unlike `settled`, it raises if that cannot be mended."""
    if not project.is_read_only and backup.has_changed(project, backup.HISTORY_SEEN):
        from recall.history.backup.repair import mend

        mend(project)
