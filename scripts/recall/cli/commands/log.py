from __future__ import annotations

from argparse import ArgumentParser, Namespace
from itertools import groupby

from recall.base import clock
from recall.base.ids import short_session
from recall.base.turn import COMMAND, CUT_SHORT, FILE, SUMMARY_KINDS, Turn, as_json, opening_words, session_author
from recall.cli.terminal import one_line, positive_number, print_json, styled
from recall.digest.title import title_of
from recall.history.read import latest_turns, session_turns
from recall.store import authors
from recall.store.project import Project
from recall.text.lines import counted, dotted


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--limit", type=positive_number, default=20, metavar="N", help="how many turns (default 20)")
    parser.add_argument("--json", action="store_true", help="print the turns in full, as JSON")


def run(project: Project, args: Namespace) -> None:
    turns = latest_turns(project, args.limit)
    if args.json:
        print_json({"turns": [as_json(turn) for turn in turns]})
        return
    sections = []
    for (day, session), group in groupby(turns, key=lambda turn: (clock.local_day(turn.time), turn.session)):
        own = list(group)
        facts = (day, authors.teammate(project, session_author(own)), own[0].agent, own[-1].branch)
        title = title_of(session_turns(project, session))
        heading = dotted(*facts, f"session {short_session(session)}", title)
        sections.append("\n".join([styled(one_line(heading, 140), "bold"), *map(_line, own)]))
    print("\n\n".join(sections) or "No turns have been recorded in this project yet.")


def _line(turn: Turn) -> str:
    changed = len({entry.text for entry in turn.entries if entry.kind == FILE})
    commands = sum(entry.kind == COMMAND for entry in turn.entries)
    facts = [counted(number, noun) for number, noun in ((changed, "file"), (commands, "command")) if number]
    ending = [entry for entry in turn.entries if entry.kind not in SUMMARY_KINDS][-1:]
    facts += [entry.status or "cut short" for entry in ending if entry.kind == CUT_SHORT]
    if turn.undone:
        facts.insert(0, "undone")
    work = ", ".join(facts)
    start = styled(one_line(f"{turn.id} {clock.local_minute(turn.time)[11:]}", 30), "dim")
    return f"  {start}  {one_line(opening_words(turn), 64)}{styled(f'  ({work})', 'dim') if work else ''}"
