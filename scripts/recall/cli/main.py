"""Choosing a command, running it, and turning its failures into one line."""

from __future__ import annotations

import argparse
import io
import os
import sys
from contextlib import suppress
from importlib import import_module
from types import ModuleType

from recall import __version__
from recall.base.errors import RecallError
from recall.base.fence import fence
from recall.cli.terminal import advise, check_length, printable, warn
from recall.history.backup.settle import settled
from recall.store import faults
from recall.store.ignore_files import QUICK, IgnoreFiles
from recall.store.opening import open_project
from recall.store.project import Project

# Each is the module `recall.cli.commands.NAME`, unless `_MODULES` names another. It is imported only to be run.
COMMANDS = {
    "Every day": {
        "resume": "List the open threads of work, or print the handoff of one",
        "search": "Find what was said, in any session or note",
        "why": "Show the requests that led to a file, a line or a commit",
        "report": "Tell what was done last week, or on a branch",
        "remember": "Keep a note, word for word",
        "serve": "See and tend the memory in a browser",
    },
    "Handoffs": {
        "show": "Print the handoff that the next session will be given",
        "save": "Record what is new and save the handoff, with a message of your own",
        "handoff": "Have your model write the handoff of a thread",
        "done": "Close an open step",
        "strike": "Keep a wrong statement out of every later handoff",
        "digest": "Print the handoff of a transcript, writing nothing",
    },
    "Look further": {
        "read": "Show a turn with those around it, a whole session, or a note",
        "log": "List the latest turns",
        "how": "List the commands that work in this project, and its known pitfalls",
        "projects": "List the projects on this machine, with their sessions by month",
        "embed": "Search by meaning too, with a sentence model on this machine",
    },
    "Notes": {
        "notes": "List, pin, edit, resolve or import notes",
        "review": "Accept, edit or dismiss suggested notes",
        "learn": "Suggest notes from what you have stated as lasting",
        "rules": "Show which instruction files each agent reads, and share them",
    },
    "Recording and sharing": {
        "import": "Add the sessions that your agents have already stored",
        "pause": "Stop recording; what is said meanwhile is never stored",
        "unpause": "Record again",
        "forget": "Remove a turn, a session or a note for good",
        "sync": "Exchange memory with another machine or a team, through a git remote",
        "share": "Make the history and notes committable, for a team",
    },
    "Setting up": {
        "install": "Connect {clients}",
        "uninstall": "Undo `install`, and keep the memory",
        "doctor": "Check that everything works, and say how to mend what does not",
        "status": "Print one line on the recording, fit for a status line",
        "mcp": "Serve the memory to an agent, over the Model Context Protocol",
    },
}
_SUMMARIES = {name: summary for group in COMMANDS.values() for name, summary in group.items()}
_MODULES = {"import": "import_", "done": "correct", "strike": "correct", "unpause": "pause", "uninstall": "install"}
_USAGE_ERROR = 2
_INTERRUPTED = 130
_CLOSED_PIPE = 141


def main() -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        status = run(sys.argv[1:], ".")
        sys.stdout.flush()
    except KeyboardInterrupt:
        print(file=sys.stderr)
        return _INTERRUPTED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or the flush at exit fails again
        return _CLOSED_PIPE
    return status


def run(words: list[str], folder: str) -> int:
    name = words[0] if words else "--help"
    if name == "--fenced":
        print(fence(run_captured(words[1:], folder)))
    elif name == "help" and words[1:]:
        return run([words[1], "--help"], folder)
    elif name in ("-h", "--help", "help"):
        advise(_overview())
    elif name == "--version":
        print(f"recall {__version__}")
    elif name in _SUMMARIES:
        return _run_command(name, words[1:], folder)
    else:
        from difflib import get_close_matches

        advice = "".join(f"Did you mean `recall {similar}`? " for similar in get_close_matches(name, _SUMMARIES, 1))
        warn(f"{name!r} is not a command. {advice}`recall --help` lists them.")
        return _USAGE_ERROR
    return 0


def run_captured(words: list[str], folder: str) -> str:
    """All that a command prints, errors included. It cannot ask questions."""
    streams = sys.stdin, sys.stdout, sys.stderr
    printed = sys.stdout = sys.stderr = io.StringIO()
    sys.stdin = io.StringIO()
    try:
        run(words, folder)
    finally:
        sys.stdin, sys.stdout, sys.stderr = streams
    return printed.getvalue()


def _run_command(name: str, words: list[str], folder: str) -> int:
    command = _module(name)
    try:
        args = _parse(name, words)
    except SystemExit as done:
        return _USAGE_ERROR if done.code else 0
    project = None
    try:
        if name != "import":  # whose arguments are files, and may be thousands
            check_length(" ".join(words))
        if hasattr(command, "run_in"):  # it must work where the project cannot be opened, or needs none
            return int(command.run_in(os.path.abspath(folder), args) or 0)
        project = settled(open_project(folder, even_if_excluded=name == "forget"))
        for warning in project.warnings:
            warn(f"warning: {warning}")
        status = int(command.run(project, args) or 0)
        _keep_out_of_builds(project)
        return status
    except BrokenPipeError:
        raise
    except Exception as error:
        if not isinstance(error, (RecallError, OSError)):
            faults.log_error(faults.log_paths(folder, project), error)
        warn(faults.describe(error))
        return 1


def _keep_out_of_builds(project: Project) -> None:
    if project.exists:
        with suppress(OSError, RecallError):  # a read-only project can still be read, and `doctor` names the leak
            ignore_files = IgnoreFiles(project.root, project.store, QUICK)
            ignore_files.update()
            for notice in ignore_files.take_notices():
                warn(printable(notice))


def _parse(name: str, words: list[str]) -> argparse.Namespace:
    """Options may stand among the words of a text, which argparse alone does not allow."""
    parser = parser_of(name)
    args, rest = parser.parse_known_args(words)
    listed = next((action.dest for action in parser._actions if action.nargs == "*" and not action.option_strings), "")
    if rest and (not listed or any(word.startswith("-") for word in rest)):
        advice = ". If that is part of the text, put -- before the text" if listed else ""
        parser.error(f"unrecognized arguments: {' '.join(rest)}{advice}")
    if rest:
        setattr(args, listed, [*getattr(args, listed), *rest])
    return args


def _module(name: str) -> ModuleType:
    return import_module(f"recall.cli.commands.{_MODULES.get(name, name)}")


def parser_of(name: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        f"recall {name}",
        description=f"{summary_of(name)}.",
        formatter_class=lambda prog: argparse.HelpFormatter(prog, width=100),
        allow_abbrev=False,
    )
    parser.set_defaults(command=name)
    if configure := getattr(_module(name), "configure", None):
        configure(parser)
    return parser


def summary_of(name: str) -> str:
    if name != "install":
        return _SUMMARIES[name]
    from recall.install.plans import CLIENTS  # it imports the setup of every agent

    *others, last = (client.title for client in CLIENTS)
    return _SUMMARIES[name].format(clients=f"{', '.join(others)} or {last}")


def _overview() -> str:
    lines = ["usage: recall COMMAND [options]", "", "Local project memory for coding agents."]
    for job, commands in COMMANDS.items():
        lines += ["", job, *(f"  {name:<11}{summary_of(name)}" for name in commands)]
    lines += [
        "",
        "Commands act on the project of the current folder. `recall COMMAND --help` gives a command's options,",
        "`recall --fenced COMMAND` marks its output as data for a model, and `recall --version` prints the version.",
    ]
    return "\n".join(lines)
