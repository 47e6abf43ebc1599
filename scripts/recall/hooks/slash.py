"""Slash commands, answered by the hook itself so that they cost no model call."""

from __future__ import annotations

import shlex

from recall import faults
from recall.agents.protocol import Event, Response
from recall.capture.live import catch_up
from recall.cli.main import run_captured
from recall.hooks.boundary import Boundary
from recall.store.project import open_project

TYPE_CHECKING = False
if TYPE_CHECKING:
    from recall.agents.protocol import Agent

_PREFIX = "recall:"
_NO_ERROR = "Recall answered this itself, with no model call."  # the client heads the answer with "blocked by hook"

# For these, all that follows any leading options is one text, quotes and apostrophes included.
_TAKES_TEXT = ("search", "remember")


def run_slash_command(agent: Agent, event: Event) -> Response:
    if not event.command.startswith(_PREFIX):
        return Response()
    name = event.command.removeprefix(_PREFIX)
    with Boundary(event.folder):  # the command meets the same trouble, if it matters, and says so
        catch_up(open_project(event.folder), agent.NAME, event)
    words = _words(name, event.text)
    try:
        output = run_captured([name, *words], event.folder)
    except Exception as error:
        output = faults.describe(error)
    output = output.rstrip() or "Done."
    return Response(output=output if "--json" in words else f"{_NO_ERROR}\n\n{output}")


def _words(name: str, text: str) -> list[str]:
    if name in _TAKES_TEXT and not text.lstrip().startswith("--"):
        return ["--", text.strip()] if text.strip() else []
    lexer = shlex.shlex(text, posix=True)
    lexer.whitespace_split, lexer.commenters, lexer.escape, lexer.quotes = True, "", "", '"'
    try:
        return list(lexer)
    except ValueError:  # an unclosed quote
        return text.split()
