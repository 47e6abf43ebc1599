from __future__ import annotations

from argparse import ArgumentParser, Namespace

from recall.capture.live import catch_up
from recall.cli.terminal import ProgressLine, advise, print_json, printable
from recall.resume.current import current
from recall.resume.knowhow import known
from recall.resume.knowhow.how import as_json, how
from recall.store.project import Project


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("words", nargs="*", metavar="WORDS", help="a purpose, a program or an error (default: all)")
    parser.add_argument("--json", action="store_true", help="print them as JSON")


def run(project: Project, args: Namespace) -> None:
    catch_up(project)
    with ProgressLine("Reading sessions") as progress:
        current(project, progress)
    words = " ".join(args.words).strip()
    facts = how(project, words)
    if args.json:
        print_json(as_json(facts))
    elif facts:
        print(*map(printable, known.lines(facts)), sep="\n")
        advise("\n`recall strike WORDS` removes one that is wrong.")
    elif words:
        advise("No known command or pitfall fits. `recall search` looks through all that was said and run.")
    else:
        print("Nothing is known yet. A command or a pitfall is listed once two sessions have met it.")
