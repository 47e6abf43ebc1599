from __future__ import annotations

from argparse import ArgumentParser, Namespace

from recall.base.errors import RecallError
from recall.capture.live import catch_up
from recall.cli.terminal import ProgressLine, print_json, printable
from recall.resume.answers.report import as_json, markdown, report
from recall.store.project import Project


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--since", metavar="WHEN", help="2026-08-01, 2w or yesterday (default: a week before the end)")
    parser.add_argument("--until", metavar="WHEN", help="a day counts to its end (default: now)")
    parser.add_argument("--branch", metavar="NAME", help="all the work on this branch, for a pull request; or HEAD")
    parser.add_argument("--json", action="store_true", help="print it as JSON")


def run(project: Project, args: Namespace) -> None:
    if "" in (args.since, args.until, args.branch):  # as from a variable that is not set
        raise RecallError("An option's value is empty", "Give one, or leave the option out.")
    catch_up(project)
    with ProgressLine("Reading sessions") as progress:
        found = report(project, args.since or "", args.until or "", args.branch or "", progress)
    if args.json:
        print_json(as_json(found))
    else:
        print(printable(markdown(found)))
