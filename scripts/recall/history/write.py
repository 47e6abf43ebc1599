"""Adding blocks to the history. Call everything here with the store locked."""

from __future__ import annotations

import errno
import os

from recall.base import files
from recall.history import backup
from recall.history.backup.settle import mend_if_changed
from recall.history.blocks import Block, lead_in, write_block
from recall.history.catalog import Catalog
from recall.history.fingerprint import fingerprint, note_appended
from recall.history.scan import Place
from recall.store import exclusions
from recall.store.project import HISTORY, SYNCED, Project


def open_catalog(project: Project) -> Catalog:
    mend_if_changed(project)
    return Catalog(project)


def append_blocks(catalog: Catalog, blocks: list[Block], *, is_synced: bool = False) -> None:
    """What came by sync is never added to a history that git tracks: the same turns may come with the next pull."""
    if not blocks:
        return
    project = catalog.project
    path = project.path(HISTORY)
    if project.is_read_only:  # the file itself may be writable, but its lock is not held
        raise OSError(errno.EACCES, os.strerror(errno.EACCES), project.store)
    if is_synced:
        exclusions.secure(project, SYNCED, [block.turn.id for block in blocks])
    written = [write_block(block) for block in blocks]
    before, lead = fingerprint(project), lead_in(path)
    data = lead + b"\n".join([*written, b""])
    position = files.append(path, data) + len(lead)
    note_appended(project, before, data)
    # Should one of these fail, the history does not count as seen, and mending makes up for it.
    if project.backup:
        _append(backup.path(project, HISTORY), written)
    if project.is_publishing and not is_synced:
        _append(project.shared_path(HISTORY), [write_block(block, stitched=True) for block in blocks])
    backup.note_seen(project, backup.HISTORY_SEEN)
    places = []
    for block, data in zip(blocks, written):
        places.append(Place(position, position + len(data), block))
        position += len(data) + 1
    catalog.add(places)


def _append(path: str, blocks: list[bytes]) -> None:
    files.append(path, lead_in(path) + b"\n".join([*blocks, b""]))
