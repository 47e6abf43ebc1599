"""A status line runs this after every message, so it reads a few small files and never much of the history."""

from __future__ import annotations

import time
from argparse import ArgumentParser, Namespace
from typing import NamedTuple

from recall.agents.callers import recording_folder
from recall.base import clock, files
from recall.base.errors import RecallError
from recall.cli.terminal import print_json, suggesting
from recall.history import catalog
from recall.notes.inbox import count_waiting
from recall.store import faults
from recall.store.opening import Excluded, open_project
from recall.store.project import CONTEXT, Project
from recall.text.lines import counted

_MOST_READ_BYTES = 300_000
_AGES = (("d", 86_400), ("h", 3600), ("m", 60))


class Status(NamedTuple):
    state: str  # "recording", "paused", "off" or "blocked"
    turns: int | None = None  # unknown from a pull or an edit of a large history until the next hook
    digest_time: str | None = None
    digest_age_seconds: int | None = None
    notes_waiting: int = 0
    problem: str | None = None  # what blocks it


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print the same facts as JSON")


def run_in(folder: str, args: Namespace) -> None:
    try:
        status = _status(open_project(recording_folder(folder)))
    except Excluded:
        status = Status("off")
    except (RecallError, OSError) as error:  # no failure: a status line shows nothing of a command that fails
        status = Status("blocked", problem=faults.describe(error))
    if args.json:
        print_json(status._asdict())
    else:
        print(f"Recall: {' · '.join(_parts(status))}")


def _status(project: Project) -> Status:
    state = "off" if not project.settings.capture_history else "paused" if project.is_paused else "recording"
    if not project.exists:
        return Status(state, 0)
    turns = catalog.count_turns(project) if catalog.unlisted_bytes(project) < _MOST_READ_BYTES else None
    status = Status(state, turns, notes_waiting=count_waiting(project))
    if not (written := files.changed_at(project.path(CONTEXT))):
        return status
    return status._replace(digest_time=clock.from_epoch(written), digest_age_seconds=max(int(time.time() - written), 0))


def _parts(status: Status) -> list[str]:
    if status.problem:
        return ["not recording", suggesting("run `recall doctor`")]
    parts = [status.state]
    if status.turns is not None:
        parts.append(counted(status.turns, "turn"))
    if status.digest_age_seconds is not None:
        parts.append(f"handoff {_age(status.digest_age_seconds)}")
    if status.notes_waiting:
        parts.append(f"{counted(status.notes_waiting, 'note')} to review")
    return parts


def _age(seconds: int) -> str:
    return next((f"{seconds // size}{unit} old" for unit, size in _AGES if seconds >= size), "just made")
