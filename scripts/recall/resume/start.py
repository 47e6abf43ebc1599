"""What a starting session is told of earlier work."""

import os
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from recall.agents.callers import terminal
from recall.agents.protocol import CLEARED, PROMPT, Event
from recall.base import clock, files
from recall.base.errors import RecallError
from recall.digest.rows import WRITTEN
from recall.resume import choice, prepared
from recall.resume.current import current
from recall.resume.handoff import as_given, headline_of, line_for, with_note
from recall.resume.repository import Repository, look_at
from recall.resume.thread import GREETING, SCRIPTED, Thread
from recall.store import sessions
from recall.store.opening import locked
from recall.store.project import CONTEXT, Project

_MOST_OTHERS = 5
_MOST_OF_TEAMMATES = 4
_PATIENCE = 2  # seconds, for the store's lock


class Overview(NamedTuple):
    """The handoff that a session starts from, with a line for each other open thread."""

    text: str = ""
    headline: str = ""  # the work and its age, in a few words
    is_open: bool = True
    session: str = ""  # the latest of the thread that it describes
    know_how: str = ""  # a section that is given before it
    thread: str = ""  # the id of the one that it describes
    is_from_file: bool = False  # `context.md` is given as it stands


def overview_for(project: Project, event: Event) -> Overview:
    if project.settings.auto_save_context == "off":
        return from_file(project)
    threads, *_, stamp = current(project)
    if stamp != files.stamp(project.path(CONTEXT)) and (written := from_file(project)).text and _is_anothers(project):
        return written
    threads = [thread for thread in threads if thread.weight > GREETING]
    if event.kind == PROMPT:  # a session that is under way knows its own work
        threads = [thread for thread in threads if thread.sessions != [event.session]]
    repository, known, folder = look_at(project, threads), sessions.live(project), _folder(project, event)
    everybodys = choice.ranked(threads, repository, folder, known)
    ranked = [thread for thread in everybodys if not thread.teammate]
    cleared = _cleared_sessions(known) if event.source == CLEARED else []
    newest = sorted(threads, key=lambda thread: thread.time, reverse=True)
    own = [thread for session in cleared for thread in newest if session in thread.sessions]
    here = [thread for thread in ranked if choice.is_in_folder(thread, folder)]
    if event.source == CLEARED:  # any other work that is still going on may be another terminal's
        live = [thread for thread in here if choice.is_live(thread, known) and cleared[:1] != thread.sessions[-1:]]
        own = [thread for thread in own if thread not in live] if cleared or live[1:] else live
        here = [thread for thread in here if thread not in live]
    lead = next(iter(own or choice.chosen(project, threads, repository) or here), None)
    others = _other_threads([thread for thread in everybodys if thread is not lead], repository)
    if not lead:
        where = "this terminal" if event.source == CLEARED else "this folder"
        title = f"No earlier work is known of {where}" if ranked else "No earlier work by the user"
        return Overview(with_note(project, others and f"# {title}\n{others}", threads), is_open=False)
    is_open = bool(choice.why_open(lead, repository))
    remarks = ["Another terminal may still be at work on this."] if not own and choice.is_live(lead, known) else []
    is_over = lead.is_done or lead.id in repository.ended
    is_written = any(row.section == WRITTEN for row in lead.rows)  # it is short, and the user had it written for this
    text = as_given(lead, repository, *remarks, in_brief=not (is_open or own or (is_written and not is_over)))
    text = with_note(project, text + others, threads)
    return Overview(text, headline_of(lead), is_open, lead.sessions[-1], thread=lead.id)


def from_file(project: Project) -> Overview:
    return Overview(prepared.context_text(project).partition(prepared.GIT_HEADING)[0], is_from_file=True)


def _is_anothers(project: Project) -> bool:
    """Whether `context.md` was written by hand or by the earlier plugin, and not just now by Recall itself."""
    with suppress(RecallError, OSError), locked(project, make_store=False).within(_PATIENCE):
        return current(project).context_stamp != files.stamp(project.path(CONTEXT))
    return True


def _cleared_sessions(live: list[sessions.Record]) -> list[str]:
    """The one just cleared, and in case nothing was said in it, those whose work it took up or was handed."""
    cleared = sessions.just_cleared(live, terminal())
    return [cleared.id, cleared.chosen_at(clock.now()).session, cleared.handed] if cleared else []


def _other_threads(threads: Sequence[Thread], repository: Repository) -> str:
    still_open = [each for each in threads if each.weight > SCRIPTED and choice.why_open(each, repository)]
    own = [each for each in still_open if not each.teammate][:_MOST_OTHERS]
    theirs = [each for each in still_open if each.teammate and each.is_recent]
    firsts = {each.teammate: each.id for each in reversed(theirs)}.values()  # so that one person does not fill the list
    theirs = sorted(theirs, key=lambda each: each.id not in firsts)[:_MOST_OF_TEAMMATES]
    return _listed("Other open threads", own, repository) + _listed("Teammates' open threads", theirs, repository)


def _listed(heading: str, threads: Sequence[Thread], repository: Repository) -> str:
    rows = "".join(f"- {line_for(thread, repository)}\n" for thread in threads)
    return rows and f"\n## {heading}\n\n{rows}"


def _folder(project: Project, event: Event) -> str:
    top, here = project.checkout.top if project.checkout else project.root, os.path.realpath(event.folder)
    return here[len(top) + 1 :].replace(os.sep, "/") if files.is_inside(here, top) else ""
