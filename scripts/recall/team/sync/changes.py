"""Which sessions have changed, here or in the ref, since they were last compared."""

from __future__ import annotations

from recall.history import catalog
from recall.history.backup.settle import mend_if_changed
from recall.store import authors
from recall.store.exclusions import summaries_key
from recall.store.opening import locked
from recall.store.project import Project
from recall.team.sync import snapshot
from recall.team.sync.snapshot import Snapshot
from recall.team.sync.state import State


def path_of(session: str) -> str:
    """Its file in the ref."""
    return path_of_key(summaries_key(session))


def path_of_key(key: str) -> str:
    return f"{snapshot.HISTORY}{key[:2]}/{key}.md"


def sessions_here(project: Project) -> dict[str, tuple[str, int]]:
    """By path, each session's id, and a number that changes with its turns and with whose it is taken to be."""
    with locked(project):
        mend_if_changed(project)
        every = catalog.sessions(project)
    teammates = authors.teammates(project, (each.author for each in every))
    return {path_of(each.id): (each.id, each.checksum ^ (each.author in teammates)) for each in every}


def changed_paths(project: Project, remote: Snapshot, state: State) -> list[str]:
    """Of the ref's files. The others hold nothing that has to be taken in or out."""
    here = {path: checksum for path, (_, checksum) in sessions_here(project).items()}
    return [
        path
        for path in remote.paths(snapshot.HISTORY)
        if (state.sessions.get(path), state.checksums.get(path)) != (remote.blobs[path].id, here.get(path))
    ]
