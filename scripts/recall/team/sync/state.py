"""What a store remembers of its last sync with one remote. It holds hashes, and nothing that anybody said."""

from __future__ import annotations

import json
import os
from dataclasses import dataclass, field

from recall.base import files
from recall.base.ids import stable_id
from recall.history import backup
from recall.store.project import SYNC, Project

NOTES_ONLY, EVERYTHING = "notes", "everything"


@dataclass
class State:
    name: str = ""  # of the project's memory, among the remote's refs
    address: str = ""  # of the remote, without credentials
    is_joined: bool = False  # whether that memory has been found or made there
    is_replaced: bool = False  # whether it has been deleted or set back since this store first pushed to it
    pushes: int = 0  # the ref's serial when it was last seen, and
    mark: str = ""  # its mark
    consent: str = ""  # what the user has agreed to send there: NOTES_ONLY or EVERYTHING
    ahead: str = ""  # the same for "auto_sync", if they agreed while there was nothing to send
    taken: str = ""  # the same for what they have had a sync take in
    checksums: dict[str, int] = field(default_factory=dict)  # of each session here when it was last compared, by path
    sessions: dict[str, str] = field(default_factory=dict)  # the blob that was last taken in, by path
    bases: dict[str, dict[str, str]] = field(default_factory=dict)  # of notes and of corrections; see merge.py
    purged: str = ""  # the ref's lists of what has gone, when the mirror was last cleared of that
    obeyed: str = ""  # the forgettings of others, when they were last carried out
    has_forgotten: bool = False  # whether `forget` has run here since everything was last sent
    owes_rewrite: bool = False  # the remote has refused a force push, and its history may hold what was forgotten
    told: list[str] = field(default_factory=list)  # the hashes of remarks that are made only once

    def untold(self, remarks: list[str]) -> list[str]:
        """Those that the user has not been given yet. From now on they count as given."""
        new = [remark for remark in remarks if stable_id(remark) not in self.told]
        self.told += map(stable_id, new)
        return new


def widest(*scopes: str) -> str:
    return max(scopes, key=["", NOTES_ONLY, EVERYTHING].index)


def load(project: Project, url: str) -> State:
    """Without it, everything is compared afresh and the user is asked again."""
    return _read(_path(project, url))


def has_synced(project: Project) -> bool:
    """Whether a remote has a memory of this project. A first sync that was refused leaves only a mirror."""
    if not project.is_synced or not project.backup:
        return project.is_synced
    return any(state.is_joined or state.consent for state in _all(project))


def pushed_to(project: Project) -> list[str]:
    """The address of each remote that has been sent something."""
    states = _all(project) if project.backup else ()
    return sorted({state.address or "a remote of an earlier version" for state in states if state.consent})


def _all(project: Project) -> list[State]:
    folders = filter(os.path.isdir, (backup.path(each, SYNC) for each in (project, *backup.others(project))))
    return [_read(os.path.join(folder, name)) for folder in folders for name in os.listdir(folder)]


def save(project: Project, url: str, state: State) -> None:
    files.make_folder(backup.path(project, SYNC))
    files.write_sealed(_path(project, url), json.dumps(vars(state)).encode())


def _read(path: str) -> State:
    stored = json.loads(files.read_sealed(path) or "{}")
    return State(**{name: stored[name] for name in vars(State()) if name in stored})


def _path(project: Project, url: str) -> str:
    return backup.path(project, SYNC, f"{stable_id(url)}.json")
