"""The list of projects that have a store on this machine: one small file each, so that no lock is needed."""

import os
from contextlib import suppress
from typing import NamedTuple, Optional

from recall.base import files
from recall.base.errors import RecallError
from recall.base.ids import stable_id
from recall.base.user_folder import user_folder
from recall.git.remote import remote_of
from recall.store import state
from recall.store.opening import open_project
from recall.store.project import Project


class Known(NamedTuple):
    root: str
    mark: str = ""  # random, and kept in the store too, so that it goes along when the folder is moved or copied
    remote_key: str = ""  # a hash: it groups a folder that is gone with its clones, and can hold no credential


def register(project: Project) -> None:
    """Add the project, or bring its entry up to date. If it was moved here, its old entry goes."""
    if not project.exists:
        return
    with suppress(OSError):  # a sandbox allows writes to the project alone, and a later hook adds the entry
        entry = Known(project.root, _mark(project), remote_key(remote_of(project.checkout)))
        content = b"\0".join(map(os.fsencode, entry))
        if files.read(_path(project.root)) == content:
            return
        files.make_folder(_folder())
        files.replace(_path(project.root), content)
        for other in entries():
            if other.mark == entry.mark and not os.path.exists(other.root):
                drop(other.root)


def entries() -> list[Known]:
    contents = (files.read(path) for path in files.paths_in(_folder()) if "." not in os.path.basename(path))
    found = (Known(*map(files.decode_path, content.split(b"\0")[: len(Known._fields)])) for content in contents)
    return sorted(entry for entry in found if os.path.isabs(entry.root))


def open_all() -> list[Project]:
    """Every store that is there and can be opened."""
    found = []
    for entry in entries():
        with suppress(RecallError, OSError):
            if project := open_known(entry):
                found.append(project)
    return found


def open_known(entry: Known) -> Optional[Project]:
    """None if its folder or its store is gone."""
    project = open_project(entry.root) if os.path.isdir(entry.root) else None
    return project if project and project.exists and project.root == entry.root else None


def with_others(*first: Project) -> list[Project]:
    """These projects, whether or not they have a store yet, and then every other known one."""
    return [*first, *(other for other in open_all() if all(other.root != each.root for each in first))]


def drop(root: str) -> None:
    files.remove(_path(root))


def remote_key(remote: str) -> str:
    return stable_id(remote.lower()) if remote else ""


def _mark(project: Project) -> str:
    path = state.path(project, state.MARK)
    mark = files.read(path, 64)
    if not mark.isalnum():
        mark = os.urandom(8).hex().encode()
        files.replace(path, mark)
    return mark.decode()


def _path(root: str) -> str:
    return os.path.join(_folder(), stable_id(root))


def _folder() -> str:
    return os.path.join(user_folder(), "projects")
