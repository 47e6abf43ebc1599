from __future__ import annotations

import os
import sys
from argparse import ArgumentParser, Namespace

from recall.base import clock, files
from recall.base.errors import RecallError, Unknown
from recall.base.ids import short_session
from recall.base.turn import labelled, opening_words
from recall.cli.terminal import ProgressLine, advise, confirm, one_line, slash_command
from recall.history.backup import saved_notes
from recall.store import authors
from recall.store.project import HISTORY, NOTHING, Project
from recall.team.sync.state import has_synced, pushed_to
from recall.text.lines import counted
from recall.upkeep import forget, forget_plan, note_files

_SLOW_BYTES = 50_000_000  # of history: about two seconds


def configure(parser: ArgumentParser) -> None:
    what = parser.add_mutually_exclusive_group(required=True)
    what.add_argument("id", nargs="?", metavar="ID", help="a turn, a session or a note")
    what.add_argument("--matching", nargs="+", metavar="TEXT", help="every turn and note with this text, in any case")
    what.add_argument("--before", metavar="WHEN", help="every turn from before a date or an age: 2026-08-01, 90d")
    what.add_argument("--all", action="store_true", help="this project's history and notes, and their safe copy")
    parser.add_argument("-y", "--yes", action="store_true", help="do not ask")


def run(project: Project, args: Namespace) -> None:
    was_cut_short = forget.was_cut_short(project)
    if was_cut_short:
        forget.finish(project)
        print("Finished an earlier `forget`, which had been cut short.")
    try:
        plan = _plan(project, args)
    except Unknown:
        if was_cut_short:
            return
        raise
    total = _list(project, plan)
    if has_synced(project):
        _tell_of_other_clones(project, plan, total)
    if plan.teammates or any(note.teammate for note in plan.notes):
        print("What is a teammate's goes only from this clone. They can forget it everywhere.")
    # With nothing listed, a suggestion, a name or the index may still hold it, and an import could bring it.
    question = f"Forget {total} for good?" if total else "Nothing recorded would go. Keep it out of later imports?"
    if (total or plan.before) and not confirm(question, yes=args.yes):
        print("Nothing was forgotten.")
        return
    if plan.ids and files.size(project.path(HISTORY)) > _SLOW_BYTES:
        print("Rewriting the history and its index; at this size that takes a while.", file=sys.stderr, flush=True)
    with ProgressLine("Checking the index") as progress:
        forget.carry_out(project, plan, progress)
    if total:
        print(f"Forgot {total}.")
        _tell_what_remains(project, plan)
    if project.checkout and not project.backup and os.path.isdir(project.safe_folder):
        print(f"The copy in {project.safe_folder} is out of reach from here. Run this again outside the sandbox.")
    if plan.outside_turns:
        raise RecallError(
            f"{plan.outside_turns[0]} still holds that text, in lines that belong to no whole turn",
            "Take it out with an editor, and run this again.",
        )
    if not total:
        print("No turn or note holds that text." if plan.matching else "There was nothing to forget.")


def _tell_what_remains(project: Project, plan: forget_plan.Plan) -> None:
    if slash_command.get():
        print("This session's model keeps what it has already been told. A new session will not have it.")
    if not project.is_shared and not (plan.notes and saved_notes.are_shared(project)):
        return
    if project.consent == NOTHING:
        print("What is in git stays there, hidden from your agent: you share nothing from this clone.")
    elif plan.ids - plan.teammates or plan.summarized or not all(note.teammate for note in plan.notes):
        print("This memory is shared: commit the change. Earlier commits still hold the text.")


def _tell_of_other_clones(project: Project, plan: forget_plan.Plan, total: str) -> None:
    if total:
        advise("This memory is synced: after `recall sync`, every clone loses your own turns and notes among these.")
    if total and (addresses := pushed_to(project))[1:]:
        print(one_line(f"It has been pushed to {' and '.join(addresses)}.", 1000))
        advise("Each keeps its copy until it is synced. `recall sync --notes REMOTE` does that, and sends no turns.")
    if plan.matching:
        advise("Text that has not arrived here yet is not found. To reach it, run `recall sync` and then this again.")


def _plan(project: Project, args: Namespace) -> forget_plan.Plan:
    if args.all:
        return forget_plan.for_everything(project)
    if args.before is not None:
        return forget_plan.for_earlier_than(project, clock.parse_since(args.before))
    if args.matching:
        return forget_plan.for_text(project, " ".join(args.matching))
    return forget_plan.for_id(project, args.id)


def _list(project: Project, plan: forget_plan.Plan) -> str:
    """Print what would go. Returns a total such as "2 turns and 1 note", which is empty for nothing."""
    names = authors.teammates(project, (turn.author for turn in plan.turns))
    shown = plan.turns[: forget_plan.SHOWN]
    for turn in shown:
        whose = labelled(names.get(turn.author, "")) or ("yours" if plan.teammates or project.is_synced else "")
        fields = (f"turn {turn.id}", clock.local_minute(turn.time), whose, opening_words(turn))
        print(one_line(" · ".join(filter(None, fields)), 110 + len(whose)))
    if rest := plan.ids - {turn.id for turn in shown}:
        theirs = f", {len(rest & plan.teammates):,} of them teammates'" if rest & plan.teammates else ""
        print(f"… and {counted(len(rest), 'more turn')}{theirs}")
    for session in sorted(plan.summarized):
        print(one_line(f"title and recaps of session {short_session(session)}", 110))
    for note in plan.notes:
        parts = (f"{'user-wide ' if note.is_global else ''}note {note.id}", labelled(note.teammate), note.text)
        print(one_line(" · ".join(filter(None, parts)), 110 + len(note.teammate)))
    for text in plan.saved:
        print(one_line(f"message to the next session · {text}", 110))
    listed = {note_files.id_of(note.path) for note in plan.notes}
    others = {note_files.id_of(path): path for path in reversed(plan.paths) if note_files.id_of(path) not in listed}
    for path in others.values():
        print(one_line(f"file {path}", 400))
    amounts = (
        (len(plan.ids), "turn"),
        (len(plan.notes), "note"),
        (len(plan.saved), "message"),
        (len(others), "file"),
        (len(plan.summarized), "title"),
    )
    return " and ".join(counted(number, noun) for number, noun in amounts if number)
