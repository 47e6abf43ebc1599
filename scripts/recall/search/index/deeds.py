"""Keys by which a turn is found from what it did: the file that it changed, the commit that it made, its branch.

Increment `cache.VERSION` when they change.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from recall.base.ids import stable_id
from recall.base.turn import COMMIT, FILE, PULL_REQUEST, PUSH, RENAMED, Entry, Turn, standing

ANY = "any"  # every turn has this key
SAVED = "saved"  # and every turn with a commit or a pull request has this
NAMED = "named"  # the user gave the session a title
END_OF_TIME = "~"  # sorts after any stored time

_SHORTEST_HASH = 7


class Deed(NamedTuple):
    key: str
    time: str
    turn: str


def file_key(path: str) -> str:
    return stable_id(FILE, path)


def hash_key(commit: str) -> str:
    return stable_id("hash", commit[:_SHORTEST_HASH])


def subject_key(subject: str) -> str:
    return stable_id("subject", subject)


def pull_request_key(address: str) -> str:
    """By its number, which is all that a commit's subject gives."""
    return stable_id(PULL_REQUEST, address.rpartition("/")[2].lstrip("#"))


def branch_key(branch: str) -> str:
    return stable_id("branch", branch)


def saved_key(branch: str) -> str:
    return stable_id(SAVED, branch)


def deeds_of(turns: Iterable[Turn]) -> set[Deed]:
    """A turn that was undone has none."""
    usable = (turn for turn in standing(turns) if (turn.time + turn.id).isascii())  # SQLite cannot hold all text
    return {Deed(key, turn.time, turn.id) for turn in usable for key in _keys(turn)}


def keys_of_entry(entry: Entry) -> list[str]:
    if entry.kind == COMMIT:
        return [hash_key(entry.detail), subject_key(entry.text)]
    key = {FILE: file_key, PULL_REQUEST: pull_request_key, PUSH: branch_key}.get(entry.kind)
    return [key(entry.text)] if key else []


def _keys(turn: Turn) -> Iterator[str]:
    yield from (ANY, branch_key(turn.branch))
    for entry in turn.entries:
        yield from keys_of_entry(entry)
        if entry.kind in (COMMIT, PULL_REQUEST):
            yield from (SAVED, saved_key(turn.branch))
        elif entry.status == RENAMED:
            yield NAMED
