"""Which remote to sync with, and which of its refs holds this project's memory."""

from __future__ import annotations

import os
import re
from collections.abc import Callable

from recall.base.errors import RecallError
from recall.base.ids import stable_id
from recall.git import commands as git
from recall.git.checkout import Checkout
from recall.git.mirror import Mirror, memories_at_remote, remote_has_branches
from recall.git.remote import remote_of

_SETTING = "recall.remote"
_DEFAULT = "origin"
_PROBE = "recall-probe"  # a remote for one command: git tells how it rewrites an address only of a remote
_NAME_CHARS, _LABEL_CHARS, _MARK_CHARS = 12, 30, 8


def chosen(checkout: Checkout, given: str = "") -> str:
    """The name or address of the remote that was given, or remembered, or else the default."""
    if given and given not in _names(checkout) and os.path.exists(os.path.expanduser(given)):
        return os.path.abspath(os.path.expanduser(given))
    return given or remembered(checkout) or _DEFAULT


def remembered(checkout: Checkout) -> str:
    return "".join(git.run(checkout.top, "config", "--get", _SETTING) or ())


def remember(checkout: Checkout, remote: str) -> None:
    git.run(checkout.top, "config", "--local", "--", _SETTING, remote)


def url_of(checkout: Checkout, remote: str) -> str:
    """Where git would push to, so that what is read and what is written are one repository."""
    if urls := git.run(checkout.top, "remote", "get-url", "--push", "--", remote):
        return urls[0]
    if remote.startswith("-") or not re.search(r"[:/\\]", remote):
        others = f", or one of: {', '.join(names)}" if (names := _names(checkout)) else ""
        raise RecallError(
            f"This repository has no remote {remote[:80]!r}",
            f"Give `recall sync` the address of a git repository{others}.",
        )
    listed = git.run(checkout.top, "-c", f"remote.{_PROBE}.url={remote}", "remote", "--verbose") or ()
    pushed_to = (re.fullmatch(rf"{_PROBE}\t(.*) \(push\)", line) for line in listed)
    return next((found[1] for found in pushed_to if found), remote)


def find_memory(mirror: Mirror, joins: Callable[[str, list[str]], str]) -> str:
    """The name of the project's memory, which the remote may not have yet. `joins` chooses among similar ones.

    Every clone works out the same name, so a second machine finds the memory without being told. Only the names of
    refs are read before the user has answered.

    In the project's own repository it is the first commit. Elsewhere the folder's name and its origin are added, since
    projects that were begun from one template have the same first commit, and may even keep its origin.
    """
    top, folder = mirror.checkout.top, mirror.checkout.main_top
    is_shallow = os.path.exists(os.path.join(mirror.checkout.common_dir, "shallow"))
    roots = () if is_shallow else git.run(top, "rev-list", "--max-parents=0", "--branches", f"--remotes={_DEFAULT}")
    firsts, present = [commit[:_NAME_CHARS] for commit in reversed(roots or ())], memories_at_remote(mirror)
    is_origin = (mirror.url,) == git.run(top, "remote", "get-url", "--push", _DEFAULT)
    is_home = is_origin and remote_has_branches(mirror)
    label = "-".join(re.findall(r"[a-z0-9]+", os.path.basename(folder).lower()))[:_LABEL_CHARS]
    mark = stable_id(os.path.basename(folder), remote_of(mirror.checkout) or folder)[:_MARK_CHARS]
    plain = [name for name in present if re.fullmatch(f"[0-9a-f]{{{_NAME_CHARS}}}", name)]
    if is_home and not firsts and len(plain) == 1:  # a shallow clone has only the repository to go by
        return plain[0]
    names = [*(firsts if is_home else ()), *(f"{first}-{label}-{mark}" for first in firsts)]
    if not names:
        remedy = "Run `git fetch --unshallow` first." if is_shallow else "Make a commit first."
        raise RecallError("A project's memory goes by its first commit, which this clone does not have", remedy)
    if found := [name for name in names if name in present]:
        return found[0]
    # The project's commits may have been rewritten since its own repository got a memory.
    similar = [name for name in present if name[:_NAME_CHARS] in firsts or (is_home and name in plain)]
    return (similar and joins(mirror.address, similar)) or names[0]


def _names(checkout: Checkout) -> tuple[str, ...]:
    return git.run(checkout.top, "remote") or ()
