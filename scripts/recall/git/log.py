"""The commits that a branch has gained, and whether another branch was merged by them."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple, Optional

from recall.base import clock
from recall.git import commands

MOST_COMMITS = 200
LOCAL, ORIGIN = "refs/heads/", "refs/remotes/origin/"
FORMAT = "--format=%x01%H %at %ct %ae%x01%B"  # what `read_commits` reads
_MOST_MOVES = 2000


class Commit(NamedTuple):
    id: str
    written: str  # the author's time, which a rebase or an amendment keeps
    committed: str
    author: str  # their address
    message: list[str]  # its lines, the subject first
    blobs: dict[str, str]  # by path, what it left of each file that it changed; only `ask_commits` asks for these


def read_commits(lines: Sequence[str]) -> list[Commit]:
    found: list[Commit] = []
    for line in lines:
        if facts := re.fullmatch(r"\x01([0-9a-f]+) (\d{1,11}) (\d{1,11}) (.*?)\x01(.*)", line):
            written, committed = (clock.from_epoch(int(seconds)) for seconds in facts.group(2, 3))
            found.append(Commit(facts[1], written, committed, facts[4], [facts[5].strip()], {}))
        elif found and line.startswith(":") and "\t" in line and len(fields := line.split(None, 5)) == 6:
            found[-1].blobs[fields[5]] = fields[3]
        elif found:
            found[-1].message.append(line.strip())
    return found


def ask_commits(top: str, since: str, *revisions: str) -> Callable[[], Optional[list[Commit]]]:
    """Newest first. The answer is None if git cannot tell in time."""
    options = [f"--since={since[:19]}Z", f"-{MOST_COMMITS}", FORMAT, "--raw", "--no-abbrev", "--no-renames"]
    return commands.ask(top, "log", *options, "--ignore-missing", *revisions, "--", read=read_commits)


def ask_branches(top: str) -> Callable[[], Optional[set[str]]]:
    """The names of local branches, and of those on `origin`."""
    words = ["for-each-ref", "--format=%(refname)", LOCAL, ORIGIN]
    return commands.ask(top, *words, read=lambda refs: {ref.removeprefix(LOCAL).removeprefix(ORIGIN) for ref in refs})


def renamed(top: str) -> dict[str, str]:
    """What local branches are called now, by each name that they had before."""
    prefix = f"Branch: renamed {LOCAL}"
    rows = _in_time(top, "log", "-g", "--branches", f"--grep-reflog=^{prefix}", "--format=%gd %gs")
    entries = (row.partition(f" {prefix}") for row in rows)
    return {names.partition(" ")[0]: entry.rpartition("@{")[0] for entry, _, names in entries}


def last_tips(top: str) -> dict[str, str]:
    """The commit at which each branch was last left, which git remembers for a while after the branch is deleted."""
    rows = _in_time(top, "log", "-g", f"-{_MOST_MOVES}", "--format=%H %gs", "HEAD", "--")
    moves = ((row.split(), before.split()[0]) for row, before in zip(rows, rows[1:]))
    return {words[4]: tip for words, tip in reversed(list(moves)) if words[1:4] == ["checkout:", "moving", "from"]}


def subjects(top: str, *revisions: str) -> set[str]:
    """Of the latest commits; none if git cannot tell in time."""
    return set(_in_time(top, "log", f"-{MOST_COMMITS}", "--format=%s", *revisions, "--"))


def merged_into(top: str, trunk: str) -> set[str]:
    """The local branches whose commits it has, which includes those that have none of their own."""
    return set(_in_time(top, "for-each-ref", "--format=%(refname:lstrip=2)", f"--merged={trunk}", LOCAL))


def is_squashed(top: str, tip: str, paths: Sequence[str], commits: Sequence[Commit]) -> bool:
    """Whether one of `commits` left these files exactly as they are at `tip`."""
    rows = _in_time(top, "ls-tree", "-r", tip, "--", *paths) if paths else ()
    blobs = {row.partition("\t")[2]: row.split()[2] for row in rows}
    return any(
        (shared := blobs.keys() & each.blobs.keys())
        and all(each.blobs[path] == blobs[path] for path in shared)
        and len(shared) * 2 > len(blobs)
        for each in commits
    )


def _in_time(top: str, *command: str) -> tuple[str, ...]:
    """No lines if git takes longer than a hook can wait."""
    return commands.run(top, *command, seconds=commands.TIMEOUT) or ()
