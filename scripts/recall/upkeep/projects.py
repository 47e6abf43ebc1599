"""The projects on this machine. Clones, worktrees and copies of one repository count as one."""

from __future__ import annotations

import os
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from recall.base.drives import native
from recall.base.errors import RecallError
from recall.git.remote import remote_of
from recall.search.sessions import list_sessions
from recall.store import faults, known_projects
from recall.store.opening import Excluded, open_project
from recall.store.project import Project


class KnownProject(NamedTuple):
    name: str
    remote: str  # such as "example.com/acme/shop"; empty if there is none, or all its folders are missing
    stores: tuple[Project, ...]
    missing: tuple[str, ...] = ()  # folders that are gone, or have no store any more
    problems: tuple[str, ...] = ()  # for each folder that cannot be read, why not
    sessions_by_month: dict[str, int] = {}  # noqa: RUF012 - by "2026-08", oldest first; never changed in place

    @property
    def roots(self) -> tuple[str, ...]:
        return tuple(store.root for store in self.stores)


class _Folder(NamedTuple):
    entry: known_projects.Known
    project: Project | None = None
    remote: str = ""
    problem: str = ""

    @property
    def is_missing(self) -> bool:
        return not self.project and not self.problem


def list_projects() -> list[KnownProject]:
    """With their sessions counted; the latest month's first."""
    counted = map(_with_sessions, _grouped())
    return sorted(counted, key=lambda project: max(project.sessions_by_month, default=""), reverse=True)


def open_named(given: str) -> list[Project]:
    """The stores of the known project with this name or remote, or the one store with this folder."""
    projects = [project for project in _grouped() if project.stores]
    if os.path.isabs(folder := native(given)):
        for store in (store for project in projects for store in project.stores):
            if os.path.normcase(store.root) == os.path.normcase(os.path.normpath(folder)):
                return [store]
    matches = [project for project in projects if given.lower() in (project.name.lower(), project.remote.lower())]
    if len(matches) > 1:
        folders = ", ".join(root for project in matches for root in project.roots)
        raise RecallError(f"More than one project is named {given!r}", f"Give its folder: {folders}.")
    if not matches:
        names = ", ".join(sorted({project.name for project in projects})[:30]) or "none yet"
        raise RecallError(f"No known project is named {given[:200]!r}", f"The known ones are: {names}.")
    return list(matches[0].stores)


def notice(folder: str) -> None:
    """List the project of `folder` if it has a store, which may have been moved there since it was last used."""
    with suppress(RecallError, OSError):  # whatever goes on to use the project names its problem
        known_projects.register(open_project(folder))


def drop_missing() -> list[str]:
    """Take the missing folders off the list, and give them. One that comes back is listed again once it is used."""
    roots = [folder.entry.root for folder in _folders() if folder.is_missing]
    for root in roots:
        known_projects.drop(root)
    return roots


def as_json(project: KnownProject) -> dict[str, object]:
    return {
        "name": project.name,
        "remote": project.remote,
        "roots": project.roots,
        "missing": project.missing,
        "problems": project.problems,
        "sessions": sum(project.sessions_by_month.values()),
        "sessions_by_month": project.sessions_by_month,
    }


def _folders() -> Iterator[_Folder]:
    """Without those that the user has excluded."""
    for entry in known_projects.entries():
        try:
            project = known_projects.open_known(entry)
            yield _Folder(entry, project, remote_of(project.checkout)) if project else _Folder(entry)
        except Excluded:
            continue
        except (RecallError, OSError) as error:
            yield _Folder(entry, problem=faults.describe(error))


def _grouped() -> list[KnownProject]:
    folders = {folder.entry.root: folder for folder in _folders()}
    groups: dict[str, list[_Folder]] = {}
    for folder in folders.values():
        source = _source(folder, folders)
        remote_key = known_projects.remote_key(source.remote) if source.project else source.entry.remote_key
        groups.setdefault(remote_key or source.entry.mark or source.entry.root, []).append(folder)

    def rank(folder: _Folder) -> tuple[bool, bool]:
        """A project is named for a folder that can be opened, and if possible one that is no clone of another."""
        return not folder.project, _source(folder, folders) != folder

    projects = (_as_one(members, named_for=min(members, key=rank)) for members in groups.values())
    return sorted(projects, key=lambda project: project.name.lower())


def _source(folder: _Folder, folders: dict[str, _Folder]) -> _Folder:
    """The known folder that this one is a local clone or a worktree of; otherwise itself."""
    checkout = folder.project.checkout if folder.project else None
    return folders.get(folder.remote or (checkout.main_top if checkout else ""), folder)


def _as_one(members: list[_Folder], named_for: _Folder) -> KnownProject:
    remote, root = named_for.remote, named_for.entry.root
    return KnownProject(
        name=os.path.basename(remote.removesuffix(".git") or root) or root,
        remote=remote,
        stores=tuple(folder.project for folder in members if folder.project),
        missing=tuple(folder.entry.root for folder in members if folder.is_missing),
        problems=tuple(folder.problem for folder in members if folder.problem),
    )


def _with_sessions(project: KnownProject) -> KnownProject:
    """A copied store, or a history shared through git, holds the same sessions again. Each counts once."""
    try:
        every = [each for store in project.stores for each in list_sessions(store, limit=sys.maxsize)]
    except (RecallError, OSError) as error:
        return project._replace(problems=(*project.problems, faults.describe(error)))
    months = {each.session: each.started[: len("2026-08")] for each in every}
    return project._replace(sessions_by_month=dict(Counter(sorted(months.values()))))
