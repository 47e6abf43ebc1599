from __future__ import annotations

import shutil
import sys
from argparse import ArgumentParser, Namespace

from recall import agents
from recall.agents.protocol import START, Event
from recall.base.errors import RecallError
from recall.capture.live import catch_up
from recall.cli.terminal import advise, check_length, positive_number, printable
from recall.resume import lookup
from recall.resume.current import current
from recall.resume.start import overview_for
from recall.resume.thread import Thread
from recall.resume.written import by_command
from recall.resume.written.request import MOST_CHARS, with_record
from recall.store.project import Project
from recall.store.settings import user_file
from recall.store.user_settings import write_setting

_LEAST_CHARS = 10_000


def configure(parser: ArgumentParser) -> None:
    parser.epilog = 'It sends the thread\'s turns, redacted, through the "learn_command" of your own settings.'
    parser.add_argument("focus", nargs="*", metavar="FOCUS", help="what the next session is for")
    parser.add_argument("--thread", metavar="ID", help="a thread's id or words (default: the one that leads)")
    parser.add_argument(
        "--use", choices=list(agents.model_programs()), help="make this client's model your learn_command, and go on"
    )
    parser.add_argument("--dry-run", action="store_true", help="print what would be sent, and send nothing")
    about = f"of the record to send (default {MOST_CHARS:,}; at least {_LEAST_CHARS:,})"
    parser.add_argument("--max-chars", type=positive_number, default=MOST_CHARS, metavar="N", help=about)
    parser.add_argument("--max-seconds", type=positive_number, default=600, metavar="N", help="to wait (default 600)")


def run(project: Project, args: Namespace) -> None:
    catch_up(project)
    thread = lookup.thread_named(project, args.thread) if args.thread else _leading(project)
    work, focus = by_command.read_work(project, thread), check_length(" ".join(args.focus))
    if not work.uncovered:  # nothing has happened since, so the user wants another in its place
        work = work._replace(written=None)
    prompt = with_record(work, focus, project.settings, max(args.max_chars, _LEAST_CHARS))
    if args.dry_run:
        print(printable(prompt), end="")
        return
    if args.use:
        write_setting("learn_command", command := f"@{args.use}")
        project = project._replace(settings=project.settings._replace(learn_command=command))
        print(printable(f'"learn_command" in {user_file()} is now: {command}'), file=sys.stderr)
    if not project.settings.learn_command:
        raise RecallError("No model command is set, so nothing was sent", _offer())
    print(printable(f"Sending {len(prompt):,} characters on “{thread.title}” to your model…"), file=sys.stderr)
    kept = by_command.write(project, work, prompt, args.max_seconds)
    print(printable(lookup.handoff_for(project, lookup.thread_named(project, thread.id))))
    advise(kept.notice)


def _leading(project: Project) -> Thread:
    own = [thread for thread in current(project).threads if not thread.teammate]
    if not own:
        raise RecallError("No work has been recorded in this project yet", "Work with your agent, or `recall import`.")
    leading = overview_for(project, Event(START, "", project.root)).thread
    return next((thread for thread in own if thread.id == leading), own[0])


def _offer() -> str:
    found = [
        f"\n  `recall handoff --use {name}` in a terminal" for name in agents.model_programs() if shutil.which(name)
    ]
    own = f'Set "learn_command" in {user_file()} to a program that answers its standard input'
    clients = "\nOr use a client's model and account, with no hooks or tools, and no session kept:" if found else ""
    return f'{own}, such as "ollama run qwen3".{clients}{"".join(found)}'
