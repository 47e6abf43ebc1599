"""Which project a session belongs to, going by the folder that it was recorded in."""

from __future__ import annotations

import os
from collections.abc import Sequence
from functools import cache

from recall.agents.protocol import StoredSession
from recall.base import files
from recall.base.drives import native
from recall.base.errors import RecallError
from recall.git.checkout import find_checkout, linked_worktrees
from recall.importing.discovery import Report, unreadable
from recall.store.excluded import excluding_pattern
from recall.store.opening import Excluded, open_project
from recall.store.project import Project


class Scope:
    """A project's folders. `former` are those that the user says it had before."""

    def __init__(self, project: Project, former: Sequence[str] = ()) -> None:
        self.project = project
        # As typed, for a path from another machine, and as a client on this one would have recorded it.
        self.former = [*former, *(os.path.realpath(native(folder)) for folder in former)]
        checkout = project.checkout
        self._worktrees = linked_worktrees(checkout) if checkout and project.root == checkout.main_top else []
        self.folders = [project.root, *self._worktrees, *self.former]
        self.holds = cache(self._holds)
        self.is_foreign = cache(self._is_foreign)

    def _holds(self, folder: str) -> bool:
        if any(files.is_inside(folder, former) for former in self.former):
            return True
        real = _real(folder)
        if not real or not any(files.is_inside(real, top) for top in self.folders):
            return False
        if not os.path.isdir(real) and any(files.is_inside(real, top) for top in self._worktrees):
            return True
        try:
            owner = _project_of(real)
        except (OSError, RecallError):
            return False  # this project could be opened, so that is another
        if self.project.checkout or (owner and (owner.checkout or owner.root == self.project.root)):
            return owner is not None and owner.root == self.project.root and owner.settings.capture_history
        return not files.holds_home(self.project.root) and not self._has_own_store(real)

    def _is_foreign(self, folder: str) -> bool:
        """Whether a session that moved to `folder` has gone on to another repository, not just into a submodule."""
        real = _real(folder)
        if real and excluding_pattern(self.project.settings.exclude, real):
            return True
        if not os.path.isdir(real) or any(files.is_inside(real, top) for top in self.folders):
            return False
        checkout = find_checkout(real)
        return checkout is not None and not files.holds_home(checkout.top) and not self.holds(folder)

    def _has_own_store(self, folder: str) -> bool:
        """Whether a folder below a project outside git belongs to a project of its own."""
        while len(folder) > len(self.project.root):
            if find_checkout(folder) or os.path.isdir(os.path.join(folder, self.project.settings.output_dir)):
                return True
            folder = os.path.dirname(folder)
        return False


def by_project(sessions: list[StoredSession], skip: Report) -> tuple[list[tuple[Project, list[StoredSession]]], int]:
    """Each project with its sessions, and the number of sessions that have no project any more."""
    by_folder: dict[str, list[StoredSession]] = {}
    for stored in sessions:
        by_folder.setdefault(stored.folder, []).append(stored)
    projects: dict[str, tuple[Project, list[StoredSession]]] = {}
    orphans = 0
    for folder, own in by_folder.items():
        try:
            if project := _project_of(folder):
                # Its handoff is to tell of the main checkout, and a worktree may have opted out by itself.
                main = open_project(project.root)
                if project.settings.capture_history or not main.settings.capture_history:
                    projects.setdefault(project.root, (main, []))[1].extend(own)
            else:
                orphans += len(own)
        except Excluded:
            continue
        except (OSError, RecallError) as error:
            skip(unreadable(folder, error))
    return [projects[root] for root in sorted(projects)], orphans


def _project_of(folder: str) -> Project | None:
    """The project that would record a session in `folder`. A deleted folder counts as part of its repository."""
    if not (real := _real(folder)):
        return None
    if not os.path.isdir(real):
        checkout = find_checkout(real)
        if checkout is None or files.holds_home(checkout.top):
            return None
    return open_project(real)


def _real(folder: str) -> str:
    """The real path; empty if `folder` is no absolute path on this system."""
    try:
        return os.path.realpath(folder) if os.path.isabs(folder) and "\0" not in folder else ""
    except (OSError, ValueError):
        return ""
