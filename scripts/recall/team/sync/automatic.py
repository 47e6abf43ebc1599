"""The sync that "auto_sync" runs. Nobody is there to answer, so it sends only what the user has agreed to."""

from __future__ import annotations

import re
from contextlib import suppress

from recall.base.errors import RecallError
from recall.base.file_lock import Busy
from recall.base.ids import stable_id
from recall.git.mirror import GitFailed
from recall.git.transport import NOBODY
from recall.redact import redact
from recall.store import faults, last_sync
from recall.store import state as observed
from recall.store.project import Project
from recall.team.sync import remote, state
from recall.team.sync.exchange import CutShort, Request, sync
from recall.team.sync.state import State, widest
from recall.team.sync.traffic import Outgoing, Traffic
from recall.text.lines import one_line

_MOST_LINES = 5
_ASK = "Run `recall sync`, which shows what would leave, and asks."


def run(project: Project) -> None:
    """What the user should know goes to the log, from which the next hook tells it."""
    remarks: list[str] = []
    try:
        _sync(project, remarks)
    except (Busy, CutShort):
        pass  # the user is at work on the memory, and the next start or end syncs again
    except RecallError as failure:
        if project.exists and not (isinstance(failure, GitFailed) and failure.is_offline):
            _log_failure(project, failure)
    _log_once(project, remarks)


def _sync(project: Project, remarks: list[str]) -> None:
    last, arrived = _last_state(project), Traffic()
    agreed = widest(last.consent, last.ahead)
    if not (agreed or last.taken):
        if last_sync.when(project):  # the remote has another address now, or its ref was replaced
            raise _not_agreed()
        return

    def agrees(address: str, outgoing: Outgoing) -> bool:
        return bool(agreed) and not outgoing.is_repeat

    def joins(address: str, names: list[str]) -> str:
        raise RecallError(f"{address} holds memory that may be this project's", "Run `recall sync`, which asks.")

    request = Request("", "", agreed or last.taken, NOBODY, joins, agrees, lambda address: False, lambda *_: None)
    try:
        _, outgoing, is_held_back = sync(project, request, arrived)
    finally:
        remarks += arrived.remarks
    remarks += [] if is_held_back else outgoing.remarks
    if is_held_back and not agreed:
        remarks.append(f"Nothing of yours is sent yet. {_ASK}")
    elif outgoing.leaks:
        places = one_line("; ".join(outgoing.leaks[:_MOST_LINES]), 400)
        raise RecallError(
            "Nothing was sent, since the scan found a likely secret",
            f"Edit it out, or remove it with `recall forget`: {places}.",
        )
    elif is_held_back:
        raise _not_agreed()
    elif outgoing.refusal:
        raise outgoing.refusal


def _last_state(project: Project) -> State:
    with suppress(RecallError):  # there is no such remote
        if project.checkout and project.backup:
            return state.load(project, remote.url_of(project.checkout, remote.chosen(project.checkout)))
    return State()


def _not_agreed() -> RecallError:
    return RecallError("The remote, or its memory, is no longer the one that you agreed to", _ASK)


def _log_failure(project: Project, failure: RecallError) -> None:
    """One that differs only in its numbers, such as a port or a request's id, is the same, and is not told again."""
    paths, message = faults.log_paths(project.top, project), redact(f"{last_sync.FAILED} {failure}")
    earlier = (each.message for each in faults.read(paths) if _wording(each.message) == _wording(message))
    if not (same := next(earlier, "")):
        faults.withdraw(paths, last_sync.FAILED)
    faults.log(paths, same or message)


def _wording(message: str) -> str:
    return re.sub(r"\b\w*\d\w*\b", "", message)


def _log_once(project: Project, remarks: list[str]) -> None:
    """A sync makes some remarks every time."""
    path = observed.path(project, observed.SYNC_REMARKS)
    told = observed.load(project, path) or []
    if new := [remark for remark in dict.fromkeys(remarks) if stable_id(remark) not in told]:
        lines = [one_line(remark, 400) for remark in new[:_MOST_LINES]]
        lines += [f"… and {len(new) - _MOST_LINES:,} more"] if new[_MOST_LINES:] else []
        message = "From the automatic sync: " + "\n".join(lines)
        faults.log(faults.log_paths(project.top, project), message, is_error=False)
        observed.save(path, [*told, *map(stable_id, new)])
