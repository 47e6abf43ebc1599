"""Work that no hook waits for: a process that does it and exits. It is optional, since a start does what is missing.

A hook asks for a job by writing a file, and starts a process unless one holds that job's lock. That one looks at the
request again after it has let go of the lock, so none is lost. Syncing is a job of its own, so that nothing waits for
the network, and a sync does not wait for a model.
"""

from __future__ import annotations

import os
import sys
from contextlib import suppress

import recall
from recall.base import files
from recall.base.file_lock import Busy, FileLock
from recall.store import cache, state
from recall.store.project import Project

_PROGRAM = "import sys; sys.path[0] = sys.argv[1]; from recall.hooks.worker import main; main(*sys.argv[2:])"

# Each job is named for the file that asks for it.
PREPARE, SYNC = cache.WORK_WANTED, cache.SYNC_WANTED
_LOCKS = {PREPARE: state.WORK_LOCK, SYNC: state.SYNC_LOCK}


def request(project: Project, job: str = PREPARE) -> None:
    if not project.exists or project.is_read_only:
        return
    files.replace(cache.path(project, job), b"")
    with suppress(Busy):
        with only_worker(project, job):
            pass
        _start(project.top, job)


def request_sync(project: Project) -> None:
    if project.settings.auto_sync and project.is_synced:
        request(project, SYNC)


def is_wanted(project: Project, job: str = PREPARE) -> bool:
    """True while the work is being done, and after its process was killed."""
    return os.path.exists(cache.path(project, job))


def only_worker(project: Project, job: str = PREPARE) -> FileLock:
    return FileLock(state.path(project, _LOCKS[job])).within(0.02)


def _start(folder: str, job: str) -> None:
    """Apart from the client, which waits for a hook's pipes and kills its process group."""
    import subprocess

    package_folder = os.path.dirname(os.path.dirname(os.path.abspath(recall.__file__)))
    flags = 0
    if sys.platform == "win32":
        flags = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
    subprocess.Popen(
        [sys.executable, "-c", _PROGRAM, package_folder, folder, job],
        cwd=os.sep,  # Windows cannot delete a folder that a process is in
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
        creationflags=flags,
    )
