from __future__ import annotations

from argparse import ArgumentParser, Namespace

from recall.capture.live import catch_up
from recall.cli.terminal import advise, print_json, printable
from recall.resume import lookup
from recall.store.project import Project


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("words", nargs="*", metavar="ID or WORDS", help="a thread (default: list the open ones)")
    parser.add_argument("--json", action="store_true", help="print it as JSON")


def run(project: Project, args: Namespace) -> None:
    catch_up(project)
    if args.words:
        thread = lookup.thread_named(project, " ".join(args.words).strip())
        handoff = lookup.handoff_for(project, thread)
        if args.json:
            print_json({**lookup.as_json(thread), "handoff": handoff})
        else:
            print(printable(handoff.rstrip()))
        return
    listed = lookup.open_threads(project)
    if args.json:
        print_json({"threads": [lookup.as_json(thread) for thread, _ in listed]})
    elif listed:
        print(*(printable(f"- {line}") for _, line in listed), sep="\n")
        advise("\n`recall resume ID` gives a thread's handoff.")
    else:
        advise("No thread is open. `recall resume WORDS` finds a finished one.")
