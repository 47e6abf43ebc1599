from __future__ import annotations

import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from contextlib import suppress

from recall.base.errors import RecallError
from recall.cli.terminal import ProgressLine, advise, confirm, day_range, one_line, printable, slash_command, suggesting
from recall.git.mirror import NAME
from recall.git.transport import AT_SCREEN, AT_TERMINAL
from recall.resume.preparing import bring_up_to_date
from recall.store import authors
from recall.store.project import Project
from recall.team.sync.exchange import Outcome, Request, sync
from recall.team.sync.state import EVERYTHING, NOTES_ONLY
from recall.team.sync.traffic import Outgoing, Traffic
from recall.text.lines import counted

_LISTED = 20
_ONLY_IDS = "only the ids of what you have forgotten"
_READERS = "Everyone who can read that repository can read these; if it is public, so are they."
_TRUST = f"""
{_READERS} They lie in a ref of Recall's own,
in no branch. Everyone who can push there can add to your memory.
The scan found no secrets, but redaction is best effort."""
_REPEAT = """
The memory there has been deleted or set back since you last pushed, as by `git push --mirror`. If you have forgotten
something on another machine, sync there first, or this would send it again."""
_LATER = {NOTES_ONLY: "your notes", EVERYTHING: "all your prompts, replies, commands and notes"}


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "remote", nargs="?", default="", metavar="REMOTE", help="a remote's name or address; origin, or the last one"
    )
    parser.add_argument("--notes", action="store_true", help="exchange the notes, and no history")
    parser.add_argument(
        "--memory", type=_name, metavar="NAME", help="join the remote's memory of this name, or begin it"
    )
    parser.add_argument(
        "-y", "--yes", action="store_true", help="do not ask before the first push; join no other memory"
    )


def run(project: Project, args: Namespace) -> None:
    def agrees(address: str, outgoing: Outgoing) -> bool:
        progress.clear()
        print(printable(f"This first push to {address} would send {_amount(project, outgoing) or _ONLY_IDS}."))
        _list(_leaving(outgoing), indent="  ")
        print(_REPEAT if outgoing.is_repeat else _TRUST)
        print(f"Later syncs send {_LATER[scope]} without asking.")
        return confirm("Push them?", yes=args.yes, done="sent")

    def agrees_ahead(address: str) -> bool:
        progress.clear()
        return _allows_auto_sync(project, address, scope, yes=args.yes)

    def joins(address: str, names: list[str]) -> str:
        print(printable(f"{address} holds memory that may be this project's, or another project's:"))
        _list(names, indent="  ")
        remedy = "If one is this project's, run this again with `--memory NAME`."
        if args.yes:
            print(f"This project gets a memory of its own there. {remedy}")
            return ""
        try:
            question = "Is {} this project's? Each would get the other's turns and notes."
            return next((name for name in names if confirm(question.format(name), yes=False)), "")
        except RecallError:  # nobody is there to answer, and the usual remedy would not join any
            raise RecallError("Nothing was taken in or sent", f"{remedy} With --yes it gets one of its own.") from None

    answerer = AT_SCREEN if slash_command.get() else AT_TERMINAL
    scope, arrived = NOTES_ONLY if args.notes else EVERYTHING, Traffic()
    try:
        with ProgressLine("Comparing sessions") as progress:
            request = Request(args.remote, args.memory or "", scope, answerer, joins, agrees, agrees_ahead, progress)
            outcome = sync(project, request, arrived)
    except KeyboardInterrupt:
        advise("\nInterrupted. Your memory is whole; `recall sync` goes on from here.")
        raise
    finally:
        _report_arrival(project, arrived)
    _report_departure(project, outcome)


def _allows_auto_sync(project: Project, address: str, scope: str, *, yes: bool) -> bool:
    """Asked though there is nothing to send yet, so that a new machine's first session is sent too."""
    if project.settings.auto_sync and not slash_command.get():
        print(printable(f'From now on "auto_sync" would send {_LATER[scope]} to {address}.'))
        print(_READERS)
        with suppress(RecallError):  # nobody is there to answer
            return confirm("Allow that?", yes=yes)
    return yes


def _report_departure(project: Project, outcome: Outcome) -> None:
    address, outgoing, is_held_back = outcome
    _list(outgoing.remarks)
    if outgoing.leaks:
        _list(outgoing.leaks)
        raise RecallError(
            f"Nothing was sent: the scan found {counted(len(outgoing.leaks), 'likely secret')}",
            "Edit them out, or remove them with `recall forget`, and run this again.",
        )
    if is_held_back:
        print("Nothing was sent.")
    elif sent := _amount(project, outgoing):
        print(printable(f"Sent {sent} to {address}."))
    elif not outgoing.refusal:
        print(printable(f"Up to date with {address}."))
    if outgoing.refusal:
        raise outgoing.refusal


def _name(word: str) -> str:
    if not re.fullmatch(NAME, word, re.ASCII):
        raise ArgumentTypeError(f"{word!r:.80} is not a name of letters, digits and hyphens")
    return word


def _report_arrival(project: Project, arrived: Traffic) -> None:
    if received := _amount(project, arrived):
        print(printable(f"Received {received}."))
        with ProgressLine("Indexing sessions") as progress:
            bring_up_to_date(project, progress)
    _list(list(map(suggesting, arrived.remarks)))


def _leaving(outgoing: Outgoing) -> list[str]:
    lines = list(outgoing.listed)
    if times := [turn.time for turn in outgoing.turns.values()]:
        sessions = counted(len({turn.session for turn in outgoing.turns.values()}), "session")
        lines.insert(0, f"the prompts, replies and commands of {sessions}, {day_range(min(times), max(times))}")
    return lines


def _amount(project: Project, traffic: Traffic) -> str:
    """Such as "12 turns (9 by NAME), 1 note"."""
    parts = [counted(number, kind) for kind, number in traffic.others.items() if number]
    if traffic.turns:
        every = [turn.author for turn in traffic.turns.values()]
        names = authors.teammates(project, every)
        theirs = [names[author] for author in every if author in names]
        by = f" ({len(theirs):,} by {one_line(', '.join(dict.fromkeys(theirs)), 200)})" if theirs else ""
        parts.insert(0, counted(len(traffic.turns), "turn") + by)
    return ", ".join(parts)


def _list(lines: list[str], indent: str = "") -> None:
    distinct = list(dict.fromkeys(lines))
    for line in distinct[:_LISTED]:
        print(indent + one_line(line, 400))
    if len(distinct) > _LISTED:
        print(f"{indent}… and {len(distinct) - _LISTED:,} more")
