"""Where notes are, and whether any has changed. Hooks call this at every prompt, so it opens no file."""

from __future__ import annotations

import os

from recall.home import user_folder
from recall.ids import stable_id
from recall.store.project import NOTES, Project

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

EXTENSIONS = (".md", ".MD", ".markdown")


def notes_folder(project: Project, *, is_global: bool) -> str:
    return os.path.join(user_folder(), NOTES) if is_global else project.path(NOTES)


def note_files(project: Project) -> list[os.DirEntry[str]]:
    """The project's, then the user's. A link is listed, so that it can be reported, but never entered."""
    return [entry for is_global in (False, True) for entry in walk(notes_folder(project, is_global=is_global))]


def notes_stamp(project: Project) -> str:
    """Text that changes whenever a note does, or the way it is redacted; empty if there are no notes."""
    stamps = list(map(file_stamp, note_files(project)))
    return stable_id(*stamps, redaction_stamp(project)) if stamps else ""


def file_stamp(entry: os.DirEntry[str]) -> str:
    try:
        status = entry.stat(follow_symlinks=False)
    except OSError:
        return ""
    return f"{entry.path} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"


def redaction_stamp(project: Project) -> str:
    return f"{project.settings.redact} {project.settings.redact_patterns}"


def walk(top: str) -> Iterator[os.DirEntry[str]]:
    """Markdown files and links, the shallowest first. Hidden folders, such as Obsidian's own, are passed over."""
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
