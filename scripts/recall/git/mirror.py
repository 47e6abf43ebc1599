"""A bare repository that holds one remote ref, and the only place where Recall lets git connect.

The project's own repository lends its settings for transport and authentication, and is never written to. Every commit
is without a parent, so what leaves the ref leaves its history too. Fetching with a depth is what still makes git send
only the difference between two such commits.
"""

from __future__ import annotations

import glob
import os
import re
import subprocess
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from subprocess import DEVNULL, PIPE
from typing import NamedTuple

from recall.base import files
from recall.base.errors import RecallError
from recall.base.printable import printable
from recall.git.checkout import Checkout
from recall.git.commands import find_git, run

NAMESPACE = "refs/recall"
NAME = r"[A-Za-z0-9][\w-]{0,79}"  # of a memory, among the refs of a remote
_BRANCH = "memory"
_TIP = f"{NAMESPACE}/{_BRANCH}"
_DRAFT = "refs/draft"
_MADE_LAST = os.path.join("objects", "info")  # and deleted first, so a mirror that has it is whole
_MAX_LISTING_BYTES = 50_000_000  # half a million files; a small tree can unfold into billions
_BATCH_BYTES = 4_000_000
_OVERRIDES = {"core.bare": "true", "core.hooksPath": os.devnull, "core.logAllRefUpdates": "false", "gc.autoDetach": "0"}
_LOCATING = ("GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_NAMESPACE")
_LINES_QUOTED = 8


class Mirror(NamedTuple):
    folder: str
    checkout: Checkout
    url: str
    name: str = ""  # of the project's memory, among the refs of that remote
    may_prompt: bool = True  # whether git may ask for a password at the terminal

    @property
    def ref(self) -> str:
        return f"{NAMESPACE}/{self.name}/{_BRANCH}"


class Blob(NamedTuple):
    id: str
    size: int  # negative for anything but a plain file


class GitFailed(RecallError):
    def __init__(self, mirror: Mirror, status: int, errors: bytes, doing: str = "") -> None:
        self.status = status
        doing = doing or f"work in {mirror.folder}, which can be deleted"
        lines = [f"  {line.rstrip()[:200]}" for line in files.skim(errors).split("\n") if line.strip()]
        said = printable("\n".join(lines[:_LINES_QUOTED])) or "  nothing"
        super().__init__(f"Git could not {doing}", f"Your memory is whole. Git said:\n{said}")


def prepare(mirror: Mirror) -> None:
    """Make it, or clear what a killed git has left. Call with the mirror locked."""
    for pattern in ("*.lock", "refs/**/*.lock"):
        for path in glob.glob(os.path.join(glob.escape(mirror.folder), pattern), recursive=True):
            files.remove(path)
    if not os.path.isdir(os.path.join(mirror.folder, _MADE_LAST)):
        delete(mirror.folder)
        files.make_folder(mirror.folder)
        hashing = "".join(run(mirror.checkout.top, "rev-parse", "--show-object-format") or ())
        _git(mirror, "init", "--bare", "--template=", *(["--object-format=sha256"] if hashing == "sha256" else []))


def delete(folder: str) -> None:
    for parent, _, names in os.walk(folder):
        for name in names:
            os.chmod(os.path.join(parent, name), files.PRIVATE)  # Windows will not remove git's read-only objects
    files.remove_tree(os.path.join(folder, _MADE_LAST))
    files.remove_tree(folder)


def memories_at_remote(mirror: Mirror) -> list[str]:
    """Their names, in order."""
    refs = (ref.split("/") for ref in _remote_refs(mirror, f"{NAMESPACE}/*/{_BRANCH}"))
    return sorted(parts[2] for parts in refs if len(parts) == 4 and re.fullmatch(NAME, parts[2], re.ASCII))


def remote_has_branches(mirror: Mirror) -> bool:
    return bool(_remote_refs(mirror, "refs/heads/*"))


def fetch(mirror: Mirror) -> str:
    """The commit that the remote's ref names now; empty if there is no such ref."""
    quietly = ["--quiet", "--no-tags", "--no-recurse-submodules", "--no-auto-gc"]
    refspec = f"+{mirror.ref}*:{_TIP}*"  # with a pattern, a missing ref is status 1 and not a fatal error
    words = ["fetch", *quietly, "--prune", "--depth=1", "--", mirror.url, refspec]
    try:
        _connect(mirror, "reach the remote", *words)
    except GitFailed as failure:
        if failure.status != 1:
            raise
        if mirror.name not in memories_at_remote(mirror):
            return ""
        _connect(mirror, "reach the remote", *words)  # somebody has just made it
    return _git(mirror, "for-each-ref", "--format=%(objectname)", _TIP).decode().partition("\n")[0]


def push(mirror: Mirror, commit: str, *, over: str) -> None:
    """Fails, changing nothing, unless the remote's ref is still at `over`."""
    plainly = ["--quiet", "--no-follow-tags", "--no-recurse-submodules", f"--force-with-lease={mirror.ref}:{over}"]
    _connect(mirror, "push to the remote", "push", *plainly, "--", mirror.url, f"{commit}:{mirror.ref}")
    _git(mirror, "update-ref", _TIP, commit)


def listing(mirror: Mirror, commit: str) -> dict[str, Blob] | None:
    """Everything in the commit, by path; None if it has no tree, or one that is too large to list."""
    command = _command(mirror, "ls-tree", "-r", "-z", "--long", "--full-tree", commit)
    with subprocess.Popen(command, env=_environment(mirror), stdout=PIPE, stderr=DEVNULL) as git:
        data = git.stdout.read(_MAX_LISTING_BYTES) if git.stdout else b""
    if git.returncode or len(data) == _MAX_LISTING_BYTES:
        return None
    found = {}
    for row in data.decode("utf-8", "replace").split("\0")[:-1]:
        head, _, path = row.partition("\t")
        mode, _, id, size = head.split()
        found[path] = Blob(id, int(size) if mode == "100644" and size.isdigit() else -1)
    return found


def read(mirror: Mirror, blobs: Mapping[str, Blob]) -> Iterator[dict[str, bytes]]:
    """Their contents by path, a few megabytes at a time."""
    for paths in _batches(blobs):
        data = _git(mirror, "cat-file", "--batch=", stdin="".join(f"{blobs[path].id}\n" for path in paths).encode())
        contents, start = {}, 1
        for path in paths:  # each stands between two line ends
            contents[path] = data[start : start + blobs[path].size]
            start += blobs[path].size + 2
        yield contents


def commit(mirror: Mirror, kept: Mapping[str, Blob], written: Iterable[tuple[str, bytes]], committer: str) -> str:
    """Make a commit of these files, holding one at a time. No path may have a quote, backslash or control character."""
    head = f"commit {_DRAFT}\ncommitter {committer} {int(time.time())} +0000\ndata 6\nMemory\n"
    command = _command(mirror, "fast-import", "--quiet", "--force", "--done")
    with subprocess.Popen(command, env=_environment(mirror), stdin=PIPE, stdout=DEVNULL, stderr=PIPE) as git:
        assert git.stdin and git.stderr
        with suppress(OSError), git.stdin as script:  # if git has stopped reading, it says why
            script.write(head.encode())
            script.writelines(f"M 100644 {blob.id} {path}\n".encode() for path, blob in kept.items())
            for path, content in written:
                script.writelines([f"M 100644 inline {path}\ndata {len(content)}\n".encode(), content, b"\n"])
            script.write(b"done\n")
        errors = git.stderr.read()
    if git.returncode:
        raise GitFailed(mirror, git.returncode, errors)
    return _git(mirror, "rev-parse", _DRAFT).decode().strip()


def tidy(mirror: Mirror, *, wholly: bool) -> None:
    """Drop what the remote's ref no longer holds: at once, or when enough of it has gathered."""
    _git(mirror, "update-ref", "-d", _DRAFT)
    _git(mirror, "gc", "--quiet", "--prune=now", *([] if wholly else ["--auto"]))


def _batches(blobs: Mapping[str, Blob]) -> Iterator[list[str]]:
    paths, size = [], 0
    for path, blob in blobs.items():
        paths.append(path)
        size += blob.size
        if size > _BATCH_BYTES:
            yield paths
            paths, size = [], 0
    if paths:
        yield paths


def _remote_refs(mirror: Mirror, pattern: str) -> list[str]:
    said = _connect(mirror, "reach the remote", "ls-remote", "--", mirror.url, pattern)
    return [line.partition("\t")[2] for line in files.skim(said).splitlines()]


def _connect(mirror: Mirror, doing: str, *words: str) -> bytes:
    lent = f"include.path={os.path.join(mirror.checkout.common_dir, 'config')}"
    return _git(mirror, *words, doing=doing, settings=[lent])


def _git(mirror: Mirror, *words: str, stdin: bytes = b"", doing: str = "", settings: Iterable[str] = ()) -> bytes:
    done = subprocess.run(
        _command(mirror, *words, settings=settings),
        env=_environment(mirror),
        input=stdin,
        capture_output=True,
        start_new_session=not mirror.may_prompt,  # ssh would otherwise ask at the agent's terminal
    )
    if done.returncode:
        raise GitFailed(mirror, done.returncode, done.stderr, doing)
    return done.stdout


def _command(mirror: Mirror, *words: str, settings: Iterable[str] = ()) -> list[str]:
    every = [*settings, *(f"{name}={value}" for name, value in _OVERRIDES.items())]
    options = [word for setting in every for word in ("-c", setting)]
    # A remote's relative path is meant from the top of the checkout.
    return [find_git(), "-C", mirror.checkout.main_top, f"--git-dir={mirror.folder}", *options, *words]


def _environment(mirror: Mirror) -> dict[str, str]:
    inherited = {name: value for name, value in os.environ.items() if name not in _LOCATING}
    return inherited if mirror.may_prompt else {**inherited, "GIT_TERMINAL_PROMPT": "0"}
