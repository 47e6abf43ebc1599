"""An exclusive lock held by the operating system, which lets go of it when a process dies."""

from __future__ import annotations

import errno
import os
import sys
import time
from _thread import RLock

from recall.base.errors import RecallError
from recall.base.files import PRIVATE

DEADLINE = 5.0  # seconds; a holder needs milliseconds, and a hook must not keep the user waiting
_POLL_SECONDS = 0.004

# The system's lock belongs to the whole process, so its threads take turns here first.
_threads = RLock()
_held: set[str] = set()


class Busy(RecallError):
    def __init__(self) -> None:
        super().__init__("Another Recall process is using the store", "Nothing is lost; try again in a moment.")


class FileLock:
    """A context manager. The thread that holds it may take it again."""

    def __init__(self, path: str) -> None:
        self._path = path
        self._descriptor: int | None = None
        self._patience = DEADLINE

    def within(self, seconds: float) -> FileLock:
        """Give up sooner than usual."""
        self._patience = seconds
        return self

    def __enter__(self) -> None:
        if not _threads.acquire(timeout=self._patience):
            raise Busy
        try:
            if self._path not in _held:
                self._descriptor = _acquire(self._path, self._patience)
                _held.add(self._path)
        except BaseException:
            _threads.release()
            raise

    def __exit__(self, *_: object) -> None:
        if self._descriptor is not None:
            _held.remove(self._path)
            os.close(self._descriptor)
            self._descriptor = None
        _threads.release()


def let_others_in() -> None:
    """Call between the steps of long work, with the lock released, so that a process that waits for it gets it."""
    time.sleep(3 * _POLL_SECONDS)


def _acquire(path: str, patience: float) -> int:
    descriptor = os.open(path, os.O_RDWR | os.O_CREAT, PRIVATE)
    give_up = time.monotonic() + patience
    try:
        while not _try_lock(descriptor, path):
            if time.monotonic() > give_up:
                raise Busy
            time.sleep(_POLL_SECONDS)
    except BaseException:
        os.close(descriptor)
        raise
    return descriptor


def _try_lock(descriptor: int, path: str) -> bool:
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        else:
            os.lockf(descriptor, os.F_TLOCK, 0)
    except OSError as error:
        if error.errno in (errno.EACCES, errno.EAGAIN):
            return False
        cause = f"The file system of {os.path.dirname(path)} cannot lock files ({error.strerror})"
        remedy = "Recall needs locks: turn them on for that mount, or keep the project on a local disk."
        raise RecallError(cause, remedy) from error
    return True
