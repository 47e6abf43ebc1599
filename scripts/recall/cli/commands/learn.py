from __future__ import annotations

import io
import sys
from argparse import ArgumentParser, Namespace

from recall.cli.commands.review import print_each
from recall.cli.terminal import ProgressLine, advise, one_line, positive_number, warn
from recall.history.read import own_sessions
from recall.notes import inbox
from recall.notes.learning.statements import statements
from recall.resume.current import current
from recall.resume.knowhow.suggesting import suggest_habits
from recall.store.project import Project
from recall.text.lines import counted


def configure(parser: ArgumentParser) -> None:
    parser.epilog = 'A model is asked too if your own settings name one as "learn_command".'
    parser.add_argument("--no-model", action="store_true", help="do not run the model command")
    parser.add_argument("--max-calls", type=positive_number, default=20, metavar="N", help="to the model (default 20)")
    parser.add_argument("--max-seconds", type=positive_number, default=600, metavar="N", help="in all (default 600)")


def run(project: Project, args: Namespace) -> int:
    with ProgressLine("Reading sessions") as progress:
        current(project, progress)
    print_each(suggest_habits(project))
    print_each(inbox.offer(project, statements(own_sessions(project))))
    status = 0
    if project.settings.learn_command and not args.no_model:
        if isinstance(sys.stdout, io.StringIO):  # captured, as for a slash command: no hook may start a model
            advise("Your model was not asked: it runs only from `recall learn` in a terminal.")
        else:
            status = _ask_model(project, args)
    waiting = inbox.count_waiting(project)
    advise(f"{counted(waiting, 'suggestion')} waiting: `recall review`." if waiting else "Nothing new to suggest.")
    return status


def _ask_model(project: Project, args: Namespace) -> int:
    from recall.notes.learning.model_command import Model
    from recall.notes.learning.proposals import propose

    model = Model(project.settings.learn_command, args.max_calls, min(args.max_seconds, 7 * 24 * 3600))
    with ProgressLine("Sessions read") as progress:
        outcome = propose(project, model, progress)
    print_each(outcome.added)
    print(f"Your model read {counted(outcome.read, 'session')} in {counted(model.calls, 'call')}.")
    if outcome.misquoted:
        print(f"Dropped {counted(outcome.misquoted, 'proposal')} whose quote is not in the history.")
    if outcome.left:
        print(f"The budget ran out with {counted(outcome.left, 'session')} left; the next run goes on from there.")
    for failure in outcome.failures:
        warn(f"the model failed twice on a session: {one_line(failure, 300)}.")
    return 1 if outcome.failures else 0
