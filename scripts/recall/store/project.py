"""The `Project` record, and the names and places of a store's files."""

import os
from contextlib import suppress
from typing import NamedTuple, Optional

from recall.base import files
from recall.base.ids import stable_id
from recall.base.user_folder import user_folder
from recall.git.checkout import Checkout, find_checkout
from recall.store.settings import Settings

HISTORY = "history.md"
CONTEXT = "context.md"
NOTES = "notes"
DECIDED = "decided"  # suggestions that were accepted or dismissed
FORGOTTEN = "forgotten"
FORGOTTEN_HERE = "forgotten-here"  # those of the forgotten that a sync does not pass on
PAUSED = "paused"
FROM_HOOKS = "from-hooks"
PAUSE_SWITCH = ".capture-paused"
GITIGNORE = ".gitignore"
GITATTRIBUTES = ".gitattributes"
CACHE = ".cache"
STATE = ".state"
LIVE, ENDED = "live", "ended"  # in the state's folder: the records of sessions
COPY = ".copy"  # the safe copy outside git: in the store, so that it is moved and deleted with the project
SET_ASIDE = "set-aside"  # in a safe copy: what has vanished from the store
LOCK = ".lock"
PAUSE = "pause"
REMOVED = "removed"  # turns that have vanished from the history: no hook records them again
DELETED = "deleted"  # those of them that went while the store stayed, which no sync brings back either
MIRRORS = "mirrors"  # of the refs that the memory is synced through
SYNC = "sync"  # in a safe copy: what it remembers of each remote
SYNCED = "synced"  # turns that came by sync, which stay out of a history that git tracks
LOCAL = "local"  # holds the store's own history while git tracks `history.md`
CONTEXT_IS_TRACKED = "context-is-tracked"  # somebody has added `context.md` by force, so the store's own is there too
PLACE = "place"  # in a safe copy: the worktree and the folder of its store
CONSENT = "consent"  # what `recall share` was run for in this clone: NOTHING, NOTES or EVERYTHING
NOTHING = "nothing"
EVERYTHING = "everything"

_OWN_FORGOTTEN = "forgotten-own"  # in a repository, since a pull may bring a teammate's `forgotten`
_scratch_folders: dict[str, str] = {}  # by store


class Pause(NamedTuple):
    since: str = ""
    store: str = ""  # the one that has the switch
    is_in_force: bool = False


class Project(NamedTuple):
    root: str  # the folder that holds the store
    store: str
    checkout: Optional[Checkout]  # the working tree in use, which may be a linked worktree of `root`
    settings: Settings
    safe_folder: str  # which git's commands leave alone: in the common git folder, or outside git in the user's
    backup: str = ""  # this store's safe copy, and in git its caches; empty where it cannot be written
    warnings: tuple[str, ...] = ()
    overrules_opt_out: bool = False  # its own file turns on the recording that the user's turns off
    is_read_only: bool = False
    may_make_store: bool = True  # false for work in the background, which must not bring back what was deleted

    def path(self, *names: str) -> str:
        """The user's own file of that name, which is never one that a teammate can commit."""
        if self.is_read_only and names in ((CONTEXT,), (PAUSED,)) and self.settings.auto_save_context != "off":
            return os.path.join(self.cache, *names)  # reading brings these up to date
        if names == (FORGOTTEN,) and self.checkout:
            names = (_OWN_FORGOTTEN,)
        elif (names == (HISTORY,) and self.has_local_history) or (
            names == (CONTEXT,) and os.path.exists(self.path(LOCAL, CONTEXT_IS_TRACKED))
        ):
            names = (LOCAL, *names)
        return os.path.join(self.store, *names)

    def shared_path(self, name: str) -> str:
        """The history or the list of the forgotten, where git tracks them if it does."""
        return os.path.join(self.store, name)

    def kept(self, *names: str) -> str:
        """A file that must survive git, and that all worktrees share. `locked` makes its folder."""
        return os.path.join(self.safe_folder if self.checkout else self.store, *names)

    @property
    def top(self) -> str:
        """The top folder of the working tree in use, which is where agents read their settings."""
        return self.checkout.top if self.checkout else self.root

    @property
    def cache(self) -> str:
        if self.is_read_only:
            return os.path.join(_scratch_folder(self), "cache")
        if self.backup and self.checkout:
            return os.path.join(self.backup, "cache")
        return self.path(CACHE) if self.checkout or self.exists else os.path.join(self.safe_folder, "cache")

    @property
    def state(self) -> str:
        return self.cache.removesuffix("cache") + "state"

    @property
    def exists(self) -> bool:
        return os.path.isdir(self.store)

    @property
    def has_safe_folder(self) -> bool:
        """False in an agent's sandbox. What is changed in the store meanwhile is secured by the next hook."""
        return bool(self.backup) if self.checkout else is_writable(self.safe_folder)

    @property
    def may_write(self) -> bool:
        """Whether Recall may write here. A project that has opted out gets no caches."""
        return self.exists or self.settings.capture_history

    @property
    def pause_switches(self) -> tuple[str, ...]:
        """The files that pause recording: this store's, and for a worktree's own store the main checkout's too."""
        roots = dict.fromkeys([self.root, self.checkout.main_top if self.checkout else self.root])
        return tuple(os.path.join(root + self.store[len(self.root) :], PAUSE_SWITCH) for root in roots)

    @property
    def is_paused(self) -> bool:
        return any(map(os.path.exists, self.pause_switches)) or read_pause(self).is_in_force

    @property
    def is_shared(self) -> bool:
        """Whether somebody has opened the history to git. That need not be the user: see `consent`."""
        return os.path.exists(self.path(GITATTRIBUTES))

    @property
    def consent(self) -> str:
        answer = files.read(self.kept(CONSENT)).decode("ascii", "replace").strip() if self.checkout else ""
        return answer if answer in (NOTES, EVERYTHING) else NOTHING

    @property
    def is_publishing(self) -> bool:
        """Whether the user's turns are added to the history that git tracks."""
        return self.is_shared and self.consent == EVERYTHING

    @property
    def has_local_history(self) -> bool:
        return os.path.isdir(os.path.join(self.store, LOCAL))

    @property
    def has_history(self) -> bool:
        return os.path.exists(self.shared_path(HISTORY)) or (self.is_shared and self.has_local_history)

    @property
    def is_synced(self) -> bool:
        return os.path.isdir(self.kept(MIRRORS)) or bool(self.backup and os.path.isdir(os.path.join(self.backup, SYNC)))


def read_pause(project: Project) -> Pause:
    """A pause ends when its switch is deleted, but not when the lock file beside it went too, as in `git clean`."""
    lines = files.decode_path(files.read(os.path.join(project.safe_folder, PAUSE))).split("\n", 2)
    if len(lines) < 3:
        return Pause()
    since, lock, store = lines
    if files.stamp(project.path(LOCK)) == lock != "" or _is_elsewhere(project, store):  # moved, or copied
        store = project.store
    is_swept = files.stamp(os.path.join(store, LOCK)) != lock or not os.path.isdir(store)
    return Pause(since, store, is_swept or os.path.exists(os.path.join(store, PAUSE_SWITCH)))


def user_safe_folder(root: str) -> str:
    return os.path.join(user_folder(), "withheld", stable_id(root))


def place_of(root: str, store: str, checkout: Checkout) -> str:
    """Return the text that tells a repository's stores apart. It stays the same when they are moved."""
    worktree = "" if root == checkout.main_top else os.path.basename(checkout.git_dir)
    return f"{worktree}\0{store[len(root) :].lstrip(os.sep)}"


def is_writable(folder: str) -> bool:
    """Whether the folder can be written to or, if it is not there yet, be made."""
    parent = os.path.dirname(folder)
    return os.access(folder, os.W_OK) if os.path.exists(folder) or parent == folder else is_writable(parent)


def safe_places(root: str, store: str, checkout: Optional[Checkout]) -> tuple[str, str]:
    """The safe folder, and the folder of the store's safe copy."""
    if not checkout:
        return user_safe_folder(root), os.path.join(store, COPY)
    safe_folder, place = os.path.join(checkout.common_dir, "recall"), place_of(root, store, checkout)
    name = "main" if place == f"\0{Settings().output_dir}" else stable_id(place)
    return safe_folder, os.path.join(safe_folder, "stores", name)


def remove_scratch_folders() -> None:
    """They must go with the process, since `forget` would not find them."""
    while _scratch_folders:
        files.remove_tree(_scratch_folders.popitem()[1])


def _scratch_folder(project: Project) -> str:
    """For the lock and caches of a read-only store, and a copy of its state."""
    if project.store not in _scratch_folders:
        import atexit
        import shutil
        import tempfile

        folder = _scratch_folders[project.store] = tempfile.mkdtemp(prefix="recall-")
        atexit.register(remove_scratch_folders)
        files.make_folder(os.path.join(folder, "cache"))
        _, copy = safe_places(project.root, project.store, project.checkout)
        state = os.path.join(copy, "state") if project.checkout else project.path(STATE)
        with suppress(OSError):  # there is none, or it is another user's
            shutil.copytree(state, os.path.join(folder, "state"), copy_function=shutil.copyfile)
        for each, _, _ in os.walk(folder):
            os.chmod(each, 0o700)
    return _scratch_folders[project.store]


def _is_elsewhere(project: Project, store: str) -> bool:
    """Whether a store belongs to another repository, whose switch is not this one's to read or remove."""
    if store == project.store or not project.checkout or files.is_inside(store, project.checkout.common_dir):
        return False
    other = find_checkout(store)
    return not other or other.common_dir != project.checkout.common_dir
