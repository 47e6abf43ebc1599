"""Finding a folder's project and its store."""

import functools
import os
from typing import NamedTuple, Optional

from recall.base import files
from recall.base.errors import RecallError
from recall.base.file_lock import FileLock
from recall.base.ids import stable_id
from recall.base.user_folder import user_folder
from recall.git.checkout import Checkout, find_checkout
from recall.store import settings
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
SYNCED = "synced"  # turns that came by sync, which stay out of a history that git tracks
LOCAL = "local"  # holds the store's own history while git tracks `history.md`
CONTEXT_IS_TRACKED = "context-is-tracked"  # somebody has added `context.md` by force, so the store's own is there too
PLACE = "place"  # in a safe copy: the worktree and the folder of its store
CONSENT = "consent"  # what `recall share` was run for in this clone: NOTHING, NOTES or EVERYTHING
NOTHING = "nothing"
EVERYTHING = "everything"

_OWN_FORGOTTEN = "forgotten-own"  # in a repository, since a pull may bring a teammate's `forgotten`


class Excluded(RecallError):
    def __init__(self, folder: str, pattern: str) -> None:
        cause = f'Recall does nothing in {folder}, since "exclude" lists {pattern!r}'
        super().__init__(cause, f"To use it there, change {settings.user_file()}.")


class Deleted(RecallError):
    def __init__(self, store: str) -> None:
        super().__init__(f"{store} has been deleted", "The next turn begins a new one.")


class Pause(NamedTuple):
    since: str = ""
    store: str = ""  # the one that has the switch
    is_in_force: bool = False


class Project(NamedTuple):
    root: str  # the folder that holds the store
    store: str
    checkout: Optional[Checkout]  # the working tree in use, which may be a linked worktree of `root`
    settings: Settings
    safe_folder: (
        str  # beyond the reach of git's commands: in the common git folder, or outside git in the user's folder
    )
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
        """Of the working tree in use, which is where agents read their settings."""
        return self.checkout.top if self.checkout else self.root

    @property
    def cache(self) -> str:
        if self.is_read_only:
            return os.path.join(_scratch_folder(self.store), "cache")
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
        return bool(self.backup) if self.checkout else _is_writable(self.safe_folder)

    @property
    def may_write(self) -> bool:
        """A project that has opted out of Recall gets no caches."""
        return self.exists or self.settings.capture_history

    @property
    def pause_switches(self) -> tuple[str, ...]:
        """This store's, and for a worktree's own store the main checkout's too."""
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
        return os.path.isdir(self.kept(MIRRORS))


def open_project(folder: str, *, even_if_excluded: bool = False) -> Project:
    """The project that `folder` belongs to. Writes nothing."""
    folder = os.path.realpath(folder)
    checkout = find_checkout(folder)
    users, warnings = settings.of_user()
    if users.exclude and not even_if_excluded:
        from recall.store.excluded import excluding_pattern

        if pattern := excluding_pattern(users.exclude, folder, checkout.main_top if checkout else folder):
            raise Excluded(folder, pattern)
    top = checkout.top if checkout else folder
    project = _project_at(top, checkout, users, top)
    if checkout and checkout.main_top != top and not _is_worktrees_own(project, checkout):
        opted_out = not project.settings.capture_history
        is_bare = checkout.main_top == checkout.common_dir
        project = _project_at(checkout.main_top, checkout, users, top if is_bare else checkout.main_top)
        if opted_out:
            project = project._replace(settings=project.settings._replace(capture_history=False))
    _refuse_links(project.store)
    overrules = project.settings.capture_history and not users.capture_history
    return project._replace(warnings=warnings + project.warnings, overrules_opt_out=overrules)


def locked(project: Project, *, make_store: bool = True) -> FileLock:
    """Give the lock that every change is made under. A change to the caches alone needs no store."""
    if not project.may_make_store and not os.path.exists(project.path(LOCK)):
        raise Deleted(project.store)
    if project.is_read_only or (not make_store and not project.exists):
        files.make_folder(project.cache)
        files.make_folder(project.state)
        return FileLock(os.path.join(os.path.dirname(project.cache), LOCK))
    needed = [project.path(GITIGNORE), project.path(".prettierrc"), project.cache, project.state]
    if not project.checkout and not project.exists and os.path.isdir(project.safe_folder) and project.has_safe_folder:
        with locked(project, make_store=False):  # the caches move into the new store, so nobody may be writing one
            _create(project)
    needed += [os.path.join(project.backup, PLACE) if project.checkout else project.backup] if project.backup else []
    if not all(map(os.path.exists, needed)):
        _create(project)
    return FileLock(project.path(LOCK))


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


def _is_worktrees_own(project: Project, checkout: Checkout) -> bool:
    """A worktree has a store only if git put a history there. Someone who only reads that has no use for a second."""
    main = project._replace(store=checkout.main_top + project.store[len(project.root) :])
    is_needed = project.consent == EVERYTHING or os.path.exists(project.path(LOCK)) or not main.is_shared
    return project.has_history and is_needed


@functools.cache
def _scratch_folder(store: str) -> str:
    """For the lock and caches of a read-only store. It goes with the process, since `forget` would not find it."""
    import atexit
    import tempfile

    folder = tempfile.mkdtemp(prefix="recall-")
    files.make_folder(os.path.join(folder, "cache"))
    atexit.register(files.remove_tree, folder)
    return folder


def _is_elsewhere(project: Project, store: str) -> bool:
    """Whether a store belongs to another repository, whose switch is not this one's to read or remove."""
    if store == project.store or not project.checkout or files.is_inside(store, project.checkout.common_dir):
        return False
    other = find_checkout(store)
    return not other or other.common_dir != project.checkout.common_dir


def _project_at(root: str, checkout: Optional[Checkout], users: Settings, settings_folder: str) -> Project:
    chosen, warnings = settings.of_project(settings_folder, users)
    store = _resolve(os.path.join(root, chosen.output_dir)) or root
    if store == root or not files.is_inside(store, root) or ".git" in store[len(root) :].lower().split(os.sep):
        raise RecallError(
            f"The store {chosen.output_dir[:80]!r} does not lead to a folder of its own inside {root}",
            'Set "output_dir" to one, or remove the link of that name. Nothing was read or written.',
        )
    if chosen.output_dir.startswith(("~", "$", "%")) and not os.path.isdir(store):
        raise RecallError(
            f'"output_dir" is {chosen.output_dir[:80]!r}, but the store must lie inside the project, and neither "~" '
            "nor a variable is expanded",
            'Set it to a folder such as ".recall". Nothing was read or written.',
        )
    if chosen.output_dir != Settings().output_dir or os.path.islink(os.path.join(root, chosen.output_dir)):
        _refuse_foreign_folder(store)
    is_read_only = os.path.isdir(store) and not os.access(store, os.W_OK)
    if checkout is None:
        backup = "" if is_read_only else os.path.join(store, COPY)
        return Project(root, store, None, chosen, user_safe_folder(root), backup, warnings, is_read_only=is_read_only)
    safe_folder, place = os.path.join(checkout.common_dir, "recall"), _place(root, store, checkout)
    name = "main" if place == f"\0{Settings().output_dir}" else stable_id(place)
    backup = os.path.join(safe_folder, "stores", name) if _is_writable(safe_folder) and not is_read_only else ""
    return Project(root, store, checkout, chosen, safe_folder, backup, warnings, is_read_only=is_read_only)


def _place(root: str, store: str, checkout: Checkout) -> str:
    """What tells a repository's stores apart, and stays the same when the repository or a worktree is moved."""
    worktree = "" if root == checkout.main_top else os.path.basename(checkout.git_dir)
    return f"{worktree}\0{store[len(root) :].lstrip(os.sep)}"


def _is_writable(folder: str) -> bool:
    """Or can be made."""
    parent = os.path.dirname(folder)
    return os.access(folder, os.W_OK) if os.path.exists(folder) or parent == folder else _is_writable(parent)


def _resolve(path: str) -> str:
    """Empty for a name that the file system cannot hold, or a loop of links."""
    try:
        os.stat(path)
    except (FileNotFoundError, NotADirectoryError, PermissionError):
        pass
    except (OSError, ValueError):
        return ""
    return os.path.realpath(path)


def _refuse_foreign_folder(store: str) -> None:
    """The store hides itself from git, which must not happen to the project's own files."""
    names = os.listdir(store) if os.path.isdir(store) else []
    rules = os.path.join(store, GITIGNORE)  # all that marks a clone's store, if only its notes are shared
    is_store = HISTORY in names or LOCK in names or (os.path.isfile(rules) and b"`recall share" in files.read(rules))
    if not is_store and any(name[0] != "." and name != CONTEXT for name in names):
        raise RecallError(f"{store} already holds other files", 'Set "output_dir" to a folder that only Recall uses.')


def _refuse_links(folder: str) -> None:
    """A clone can bring links, and through one Recall would read or overwrite any of the user's files."""
    try:
        with os.scandir(folder) as listing:
            entries = list(listing)
    except (FileNotFoundError, NotADirectoryError):
        return
    for entry in entries:
        if entry.is_symlink():
            raise RecallError(f"{entry.path} is a symbolic link, which Recall never follows", "Remove the link.")
        if (
            entry.name not in (NOTES, ENDED) and entry.is_dir()
        ):  # these are too many to list here, and are checked when read
            _refuse_links(entry.path)


def _create(project: Project) -> None:
    from recall.store import folders, take_over

    folders.make_store(project.root, project.store)
    with FileLock(project.path(LOCK)):
        place = _place(project.root, project.store, project.checkout) if project.checkout else ""
        is_new = bool(place and project.backup) and not os.path.exists(os.path.join(project.backup, PLACE))
        if is_new:  # version 1.1.0 knew a worktree's copy by its path
            old = os.path.join(os.path.dirname(project.backup), stable_id(project.root + place[place.index("\0") :]))
            if os.path.isdir(old):
                files.remove_tree(project.backup)
                files.rename(old, project.backup)
        files.make_folder(project.cache)
        if not project.checkout:
            files.make_folder(project.backup)
            folders.move_sealed(os.path.join(project.safe_folder, "cache"), project.cache)
            folders.move_sealed(os.path.join(project.safe_folder, "state"), project.state)
        elif is_new:
            folders.hide_on_every_branch(project.checkout.common_dir, place.partition("\0")[2])
            folders.add_files(project.safe_folder, folders.FORMATTER_SETTINGS)  # markdownlint looks even there
            folders.move_sealed(project.path(CACHE), project.cache)
            folders.move_sealed(project.path(STATE), project.state)
            folders.move_folder(SET_ASIDE, project.path(COPY), project.backup)
            files.remove_tree(project.path(COPY))  # the rest is copied anew, since a clone could have brought it
            folders.move_file(PAUSE, user_safe_folder(project.root), project.safe_folder)  # begun before `git init`
            files.replace(os.path.join(project.backup, PLACE), os.fsencode(place))
        take_over.move_state(project.cache, project.state)
