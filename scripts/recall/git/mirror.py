"""A bare repository that holds one remote ref, and the only place where Recall lets git connect.

The project's own repository is never written to, so no push from there can reach the memory. The mirror fetches only
the ref's latest commit.
"""

from __future__ import annotations

import glob
import os
import re
import signal
import subprocess
import sys
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from subprocess import DEVNULL, PIPE
from typing import NamedTuple

from recall.base import files
from recall.base.errors import RecallError
from recall.base.printable import printable
from recall.git import transport
from recall.git.checkout import Checkout
from recall.git.commands import find_git, run
from recall.git.remote import plain_address
from recall.git.transport import plain_environment

NAMESPACE = "refs/recall"
NAME = r"[A-Za-z0-9][\w-]{0,79}"  # of a memory, among the refs of a remote
_BRANCH = "memory"
_TIP = f"{NAMESPACE}/{_BRANCH}"
_DRAFT = "refs/draft"
_MADE_LAST = os.path.join("objects", "info")  # and deleted first, so a mirror that has it is whole
_MAX_LISTING_BYTES = 50_000_000  # half a million files; a small tree can unfold into billions
_BATCH_BYTES = 4_000_000
_OVERRIDES = {
    "core.bare": "true",
    "core.hooksPath": os.devnull,
    "core.logAllRefUpdates": "false",
    "gc.autoDetach": "0",
    "hook.pre-auto-gc.enabled": "false",
    "hook.reference-transaction.enabled": "false",
}
_LINES_QUOTED = 8
_UNWATCHED_SECONDS = 300  # for one connection that nobody is there to interrupt
# The last is how an older git puts it, if the remote is empty.
_OTHER_HASH = r"mismatched (algorithms|object format)|not support .*algorithm|unexpected capabilities\^"
# As git, curl and ssh say it.
_NO_CONNECTION = (
    r"(?i)(could not|couldn't|failed to|unable to) (resolve (host|proxy)|connect to|look up)|timed out"
    r"|connection (refused|reset)|network is (unreachable|down)|no route to host"
)


class Mirror(NamedTuple):
    folder: str
    checkout: Checkout
    remote: str  # its name in the project, or else its address
    url: str
    answerer: str  # see `transport`
    name: str = ""  # of the project's memory, among the refs of that remote

    @property
    def ref(self) -> str:
        return f"{NAMESPACE}/{self.name}/{_BRANCH}"

    @property
    def address(self) -> str:
        """Without credentials, and so fit to show."""
        return plain_address(self.checkout, self.url)


class Blob(NamedTuple):
    id: str
    size: int  # negative for anything but a plain file


class GitFailed(RecallError):
    def __init__(self, mirror: Mirror, status: int, errors: bytes, doing: str = "") -> None:
        text = files.skim(errors)
        lines = [f"  {line.rstrip()[:200]}" for line in text.split("\n") if line.strip()]
        self.status, self.said = status, printable("\n".join(lines[:_LINES_QUOTED])) or "  nothing"
        self.is_other_hash = bool(re.search(_OTHER_HASH, text))
        address = mirror.address
        is_unplugged = os.path.isabs(address) and not any(map(os.path.exists, (address, f"{address}.git")))
        self.is_offline = is_unplugged or bool(re.search(_NO_CONNECTION, re.sub(r"(?m)^remote:.*", "", text)))
        doing = doing or f"work in {mirror.folder}, which can be deleted"
        super().__init__(f"Git could not {doing}", f"Your memory is whole. Git said:\n{self.said}")


def is_whole(mirror: Mirror) -> bool:
    return os.path.isdir(os.path.join(mirror.folder, _MADE_LAST))


def prepare(mirror: Mirror) -> None:
    """Make it, or clear what a killed git has left. Call with the mirror locked."""
    if not is_whole(mirror):
        _make(mirror, "".join(run(mirror.checkout.top, "rev-parse", "--show-object-format") or ["sha1"]))
    for path in glob.glob(os.path.join(glob.escape(mirror.folder), "**", "*.lock"), recursive=True):
        files.remove(path)


def _make(mirror: Mirror, hashing: str) -> None:
    delete(mirror.folder)
    files.make_folder(mirror.folder)
    _git(mirror, "init", "--bare", "--template=", f"--object-format={hashing}")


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
    words = ["fetch", *quietly, "--prune", "--depth=1", transport.REMOTE, refspec]
    try:
        _connect(mirror, "reach the remote", *words)
    except GitFailed as failure:
        if failure.status != 1 and not failure.is_other_hash:
            raise
        if mirror.name not in memories_at_remote(mirror):
            return ""
        _connect(mirror, "reach the remote", *words)  # it can be read now, or somebody has just made it
    return _git(mirror, "for-each-ref", "--format=%(objectname)", _TIP).decode().partition("\n")[0]


def push(mirror: Mirror, commit: str, *, over: str) -> None:
    """Fails, changing nothing there, unless the remote's ref is still at `over`."""
    plainly = ["--quiet", "--no-verify", "--no-follow-tags", "--no-recurse-submodules"]
    words = ["push", *plainly, f"--force-with-lease={mirror.ref}:{over}", transport.REMOTE, f"{commit}:{mirror.ref}"]
    _connect(mirror, "push to the remote", *words)
    files.append(os.path.join(mirror.folder, "shallow"), f"{commit}\n".encode())  # as if it had been fetched
    _git(mirror, "update-ref", _TIP, commit)


def listing(mirror: Mirror, commit: str) -> dict[str, Blob] | None:
    """Everything in the commit, by path; None if it has no tree, or one that is too large to list."""
    command = _command(mirror, "ls-tree", "-r", "-z", "--long", "--full-tree", commit)
    with subprocess.Popen(command, env=plain_environment(), stdout=PIPE, stderr=DEVNULL) as git:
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


def commit(
    mirror: Mirror, parent: str, kept: Mapping[str, Blob], written: Iterable[tuple[str, bytes]], committer: str
) -> str:
    """Make a commit of these files, holding one at a time. No path may have a quote, backslash or control character."""
    head = f"commit {_DRAFT}\ncommitter {committer} {int(time.time())} +0000\ndata 6\nMemory\n"
    head += f"from {parent}\ndeleteall\n" if parent else ""
    command = _command(mirror, "fast-import", "--quiet", "--force", "--done")
    with subprocess.Popen(command, env=plain_environment(), stdin=PIPE, stdout=DEVNULL, stderr=PIPE) as git:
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
    said = _connect(mirror, "reach the remote", "ls-remote", transport.REMOTE, pattern)
    return [line.partition("\t")[2] for line in files.skim(said).splitlines()]


def _connect(mirror: Mirror, doing: str, *words: str) -> bytes:
    with subprocess.Popen(
        _command(mirror, *words),
        env=transport.environment(mirror.checkout, mirror.remote, mirror.url, mirror.answerer),
        stdin=DEVNULL,
        stdout=PIPE,
        stderr=PIPE,
        start_new_session=mirror.answerer != transport.AT_TERMINAL,  # ssh would otherwise ask at the agent's terminal
    ) as git:
        try:
            said, errors = git.communicate(timeout=_UNWATCHED_SECONDS if mirror.answerer == transport.NOBODY else None)
        except subprocess.TimeoutExpired:
            if sys.platform != "win32":
                os.killpg(git.pid, signal.SIGKILL)  # with its ssh or its helper
            said, errors = b"", b"timed out"
        finally:
            git.kill()
    if not git.returncode:
        return said
    failure = GitFailed(mirror, git.returncode, errors, doing)
    # A mirror needs its remote's hash, which need not be the project's. An empty remote tells it only on a push.
    if failure.is_other_hash:
        _make(mirror, "sha256" if _git(mirror, "rev-parse", "--show-object-format").strip() == b"sha1" else "sha1")
    raise failure


def _git(mirror: Mirror, *words: str, stdin: bytes = b"") -> bytes:
    done = subprocess.run(_command(mirror, *words), env=plain_environment(), input=stdin, capture_output=True)
    if done.returncode:
        raise GitFailed(mirror, done.returncode, done.stderr)
    return done.stdout


def _command(mirror: Mirror, *words: str) -> list[str]:
    options = [word for name, value in _OVERRIDES.items() for word in ("-c", f"{name}={value}")]
    # A remote's relative path is meant from the top of the checkout.
    return [find_git(), "-C", mirror.checkout.main_top, f"--git-dir={mirror.folder}", *options, *words]
