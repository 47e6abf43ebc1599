from __future__ import annotations

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence

from recall.base import clock
from recall.base.errors import RecallError
from recall.cli.note_options import edit_text, print_kept
from recall.cli.terminal import advise, one_line, print_json, printable, read_answer, styled, warn
from recall.notes import inbox
from recall.notes.inbox import Suggestion
from recall.store.project import Project
from recall.text.lines import counted

_ALL = "all"
_SHORT_ID = 6
_QUESTION = "[a]ccept, [e]dit and accept, accept [g]lobally, [d]ismiss, [s]kip, [q]uit: "


def configure(parser: ArgumentParser) -> None:
    parser.epilog = "Without options, a terminal asks about each suggestion in turn."
    parser.add_argument("--list", action="store_true", help="only list them")
    parser.add_argument("--json", action="store_true", help="list them as JSON")
    parser.add_argument("--accept", nargs="+", default=[], metavar="ID", help=f'make these notes, or "{_ALL}"')
    parser.add_argument(
        "--dismiss", nargs="+", default=[], metavar="ID", help=f'never suggest these again, or "{_ALL}"'
    )
    parser.add_argument("--text", default="", help="accept one suggestion in these words")
    parser.add_argument("--pin", action="store_true", help="pin what is accepted")
    parser.add_argument("--global", action="store_true", dest="is_global", help="accept for all your projects")


def run(project: Project, args: Namespace) -> None:
    if args.accept or args.dismiss or args.text:
        _decide(project, args)
        return
    suggestions = inbox.waiting(project)
    if args.json:
        print_json({"suggestions": [suggestion._asdict() for suggestion in suggestions]})
    elif not suggestions:
        advise("No suggestions are waiting. `recall learn` looks for some.")
    elif args.list or not sys.stdin.isatty():
        print_each(suggestions)
        advise(f'Decide with `recall review --accept ID…` or `--dismiss ID…`; "{_ALL}" stands for the rest.')
    else:
        for number, suggestion in enumerate(suggestions, 1):
            print(f"\n({number} of {len(suggestions)}) {_describe(suggestion)}")
            if not _ask_about(project, suggestion, args):
                break


def print_each(suggestions: Sequence[Suggestion]) -> None:
    for suggestion in suggestions:
        print(f"{_describe(suggestion)}\n")


def _describe(suggestion: Suggestion) -> str:
    about = ", ".join(filter(None, [suggestion.type, suggestion.origin, clock.local_day(suggestion.created)]))
    lines = [f"{styled(one_line(suggestion.id[:_SHORT_ID], 20), 'bold')}  {styled(one_line(about, 200), 'dim')}"]
    lines += printable(suggestion.text).split("\n")
    if suggestion.quote:
        said = "word for word" if suggestion.quote in suggestion.text else f"“{suggestion.quote}”"
        lines.append(styled(one_line(f"{said} (turn {', '.join(suggestion.sources)})", 1000), "dim"))
    return "\n  ".join(lines)


def _decide(project: Project, args: Namespace) -> None:
    """Every id is checked before anything is done."""
    accepted, dismissed = _full_ids(project, args.accept), _full_ids(project, args.dismiss)
    rest = [each.id for each in inbox.waiting(project) if each.id not in accepted + dismissed]
    if _ALL in args.accept:
        accepted += rest
    if _ALL in args.dismiss:
        dismissed += rest
    if set(accepted) & set(dismissed):
        raise RecallError("A suggestion cannot be both accepted and dismissed", "Name it once.")
    if args.text and len(accepted) != 1:
        raise RecallError("--text rewords one suggestion", "Give that one with --accept ID.")
    for id in accepted:
        _accept(project, inbox.require(project, id), args.text, args.pin, args.is_global)
    for id in dismissed:
        inbox.dismiss(project, id)
    if dismissed or not accepted:
        print(f"Dismissed {counted(len(dismissed), 'suggestion')}." if dismissed else "No suggestions are waiting.")


def _accept(project: Project, suggestion: Suggestion, text: str, pin: bool, is_global: bool) -> None:
    print_kept(inbox.accept(project, suggestion.id, text=text, pinned=pin or suggestion.pinned, is_global=is_global))


def _full_ids(project: Project, given: list[str]) -> list[str]:
    return list(dict.fromkeys(inbox.require(project, id).id for id in given if id != _ALL))


def _ask_about(project: Project, suggestion: Suggestion, args: Namespace) -> bool:
    """Returns False if the user quits."""
    while True:
        print(_QUESTION, end="", flush=True)
        key = (read_answer() or "q").strip().lower()[:1]
        try:
            if key in ("a", "e", "g"):
                text = edit_text(suggestion.text) if key == "e" else suggestion.text
                if not text:
                    continue
                _accept(project, suggestion, text, args.pin, args.is_global or key == "g")
            elif key == "d":
                inbox.dismiss(project, suggestion.id)
            elif key not in ("s", "q"):
                continue
        except RecallError as error:
            warn(str(error))
            continue
        return key != "q"
