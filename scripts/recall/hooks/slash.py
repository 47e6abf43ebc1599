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

# For these, all that follows any leading options is one text, quotes and apostrophes included.
_TAKES_TEXT = ("search", "remember")


def run_slash_command(agent: Agent, event: Event) -> Response:
    if not event.command.startswith(_PREFIX):
        return Response()
    name = event.command.removeprefix(_PREFIX)
    with Boundary(event.folder):  # the command meets the same trouble, if it matters, and says so
        catch_up(open_project(event.folder), agent.NAME, event)
    try:
        output = run_captured([name, *_words(name, event.text)], event.folder)
    except Exception as error:
        output = faults.describe(error)
    return Response(output=output.rstrip() or "Done.")


def _words(name: str, text: str) -> list[str]:
    if name in _TAKES_TEXT and not text.lstrip().startswith("--"):
        return ["--", text.strip()] if text.strip() else []
    lexer = shlex.shlex(text, posix=True)
    lexer.whitespace_split, lexer.commenters, lexer.escape, lexer.quotes = True, "", "", '"'
    try:
        return list(lexer)
    except ValueError:  # an unclosed quote
        return text.split()
