"""What a checkout's refs say. Hooks read git's files where the refs are files, and run git where they are not."""

from __future__ import annotations

import os

from recall.base import files
from recall.git.checkout import Checkout, find_checkout, first_line, linked_worktrees, own_config


def are_files(checkout: Checkout) -> bool:
    """A repository that keeps its refs in any other way, such as a reftable, says so in `extensions.refStorage`."""
    return b"refstorage" not in own_config(checkout).lower()


def current_branch(checkout: Checkout) -> str:
    """Empty when HEAD is detached."""
    if are_files(checkout):
        ref = first_line(os.path.join(checkout.git_dir, "HEAD")).removeprefix("ref: ")
    else:
        ref = _ask(checkout, "symbolic-ref", "--quiet", "HEAD")
    return ref.removeprefix("refs/heads/") if ref.startswith("refs/heads/") else ""


def other_worktrees(checkout: Checkout) -> dict[str, str]:
    """The top folders of the repository's other working trees, by the branch that each has checked out."""
    tops = (checkout.main_top, *linked_worktrees(checkout))
    others = (find_checkout(top) for top in tops if os.path.exists(os.path.join(top, ".git")))
    return {
        branch: each.top for each in others if each and each.top != checkout.top and (branch := current_branch(each))
    }


def has_stash(checkout: Checkout) -> bool:
    if are_files(checkout):  # by its log, since the ref itself may be packed
        return bool(first_line(os.path.join(checkout.common_dir, "logs", "refs", "stash")))
    return exists(checkout, "refs/stash")


def exists(checkout: Checkout, ref: str) -> bool:
    return bool(_ask(checkout, "rev-parse", "--verify", "--quiet", ref))


def head_files(checkout: Checkout) -> list[str]:
    """One of these changes whenever another branch is checked out."""
    return [os.path.join(checkout.git_dir, name) for name in ("HEAD", "reftable/tables.list")]


def head_stamp(checkout: Checkout) -> str:
    """Text that changes with every commit, checkout and push."""
    pushed = f"logs/refs/remotes/origin/{current_branch(checkout)}" if are_files(checkout) else "reftable/tables.list"
    logs = os.path.join(checkout.git_dir, "logs", "HEAD"), os.path.join(checkout.common_dir, pushed)
    return " ".join(map(files.stamp, (*head_files(checkout), *logs)))


def _ask(checkout: Checkout, *command: str) -> str:
    from recall.git.commands import run  # most hooks start no process

    return "".join(run(checkout.top, *command) or ())
