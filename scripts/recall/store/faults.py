"""The log of what went wrong, and which of it the user has yet to be told."""

import errno
import json
import os
import time
from typing import NamedTuple, Optional

from recall.base import clock, files
from recall.base.errors import RecallError
from recall.base.ids import stable_id
from recall.base.user_folder import user_folder
from recall.git.checkout import find_checkout
from recall.store import cache
from recall.store.project import Project

_KEPT = 50
_QUIET_SECONDS = 24 * 3600  # a fault that lasts is told again the next day, rather than never


class Fault(NamedTuple):
    time: str
    message: str
    trace: str = ""
    is_error: bool = True
    told: str = ""  # when the user last saw it


def explain(error: BaseException) -> tuple[str, str]:
    """The cause and the remedy."""
    if isinstance(error, RecallError):
        return error.cause, error.remedy
    if isinstance(error, OSError) and error.strerror:
        path = str(error.filename2 or error.filename or "a file")
        name = path.rsplit(".", 2)[0] if path.endswith(files.TEMPORARY) else path
        remedy = "Free some disk space." if is_disk_full(error) else "Check that path and its permissions."
        return f"Cannot use {name}: {error.strerror}", remedy
    return f"Unexpected {type(error).__name__}: {str(error)[:200]}", "This is a bug; `recall doctor` names its log."


def is_disk_full(error: BaseException) -> bool:
    return isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def describe(error: BaseException) -> str:
    return str(RecallError(*explain(error)))


def log_paths(folder: str, project: Optional[Project]) -> list[str]:
    """Where the log of the project in `folder` is kept: in its store, or, if that is the trouble, with the user."""
    folder = os.path.realpath(folder)
    checkout = project.checkout if project else find_checkout(folder)
    fallback = os.path.join(user_folder(), "logs", f"{stable_id(checkout.main_top if checkout else folder)}.log")
    return [cache.path(project, cache.LOG), fallback] if project and not project.is_read_only else [fallback]


def log_error(paths: list[str], error: BaseException) -> bool:
    trace = ""
    if not isinstance(error, (RecallError, OSError)):
        import traceback

        trace = "".join(traceback.format_tb(error.__traceback__))
    return log(paths, describe(error), trace)


def log(paths: list[str], message: str, trace: str = "", *, is_error: bool = True) -> bool:
    """False if there was nowhere to write it."""
    from recall.redact import redact

    message = redact(message)
    faults = read(paths)
    told = max((fault.told for fault in faults if fault.message == message), default="")
    is_fresh = told > clock.from_epoch(time.time() - _QUIET_SECONDS)
    others = [fault for fault in faults if fault.message != message]
    return _write(paths, [*others, Fault(clock.now(), message, trace, is_error, told if is_fresh else "")])


def tell(project: Project, message: str) -> None:
    """Leave a notice that is no error, for the next hook to show."""
    log(log_paths(project.root, project), message, is_error=False)


def take_untold(paths: list[str]) -> list[str]:
    faults = read(paths)
    untold = [fault.message for fault in faults if not fault.told]
    if untold:
        _write(paths, [fault._replace(told=fault.told or clock.now()) for fault in faults])
    return untold


def withdraw(paths: list[str], opening: str) -> None:
    """Drop the faults that begin so, since they are over."""
    faults = read(paths)
    if (kept := [fault for fault in faults if not fault.message.startswith(opening)]) != faults:
        _write(paths, kept)


def clear(paths: list[str]) -> None:
    for path in paths:
        files.remove(path)


def read(paths: list[str]) -> list[Fault]:
    latest: dict[str, Fault] = {}
    for path in paths:
        try:
            faults = [Fault(**json.loads(line)) for line in files.read(path).splitlines()]
        except (OSError, ValueError, TypeError):
            continue
        for fault in faults:
            if all(isinstance(text, str) for text in (fault.time, fault.message, fault.told)):
                latest[fault.message] = max(fault, latest.get(fault.message, fault), key=lambda f: (f.time, f.told))
    return sorted(latest.values(), key=lambda fault: fault.time)


def _write(paths: list[str], faults: list[Fault]) -> bool:
    content = "".join(f"{json.dumps(fault._asdict())}\n" for fault in faults[-_KEPT:]).encode()
    for path in paths:
        try:
            if path == paths[-1]:
                files.make_folder(os.path.dirname(path))
            files.replace(path, content)
        except OSError:
            continue
        return True
    return False
