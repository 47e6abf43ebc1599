from __future__ import annotations

import sys
from argparse import ArgumentParser, Namespace

from recall.cli.note_options import add_note_options, print_kept, resolve_path
from recall.cli.terminal import read_text
from recall.notes.editing import remember
from recall.store.project import Project


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("words", nargs="*", metavar="TEXT", help='the note, word for word; "-" reads standard input')
    add_note_options(parser)
    parser.add_argument("--pin", action="store_true", help="give it to every session")
    parser.add_argument("--global", action="store_true", dest="is_global", help="keep it for all your projects")
    parser.add_argument("--supersedes", default="", metavar="ID", help="the note that it replaces")


def run(project: Project, args: Namespace) -> None:
    is_piped = args.words == ["-"] and hasattr(sys.stdin, "buffer")
    text = read_text() if is_piped else " ".join(args.words)
    kept = remember(
        project,
        text,
        type=args.type or "",
        tags=args.tags or (),
        paths=[resolve_path(project, path) for path in args.paths or ()],
        pinned=args.pin,
        is_global=args.is_global,
        supersedes=args.supersedes,
    )
    print_kept(kept)
    if kept.note.text.split() != text.split():
        print("A secret or a private passage was left out of it.")
