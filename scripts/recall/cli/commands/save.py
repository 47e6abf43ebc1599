from __future__ import annotations

from argparse import ArgumentParser, Namespace

from recall.capture.live import catch_up
from recall.cli.terminal import printable
from recall.resume import prepared
from recall.resume.correcting import leave_note
from recall.resume.preparing import prepare
from recall.store.project import CONTEXT, Project


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("words", nargs="*", metavar="TEXT", help="a message for the top of the next handoff")


def run(project: Project, args: Namespace) -> None:
    catch_up(project)
    if message := " ".join(args.words).strip():
        print(printable(f"The next session is told: {leave_note(project, message)}"))
    if project.exists:
        prepare(project, is_written=True)
    if text := prepared.context_text(project):
        print(f"Saved the handoff to {project.path(CONTEXT)} ({len(text):,} characters).")
    else:
        print("There is nothing to save yet: no work has been recorded in this project.")
