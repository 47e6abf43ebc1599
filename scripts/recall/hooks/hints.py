"""What a prompt, an edit or a failed command brings. Most bring nothing, and find that out before importing more.

Nothing is given in a pause: it would have to be noted as told, and that tells what was talked about.
"""

from __future__ import annotations

import os

from recall.agents.protocol import PROMPT, Agent, Event, Response
from recall.base.user_folder import user_folder
from recall.hooks.boundary import Boundary
from recall.store import cache
from recall.store.project import NOTES, Project

_MOST_LINES = 5
_LONGEST_GIST = 60
_GAVE = "Recall: gave the agent "
_FOR_PROMPT = "These notes may bear on the user's message. Weigh those that do; what the user says now comes first."
_FOR_EDIT = "These notes concern a file that you are reading or changing. Check any change to it against them."
_RELATED = "Earlier work that may bear on this request. Recall's `read` tool takes these ids."


def on_edit(project: Project, agent: Agent, event: Event, boundary: Boundary) -> Response:
    """A client hands the notes over with the tool's result. So it is reading a file that brings them before an edit."""
    return for_notes(project, agent, event)


def on_failure(project: Project, agent: Agent, event: Event, boundary: Boundary) -> Response:
    return with_know_how(project, agent, event, Response())


def for_notes(project: Project, agent: Agent, event: Event) -> Response:
    folders = filter(os.path.isdir, (project.path(NOTES), os.path.join(user_folder(), NOTES)))
    if project.settings.recall_notes != "on" or not any(folders) or not project.may_write or project.is_paused:
        return Response()
    from recall.notes.recalling import hints

    if event.kind == PROMPT:
        lines = hints.for_prompt(project, event.text)
        return _with_lines(project, agent, event, Response(), _FOR_PROMPT, "note", lines)
    return _with_lines(project, agent, event, Response(), _FOR_EDIT, "note", hints.for_edit(project, event))


def with_know_how(project: Project, agent: Agent, event: Event, given: Response) -> Response:
    """`given`, and after it the work that bears on a first request, or what solved a command's error before."""
    if not project.settings.hints or not os.path.exists(cache.path(project, cache.PREPARED)) or project.is_paused:
        return given
    if event.kind == PROMPT:
        from recall.resume.knowhow.related import related_work

        return _with_lines(project, agent, event, given, _RELATED, "earlier session", related_work(project, event))
    from recall.resume.knowhow.reminders import solutions_to

    # No guidance: a client may store this as the command's output, and only the fence can be told apart.
    return _with_lines(project, agent, event, given, "", "hint", solutions_to(project, event))


def _with_lines(
    project: Project, agent: Agent, event: Event, given: Response, guidance: str, noun: str, lines: list[str]
) -> Response:
    """Add those that this session or subagent has not been given yet, as many as fit, and tell the user so."""
    if not lines:
        return given
    from recall.base.fence import fence
    from recall.store import sessions, told, usage

    before = "".join(f"{text}\n\n" for text in (given.context, guidance) if text)
    with sessions.lock(project):  # edits made side by side run their hooks side by side
        lines = told.untold(project, event.session, event.subagent, lines)[:_MOST_LINES]
        while lines and agent.room_after(text := before + fence("\n".join(lines))) < 0:
            lines.pop()
        if not lines:
            return given
        told.note(project, event.session, event.subagent, lines)
    usage.count(project, usage.RECALLED)
    return given._replace(context=text, notice=_notice(given.notice, noun, lines) if event.attended else given.notice)


def _notice(earlier: str, noun: str, lines: list[str]) -> str:
    """One line for all that a hook gives. Hints begin with their subject, and then name their source in brackets."""
    from recall.text.lines import counted, one_line

    gist = one_line(lines[0].removeprefix("- ").partition(" (")[0], _LONGEST_GIST)
    what = f"{counted(len(lines), noun)} — {gist}{' …' * bool(lines[1:])}"
    return f"{earlier}; {what}" if earlier.startswith(_GAVE) else f"{earlier}\n{_GAVE}{what}".lstrip()
