"""The threads and the know-how as they were last worked out, so that a session's start reads no history."""

import os
from functools import lru_cache
from typing import NamedTuple, Optional

from recall import __version__
from recall.base import files
from recall.git.refs import head_stamp
from recall.history.fingerprint import fingerprint
from recall.resume.knowhow.fact import Fact, Habit
from recall.resume.thread import Thread
from recall.store import authors, cache, corrections, state
from recall.store.project import CONTEXT, HISTORY, Project

GIT_HEADING = "\n## Git, when this was written\n"

_MAX_FILE_BYTES = 4_000_000


class Prepared(NamedTuple):
    threads: list[Thread]  # the newest first
    facts: list[Fact]
    habits: list[Habit]
    sources: str = ""  # see `sources_of`
    hidden: str = ""  # see `Fingerprint`
    head: str = ""  # where git stood
    context_stamp: str = ""  # of `context.md` as it was written


def if_current(project: Project) -> Optional[Prepared]:
    """None if it has to be worked out again."""
    prepared = _load(project)
    if not prepared or prepared.sources != sources_of(project):
        return None if os.path.exists(project.path(HISTORY)) else Prepared([], [], [], head=head_of(project))
    is_written = project.settings.auto_save_context == "on_end" and prepared.context_stamp
    return None if is_written and not os.path.exists(project.path(CONTEXT)) else prepared


def latest(project: Project) -> Prepared:
    """For hooks that do not wait. It may lack the latest turns, but holds nothing that has been forgotten."""
    prepared = _load(project)
    return prepared if prepared and prepared.hidden == fingerprint(project).hidden else Prepared([], [], [])


def is_behind(project: Project) -> bool:
    """Whether it has to be worked out again, or `context.md` tells of git as it no longer is."""
    prepared = if_current(project)
    return not prepared or prepared.head != head_of(project)


def sources_of(project: Project) -> str:
    """Text that changes with anything that the threads and the know-how are made from."""
    others = (files.stamp(state.path(project, state.TIES_CHANGED)), corrections.stamp(project), authors.stamp(project))
    return f"{__version__} {fingerprint(project)} {others} {tuple(project.settings)}"


def head_of(project: Project) -> str:
    return head_stamp(project.checkout) if project.checkout else ""


def context_text(project: Project) -> str:
    """What `context.md` holds; redacted, since a person or an earlier version may have written it."""
    from recall.capture.sanitize import scrub  # most starts do not read the file

    return scrub(files.skim(files.read(project.path(CONTEXT), _MAX_FILE_BYTES)), project.settings)


def _load(project: Project) -> Optional[Prepared]:
    return _loaded(project, files.stamp(cache.path(project, cache.PREPARED)))


@lru_cache(maxsize=1)
def _loaded(project: Project, stamp: str) -> Optional[Prepared]:
    version, threads, facts, habits, *rest = cache.load(project, cache.PREPARED) or (0, (), (), ())
    if version != cache.VERSION:
        return None
    return Prepared([*map(Thread._make, threads)], [*map(Fact._make, facts)], [*map(Habit._make, habits)], *rest)
