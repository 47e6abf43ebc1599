"""Slash commands, answered by the hook itself so that they cost no model call."""

from __future__ import annotations

import os
import re
import sys
from contextlib import suppress
from subprocess import DEVNULL, PIPE, STDOUT, Popen

from recall import RESOURCES
from recall.agents.protocol import Agent, Event, Response
from recall.agents.suggestions import has_slash_command
from recall.base import clock
from recall.base.errors import RecallError
from recall.base.fence import fence
from recall.base.printable import plain_notice, printable
from recall.capture.live import catch_up
from recall.capture.pause import note_told
from recall.cli.main import COMMANDS, parser_of, run_captured, summary_of
from recall.cli.terminal import check_length, slash_command, suggesting
from recall.hooks.boundary import Boundary
from recall.resume import lookup
from recall.resume.briefing import fit
from recall.resume.handoff import headline_of
from recall.resume.written import by_session
from recall.store import faults, sessions, usage
from recall.store.opening import Excluded, open_project

_PREFIX = "recall:"
_NO_ERROR = "Recall answered this itself, with no model call."  # the client heads the answer with "blocked by hook"
_IDLE_MINUTES = 30
_WORD = r'(?:"[^"]*"|\S)+'

# For these, all but the options is one text, quotes and spacing included.
_TAKES_TEXT = ("search", "remember", "save", "resume", "done", "strike", "how")
# What these look up is for the model to use too. It sees nothing of any other.
_LOOKUPS = ("search", "read", "how", "why", "report")


def run_slash_command(agent: Agent, event: Event) -> Response:
    if not event.command.startswith(_PREFIX):
        return Response()
    name = event.command.removeprefix(_PREFIX)
    with Boundary(event.folder), suppress(Excluded):  # the command meets the same trouble, if it matters, and says so
        catch_up(open_project(event.folder), agent.NAME, event)
    words: list[str] = []
    slash_command.set(f"/{event.command} {event.text.strip()}".rstrip())
    try:
        if name == "handoff":  # it goes on to the model, and the prompt's hook adds the request
            by_session.request_for(open_project(event.folder), event.session, check_length(event.text))
            return Response()
        words = _words(name, check_length(event.text))
        if name == "resume" and words[:1] == ["--"]:
            return _resume(agent, event, words[1])
        output = _output(name, words, event)
    except Exception as error:
        if not isinstance(error, (RecallError, OSError)):
            faults.log_error(faults.log_paths(event.folder, None), error)
        output = suggesting(printable(faults.describe(error)))
    output = output.rstrip() or "Done."
    if event.is_plain:
        return Response(fit(output, fence, agent.room_after) if name in _LOOKUPS else "", output=output)
    return Response(output=output if "--json" in words else f"{_NO_ERROR}\n\n{output}")


def _resume(agent: Agent, event: Event, given: str) -> Response:
    """It goes on to the model."""
    project = open_project(event.folder)
    thread = lookup.thread_named(project, given)
    if event.is_plain:
        return Response()
    lookup.take_up(project, event.session, thread, clock.now())
    usage.count(project, usage.RECALLED)
    context = fit(lookup.handoff_for(project, thread), fence, agent.room_after)
    return Response(context, plain_notice(f"Recall: resuming — {headline_of(thread)}"))


def _output(name: str, words: list[str], event: Event) -> str:
    if name == "help" and not words:
        return _overview()
    if name == "serve" and "--help" not in words:
        return _serve(words, event.folder)
    output = run_captured([name, *words], event.folder)
    with suppress(RecallError, OSError):
        if name == "pause" and (project := open_project(event.folder)).is_paused:
            note_told(project, event.session)
        if name == "import" and "--dry-run" not in words and (project := open_project(event.folder)).exists:
            sessions.update(project, event.session, is_owed_briefing=True)
    return output


def _serve(options: list[str], folder: str) -> str:
    """A hook has to end, so the page gets a process of its own. Returns the page's address, or why there is none."""
    script = os.path.join(RESOURCES, "scripts", "cli.py")
    command = [sys.executable, script, "serve", f"--stop-when-idle={_IDLE_MINUTES * 60}", *options]
    server = Popen(command, cwd=folder, stdin=DEVNULL, stdout=PIPE, stderr=STDOUT, start_new_session=True)
    said = ""
    for line in (raw.decode("utf-8", "replace") for raw in server.stdout or ()):
        if line.startswith("Serving "):  # its last words, after which the pipe may close
            return f"{said}\nThe page stops by itself after {_IDLE_MINUTES} minutes without use (process {server.pid})."
        said += line
    return said


def _overview() -> str:
    """Those of the commands that are slash commands too. The menu shows only a few."""
    lines = []
    for job, commands in COMMANDS.items():
        own = [name for name in commands if name == "handoff" or has_slash_command(name)]
        lines += [job, *(f"  /{_PREFIX}{name:<10}{summary_of(name)}" for name in own)] if own else []
    return "\n".join([*lines, "", f"/{_PREFIX}help COMMAND gives a command's options."])


def _words(name: str, text: str) -> list[str]:
    """The arguments as a shell would give them, except that an apostrophe or a backslash is just a character."""
    if name not in _TAKES_TEXT:
        return [word.replace('"', "") for word in re.findall(_WORD, text)]
    options = ["--words"] if name == "search" else []  # no hook loads the sentence model
    forms = (
        re.escape(option) + ("" if action.nargs == 0 else rf"(?:=|\s+){_WORD}")
        for action in parser_of(name)._actions
        for option in action.option_strings
    )
    option = rf"(?<!\S)(?:{'|'.join(forms)})(?:\s+|$)"
    # A note may be about an option, so its own must come first.
    while found := (re.match if name in ("remember", "save") else re.search)(option, text.lstrip()):
        options += _words("", found[0])
        text = found.string[: found.start()] + found.string[found.end() :]
    return [*options, "--", text.strip()] if text.strip() else options
