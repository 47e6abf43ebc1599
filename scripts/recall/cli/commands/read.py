from __future__ import annotations

from argparse import ArgumentParser, Namespace

from recall.cli.terminal import print_json, printable, styled, whole_number
from recall.search.reading import as_json, read_anywhere, sections
from recall.store.project import Project


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID", help="of a turn, a session or a note, in this project or any known one")
    parser.add_argument("--around", type=whole_number, default=2, metavar="N", help="turns on each side (default 2)")
    parser.add_argument("--json", action="store_true", help="print it as JSON")


def run(project: Project, args: Namespace) -> None:
    reading = read_anywhere([project], args.id, around=args.around)
    if args.json:
        print_json(as_json(reading))
        return
    if reading.project != project.root:
        print(printable(f"From the project in {reading.project}\n"))
    print("\n\n".join(styled(printable(text), "bold") if bold else printable(text) for text, bold in sections(reading)))
