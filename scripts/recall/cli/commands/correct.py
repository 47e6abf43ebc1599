"""`done` and `strike`."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from recall.base.errors import RecallError
from recall.capture.live import catch_up
from recall.cli.terminal import printable
from recall.resume import correcting
from recall.store.corrections import DONE, STRUCK
from recall.store.project import Project

# The kind of correction, what it is made to, and the reports of making and undoing it.
_COMMANDS = {
    "done": (DONE, "step", "Done", "Open again"),
    "strike": (STRUCK, "statement", "Struck from every later handoff", "Back in the handoff"),
}


def configure(parser: ArgumentParser) -> None:
    _, what, _, _ = _COMMANDS[parser.get_default("command")]
    parser.add_argument("words", nargs="*", metavar="WORDS", help=f"enough words of the {what} to tell it from others")
    parser.add_argument("--undo", action="store_true", help="take it back; without words, the latest")


def run(project: Project, args: Namespace) -> None:
    kind, _, made, undone = _COMMANDS[args.command]
    words = " ".join(args.words).strip()
    if not words and not args.undo:
        raise RecallError("No line was named", "Give some of its words. `recall show` prints the handoff.")
    catch_up(project)
    if args.undo:
        print(printable(f"{undone}: {correcting.undo(project, kind, words)}"))
        return
    text, similar = correcting.correct(project, kind, words)
    print(printable(f"{made}: {text}"))
    if similar:
        print(printable("\n- ".join(["These are like it, and stay:", *similar])))
