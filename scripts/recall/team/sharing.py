"""Making the notes committable, with or without the history, and private again."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from typing import NamedTuple

from recall.base import files
from recall.base.errors import RecallError
from recall.git import commands as git
from recall.git import tracking
from recall.history.backup.repair import mend_all
from recall.history.backup.settle import mend_if_changed
from recall.history.blocks import PREAMBLE
from recall.history.fingerprint import fingerprint, has_only_grown
from recall.history.rewrite import refuse_conflict, stitch_all
from recall.notes.markdown import without_writer
from recall.redact import find_secrets
from recall.store import consent
from recall.store.folders import FORMATTER_SETTINGS, IGNORE_EVERYTHING
from recall.store.opening import locked
from recall.store.project import (
    EVERYTHING,
    FORGOTTEN,
    GITATTRIBUTES,
    GITIGNORE,
    HISTORY,
    LOCAL,
    NOTES,
    NOTHING,
    SYNCED,
    Project,
)

# The handoff is left out: each clone makes its own, and it would conflict in every merge.
_WITH_ALL = (GITIGNORE, GITATTRIBUTES, *FORMATTER_SETTINGS, HISTORY, FORGOTTEN, f"{NOTES}/")
_OF_HISTORY = (GITATTRIBUTES, HISTORY, FORGOTTEN)
_GITATTRIBUTES = f"""\
# Both files only grow, so a merge keeps the lines of both sides.
/{HISTORY} merge=union -text
/{FORGOTTEN} merge=union -text
"""
_CHUNK_BYTES = 4_000_000


class Leak(NamedTuple):
    path: str
    line: int
    kind: str


def share(project: Project) -> list[Leak]:
    """Share the store, unless it holds secrets: then nothing changes, and they are returned."""
    _require_git(project)
    refuse_conflict(project)
    with locked(project):
        mend_if_changed(project)
        history, scanned = project.path(HISTORY), fingerprint(project)
    # The slow work is done unlocked, so that hooks go on recording. What they add meanwhile is scanned last.
    if leaks := _leaks_in(project, [history, *_note_files(project)]):
        return leaks
    with locked(project):
        mend_if_changed(project)
        if not has_only_grown(project, scanned):
            raise RecallError("The history was rewritten during the scan", "Run `recall share` again.")
        if fingerprint(project) != scanned and (
            leaks := _scan(history, project.settings.redact_patterns, scanned.size)
        ):
            return leaks
        tracked = project.shared_path(HISTORY)
        if not project.has_local_history:
            files.make_folder(project.path(LOCAL))
            if os.path.isfile(tracked):
                files.rename(tracked, project.path(HISTORY))
        # Even an empty one is committed, or the new rules would show git a teammate's private file of that name.
        if os.path.isfile(tracked):
            stitch_all(tracked)
        else:
            files.replace(tracked, PREAMBLE)
        files.remove(project.kept(SYNCED))
        files.replace(project.path(GITATTRIBUTES), _GITATTRIBUTES.encode())
        files.replace(project.path(GITIGNORE), _gitignore("share", _WITH_ALL))
        consent.record(project, EVERYTHING)
        mend_all(project)
    return []


def share_notes(project: Project) -> list[Leak]:
    """Like `share`, but the history is private afterwards."""
    _require_git(project)
    if leaks := _leaks_in(project, _note_files(project)):
        return leaks
    if project.is_shared and not project.is_publishing:  # teammates share their history, and may go on doing so
        consent.record(project, NOTES)
        mend_all(project)
    else:
        shown = [name for name in _WITH_ALL if name not in _OF_HISTORY]
        _hide_history(project, NOTES, _gitignore("share --notes", shown))
    return []


def unshare(project: Project) -> None:
    _hide_history(project, NOTHING, IGNORE_EVERYTHING)


def is_tracked(project: Project) -> bool:
    return _git_says(project, "ls-files", "--", f":(literal){project.store}")


def tracked_history(project: Project) -> list[str]:
    """The paths that git must stop tracking for only the notes to be shared."""
    tracked = (tracking.in_index(project.store) if not project.is_shared else None) or ()
    return [project.shared_path(name) for name in _OF_HISTORY if name in tracked]


def is_ignored(project: Project) -> bool:
    return _git_says(project, "check-ignore", "--no-index", "--", project.path(GITIGNORE))


def _require_git(project: Project) -> None:
    if project.checkout is None:
        raise RecallError(f"{project.root} is not a git repository", "Sharing goes through git: run `git init` first.")
    if not project.backup:
        raise RecallError(f"{project.safe_folder} cannot be written", "Run `recall share` outside the agent's sandbox.")


def _gitignore(command: str, shown: Sequence[str]) -> bytes:
    heading = f"# Shared by `recall {command}`; `recall share --undo` makes it private again."
    rules = ["/*", *(f"!/{name}" for name in shown), f"/{NOTES}/**/.*", f"*{files.TEMPORARY}"]
    return "\n".join([heading, *rules, ""]).encode()


def _hide_history(project: Project, scope: str, gitignore: bytes) -> None:
    with locked(project):
        if project.checkout:
            consent.record(project, scope)
        files.replace(project.path(GITIGNORE), gitignore)
        files.remove(project.path(GITATTRIBUTES))
        mend_all(project)


def _git_says(project: Project, *command: str) -> bool:
    return project.checkout is not None and bool(git.run(project.root, *command))


def _note_files(project: Project) -> list[str]:
    return sorted(os.path.join(folder, name) for folder, _, names in os.walk(project.path(NOTES)) for name in names)


def _leaks_in(project: Project, paths: Sequence[str]) -> list[Leak]:
    plain = (path for path in paths if os.path.isfile(path) and not os.path.islink(path))
    return [leak for path in plain for leak in _scan(path, project.settings.redact_patterns)]


def _scan(path: str, patterns: tuple[str, ...], start: int = 0) -> list[Leak]:
    """The file as it is on disk, less its markup: text may have been added by hand, or with redaction off."""
    leaks = []
    with open(path, "rb") as stream:
        chunks = range(0, start, _CHUNK_BYTES)
        lines_before = sum(stream.read(min(_CHUNK_BYTES, start - done)).count(b"\n") for done in chunks)
        while lines := stream.readlines(_CHUNK_BYTES):
            text = without_writer(files.skim(b"".join(lines)))
            text = re.sub(r"(?m)^ *> ?|<!--\w{12}-->$|^<!-- (?:turn|end) \w{12} .*-->$", "", text)
            for finding in find_secrets(text, patterns):
                leaks.append(Leak(path, lines_before + text.count("\n", 0, finding.start) + 1, finding.kind))
            lines_before += len(lines)
    return leaks
