"""A handoff from the user's model command, which reads only the history: when asked for, and when a session ends."""

from __future__ import annotations

import os

from recall.base import clock
from recall.base.errors import RecallError
from recall.digest.work import Work, did_work
from recall.notes.learning.model_command import Failed, Model, OutOfBudget
from recall.resume.lookup import thread_of
from recall.resume.reader import Reader
from recall.resume.thread import SCRIPTED, Thread
from recall.resume.threads import whole_work
from recall.resume.written.checking import NoHandoff
from recall.resume.written.keeping import Kept, keep, refuse_unless_recording
from recall.resume.written.request import with_record
from recall.store import sessions, state
from recall.store.opening import locked
from recall.store.project import LOCK, Project
from recall.store.settings import user_file

_AUTO_SECONDS = 180
_AUTO_CALLS = 12  # a day, in each project


def read_work(project: Project, thread: Thread) -> Work:
    if thread.teammate:
        raise RecallError(f"That thread is {thread.teammate}'s", "Only they can have its handoff written.")
    with locked(project):
        return whole_work(Reader(project, is_whole=True), thread)


def write(project: Project, work: Work, prompt: str, most_seconds: float) -> Kept:
    refuse_unless_recording(project)
    model = Model(project.settings.learn_command, 1, most_seconds, lambda: os.path.exists(project.path(LOCK)))
    try:
        reply = model.ask(prompt)
    except Failed as failure:
        raise NoHandoff(f"the model command failed: {failure}") from failure
    except OutOfBudget:
        raise NoHandoff(f"the model command gave no answer in {most_seconds:,} seconds") from None
    return keep(project, work, reply)


def write_next_owed(project: Project) -> bool:
    """For a session that has ended under "auto_handoff". Each gets one try. Returns False once none is waiting."""
    record = next((each for each in reversed(sessions.live(project)) if each.is_owed_handoff), None)
    if not record:
        return False
    sessions.update(project, record.id, is_owed_handoff=False)
    thread = thread_of(project, record.id) if project.settings.auto_handoff and not project.is_paused else None
    if thread and thread.weight > SCRIPTED:
        work = read_work(project, thread)
        if did_work(turn for turn in work.uncovered if turn.session == record.id):
            _count_call(project)
            write(project, work, with_record(work, "", project.settings), _AUTO_SECONDS)
    return True


def _count_call(project: Project) -> None:
    """Raises if there can be none."""
    if not project.settings.learn_command:
        cause = f'"auto_handoff" is on in {user_file()}, but no "learn_command" is set'
        raise RecallError(cause, "`recall handoff` in a terminal offers one.")
    path, today = state.path(project, state.MODEL_CALLS), clock.now()[:10]
    calls = (state.load(project, path) or {}).get(today, 0)
    if calls >= _AUTO_CALLS:
        raise NoHandoff(f'"auto_handoff" has made its {_AUTO_CALLS} calls for today in this project')
    state.save(path, {today: calls + 1})
