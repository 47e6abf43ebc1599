"""The branch that a turn worked on, for clients that do not say. Git's log of HEAD remembers it."""

from __future__ import annotations

import os
from collections.abc import Iterable

from recall.base import clock, files
from recall.base.turn import COMMAND, Entry
from recall.git import refs
from recall.git.checkout import Checkout, find_checkout, is_feature_branch

_LOG_BYTES = 512 * 1024  # some thousands of moves; git itself drops those older than 90 days
_MOST_ENTRIES = 3000  # about as many, where git is asked for them
_MOVED = "checkout: moving from "
_COMMIT_NAME = 40  # hex digits or more, which stand for the branch when HEAD was detached


class Branches:
    def __init__(self) -> None:
        self._logs: dict[str, list[tuple[str, str]]] = {}

    def of_turn(self, folder: str, time: str, entries: Iterable[Entry]) -> str:
        """The feature branch that the turn's commands moved to, or else the branch on which it began.

        Empty if HEAD was detached, or the log does not reach back that far.
        """
        commands = (entry.text.replace(";", " ").split() for entry in entries if entry.kind == COMMAND)
        named = {word.strip("'\"") for words in commands if {"checkout", "switch"} & {*words} for word in words}
        for since, branch in self._log(folder):
            if since <= time or (branch in named and is_feature_branch(branch)):
                return branch
        return ""

    def _log(self, folder: str) -> list[tuple[str, str]]:
        if folder not in self._logs:
            try:
                self._logs[folder] = _read_log(folder)
            except (OSError, ValueError, OverflowError):
                self._logs[folder] = []
        return self._logs[folder]


def _read_log(folder: str) -> list[tuple[str, str]]:
    """Each branch with the time from which it was checked out, latest first."""
    checkout = find_checkout(folder) if os.path.isabs(folder) and os.path.isdir(folder) else None
    if checkout is None:
        return []
    entries = _from_file(checkout) if refs.are_files(checkout) else _from_git(checkout)
    spans, branch = [], refs.current_branch(checkout)
    for seconds, message in entries:
        if message.startswith(_MOVED):
            spans.append((seconds, branch))
            branch = message.removeprefix(_MOVED).partition(" ")[0]
            branch = "" if len(branch) >= _COMMIT_NAME and not branch.strip("0123456789abcdef") else branch
    spans += [(entries[-1][0], branch)] if entries else []
    return [(clock.from_epoch(int(seconds)), branch) for seconds, branch in spans]


def _from_file(checkout: Checkout) -> list[tuple[str, str]]:
    """The time and the message of each entry, latest first."""
    offset, tail = files.read_tail(os.path.join(checkout.git_dir, "logs", "HEAD"), _LOG_BYTES)
    lines = tail.decode("utf-8", "replace").split("\n")[offset > 0 : -1]  # without a first line that was cut
    rows = (line.partition("\t") for line in reversed(lines))
    return [(head.rpartition(" ")[0].rpartition(" ")[2], message) for head, _, message in rows]


def _from_git(checkout: Checkout) -> list[tuple[str, str]]:
    from recall.git.commands import run

    lines = run(checkout.top, "log", "-g", f"-{_MOST_ENTRIES}", "--date=unix", "--format=%gd%gs", "HEAD", "--")
    return [line.partition("{")[2].partition("}")[::2] for line in lines or ()]
