"""Which notes and hints a session or one of its subagents has been given, so that none is given twice."""

from __future__ import annotations

from collections.abc import Iterable
from zlib import crc32

from recall.store import sessions
from recall.store.project import Project


def untold(project: Project, session: str, subagent: str, lines: Iterable[str]) -> list[str]:
    told = sessions.load(project, session).told.get(subagent, ())
    return [line for line in lines if _checksum(line) not in told]


def note(project: Project, session: str, subagent: str, lines: Iterable[str], *, afresh: bool = False) -> None:
    """`afresh` is for a session that has lost what it was given."""
    told = sessions.load(project, session).told
    checksums = dict.fromkeys([*(() if afresh else told.get(subagent, ())), *map(_checksum, lines)])
    sessions.update(project, session, told={**told, subagent: list(checksums)})


def _checksum(line: str) -> str:
    """Of the whole line, so that a note that has changed is given again."""
    return f"{crc32(line.encode('utf-8', 'replace')):08x}"
