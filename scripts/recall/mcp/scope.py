"""Which project a call is about. It is opened anew each time, so new settings and a new store are noticed."""

from __future__ import annotations

import os
from typing import Any, NamedTuple

from recall import RESOURCES
from recall.agents import callers
from recall.base import files
from recall.base.errors import RecallError
from recall.history.backup.settle import settled
from recall.store import known_projects
from recall.store.opening import open_project
from recall.store.project import Project
from recall.upkeep import projects

ALL = "all"


class Launch(NamedTuple):
    """What the client said of its project."""

    named: str  # by `--project` or by the client; empty if by neither
    cwd: str  # empty if it is known to say nothing of the project

    def for_call(self, meta: dict[str, Any]) -> Launch:
        """A client that names its repositories with each call may have started the server in the plugin's folder."""
        workspaces = callers.workspaces(meta)
        if self.named or workspaces is None:
            return self
        cwd = "" if os.path.realpath(self.cwd) == os.path.realpath(RESOURCES) else self.cwd
        folders = [folder for folder in workspaces if os.path.isabs(folder) and os.path.isdir(folder)]
        return Launch(min(folders, key=lambda folder: not files.is_inside(cwd, folder), default=""), cwd)


def current_project(launch: Launch) -> Project | None:
    """None if the client has no project, as Claude Desktop, which starts its servers in an arbitrary folder."""
    if launch.named:
        return settled(open_project(launch.named))
    if not launch.cwd:
        return None
    project = settled(open_project(launch.cwd))
    is_repository = project.checkout and project.root != os.path.realpath(os.path.expanduser("~"))
    return project if project.exists or is_repository else None


def chosen_projects(launch: Launch, given: str) -> list[Project]:
    """`given` is a tool's `project` argument. Without one: the current project, or else all."""
    if given and given != ALL:
        return _current_first(launch, projects.open_named(given))
    if not given and (current := current_project(launch)):
        return [current]
    return _current_first(launch, known_projects.open_all())


def one_project(launch: Launch, given: str) -> Project:
    """For a tool that cannot cover all. Of a project's clones it is the current one, or else the first."""
    if given and given != ALL:
        return chosen_projects(launch, given)[0]
    current = None if given else current_project(launch)
    if current is None:
        raise RecallError("This tool needs one project", 'Give as "project" a name that the `projects` tool lists.')
    return current


def _current_first(launch: Launch, stores: list[Project]) -> list[Project]:
    here = os.path.realpath(launch.named or launch.cwd)
    return sorted(stores, key=lambda store: not files.is_inside(here, store.root))
