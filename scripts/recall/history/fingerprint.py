"""Telling whether the history has changed, and whether it has only grown, without reading it again."""

import os
from contextlib import suppress
from typing import NamedTuple
from zlib import crc32

from recall import RULES
from recall.base import files
from recall.store import cache
from recall.store.project import FORGOTTEN, HISTORY, Project


class Fingerprint(NamedTuple):
    """It goes by the content, so it outlasts a `touch` or a copy."""

    size: int = 0
    checksum: int = 0
    hidden: str = ""  # changes when something is forgotten, or redaction comes to find more


def fingerprint(project: Project) -> Fingerprint:
    path = project.path(HISTORY)
    stamp, known = files.stamp(path), cache.load(project, cache.FINGERPRINT)
    if known and known[0] == stamp:
        size, checksum = known[1:]
    else:
        size = files.size(path)
        checksum = _checksum(path, 0, size, 0)
        with suppress(OSError):  # it is only worked out again
            cache.save(project, cache.FINGERPRINT, [stamp, size, checksum])
    lists = (project.path(FORGOTTEN), os.path.join(project.safe_folder, FORGOTTEN))
    return Fingerprint(size, checksum, " ".join([*map(files.stamp, lists), str(rules_checksum(project))]))


def rules_checksum(project: Project) -> int:
    """Older blocks are redacted as they are read, so what the history says depends on the rules too."""
    return crc32(ascii((RULES, project.settings.redact, project.settings.redact_patterns)).encode())


def history_stamp(project: Project) -> str:
    """The fingerprint as text; blank if there is no store."""
    return " ".join(map(str, fingerprint(project))) if project.exists else ""


def has_only_grown(project: Project, since: Fingerprint) -> bool:
    """The old checksum, carried on over the new bytes, gives today's only if the old bytes are as they were."""
    now = fingerprint(project)
    if since.hidden != now.hidden or since.size > now.size:
        return False
    return _checksum(project.path(HISTORY), since.size, now.size, since.checksum) == now.checksum


def note_appended(project: Project, before: Fingerprint, data: bytes) -> None:
    """Spare the next reader the whole file. Call with the store locked."""
    stamp = files.stamp(project.path(HISTORY))
    if os.path.getsize(project.path(HISTORY)) == before.size + len(data):
        cache.save(project, cache.FINGERPRINT, [stamp, before.size + len(data), crc32(data, before.checksum)])


def _checksum(path: str, start: int, end: int, checksum: int) -> int:
    if start < end:
        with open(path, "rb") as stream:
            stream.seek(start)
            for data in files.chunks(stream, end):
                checksum = crc32(data, checksum)
    return checksum
