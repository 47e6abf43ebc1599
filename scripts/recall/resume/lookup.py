"""Finding the thread that a person or an agent names, and listing those that are open."""

from __future__ import annotations

from recall.base.errors import RecallError, Unclear
from recall.base.ids import short_session
from recall.history.read import find
from recall.resume import choice, threads
from recall.resume.current import current
from recall.resume.handoff import as_given, line_for
from recall.resume.repository import look_at
from recall.resume.thread import GREETING, SCRIPTED, Thread
from recall.search.engine import search
from recall.store import sessions
from recall.store.project import Project
from recall.text.similarity import topic


def open_threads(project: Project) -> list[tuple[Thread, str]]:
    """Each with its line, the likeliest first."""
    every = [thread for thread in current(project).threads if thread.weight > SCRIPTED]
    repository = look_at(project, every)
    ranked = choice.ranked(every, repository, "", sessions.live(project))
    return [(thread, line_for(thread, repository)) for thread in ranked if choice.why_open(thread, repository)]


def as_json(thread: Thread) -> dict[str, object]:
    return {key: getattr(thread, key) for key in ("id", "title", "time", "branch", "folder", "sessions", "teammate")}


def handoff_for(project: Project, thread: Thread) -> str:
    """Whole, even if it is finished, since it was asked for."""
    return as_given(thread, look_at(project, [thread]))


def take_up(project: Project, session: str, thread: Thread, since: str) -> None:
    """What the session does from then on belongs to this thread."""
    sessions.note_chosen(project, session, sessions.Choice(since, thread.sessions[-1], thread.time))


def thread_of(project: Project, session: str, moment: str = "") -> Thread | None:
    """The one that the session was at work on at that moment, or else its latest."""
    if not project.exists:
        return None
    own = [thread for thread in current(project).threads if session in thread.sessions]
    then = [each for each in own for id, start, end in each.parts if id == session and start <= moment <= end]
    return max(then or own, key=lambda thread: thread.time) if own else threads.of_session(project, session)


def thread_named(project: Project, given: str) -> Thread:
    """By the id of a session or turn in it, by words of its title or handoff, or else by a search."""
    recent = [thread for thread in current(project).threads if thread.weight > GREETING]
    by_id = [thread for thread in recent if given == thread.id]
    if by_id := by_id or [thread for thread in recent if given in map(short_session, thread.sessions)]:
        return by_id[0]
    found = None if " " in given else find(project, given)
    if not (thread := (found and thread_of(project, found.session, found.time)) or _by_words(project, recent, given)):
        raise RecallError(f"No thread fits {given[:80]!r}", "`recall resume` lists the open ones.")
    return thread


def _by_words(project: Project, recent: list[Thread], words: str) -> Thread | None:
    if not (wanted := topic(words)):
        return None
    repository = look_at(project, recent)
    for text_of in (lambda thread: f"{thread.title} {thread.branch} {thread.teammate}", lambda thread: thread.handoff):
        fitting = [thread for thread in recent if wanted <= topic(text_of(thread))]
        fitting = [thread for thread in fitting if choice.why_open(thread, repository)] or fitting
        if len(fitting) > 1:
            listed = [line_for(thread, repository) for thread in fitting]
            raise Unclear(f"{words[:80]!r} fits {len(fitting)} threads", "Give the id of one:", listed)
        if fitting:
            return fitting[0]
    hits = (hit for hit in search([project], words, limit=3, by_meaning=False) if hit.session)
    return next((thread_of(project, hit.session, hit.time) for hit in hits), None)
