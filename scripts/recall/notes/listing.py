"""Where notes are, and whether any has changed. Hooks call this at every prompt, so it opens no file."""

from __future__ import annotations

import os
from collections.abc import Iterator

from recall import RULES
from recall.base.ids import stable_id
from recall.base.user_folder import user_folder
from recall.store import authors
from recall.store.project import NOTES, Project

EXTENSIONS = (".md", ".MD", ".markdown")


def notes_folder(project: Project, *, is_global: bool) -> str:
    return os.path.join(user_folder(), NOTES) if is_global else project.path(NOTES)


def notes_stamp(project: Project) -> str:
    """Text that changes whenever a note does, or how it is redacted or whose it is; empty if there are no notes."""
    entries = [entry for is_global in (False, True) for entry in walk(notes_folder(project, is_global=is_global))]
    if not entries:
        return ""
    try:
        # An edit in place leaves the folder's own time as it was, so each file has to be asked.
        statuses = [entry.stat(follow_symlinks=False) for entry in entries]
    except OSError:  # one has just gone, or cannot be reached
        statuses = [os.lstat(entry) for entry in entries if os.path.lexists(entry)]
    numbers = hash(tuple((status.st_size, status.st_mtime_ns, status.st_ctime_ns) for status in statuses))
    rules = RULES, project.settings.redact, project.settings.redact_patterns, authors.stamp(project)
    return stable_id(f"{numbers} {rules}", *[entry.name for entry in entries])


def walk(top: str) -> Iterator[os.DirEntry[str]]:
    """Markdown files, the shallowest first. Hidden folders, such as Obsidian's own, are passed over.

    A link is listed, so that it can be reported, but never entered.
    """
    folders = [] if os.path.islink(top) else [top]
    for folder in folders:
        try:
            with os.scandir(folder) as listing:
                entries = {entry.name: entry for entry in listing if entry.name[0] != "."}
        except OSError:
            continue
        for name in sorted(entries):
            entry = entries[name]
            if entry.is_dir(follow_symlinks=False):
                folders.append(entry.path)
            elif name.endswith(EXTENSIONS) or entry.is_symlink():
                yield entry
