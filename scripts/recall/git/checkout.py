"""Which repository a folder is in, read from the files under `.git`: starting git would double a hook's time."""

import os
from typing import NamedTuple, Optional

from recall.base import files

TRUNKS = ("main", "master", "trunk", "develop", "dev")
_MAX_CONFIG_BYTES = 1_000_000


class Checkout(NamedTuple):
    top: str  # the top folder of this working tree
    git_dir: str  # its own HEAD and index are here
    common_dir: str  # the config and the branches, shared between worktrees, are here
    main_top: str  # the main checkout of a linked worktree, or the folder of the bare repository that has none


def find_checkout(folder: str) -> Optional[Checkout]:
    top = folder
    while True:
        git_dir = _git_dir_of(top)
        if os.path.isfile(os.path.join(git_dir, "HEAD")):
            common_dir = _follow(git_dir, first_line(os.path.join(git_dir, "commondir")))
            return Checkout(top, git_dir, common_dir, top if common_dir == git_dir else _main_top(top, common_dir))
        if os.path.dirname(top) == top:
            return Checkout(folder, folder, folder, folder) if _is_bare(folder) else None
        top = os.path.dirname(top)


def lost_worktree(folder: str) -> str:
    """The top of the worktree that holds `folder`, if its repository is no longer where it points to."""
    while not os.path.lexists(os.path.join(folder, ".git")) and os.path.dirname(folder) != folder:
        folder = os.path.dirname(folder)
    git_dir = _git_dir_of(folder) if os.path.isfile(os.path.join(folder, ".git")) else ""
    return folder if os.path.basename(os.path.dirname(git_dir)) == "worktrees" and not os.path.isdir(git_dir) else ""


def own_config(checkout: Checkout) -> bytes:
    """The repository's file of settings, without what that includes."""
    return files.read(os.path.join(checkout.common_dir, "config"), _MAX_CONFIG_BYTES)


def linked_worktrees(checkout: Checkout) -> list[str]:
    """Their top folders, including any that was deleted without telling git."""
    linked = os.path.join(checkout.common_dir, "worktrees")
    git_dirs = [os.path.join(linked, name) for name in os.listdir(linked)] if os.path.isdir(linked) else []
    links = ((git_dir, first_line(os.path.join(git_dir, "gitdir"))) for git_dir in git_dirs)
    return [os.path.dirname(_follow(git_dir, link)) for git_dir, link in links if link]


def _git_dir_of(folder: str) -> str:
    path = os.path.join(folder, ".git")
    return _follow(folder, first_line(path).removeprefix("gitdir:").strip()) if os.path.isfile(path) else path


def _main_top(top: str, common_dir: str) -> str:
    """Git keeps no trace of the main checkout of a submodule's worktree, so that stands for itself."""
    parent = os.path.dirname(common_dir)
    return parent if _git_dir_of(parent) == common_dir else common_dir if _is_bare(common_dir) else top


def _is_bare(folder: str) -> bool:
    if not os.path.isfile(os.path.join(folder, "HEAD")) or not os.path.isdir(os.path.join(folder, "objects")):
        return False
    configs = (files.read(os.path.join(folder, name)) for name in ("config", "config.worktree"))
    return any(b"bare=true" in config.replace(b" ", b"").lower().split() for config in configs)


def first_line(path: str) -> str:
    return files.read(path, 4096).decode("utf-8", "replace").partition("\n")[0].strip()


def _follow(folder: str, relative: str) -> str:
    return os.path.realpath(os.path.join(folder, relative)) if relative else folder


def is_feature_branch(branch: str) -> bool:
    """Whether it is likely to hold one piece of work, rather than everyone's."""
    return branch not in ("", *TRUNKS)
