"""Opening a project: finding its store, checking that it is safe to use, and taking its lock."""

import os
from typing import Optional

from recall.base import files
from recall.base.errors import RecallError
from recall.base.file_lock import FileLock
from recall.git.checkout import Checkout, find_checkout, lost_worktree
from recall.store import settings
from recall.store.project import (
    CONTEXT,
    ENDED,
    EVERYTHING,
    GITIGNORE,
    HISTORY,
    LOCK,
    NOTES,
    PLACE,
    Project,
    is_writable,
    safe_places,
)
from recall.store.settings import Settings


class Excluded(RecallError):
    def __init__(self, folder: str, pattern: str) -> None:
        cause = f'Recall does nothing in {folder}, since "exclude" lists {pattern!r}'
        super().__init__(cause, f"To use it there, change {settings.user_file()}.")


class Deleted(RecallError):
    def __init__(self, store: str) -> None:
        super().__init__(f"{store} has been deleted", "The next turn begins a new one.")


def open_project(folder: str, *, even_if_excluded: bool = False) -> Project:
    """The project that `folder` belongs to. Writes nothing."""
    folder = os.path.realpath(folder)
    checkout = find_checkout(folder)
    users, warnings = settings.of_user()
    if users.exclude and not even_if_excluded:
        from recall.store.excluded import excluding_pattern

        if pattern := excluding_pattern(users.exclude, folder, checkout.main_top if checkout else folder):
            raise Excluded(folder, pattern)
    top = checkout.top if checkout else folder
    project = _project_at(top, checkout, users, top)
    if checkout and checkout.main_top != top and not _is_worktrees_own(project, checkout):
        opted_out = not project.settings.capture_history
        is_bare = checkout.main_top == checkout.common_dir
        project = _project_at(checkout.main_top, checkout, users, top if is_bare else checkout.main_top)
        if opted_out:
            project = project._replace(settings=project.settings._replace(capture_history=False))
    if not checkout and not project.exists and (lost := lost_worktree(folder)):  # it could not see its project's pause
        raise RecallError(
            f"{lost} is a worktree whose repository has moved, so nothing is recorded there",
            "Run `git worktree repair` in the repository. If that is gone, delete the worktree's file `.git`.",
        )
    _refuse_links(project.store)
    overrules = project.settings.capture_history and not users.capture_history
    return project._replace(warnings=warnings + project.warnings, overrules_opt_out=overrules)


def locked(project: Project, *, make_store: bool = True) -> FileLock:
    """Give the lock that every change is made under. A change to the caches alone needs no store."""
    if not project.may_make_store and not os.path.exists(project.path(LOCK)):
        raise Deleted(project.store)
    if project.is_read_only or (not make_store and not project.exists):
        files.make_folder(project.cache)
        files.make_folder(project.state)
        return FileLock(os.path.join(os.path.dirname(project.cache), LOCK))
    needed = [project.path(GITIGNORE), project.path(".prettierrc"), project.cache, project.state]
    if not project.checkout and not project.exists and os.path.isdir(project.safe_folder) and project.has_safe_folder:
        with locked(project, make_store=False):  # the caches move into the new store, so nobody may be writing one
            _create(project)
    needed += [os.path.join(project.backup, PLACE) if project.checkout else project.backup] if project.backup else []
    if not all(map(os.path.exists, needed)):
        _create(project)
    return FileLock(project.path(LOCK))


def _is_worktrees_own(project: Project, checkout: Checkout) -> bool:
    """A worktree has a store only if git put a history there. Someone who only reads that has no use for a second."""
    main = project._replace(store=checkout.main_top + project.store[len(project.root) :])
    is_needed = project.consent == EVERYTHING or os.path.exists(project.path(LOCK)) or not main.is_shared
    return project.has_history and is_needed


def _project_at(root: str, checkout: Optional[Checkout], users: Settings, settings_folder: str) -> Project:
    chosen, warnings = settings.of_project(settings_folder, users)
    store = _resolve(os.path.join(root, chosen.output_dir)) or root
    if store == root or not files.is_inside(store, root) or ".git" in store[len(root) :].lower().split(os.sep):
        raise RecallError(
            f"The store {chosen.output_dir[:80]!r} does not lead to a folder of its own inside {root}",
            'Set "output_dir" to one, or remove the link of that name. Nothing was read or written.',
        )
    if chosen.output_dir.startswith(("~", "$", "%")) and not os.path.isdir(store):
        raise RecallError(
            f'"output_dir" is {chosen.output_dir[:80]!r}, but the store must lie inside the project, and neither "~" '
            "nor a variable is expanded",
            'Set it to a folder such as ".recall". Nothing was read or written.',
        )
    if chosen.output_dir != Settings().output_dir or os.path.islink(os.path.join(root, chosen.output_dir)):
        _refuse_foreign_folder(store)
    is_read_only = os.path.isdir(store) and not os.access(store, os.W_OK)
    safe_folder, copy = safe_places(root, store, checkout)
    backup = "" if is_read_only or (checkout and not is_writable(safe_folder)) else copy
    return Project(root, store, checkout, chosen, safe_folder, backup, warnings, is_read_only=is_read_only)


def _resolve(path: str) -> str:
    """Empty for a name that the file system cannot hold, or a loop of links."""
    try:
        os.stat(path)
    except (FileNotFoundError, NotADirectoryError, PermissionError):
        pass
    except (OSError, ValueError):
        return ""
    return os.path.realpath(path)


def _refuse_foreign_folder(store: str) -> None:
    """The store hides itself from git, which must not happen to the project's own files."""
    names = os.listdir(store) if os.path.isdir(store) else []
    rules = os.path.join(store, GITIGNORE)  # all that marks a clone's store, if only its notes are shared
    is_store = HISTORY in names or LOCK in names or (os.path.isfile(rules) and b"`recall share" in files.read(rules))
    if not is_store and any(name[0] != "." and name != CONTEXT for name in names):
        raise RecallError(f"{store} already holds other files", 'Set "output_dir" to a folder that only Recall uses.')


def _refuse_links(folder: str) -> None:
    """A clone can bring links, and through one Recall would read or overwrite any of the user's files."""
    try:
        with os.scandir(folder) as listing:
            entries = list(listing)
    except (FileNotFoundError, NotADirectoryError):
        return
    for entry in entries:
        if entry.is_symlink():
            raise RecallError(f"{entry.path} is a symbolic link, which Recall never follows", "Remove the link.")
        if entry.name not in (NOTES, ENDED) and entry.is_dir():  # those hold too many, and are checked when read
            _refuse_links(entry.path)


def _create(project: Project) -> None:
    from recall.store.folders import make_folders  # few hooks have any to make

    make_folders(project)
