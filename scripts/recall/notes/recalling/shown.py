"""Which notes each session has been given, so that none is given twice. It holds checksums, never text."""

from __future__ import annotations

from zlib import crc32

from recall.ids import stable_id
from recall.notes import caches
from recall.store.project import Project, locked

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

_FILE = "notes-shown.json"
_KEPT = 200  # sessions and subagents


def unseen(project: Project, listener: str, lines: Iterable[str]) -> list[str]:
    seen = (caches.load(project, _FILE) or {}).get(stable_id(listener), ())
    return [line for line in lines if _mark(line) not in seen]


def record(project: Project, listener: str, lines: Iterable[str], *, afresh: bool = False) -> None:
    """`afresh` is for a session that has lost what it was given."""
    if not caches.may_write(project):
        return
    with locked(project):
        listeners = caches.load(project, _FILE) or {}
        before = listeners.pop(stable_id(listener), [])
        listeners[stable_id(listener)] = sorted({*(() if afresh else before), *map(_mark, lines)})
        caches.save(project, _FILE, dict(list(listeners.items())[-_KEPT:]))


def _mark(line: str) -> int:
    """A note that has changed is news again."""
    return crc32(line.encode("utf-8", "replace"))
