"""Which project and session a call is about. A project is opened anew each time, so that new settings are noticed."""

from __future__ import annotations

import os
from typing import Any, NamedTuple

from recall import RESOURCES
from recall.agents import callers
from recall.base import Progress, files
from recall.base.errors import RecallError
from recall.history.backup.settle import settled
from recall.store import known_projects, sessions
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

    def project(self) -> Project | None:
        """None if the client has no project, as Claude Desktop, which starts its servers in an arbitrary folder."""
        if not self.named and not self.cwd:
            return None
        project = settled(open_project(self.named or self.cwd))
        is_repository = project.checkout and project.root != os.path.realpath(os.path.expanduser("~"))
        return project if self.named or project.exists or is_repository else None

    def projects(self, given: str) -> list[Project]:
        """`given` is a tool's `project` argument. Without one: the current project, or else all. That one is first."""
        if not given and (current := self.project()):
            return [current]
        stores = known_projects.open_all() if given in ("", ALL) else projects.open_named(given)
        here = os.path.realpath(self.named or self.cwd)
        return sorted(stores, key=lambda store: not files.is_inside(here, store.root))


class Call(NamedTuple):
    launch: Launch
    given: str  # the `project` argument
    progress: Progress
    session: str  # the caller, if its client names it with each call

    def projects(self) -> list[Project]:
        return self.launch.projects(self.given)

    def project(self) -> Project:
        """For a tool that cannot cover all. Of a project's clones it is the current one, or else the first."""
        if self.given not in ("", ALL):
            return self.projects()[0]
        if self.given or not (current := self.launch.project()):
            raise RecallError("This tool needs one project", 'Give as "project" a name that the `projects` tool lists.')
        return current


def asking_session(project: Project) -> str:
    """The session that the client named at launch or, if `/clear` has ended that, the open one that wrote last."""
    live = (record for record in sessions.live(project) if not record.ended)
    written = {record.id: moment for record in live if (moment := files.changed_at(record.transcript))}
    if (named := callers.launch_session()) in written:
        return named
    is_known = named and sessions.load(project, named) != sessions.Record(named)
    return max(written, key=written.__getitem__, default="") if is_known else ""
