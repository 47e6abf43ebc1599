"""What the background process does. See `background.py`."""

from __future__ import annotations

import os
from contextlib import suppress

from recall.base import file_lock, files
from recall.base.errors import RecallError
from recall.capture.live import catch_up
from recall.hooks.background import PREPARE, is_wanted, only_worker, request, request_sync
from recall.hooks.boundary import Boundary
from recall.resume import prepared
from recall.resume.preparing import bring_up_to_date
from recall.store import cache, known_projects, sessions
from recall.store.ignore_files import IgnoreFiles
from recall.store.opening import open_project
from recall.store.project import LOCK, Project

_PATIENCE = 120  # seconds, for the store's lock


def main(folder: str, job: str) -> None:
    file_lock.DEADLINE = _PATIENCE
    work(folder, job)


def work(folder: str, job: str) -> None:
    # These mean that the project is gone, or that another process does the work.
    with suppress(OSError, RecallError):
        while is_wanted(project := open_project(folder)._replace(may_make_store=False), job):
            with only_worker(project, job):
                wanted = cache.path(project, job)
                stamp = files.stamp(wanted)
                _work_or_log(project, job)
                if files.stamp(wanted) == stamp:
                    files.remove(wanted)


def _work_or_log(project: Project, job: str) -> None:
    with Boundary(project.top, project):
        try:
            (_catch_up_and_prepare if job == PREPARE else _sync)(project)
        except Exception:
            if os.path.exists(project.path(LOCK)):  # or else it has been deleted, and a log would bring a folder back
                raise


def _sync(project: Project) -> None:
    from recall.team.sync import automatic

    if project.settings.auto_sync:
        automatic.run(project)
        if prepared.is_behind(project):
            request(project)


def _catch_up_and_prepare(project: Project) -> None:
    catch_up(project)
    sessions.retire(project)
    known_projects.register(project)  # it may have been moved
    IgnoreFiles(project.root, project.store).update()  # hooks look through fewer folders
    bring_up_to_date(project)
    if any(record.is_owed_handoff for record in sessions.live(project)):
        from recall.resume.written.by_command import write_next_owed

        while write_next_owed(project):
            request_sync(project)
            bring_up_to_date(project)
