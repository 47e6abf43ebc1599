"""Making a store's folders, and the files that keep git, builders and formatters away from it."""

from __future__ import annotations

import os
from contextlib import suppress

from recall.base import files
from recall.base.errors import RecallError
from recall.base.file_lock import FileLock
from recall.base.ids import stable_id
from recall.git import exclude
from recall.git.checkout import Checkout
from recall.store.ignore_files import IgnoreFiles
from recall.store.project import (
    CACHE,
    COPY,
    GITIGNORE,
    LOCK,
    PAUSE,
    PLACE,
    SET_ASIDE,
    STATE,
    Project,
    place_of,
    user_safe_folder,
)

IGNORE_EVERYTHING = b"# Recall's memory stays on this machine until you run `recall share`.\n*\n"

# Formatters would rewrite recorded words: `__init__.py` is bold text to them. Prettier asks no JSON file for its
# pragma, so it is told that everything here is Markdown.
FORMATTER_SETTINGS = {
    ".prettierrc": b'{ "requirePragma": true, "overrides": [{ "files": "*", "options": { "parser": "markdown" } }] }\n',
    ".markdownlint.json": b'{ "default": false }\n',
}

_UNSEALED = ("import-offered", "index.sqlite", "log", "mark", "notes-shown", "usage", "usage.old")


def make_folders(project: Project) -> None:
    """Make whatever is missing of the store, its safe copy and its caches, and move in what was kept elsewhere."""
    from recall.store import take_over  # mending imports this module for its constants alone

    if not os.path.isdir(project.root):
        raise RecallError(f"{project.root} no longer exists", "Run Recall in a folder that does.")
    files.make_folder(project.store)
    _add_files(project.store, {GITIGNORE: IGNORE_EVERYTHING, **FORMATTER_SETTINGS})
    with suppress(OSError, RecallError):  # as in an agent's sandbox; the next hook makes up for it
        IgnoreFiles(project.root, project.store).update()
    with FileLock(project.path(LOCK)):
        if not project.checkout:
            files.make_folder(project.backup)
            _move_sealed(os.path.join(project.safe_folder, "cache"), project.cache)
            _move_sealed(os.path.join(project.safe_folder, "state"), project.state)
        elif project.backup and not os.path.exists(os.path.join(project.backup, PLACE)):
            _make_safe_copy(project, project.checkout)
        files.make_folder(project.cache)
        take_over.move_state(project)


def _make_safe_copy(project: Project, checkout: Checkout) -> None:
    """Make the store's folder inside git's, and move there what the store kept before `git init`."""
    place = place_of(project.root, project.store, checkout)
    relative = place.partition("\0")[2]
    old = os.path.join(os.path.dirname(project.backup), stable_id(f"{project.root}\0{relative}"))
    if os.path.isdir(old):  # version 1.1.0 knew a worktree's copy by its path
        files.remove_tree(project.backup)
        files.rename(old, project.backup)
    files.make_folder(project.cache)
    # A shared store's `.gitignore` goes when an older branch is checked out. While it is there, it overrules this.
    if b"\n" not in (rule := exclude.rule_for(relative)):
        comment = b"# Recall's memory, but for what `recall share` lets through."
        exclude.add(exclude.path_in(checkout.common_dir), comment, rule)
    _add_files(project.safe_folder, FORMATTER_SETTINGS)  # markdownlint looks even there
    _move_sealed(project.path(CACHE), project.cache)
    _move_sealed(project.path(STATE), project.state)
    if os.path.isdir(project.path(COPY, SET_ASIDE)):
        import shutil

        shutil.move(project.path(COPY, SET_ASIDE), os.path.join(project.backup, SET_ASIDE))
    files.remove_tree(project.path(COPY))  # the rest is copied anew, since a clone could have brought it
    if pause := files.read(earlier := os.path.join(user_safe_folder(project.root), PAUSE)):
        _add_files(project.safe_folder, {PAUSE: pause})
        files.remove(earlier)
    files.replace(os.path.join(project.backup, PLACE), os.fsencode(place))


def _add_files(folder: str, contents: dict[str, bytes]) -> None:
    for name, content in contents.items():
        if not os.path.exists(os.path.join(folder, name)):
            files.replace(os.path.join(folder, name), content)


def _move_sealed(old: str, new: str) -> None:
    """Move the files of a cache or state folder that can be trusted, and delete the rest. Needs the store's lock."""
    if not os.path.isdir(old):
        return
    import shutil

    files.make_folder(new)
    for name in os.listdir(old):
        source, target = os.path.join(old, name), os.path.join(new, name)
        if os.path.isdir(source):
            _move_sealed(source, target)
        elif os.path.exists(target) or not os.path.isfile(source):
            continue
        elif name in _UNSEALED:
            shutil.move(source, target)
        elif body := files.read_sealed(source):
            files.write_sealed(target, body)
    shutil.rmtree(old, ignore_errors=True)
