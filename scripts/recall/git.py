"""Running git in a repository whose configuration is not trusted."""

from __future__ import annotations

import os

from recall.checkout import Checkout
from recall.record import Record

TIMEOUT = 0.8  # seconds for a batch of commands; Claude Code kills SessionEnd at 1.5
RECENT_COMMITS = 5

# Each of these would otherwise let the repository's config name a program, or reach the network.
_OVERRIDES = {
    "core.fsmonitor": "false",
    "core.hooksPath": os.devnull,
    "log.showSignature": "false",
    "protocol.allow": "never",
    "core.quotePath": "false",
    "color.ui": "false",
}
_ENVIRONMENT = {"GIT_OPTIONAL_LOCKS": "0", "GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "", "LC_ALL": "C"}


class RepoState(Record):
    branch: str
    commits: tuple[str, ...] = ()  # "hash subject", newest first
    diff_stat: tuple[str, ...] = ()  # the lines of `git diff --stat HEAD`; the last is the total
    untracked: tuple[str, ...] = ()
    unpushed: int = 0


def repo_state(checkout: Checkout, store: str) -> RepoState | None:
    """What git says of the working tree, less the store's own files. None if git cannot tell."""
    relative = os.path.relpath(store, checkout.top) if store.startswith(checkout.top) else ".recall"
    paths = ["--", ".", f":(exclude,literal){relative}"]
    filters, branch, log, untracked, unpushed = run(
        checkout.top,
        ["config", "--name-only", "--get-regexp", r"^filter\."],
        ["branch", "--show-current"],
        ["log", f"-{RECENT_COMMITS}", "--format=%h %s"],
        ["ls-files", "--others", "--exclude-standard", "--directory", "--no-empty-directory", *paths],
        ["rev-list", "--count", "@{upstream}..HEAD"],
    )
    if branch is None:
        return None
    stat = None
    # Comparing the working tree runs its filters, so it is done only if all of them are known and can be turned off.
    if filters is not None and not any("=" in name for name in filters):
        off = [word for name in filters for word in ("-c", f"{name}=")]
        diff = ["diff", "--stat=200", "--stat-graph-width=10", "--no-ext-diff", "--no-textconv", "--ignore-submodules"]
        (stat,) = run(checkout.top, [*off, *diff, "HEAD", *paths])
    return RepoState(
        "".join(branch), tuple(log or ()), tuple(stat or ()), tuple(untracked or ()), int("".join(unpushed or "0"))
    )


def run(folder: str, *commands: list[str], timeout: float = TIMEOUT) -> list[list[str] | None]:
    """Run git commands side by side, and give each one's lines of output: None if it failed or took too long.

    Status 1, which is git's "nothing found", counts as success.
    """
    import subprocess
    import time

    program = _find_git()
    if not program:
        return [None] * len(commands)
    options = [word for name, value in _OVERRIDES.items() for word in ("-c", f"{name}={value}")]
    inherited = {name: value for name, value in os.environ.items() if name not in ("GIT_DIR", "GIT_WORK_TREE")}
    processes = [
        subprocess.Popen(
            [program, "-C", folder, "--no-pager", *options, *command],
            env={**inherited, **_ENVIRONMENT},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        for command in commands
    ]
    give_up = time.monotonic() + timeout
    outputs: list[list[str] | None] = []
    for process in processes:
        with process:
            try:
                output = process.communicate(timeout=max(give_up - time.monotonic(), 0.05))[0]
            except subprocess.TimeoutExpired:
                process.kill()
                outputs.append(None)
                continue
        lines = [line for line in output.decode("utf-8", "replace").split("\n") if line]
        outputs.append(lines if process.returncode in (0, 1) else None)
    return outputs


def _find_git() -> str:
    """By absolute folders of PATH only: Windows would otherwise try a `git.exe` that came with the clone."""
    name = "git.exe" if os.name == "nt" else "git"
    candidates = (os.path.join(folder, name) for folder in os.get_exec_path() if os.path.isabs(folder))
    return next((path for path in candidates if os.access(path, os.X_OK) and os.path.isfile(path)), "")
