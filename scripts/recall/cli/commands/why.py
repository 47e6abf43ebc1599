from __future__ import annotations

import os
import textwrap
from argparse import ArgumentParser, Namespace

from recall.capture.live import catch_up
from recall.cli.terminal import ProgressLine, advise, columns, positive_number, print_json, printable, styled
from recall.resume.answers.why import LIMIT, as_json, paragraphs, why
from recall.store.project import Project

_HANGING = " " * 16  # under the speaker, past the turn's id


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("target", metavar="FILE[:LINE] or COMMIT", help="LINE may be a range, such as 10-20")
    parser.add_argument(
        "--limit", type=positive_number, default=LIMIT, metavar="N", help=f"how many reasons (default {LIMIT})"
    )
    parser.add_argument("--json", action="store_true", help="print them as JSON")


def run(project: Project, args: Namespace) -> None:
    catch_up(project)
    with ProgressLine("Indexing sessions") as progress:
        answer = why(project, args.target, os.getcwd(), args.limit, progress)
    if args.json:
        print_json(as_json(answer))
        return
    print("\n\n".join("\n".join(map(_wrapped, lines)) for lines in paragraphs(answer)))
    if answer.reasons:
        more = f" `--limit {args.limit * 3}` gives more reasons." if answer.has_more else ""
        advise(styled(f"\n`recall read ID` shows a turn in full.{more}", "dim"))


def _wrapped(line: str) -> str:
    indent = _HANGING if line.startswith(" ") else ""
    return textwrap.fill(printable(line), columns(), subsequent_indent=indent, break_on_hyphens=False)
