"""Memory that a change of `output_dir`, or the loss of that setting, has put out of use."""

from __future__ import annotations

import os
from collections.abc import Iterator

from recall.history import backup
from recall.history.scan import scan_file
from recall.store.project import HISTORY, Project


def remarks(project: Project) -> Iterator[str]:
    """One for each such store. If this one has any of its turns, it was only renamed."""
    for other in (each for each in backup.others(project) if each.root == project.root):
        held = _turn_ids(backup.path(other, HISTORY))
        if held and held.isdisjoint(_turn_ids(project.path(HISTORY))):
            name = os.path.relpath(other.store, other.root).replace(os.sep, "/")
            yield f'Earlier memory was kept in {name}. To use it, set "output_dir" to "{name}" again.'


def _turn_ids(path: str) -> set[str]:
    return {place.header.turn.id for place in scan_file(path)}
