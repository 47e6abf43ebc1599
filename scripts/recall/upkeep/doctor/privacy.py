"""Checks of the store's folder: that it can be written, and that no commit, build or other user gets at it."""

from __future__ import annotations

import glob
import os
import re
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from recall.base import files
from recall.git import tracking
from recall.history.backup import repair, saved_notes, staged
from recall.store.ignore_files import IgnoreFiles
from recall.store.opening import locked
from recall.store.project import GITIGNORE, HISTORY, NOTHING, Project
from recall.upkeep.doctor.finding import FAULT, FINE, NOTE, RUN_FIX, Finding

EXPOSURE = "Exposure"
_FILE_SERVER = re.compile(r"-m ?http\.server\b|\bphp[\d.]* .*-S |-run -e ?httpd\b|\bbusybox httpd\b")


def check_store(project: Project) -> Iterator[Finding]:
    """Whether its folder is writable, its owner's alone, and hidden from git unless it was shared."""
    if os.path.lexists(project.store) and not project.exists:
        yield Finding(FAULT, "Store", f"{project.store} is a file, not a folder", "Move it out of the way.")
        return
    folder = project.store if project.exists else project.root
    try:
        tempfile.TemporaryFile(dir=folder).close()
        if os.path.lexists(project.path(HISTORY)):
            open(project.path(HISTORY), "ab").close()
    except OSError as error:
        path = error.filename if error.filename == project.path(HISTORY) else folder
        message = f"Cannot write to {path}: {error.strerror}"
        yield Finding(FAULT, "Store", message, "Check its permissions and the disk.")
        return
    if not project.exists:
        yield Finding(FINE, "Store", f"None yet; the first session makes {project.store}")
        return
    problems = [*_check_tracking(project), *_check_mode(project)]
    yield from problems or [Finding(FINE, "Store", f"{project.store}, {_sharing(project)}")]


def _sharing(project: Project) -> str:
    if project.is_publishing:
        return "shared"
    if saved_notes.are_shared(project) and project.consent != NOTHING:
        return "notes shared"
    is_read = saved_notes.are_shared(project) or project.has_local_history
    return "private; what git tracks there is only read, until you run `recall share`" if is_read else "private"


def _check_tracking(project: Project) -> Iterator[Finding]:
    tracked = (project.checkout and tracking.in_index(project.store)) or set()
    if not os.path.exists(project.path(GITIGNORE)):
        message = f"{GITIGNORE} is missing, so git sees all of it"
        yield Finding(FAULT, "Store", message, RUN_FIX, lambda: locked(project))  # asking for the lock writes it
    elif names := staged.names(project):
        message = f"Memory of yours is staged for a commit, though you do not share it: {', '.join(names)}"
        yield Finding(FAULT, "Store", message, RUN_FIX, lambda: repair.mend_all(project))
    elif saved_notes.are_shared(project):
        if not project.is_shared and HISTORY in tracked:
            remedy = "`recall share --notes` prints the command that stops that."
            yield Finding(NOTE, "Store", "Only the notes are shared, but git still tracks the history", remedy)
    elif not project.is_shared and tracked:
        remedy = "Run `recall share`, or stop tracking it with `git rm -r --cached`."
        yield Finding(NOTE, "Store", "Git tracks it, but it is not shared, so your new turns stay out of git", remedy)


def _check_mode(project: Project) -> Iterator[Finding]:
    if os.name == "posix" and os.stat(project.store).st_mode & 0o077:
        message = "Other users of this machine can read it"
        yield Finding(NOTE, "Store", message, RUN_FIX, lambda: os.chmod(project.store, 0o700))


def check_builds(project: Project) -> Iterator[Finding]:
    """Whether a build, a deployment or a file server would give the memory away."""
    ignore_files = IgnoreFiles(project.root, project.store)
    for leak in ignore_files.leaks() if project.may_write else ():
        fix = None if leak.by_hand else partial(ignore_files.stop, leak)
        yield Finding(FAULT, EXPOSURE, ignore_files.describe(leak), leak.by_hand or RUN_FIX, fix)
    for process, folder in _file_servers() if project.exists else ():
        if files.is_inside(project.store, folder):
            message = f"Process {process} serves the files in {folder}, and so the memory too"
            yield Finding(FAULT, EXPOSURE, message, "Stop it, and serve a folder that holds only the site.")


def _file_servers() -> Iterator[tuple[str, str]]:
    """The id of each that is known to serve hidden files, and its folder. Only Linux tells."""
    for process in glob.glob("/proc/[0-9]*"):
        with suppress(OSError):  # it has ended, or is another user's
            words = files.decode_path(files.read(f"{process}/cmdline")).split("\0")
            if "-c" not in words and _FILE_SERVER.search(" ".join(words)):  # and not the shell that started it
                here = os.readlink(f"{process}/cwd")
                named = (os.path.join(here, word.rpartition("=")[2]) for word in words[1:] if word)
                yield os.path.basename(process), os.path.realpath(next(filter(os.path.isdir, named), here))
