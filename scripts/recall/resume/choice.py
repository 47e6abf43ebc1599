"""Which threads are open, and which one leads."""

import time
from collections.abc import Sequence

from recall.base import clock
from recall.git.checkout import is_feature_branch
from recall.resume.repository import Repository
from recall.resume.thread import GREETING, LATELY_SECONDS, SCRIPTED, WORK, Thread
from recall.store import corrections
from recall.store.project import Project
from recall.store.sessions import Record

_LIVE_SECONDS = 30 * 60  # since its last turn; a session that was killed never says that it has ended


def why_open(thread: Thread, repository: Repository) -> str:
    """Empty if it is finished."""
    if thread.id in repository.ended or thread.weight == GREETING or thread.is_done:
        return ""
    if thread.open_because or thread.weight == SCRIPTED:
        return thread.open_because
    if repository.last_change:  # nothing is ever committed or merged here, so work is open until other work follows
        return "the latest work" if thread.unsaved and thread.worked == repository.last_change else ""
    unsaved = repository.holds_uncommitted(thread.unsaved) if repository.can_see(thread) else thread.unsaved
    # Whether a teammate has committed since is not known here.
    if (unsaved or thread.id in repository.unnamed) and not thread.teammate:
        return "not committed"
    return "not merged" if is_feature_branch(thread.branch) and thread.worked else ""


def left_for_next(project: Project, kind: str, threads: Sequence[Thread]) -> str:
    """The text of the user's message or lead. Either lapses once more than a quick fix has been done after it."""
    for left in corrections.load(project, kind):
        worked = (thread.worked for thread in threads if thread.weight == WORK and not thread.teammate)
        if not any(left.time < time and not clock.is_future(time) for time in worked):
            return left.text
    return ""


def chosen(project: Project, threads: Sequence[Thread], repository: Repository) -> list[Thread]:
    """The one that the user wants to lead, if there is one and it is still open."""
    moment = left_for_next(project, corrections.LEAD, threads)
    holding = (each for each in threads if each.has_moment(moment))
    return [each for each in sorted(holding, key=lambda each: each.time)[:1] if why_open(each, repository)]


def is_live(thread: Thread, live: Sequence[Record]) -> bool:
    """Whether another terminal seems to be at work on it."""
    lately = clock.from_epoch(time.time() - _LIVE_SECONDS)
    own = (each for each in live if each.id == thread.sessions[-1] and each.has_started)
    return any(each.ended < thread.time > lately for each in own)


def is_in_folder(thread: Thread, folder: str) -> bool:
    """`folder` is where a session starts, relative to the top. From the top, all work is in view."""
    own, prefix = f"{thread.folder}/", f"{folder}/"
    if not folder or own.startswith(prefix) or any(path.startswith(prefix) for path in thread.files):
        return True
    if thread.folder:
        return prefix.startswith(own)
    return not thread.files or any("/" not in path for path in thread.files)  # then it belongs to no one package


def ranked(threads: Sequence[Thread], repository: Repository, folder: str, live: Sequence[Record]) -> list[Thread]:
    """The one that should lead comes first."""
    own = (each for each in threads if each.weight > SCRIPTED and not each.teammate)
    newest = max((each.time for each in own if not clock.is_future(each.time)), default="")
    lately = newest and clock.from_epoch(clock.to_epoch(newest) - LATELY_SECONDS)
    merges = (each.time for each in threads if each.id in repository.merged and not each.teammate)
    last_landed = "" if is_feature_branch(repository.branch) else max(merges, default="")

    def merit(thread: Thread) -> tuple[object, ...]:
        is_open = bool(why_open(thread, repository))
        is_last_here = thread.weight == WORK and thread.time > last_landed  # no later branch has been merged over it
        return (
            not thread.teammate,
            min(thread.weight, SCRIPTED + 1),
            not clock.is_future(thread.time),
            is_in_folder(thread, folder),
            thread.time >= lately or (is_feature_branch(thread.branch) and thread.branch == repository.branch),
            thread.branch == repository.branch != "" and (is_open or is_last_here),
            is_open and (thread.weight == WORK or bool(thread.worked and thread.open_because)),
            is_open and not is_live(thread, live),
            bool(thread.worked) or thread.weight == WORK,
            thread.time,
        )

    return sorted(threads, key=merit, reverse=True)
