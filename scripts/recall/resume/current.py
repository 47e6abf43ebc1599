"""The threads and the know-how as they are now."""

from __future__ import annotations

from recall.base import Progress, files
from recall.base.file_lock import Busy
from recall.resume.prepared import Prepared, if_current
from recall.store.project import CONTEXT, Project


def current(project: Project, progress: Progress | None = None) -> Prepared:
    """Worked out afresh if they are out of date. Then `context.md` is written too, if the settings allow."""
    if prepared := if_current(project):
        return prepared
    from recall.resume.preparing import prepare  # it brings the handoff and the history, which most starts do without

    try:
        return prepare(project, progress)
    except Busy:  # a process has stalled with the lock. Reading needs none, though nothing can then be kept
        aside = prepare(project._replace(is_read_only=True, backup=""), progress)
        return aside._replace(context_stamp=files.stamp(project.path(CONTEXT)))
