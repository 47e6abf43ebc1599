"""Finding stored sessions: those in the agents' own folders, and those in files that the user names."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Sequence

from recall import agents
from recall.agents.protocol import StoredSession
from recall.base.errors import RecallError

Report = Callable[[RecallError], object]

_HEAD_BYTES = 256 * 1024


def stored_sessions(folders: Sequence[str], skip: Report) -> Iterator[StoredSession]:
    """Every session that may be from one of `folders`, or from anywhere if there is none. Subagents' are left out."""
    for archive in map(agents.load_archive, agents.NAMES):
        for path in archive.find_files(folders):
            try:
                yield from (stored for stored in archive.list_sessions(path) if not stored.is_subagent)
            except (OSError, RecallError) as error:
                skip(unreadable(path, error))


def sessions_in(path: str) -> list[StoredSession]:
    """The sessions in a file of any agent's."""
    try:
        if os.path.exists(path) and not os.path.isfile(path):  # a pipe could not be read twice
            raise RecallError(f"Cannot read {path}: it is not a file", "Name a transcript, an export or a database.")
        with open(path, "rb") as stream:
            head = stream.read(_HEAD_BYTES)
        for archive in map(agents.load_archive, agents.ASKING_ORDER):
            if archive.is_own_file(path, head):
                return list(archive.list_sessions(path))
    except OSError as error:
        raise unreadable(path, error) from error
    raise RecallError(f"{path} is not a transcript that Recall knows", f"It reads those of {', '.join(agents.NAMES)}.")


def files_at(path: str) -> list[str]:
    """The path itself or, for a folder, the session files in and below it."""
    if not os.path.isdir(path):
        return [path]
    inside = (os.path.join(folder, name) for folder, _, names in os.walk(path) for name in names)
    wanted = tuple(suffix for traits in agents.all_traits() for suffix in traits.session_suffixes)
    skipped = tuple(suffix for traits in agents.all_traits() for suffix in traits.sidecar_suffixes)
    return sorted(each for each in inside if each.endswith(wanted) and not each.endswith(skipped))


def unreadable(path: str, error: OSError | RecallError) -> RecallError:
    if isinstance(error, RecallError):
        return error
    return RecallError(f"Cannot read {path}: {error.strerror or error}", "Check the path and its permissions.")
