"""Taking what has been forgotten out of every history of the repository, and out of all that was made from them."""

from __future__ import annotations

import filecmp
import os
from contextlib import suppress

from recall.base import Progress, files
from recall.base.errors import RecallError
from recall.history import backup
from recall.history.backup.repair import mend
from recall.history.backup.saved_turns import OLD_LINK
from recall.history.backup.settle import mend_if_changed
from recall.history.catalog import Catalog
from recall.history.pieces import change_pieces, piece_of
from recall.history.rewrite import remove_summaries, remove_turns, summaries_taken_out
from recall.history.scan import scan_file
from recall.notes import caches
from recall.resume.preparing import prepare
from recall.search.index import indexing as index
from recall.store import cache, database, exclusions, faults
from recall.store.opening import locked
from recall.store.project import CACHE, CONTEXT, FORGOTTEN, HISTORY, LOCAL, Project


def histories(project: Project) -> list[str]:
    """The project's own first. A safe copy counts only where its history is gone: otherwise it holds nothing more."""
    paths = []
    for each in (project, *backup.others(project)):
        paths.append(each.path(HISTORY))
        if each.backup:
            paths.append(backup.path(each, backup.SET_ASIDE, HISTORY))
            if backup.has_changed(each, backup.HISTORY_SEEN):
                paths.append(backup.path(each, HISTORY))
    return paths


def cut_out(catalog: Catalog, ids: frozenset[str], sessions: frozenset[str]) -> None:
    """Remove these turns, and these sessions' titles and recaps. Call with the store locked.

    It goes by the catalog, so that a large history is not parsed again.
    """
    project = catalog.project
    path, copy = project.path(HISTORY), backup.path(project, HISTORY)
    going = catalog.places_of(ids)
    staying = [place for each in sessions for place in catalog.session_places(each) if place.header.turn.id not in ids]
    if any(next(scan_file(path, place.start), None) != place for place in going + staying):
        cache.remove(project, cache.INDEX)  # it is damaged, and would have other turns cut out
        for each in (copy, path) if project.backup else (path,):
            _clean(each, exclusions.load(project, FORGOTTEN).ids)
        backup.note_seen(project, backup.HISTORY_SEEN)
        return
    changes = summaries_taken_out(path, staying) + [(piece_of(place), b"") for place in going]
    if project.backup and os.path.isfile(copy):
        if os.path.isfile(path) and filecmp.cmp(path, copy, shallow=False):
            change_pieces(copy, changes)
        else:
            _clean(copy, exclusions.load(project, FORGOTTEN).ids)
    change_pieces(path, changes)
    backup.note_seen(project, backup.HISTORY_SEEN)


def sweep(project: Project, progress: Progress | None = None, *, is_cut: bool = False) -> None:
    """Clean every store of the repository. With `is_cut`, this project's history and its copy are clean already."""
    _sweep_store(project, progress, is_cut=is_cut)
    for other in backup.others(project):
        _sweep_store(other, progress, is_cut=False)
    with suppress(OSError):  # a sandbox reaches no other project, whose caches go by themselves once a note has changed
        caches.drop(project, everywhere=True)


def _clean(path: str, forgotten: frozenset[str]) -> None:
    remove_turns(path, forgotten)
    remove_summaries(path, forgotten)


def _sweep_store(project: Project, progress: Progress | None, *, is_cut: bool) -> None:
    forgotten = exclusions.load(project, FORGOTTEN).ids
    copies = [project.backup, backup.path(project, backup.SET_ASIDE)] if project.backup else []
    with locked(project, make_store=False):
        if project.exists:
            mend_if_changed(project)  # mending takes forgotten turns out of the history and its copy
            if not is_cut:
                remove_summaries(project.path(HISTORY), forgotten)
            if project.has_local_history or not is_cut:
                mend(project)  # which reaches the history that git tracks
        for folder in copies[1:] if project.exists else copies:
            _clean(os.path.join(folder, HISTORY), forgotten)
        for folder in filter(os.path.isdir, (project.store, project.path(LOCAL), *copies)):
            for name in os.listdir(folder):
                if name.endswith(files.TEMPORARY) or name == OLD_LINK:  # left by a crash, or by version 1.0.0
                    files.remove(os.path.join(folder, name))
        if project.backup and project.checkout:
            files.remove_tree(project.path(CACHE))
        cache.clear(project)
        with suppress(OSError, RecallError):
            faults.clear(faults.log_paths(project.root, project))
    has_context = os.path.exists(project.path(CONTEXT))
    if has_context or (project.exists and database.exists(project)):  # which also drops the memos that quote it
        prepare(project, progress, is_written=has_context)
    index.purge(project, progress)
