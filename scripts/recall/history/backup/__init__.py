"""A store's safe copy, in git's own folder if there is one: its paths, and what Recall last saw of the store.

The copy has the user's own `history.md` and `notes/`. What has vanished from the store waits in `set-aside/`.
Every front calls `settle`, which has `repair` bring `saved_turns` and `saved_notes` into step if anything has changed.
"""

import os
from typing import NamedTuple

from recall.base import files
from recall.git.checkout import find_checkout, linked_worktrees
from recall.history.fingerprint import history_stamp
from recall.store.project import COPY, FORGOTTEN, GITIGNORE, HISTORY, LOCK, NOTES, PLACE, Project
from recall.store.project import SET_ASIDE as SET_ASIDE

HISTORY_SEEN = "history-stamps"
NOTES_SEEN = "notes-stamps"


class Seen(NamedTuple):
    """Stamps from the moment at which the copy last agreed with the store."""

    content: str = ""
    lock: str = ""  # git never tracks the lock file, so another one means that the folder was swept or deleted
    gitignore: str = ""
    shared: str = ""  # of git's history, if the store has one apart from it; for the notes, the user's consent
    published: str = ""  # of git's history, if the user's turns were being added to it


def path(project: Project, *names: str) -> str:
    return os.path.join(project.backup, *names)


def last_seen(project: Project, name: str) -> Seen:
    line = files.read(_seen_path(project, name), 1000).decode("ascii", "replace").partition("\n")[0]
    return Seen(*line.split(",")[: len(Seen._fields)])


def note_seen(project: Project, name: str, details: bytes = b"") -> None:
    files.replace(_seen_path(project, name), f"{','.join(_now(project, name))}\n".encode() + details)


def has_changed(project: Project, name: str) -> bool:
    return last_seen(project, name) != _now(project, name)


def was_swept(project: Project, seen: Seen) -> bool:
    return seen.lock not in ("", files.stamp(project.path(LOCK)))


def has_new_rules(project: Project, seen: Seen) -> bool:
    """As after git has gone to or from a commit that shares the store."""
    return seen.gitignore != files.stamp(project.path(GITIGNORE)) and not was_swept(project, seen)


def is_settled(project: Project) -> bool:
    """Whether nothing has happened to the store behind Recall's back. Quick enough for every hook."""
    if not project.backup:
        return True
    if not project.exists:
        return not any(os.path.exists(path(project, name)) for name in (HISTORY, NOTES)) and not orphans(project)
    return not (has_changed(project, HISTORY_SEEN) or has_changed(project, NOTES_SEEN) or orphans(project))


def others(project: Project) -> list[Project]:
    """The repository's other stores, present or gone: those of worktrees, and of another `output_dir`."""
    if not project.backup:
        return []
    if not project.checkout:
        children = files.paths_in(project.root)
        beside = (project._replace(store=each, backup=os.path.join(each, COPY)) for each in children)
        return [each for each in beside if each.store != project.store and _is_store(each)]
    folders = files.paths_in(os.path.dirname(project.backup))
    places = {folder: files.read(os.path.join(folder, PLACE)) for folder in folders if folder != project.backup}
    linked = filter(None, map(find_checkout, linked_worktrees(project.checkout) if places else ()))
    roots = {os.path.basename(each.git_dir): each.top for each in linked}
    stores = []
    for folder, place in places.items():
        if place:
            worktree, _, relative = files.decode_path(place).partition("\0")
            root = roots.get(worktree, worktree) or project.checkout.main_top  # 1.1.0 named a worktree by its path
            checkout, store = find_checkout(os.path.join(folder, root)), os.path.join(root, relative)
            is_ours = checkout and (checkout.top, checkout.common_dir) == (root, project.checkout.common_dir)
            if not is_ours or os.path.realpath(os.path.join(store, HISTORY)) != os.path.join(store, HISTORY):
                checkout, store = project.checkout, os.path.join(folder, "gone")  # a stranger or a link is in its place
            stores.append(project._replace(root=root, store=store, checkout=checkout, backup=folder))
    return stores


def orphans(project: Project) -> list[Project]:
    """The stores of worktrees that are gone. The main checkout's takes in their copies."""
    if not project.checkout or project.root != project.checkout.main_top:
        return []
    return [each for each in others(project) if each.root != project.root and not each.has_history]


def _is_store(project: Project) -> bool:
    """Outside git, whether Recall made this folder. A link could lead to any of the user's files."""
    marks = (path(project, HISTORY_SEEN), project.path(LOCK))
    return all(os.path.isfile(mark) and os.path.realpath(mark) == mark for mark in marks)


def _seen_path(project: Project, name: str) -> str:
    """In a sandbox there is no copy, but the history is mended all the same."""
    return os.path.join(project.backup or project.cache, name)


def _now(project: Project, name: str) -> Seen:
    lock, rules = files.stamp(project.path(LOCK)), files.stamp(project.path(GITIGNORE))
    if name == NOTES_SEEN:
        return Seen(files.stamp(project.path(NOTES)), lock, rules, project.consent)
    if not project.checkout or not project.has_local_history:
        return Seen(history_stamp(project), lock, rules)
    history, listed = (files.stamp(project.shared_path(name)) for name in (HISTORY, FORGOTTEN))
    # Once the rules are private again, only the index says when git has let go of the history.
    index = "" if project.is_shared else files.stamp(os.path.join(project.checkout.git_dir, "index"))
    published = history if project.is_publishing else ""
    return Seen(history_stamp(project), lock, rules, f"{history} {listed} {index}", published)
