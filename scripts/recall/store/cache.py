"""The files that Recall can make again. One that is missing, damaged or from elsewhere reads as absent."""

from __future__ import annotations

import json
import os
from typing import Any

from recall.base import files
from recall.store.project import CONTEXT, Project

# Increment it when the index's schema, its terms or the layout of a file below changes.
VERSION = 19

INDEX = "index.sqlite"  # see `store/database.py`. It is slow to make again, so `forget` cleans it in place
INDEX_SEAL = "index.json"

# What hooks print and search reads is prepared in these. They quote the memory, as does the log.
PREPARED = "prepared.json"
NOTES = "notes.json"
SEARCHABLE_NOTES = "searchable-notes.json"
GIVEN = "given.json"
LOG = "log"

# These hold nothing that anybody said.
FINGERPRINT = "fingerprint.json"
AUTHORS = "authors.json"
IMPORTED = "imported.json"
WORK_WANTED = "work-wanted"
UNINDEXED = "unindexed"  # is there while the search terms may be older than what is prepared
SYNC_WANTED = "sync-wanted"
WORDLESS = (INDEX_SEAL, FINGERPRINT, AUTHORS, IMPORTED, WORK_WANTED, UNINDEXED, SYNC_WANTED)


def path(project: Project, name: str) -> str:
    return os.path.join(project.cache, name)


def load(project: Project, name: str) -> Any:
    return json.loads(files.read_sealed(path(project, name)) or "null")


def save(project: Project, name: str, value: object) -> None:
    files.write_sealed(path(project, name), json.dumps(value, separators=(",", ":")).encode())


def remove(project: Project, name: str) -> None:
    for suffix in ("", "-journal") if name == INDEX else ("",):
        files.remove(path(project, name + suffix))


def clear(project: Project) -> None:
    """Remove everything that may quote the memory, whichever version wrote it, except the index."""
    for each in files.paths_in(project.cache):
        if os.path.basename(each) not in (*WORDLESS, INDEX, f"{INDEX}-journal"):
            (files.remove_tree if os.path.isdir(each) else files.remove)(each)


def drop_quotations(project: Project) -> None:
    """Call when memory has left the store. A `context.md` that only the user saves is theirs."""
    clear(project)
    if project.settings.auto_save_context == "on_end":
        files.remove(project.path(CONTEXT))
