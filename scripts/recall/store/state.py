"""The folder beside the cache for what Recall has observed and cannot work out again. Nothing in it quotes anybody."""

from __future__ import annotations

import json
import os
from contextlib import suppress
from typing import Any

from recall.base import files
from recall.store.project import Project

# Beside these it has the sessions' records: see `sessions.py`.
TIES_CHANGED = "ties-changed"  # is written anew whenever a session takes up a thread
IMPORT_OFFERED = "import-offered"
HABITS_TOLD = "habits-told.json"  # the ids of their wordings
SILENCES = "silences.json"  # when the agents' stores were last looked at, and what the user was told
USAGE = "usage"
OLDER_USAGE = "usage.old"
MARK = "mark"  # tells a project that was moved from a new one
MODEL_CALLS = "model-calls.json"  # that "auto_handoff" has made today
WORK_LOCK = "work.lock"  # is held by the background process
SYNC_LOCK = "auto-sync.lock"  # and by the one that syncs
LAST_SYNC = "last-sync.json"
ARRIVALS = "arrivals.json"  # which sessions syncs have added to, and when
SYNC_REMARKS = "sync-remarks.json"  # the hashes of those that "auto_sync" has passed on
FORGETTING = "forgetting"  # is there while a `forget` has work left


def path(project: Project, *names: str) -> str:
    return os.path.join(project.state, *names)


def load(project: Project, path: str) -> Any:
    """None if it is missing or damaged. No clone brings git's own folder, so there it counts without its seal."""
    data = files.read(path).partition(b"\n")[2] if project.backup and project.checkout else files.read_sealed(path)
    with suppress(ValueError):
        return json.loads(data)


def save(path: str, value: object) -> None:
    files.write_sealed(path, json.dumps(value, separators=(",", ":")).encode())
