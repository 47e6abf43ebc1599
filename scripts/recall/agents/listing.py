"""Looking through the folders in which clients keep their sessions."""

from __future__ import annotations

import os
import sys
import unicodedata
from collections.abc import Iterator, Sequence

from recall.agents.protocol import StoredSession
from recall.base import clock, files
from recall.base.errors import UnknownForm

# Clients cut a folder's name at 200 characters, and an emoji takes two.
_COMPARED_CHARS = 100


def settings_folder() -> str:
    """Where this system's desktop applications keep their settings."""
    if sys.platform == "win32":
        return os.environ.get("APPDATA") or os.path.expanduser("~/AppData/Roaming")
    if sys.platform == "darwin":
        return os.path.expanduser("~/Library/Application Support")
    return os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config")


def paths_in(folder: str, suffix: str = "") -> list[str]:
    """A folder's paths in reverse order, so that dated names are newest first; none if it cannot be listed."""
    try:
        return [path for path in reversed(files.paths_in(folder)) if path.endswith(suffix)]
    except OSError:
        return []


def named_after(parent: str, folders: Sequence[str]) -> Iterator[str]:
    """The paths in `parent` whose name could be the flattened path of one of `folders`, or of a folder below one."""
    spellings = (unicodedata.normalize(form, folder[:_COMPARED_CHARS]) for folder in folders for form in ("NFC", "NFD"))
    starts = tuple(map(letters_of, spellings)) or ("",)
    return (path for path in paths_in(parent) if letters_of(os.path.basename(path)).startswith(starts))


def letters_of(path: str) -> str:
    """A path's ASCII letters and digits in lower case, which are the same however a client flattens it."""
    return "".join(filter(str.isalnum, path.encode("ascii", "ignore").decode())).lower()


def session_in(
    path: str, agent: str, session: str, folder: str, started: str = "", *, is_subagent: bool = False
) -> Iterator[StoredSession]:
    """The session that has this file to itself. Only an empty file may name none."""
    if session:
        updated = clock.from_epoch(os.path.getmtime(path))
        yield StoredSession(agent, session, path, folder, started or updated, is_subagent, updated, files.stamp(path))
    elif os.path.getsize(path):
        remedy = "It may be damaged, very old, or newer than Recall."
        raise UnknownForm(f"Cannot read {path}: its first line names no session", remedy)
