"""The list of projects that have a store on this machine: one small file each, so that no lock is needed."""

from __future__ import annotations

import os

from recall import files
from recall.home import user_folder
from recall.ids import stable_id
from recall.store.project import Project


def register(project: Project) -> None:
    path = os.path.join(_folder(), stable_id(project.root))
    if os.path.exists(path):
        return
    try:
        files.make_folder(user_folder())
        files.make_folder(_folder())
        files.replace(path, os.fsencode(project.root))
    except OSError:
        pass  # a sandbox may allow writes to the project alone; the next hook outside it adds the entry


def known_roots() -> list[str]:
    names = os.listdir(_folder()) if os.path.isdir(_folder()) else []
    return sorted(os.fsdecode(files.read(os.path.join(_folder(), name))) for name in names if "." not in name)


def _folder() -> str:
    return os.path.join(user_folder(), "projects")
