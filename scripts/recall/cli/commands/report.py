from __future__ import annotations

from argparse import ArgumentParser, Namespace

from recall.base.errors import RecallError
from recall.capture.live import catch_up
from recall.cli.terminal import ProgressLine, print_json, printable
from recall.resume.answers.report import as_json, markdown, report
from recall.store.project import Project


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("when", nargs="*", metavar="WHEN", help="the same as --since, as in `report last week`")
    parser.add_argument("--since", metavar="WHEN", help="2026-08-01, 2w or yesterday (default: a week before the end)")
    parser.add_argument("--until", metavar="WHEN", help="a day counts to its end (default: now)")
    parser.add_argument(
        "--branch", nargs="?", const="HEAD", metavar="NAME", help="a branch's work (default: the current one)"
    )
    parser.add_argument("--json", action="store_true", help="print it as JSON")


def run(project: Project, args: Namespace) -> None:
    if "" in (args.since, args.until, args.branch):  # as from a variable that is not set
        raise RecallError("An option's value is empty", "Give one, or leave the option out.")
    if args.when and args.since:
        raise RecallError("The start is given twice", "Leave out --since, or the words before it.")
    catch_up(project)
    with ProgressLine("Reading sessions") as progress:
        found = report(project, args.since or " ".join(args.when), args.until or "", args.branch or "", progress)
    if args.json:
        print_json(as_json(found))
    else:
        print(printable(markdown(found)))
