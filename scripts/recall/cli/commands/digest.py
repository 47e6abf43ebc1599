from __future__ import annotations

from argparse import ArgumentParser, Namespace

from recall import agents
from recall.capture.sanitize import path_bases, sanitize, scrub
from recall.cli.terminal import printable
from recall.digest.compose import compose
from recall.errors import RecallError
from recall.store.project import Project


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("transcript", metavar="TRANSCRIPT", help="a session's file, as its agent wrote it")


def run(project: Project, args: Namespace) -> int:
    turns = []
    for raw in agents.for_transcript(args.transcript).read_turns(args.transcript):
        bases = path_bases(project, raw.folder)
        entries = tuple(sanitize(entry, project.settings, bases) for entry in raw.turn.entries)
        if entries:
            turns.append(raw.turn._replace(entries=entries, branch=scrub(raw.turn.branch, project.settings)))
    if not turns:
        raise RecallError(f"{args.transcript} holds no conversation", "Name the transcript of a session with a prompt.")
    print(printable(compose(turns, None, project.settings).rstrip()) or "That session holds no work to digest.")
    return 0
