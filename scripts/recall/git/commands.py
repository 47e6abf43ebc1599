"""Running git in a repository whose configuration is not trusted."""

from __future__ import annotations

import os
import time
from collections.abc import Callable
from subprocess import DEVNULL, PIPE, Popen, TimeoutExpired
from typing import NamedTuple, TypeVar

from recall.base import files
from recall.base.errors import RecallError
from recall.git.checkout import Checkout

TIMEOUT = 0.6  # seconds; Claude Code kills SessionEnd at 1.5
_PATIENCE = 30  # seconds, for a command that the user is waiting on
RECENT_COMMITS = 5
_LEAST_VERSION = (2, 31)  # for sync: the first that takes settings from the environment

# Each of these would otherwise let the repository's config name a program, or reach the network.
_OVERRIDES = {
    "core.fsmonitor": "false",
    "core.hooksPath": os.devnull,
    "hook.post-index-change.enabled": "false",
    "log.showSignature": "false",
    "protocol.allow": "never",
    "core.quotePath": "false",
    "color.ui": "false",
}
_STATUS = "status --porcelain=v2 --branch --untracked-files=normal --no-renames --ignore-submodules"
_SHORT_STATUS = "status --porcelain --untracked-files=normal --no-renames --ignore-submodules"
_DIFF = "diff --stat=200 --stat-graph-width=10 --no-ext-diff --no-textconv --ignore-submodules HEAD"
_ENVIRONMENT = {"GIT_OPTIONAL_LOCKS": "0", "GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "", "LC_ALL": "C"}
_Answer = TypeVar("_Answer")


class RepoState(NamedTuple):
    branch: str
    commits: tuple[str, ...] = ()  # "hash subject", newest first
    diff_stat: tuple[str, ...] = ()  # the lines of `git diff --stat HEAD`; the last is the total
    untracked: tuple[str, ...] = ()
    unpushed: int = 0


def ask_state(checkout: Checkout, store: str) -> Callable[[], RepoState | None]:
    """Set git to work, and give the function that waits for its answer, so that the caller can be busy meanwhile.

    The answer is the state of the working tree, less the store's own files; None if git cannot tell.
    """
    processes = [_start(checkout.top, "log", f"-{RECENT_COMMITS}", "--format=%h %s")]
    processes += _start_on_work_tree(checkout, store, _STATUS, _DIFF)

    def answer() -> RepoState | None:
        give_up = time.monotonic() + TIMEOUT
        log, status, stat = (_finish(process, give_up - time.monotonic()) for process in processes)
        if status is None or (log and stat is None):  # half an answer would read as "nothing uncommitted"
            return None
        headers = dict(line[2:].split(" ", 1) for line in status if line.startswith("# branch."))
        branch = headers.get("branch.head", "").removeprefix("(detached)")
        untracked = tuple(line[2:] for line in status if line.startswith("? "))
        ahead = int(headers.get("branch.ab", "+0 -0").split()[0])
        return RepoState(branch, log or (), stat or (), untracked, ahead)

    return answer


def ask_uncommitted(checkout: Checkout, store: str) -> Callable[[], tuple[str, ...] | None]:
    """Like `ask_state`, for the paths that are changed or untracked. An untracked folder ends in a slash."""
    (process,) = _start_on_work_tree(checkout, store, _SHORT_STATUS)
    return _awaiting(process, lambda lines: tuple(line[3:].strip('"') for line in lines))


def ask(folder: str, *command: str, read: Callable[[tuple[str, ...]], _Answer]) -> Callable[[], _Answer | None]:
    """Like `ask_state`, for what `read` makes of the lines of a command that does not look at the working tree."""
    return _awaiting(_start(folder, *command), read)


def _awaiting(process: Popen[bytes] | None, read: Callable[[tuple[str, ...]], _Answer]) -> Callable[[], _Answer | None]:
    return lambda: None if (lines := _finish(process, TIMEOUT)) is None else read(lines)


def _start_on_work_tree(checkout: Checkout, store: str, *commands: str) -> list[Popen[bytes] | None]:
    top = checkout.top
    relative = os.path.relpath(store, top) if files.is_inside(store, top) else ".recall"
    paths = ["--", ".", f":(exclude,literal){relative}"]
    off = _filters_off(top)
    return [None if off is None else _start(top, *off, *command.split(), *paths) for command in commands]


def _filters_off(folder: str) -> list[str] | None:
    """Looking at the working tree runs its filters, so it is done only if all are known and can be turned off."""
    filters = run(folder, "config", "--name-only", "--get-regexp", r"^filter\.", seconds=TIMEOUT)
    if filters is None or any("=" in name for name in filters):
        return None
    return [word for name in filters for word in ("-c", f"{name}=")]


def run_on_work_tree(folder: str, *command: str) -> tuple[str, ...] | None:
    """Like `run`, for a command that looks at the working tree or writes the index."""
    off = _filters_off(folder)
    return None if off is None else run(folder, *off, *command)


def run(folder: str, *command: str, seconds: float = _PATIENCE) -> tuple[str, ...] | None:
    """A command's lines of output; None if it failed or took too long."""
    return _finish(_start(folder, *command), seconds)


def refusal(folder: str) -> str:
    """What git says if it will not work in this repository."""
    status, _, said = _outcome(_start(folder, "rev-parse", "--git-dir", errors=PIPE), _PATIENCE)
    return said.decode("utf-8", "replace").strip() if status else ""


def require_for_sync(folder: str) -> None:
    """Raises unless there is a git that is new enough."""
    said = "".join(run(folder, "version") or ()).removeprefix("git version ")
    if tuple(int(part) for part in said.split(".")[:2] if part.isdecimal()) < _LEAST_VERSION:
        needs = "Syncing needs git {}.{} or later".format(*_LEAST_VERSION)
        raise RecallError(f"{needs}, and the PATH has {said or 'none'}", "Install a newer git.")


def _start(folder: str, *command: str, errors: int = DEVNULL) -> Popen[bytes] | None:
    program = find_git()
    if not program:
        return None
    options = [word for name, value in _OVERRIDES.items() for word in ("-c", f"{name}={value}")]
    inherited = {name: value for name, value in os.environ.items() if name not in ("GIT_DIR", "GIT_WORK_TREE")}
    words = [program, "-C", folder, "--no-pager", *options, *command]
    return Popen(words, env={**inherited, **_ENVIRONMENT}, stdin=DEVNULL, stdout=PIPE, stderr=errors)


def _finish(process: Popen[bytes] | None, seconds: float) -> tuple[str, ...] | None:
    """Status 1, which is git's "nothing found", counts as success."""
    status, output, _ = _outcome(process, seconds)
    return tuple(filter(None, output.decode("utf-8", "replace").split("\n"))) if status in (0, 1) else None


def _outcome(process: Popen[bytes] | None, seconds: float) -> tuple[int | None, bytes, bytes]:
    """Its status, output and errors. There is no status if git is missing or took too long."""
    if process:
        with process:
            try:
                output, errors = process.communicate(timeout=max(seconds, 0.05))
                return process.returncode, output, errors
            except TimeoutExpired:
                process.kill()
    return None, b"", b""


def find_git() -> str:
    """By absolute folders of PATH only: Windows would otherwise try a `git.exe` that came with the clone."""
    name = "git.exe" if os.name == "nt" else "git"
    candidates = (os.path.join(folder, name) for folder in os.get_exec_path() if os.path.isabs(folder))
    return next((path for path in candidates if os.access(path, os.X_OK) and os.path.isfile(path)), "")
