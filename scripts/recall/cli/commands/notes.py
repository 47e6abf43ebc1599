from __future__ import annotations

import os
import sys
from argparse import SUPPRESS, ArgumentParser, Namespace

from recall.base import clock
from recall.base.errors import RecallError
from recall.base.path_patterns import matches
from recall.cli.note_options import add_note_options, edit_text, resolve_path
from recall.cli.terminal import advise, one_line, print_json, printable, styled, warn
from recall.notes import editing, inbox
from recall.notes.learning.importing import read_notes
from recall.notes.loading import load_notes, require_note
from recall.notes.note import ACTIVE, AGENT, LAPSED, RESOLVED, STATUSES, TYPES, Note, as_json, links, state, title
from recall.store.project import Project
from recall.text.lines import counted

# What each does to a note, its help, and its report.
_SWITCHES: dict[str, tuple[dict[str, object], str, str]] = {
    "pin": ({"pinned": True}, "give a note to every session", "Pinned"),
    "unpin": ({"pinned": False}, "give it only when it is relevant", "Unpinned"),
    "resolve": ({"status": RESOLVED}, "keep a note, but no longer recall it", "Resolved"),
    "reopen": ({"status": ACTIVE, "superseded_by": ""}, "recall a resolved, superseded or lapsed note", "Reopened"),
}
_WIDEST_ID = 40


def configure(parser: ArgumentParser) -> None:
    parser.epilog = "`recall remember` adds a note, `recall search` finds one, and `recall forget` removes one."
    _add_filters(parser)
    actions = parser.add_subparsers(dest="action", metavar="ACTION", title="actions")
    _add_filters(actions.add_parser("list", help="list the notes (the default)", argument_default=SUPPRESS))
    show = actions.add_parser("show", help="print a note, with the notes that it is linked to")
    show.add_argument("id", metavar="ID")
    show.add_argument("--json", action="store_true", default=SUPPRESS)
    edit = actions.add_parser("edit", help="change a note; without options, in your editor")
    edit.add_argument("id", metavar="ID")
    edit.add_argument("--text", help="its new words")
    add_note_options(edit)
    for name, (_, summary, _) in _SWITCHES.items():
        actions.add_parser(name, help=summary).add_argument("ids", nargs="+", metavar="ID")
    importing = actions.add_parser("import", help="put notes from elsewhere in the inbox")
    importing.add_argument("source", metavar="PATH", help="a Markdown list, a folder of Markdown files, or JSON Lines")


def run(project: Project, args: Namespace) -> None:
    if args.action in _SWITCHES:
        changes, _, done = _SWITCHES[args.action]
        for note in [require_note(project, id) for id in args.ids]:
            editing.update(project, note.id, expected_version="", **changes)
            print(one_line(f"{done} {note.id}: {title(note)}", 300))
        return
    {"show": _show, "edit": _edit, "import": _import}.get(args.action, _list)(project, args)


def _add_filters(parser: ArgumentParser) -> None:
    parser.add_argument("--type", choices=TYPES, help="only this kind")
    parser.add_argument("--tag", help="only those with this tag")
    parser.add_argument("--path", help="only those that concern this file")
    parser.add_argument("--status", choices=(*STATUSES, LAPSED), help="only these (default active)")
    parser.add_argument("--all", action="store_true", help="of any status")
    parser.add_argument("--pinned", action="store_true", help="only those that are pinned")
    parser.add_argument("--global", action="store_true", dest="is_global", help="only those for all projects")
    parser.add_argument("--json", action="store_true", help="print them in full, as JSON")


def _list(project: Project, args: Namespace) -> None:
    broken: list[Exception] = []
    every = load_notes(project, broken.append)
    for error in broken:
        warn(printable(f"warning: {error}"))
    every.sort(key=lambda note: (note.pinned, note.updated), reverse=True)
    path = resolve_path(project, args.path or "")
    if os.path.isabs(path):
        path = os.path.relpath(os.path.realpath(path), project.top)
    fitting = [note for note in every if _passes(note, args, path.replace(os.sep, "/"))]
    notes = [note for note in fitting if state(note) == (args.status or ACTIVE) or (args.all and not args.status)]
    if args.json:
        print_json({"notes": [as_json(note) for note in notes]})
        return
    width = min(max((len(note.id) for note in notes), default=0), _WIDEST_ID)
    for note in notes:
        marks = styled(one_line(" ".join(_marks(note)), 100), "dim")
        id = styled(one_line(note.id, 200).ljust(width), "bold")
        print(f"{id}  {note.type:<10}  {one_line(title(note), 80)}  {marks}".rstrip())
    if not notes and (every or not broken):
        advise("No note fits." if every else 'There are no notes yet. `recall remember "…"` keeps one.')
    if len(fitting) > len(notes) and not args.status:
        print(f"{len(fitting) - len(notes)} more no longer recalled: --all lists them.")
    if waiting := inbox.count_waiting(project):
        advise(f"{counted(waiting, 'suggestion')} waiting: `recall review`.")


def _passes(note: Note, args: Namespace, path: str) -> bool:
    return (
        args.type in (None, note.type)
        and (not args.tag or args.tag.lstrip("#").casefold() in map(str.casefold, note.tags))
        and (not path or any(matches(own, path) or matches(path, own) for own in note.paths))
        and (note.pinned or not args.pinned)
        and (note.is_global or not args.is_global)
    )


def _marks(note: Note) -> list[str]:
    states = {"pinned": note.pinned, "global": note.is_global, "by an agent": note.author == AGENT}
    states[f"by {note.teammate}"] = bool(note.teammate)
    states[state(note)] = state(note) != ACTIVE
    return [*(f"[{name}]" for name, holds in states.items() if holds), *(f"#{tag}" for tag in note.tags)]


def _show(project: Project, args: Namespace) -> None:
    note = require_note(project, args.id)
    if args.json:
        print_json(as_json(note))
        return
    linked = [other for other in load_notes(project) if other.id in links(note) or note.id in links(other)]
    lists = {"Concerns": note.paths, "From turns": note.sources}
    facts = [
        " ".join([note.type, clock.local_day(note.updated), *_marks(note)]),
        *(f"{name}: {', '.join(items)}" for name, items in lists.items() if items),
        *(f"Linked: {other.id}: {title(other)}" for other in linked),
        f"File: {note.path}",
    ]
    print(printable(note.text), "", *(styled(one_line(fact, 1000), "dim") for fact in facts), sep="\n")


def _edit(project: Project, args: Namespace) -> None:
    note = require_note(project, args.id)
    paths = args.paths and [resolve_path(project, path) for path in args.paths]
    given = {"text": args.text, "type": args.type, "tags": args.tags, "paths": paths}
    changes = {field: value for field, value in given.items() if value is not None} or {"text": edit_text(note.text)}
    if changes == {"text": note.text}:
        print("Nothing was changed.")
        return
    try:
        note = editing.update(project, note.id, expected_version=note.version, **changes)
    except editing.Conflict:
        print(printable(f"Your text was:\n{changes.get('text', note.text)}"), file=sys.stderr)
        raise
    print(one_line(f"Changed {note.id}: {title(note)}", 300))


def _import(project: Project, args: Namespace) -> None:
    found = read_notes(os.path.expanduser(args.source), project.settings)
    for problem in found.problems:
        warn(f"skipped {one_line(problem, 500)}")
    if not found.suggestions:
        remedy = 'Give a Markdown list, a folder of Markdown files, or JSON Lines with "text".'
        raise RecallError(f"{args.source} holds no notes", remedy)
    added = inbox.offer(project, found.suggestions)
    next_step = " `recall review` goes through them." if added else ""
    advise(f"Put {counted(len(added), 'suggestion')} in the inbox.{next_step}")
    if left_out := len(found.suggestions) - len(added):
        print(f"Left out {left_out}: known, dismissed before, or unfit to be a note, as a bare secret is.")
