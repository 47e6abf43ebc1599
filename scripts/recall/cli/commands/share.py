from __future__ import annotations

import os
import shlex
from argparse import ArgumentParser, Namespace

from recall.base.errors import RecallError
from recall.cli.terminal import advise, printable
from recall.store.project import Project
from recall.team import sharing
from recall.text.lines import counted

_LISTED = 20
_TRUST = """\
Before you commit, know what you are trusting:
  - Everyone who can read the repository can read your prompts and the agent's replies, past and
    future, and git keeps them even after `recall forget`. Redaction is best effort.
  - What teammates commit reaches your agent. It is fenced as data, but a model can still be swayed
    by it, so review changes to the history and notes as you would code.
  - Every turn changes a tracked file. Until you commit it, git can refuse a checkout, a pull, a rebase
    or a `git stash pop`, and your pull requests carry the conversation.

`recall share --notes` commits only the notes, and `recall sync` exchanges everything without touching
your branches. Neither has that last cost."""
_TRUST_NOTES = """\
Everyone who can read the repository can read the notes, and what teammates commit reaches your agent.
Keep what is only for you with `recall remember --global`."""


def configure(parser: ArgumentParser) -> None:
    how = parser.add_mutually_exclusive_group()
    how.add_argument("--notes", action="store_true", help="only the notes: the history stays private")
    how.add_argument("--undo", action="store_true", help="make them private again")


def run(project: Project, args: Namespace) -> None:
    store = _for_shell(project.store)
    if args.undo:
        _undo(project, store)
        return
    leaks = sharing.share_notes(project) if args.notes else sharing.share(project)
    if leaks:
        for leak in leaks[:_LISTED]:
            print(printable(f"{os.path.relpath(leak.path)}:{leak.line}: {leak.kind}"))
        raise RecallError(
            f"Nothing was shared: the scan found {counted(len(leaks), 'likely secret')}",
            "Edit those lines, or remove their turns or notes with `recall forget`, and run this again.",
        )
    if args.notes:
        _report_notes(project, store)
    else:
        advise(
            f"The scan found no secrets. The history and notes can now be committed:\n\n  git add {store}\n\n{_TRUST}"
        )
    if sharing.is_ignored(project):
        print(f"\nAnother ignore rule still hides {store}. `git check-ignore -v {store}` shows which line to remove.")


def _for_shell(*paths: str) -> str:
    return printable(shlex.join(map(os.path.relpath, paths)))


def _report_notes(project: Project, store: str) -> None:
    if tracked := sharing.tracked_history(project):
        print(
            "The scan found no secrets. Git still tracks the history, though no turn is added to it any more.\n"
            "This stops that, and keeps your copy:\n\n"
            f"  git rm -f --cached {_for_shell(*tracked)}\n  git add {store}\n\n"
            "Earlier commits keep what they hold. A teammate who pulls this keeps their own turns.\n"
        )
    else:
        print(f"The scan found no secrets. The notes can now be committed, without the history:\n\n  git add {store}\n")
    advise(_TRUST_NOTES)


def _undo(project: Project, store: str) -> None:
    if project.exists:
        sharing.unshare(project)
    print("Your turns and new notes are private: git ignores them.")
    if sharing.is_tracked(project):
        print(
            f"Git still tracks the files that were added. To stop that, and keep your copies:\n\n"
            f"  git rm -r --cached {store}\n\nEarlier commits keep what they hold."
        )
