"""What the commands that make and change notes have in common: their options, an editor, and their report."""

from __future__ import annotations

import os
import shlex
import sys
from argparse import ArgumentParser

from recall.base import files
from recall.base.errors import RecallError
from recall.cli.terminal import advise, one_line
from recall.notes.editing import Kept
from recall.notes.note import TYPES, title
from recall.store.project import Project


def add_note_options(parser: ArgumentParser) -> None:
    parser.add_argument("--type", choices=TYPES, help="what kind of note it is")
    parser.add_argument("--tag", action="append", dest="tags", metavar="TAG", help="may be repeated")
    about = "a file, folder or pattern whose edit brings the note; may be repeated"
    parser.add_argument("--path", action="append", dest="paths", metavar="PATH", help=about)


def resolve_path(project: Project, path: str) -> str:
    """Resolve a path against the current folder if it exists there or starts with dots. Others are from the top."""
    is_meant = os.path.exists(path) or path.startswith(("./", "../", ".\\", "..\\"))
    is_here = is_meant and files.is_inside(os.path.realpath(path), project.top)
    return os.path.abspath(path) if is_here else path


def print_kept(kept: Kept) -> None:
    note = kept.note
    marks = {"pinned": note.pinned, "for all projects": note.is_global}
    details = ", ".join([note.type, *(name for name, holds in marks.items() if holds)])
    print(f"{'Saved as' if kept.is_new else 'Already kept as'} {one_line(note.id, 200)} ({details}).")
    if note.supersedes and kept.is_new:
        print(f"It supersedes {one_line(note.supersedes, 200)}, which is kept but no longer recalled.")
    for similar in kept.similar:
        print(f"It is much like {one_line(f'{similar.id}: {title(similar)}', 300)}")
    if kept.similar:
        advise("If it replaces an earlier note, `recall notes resolve ID` retires that one.")


def edit_text(text: str) -> str:
    import subprocess
    import tempfile

    editor = os.environ.get("VISUAL") or os.environ.get("EDITOR") or ("notepad" if os.name == "nt" else "vi")
    if not sys.stdin.isatty():
        raise RecallError("An editor needs a terminal", "Give the new words with --text.")
    with tempfile.TemporaryDirectory(prefix="recall-") as folder:
        path = os.path.join(folder, "note.md")
        files.replace(path, f"{text}\n".encode("utf-8", "replace"))
        try:
            words = [word.strip('"') for word in shlex.split(editor, posix=os.name != "nt")]
            subprocess.run([*words, path], check=True)
        except (OSError, ValueError, subprocess.CalledProcessError) as error:
            raise RecallError(f"The editor {editor!r} failed, so nothing was changed", "Check $EDITOR.") from error
        return files.decode(files.read(path), "what the editor saved").strip()
