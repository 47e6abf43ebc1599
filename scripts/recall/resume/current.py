"""The threads and the know-how as they are now."""

from __future__ import annotations

from recall.base import Progress
from recall.resume.prepared import Prepared, if_current
from recall.store.project import Project


def current(project: Project, progress: Progress | None = None) -> Prepared:
    """Worked out afresh if they are out of date. Then `context.md` is written too, if the settings allow."""
    if prepared := if_current(project):
        return prepared
    from recall.resume.preparing import prepare  # it brings the digest and the history, which most starts do without

    return prepare(project, progress)
