"""Agents that are connected and record nothing, judged by the sessions that they have stored.

A hook that never runs cannot report that. It happens when a client stops loading a plugin, withdraws an approval, or
changes its formats.
"""

import os
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple, Optional

from recall import __version__, agents
from recall.agents.protocol import Agent, StoredSession
from recall.base import clock, files
from recall.base.errors import RecallError, UnknownForm
from recall.capture.off_limits import OffLimits
from recall.git.checkout import find_checkout
from recall.history import backup
from recall.store import exclusions, sessions
from recall.store.project import HISTORY, REMOVED, Project


class Silence(NamedTuple):
    agent: Agent
    key: str  # stays the same for as long as this fault lasts
    cause: str
    remedy: str


def find_silence(project: Project, agent: Agent, connected: str, after: str = "") -> Optional[Silence]:
    """Evidence that an agent has not recorded since it was `connected`. Sessions from before `after` are skipped."""
    if project.is_paused or not project.settings.capture_history or _was_deleted(project):
        return None
    unknown: list[tuple[str, UnknownForm]] = []
    stored = _stored_after(project, agent, max(connected, after), unknown)
    suspects = _unheard_of(project, [each for each in stored if each.started > connected])
    if not suspects and not unknown:
        return None
    since = max(connected, _last_recorded(project, agent))
    for changed, error in unknown:
        if changed > since:  # the agent may go on recording in part, which does not make this a new fault
            return Silence(agent, __version__, error.cause, error.remedy)
    missed = _with_news(project, [each for each in suspects if each.started > since])
    if not missed:
        return None
    sessions = f"{len(missed)} sessions here were" if len(missed) > 1 else "A session here was"
    cause = f"{sessions} not recorded, since {clock.to_minute(min(each.started for each in missed))} UTC"
    return Silence(agent, since, cause, f"{agent.HOW_TO_RECONNECT} `recall import` adds what was missed.")


def _was_deleted(project: Project) -> bool:
    """Whether the user deleted the history, in which case missing sessions are no agent's fault."""
    is_kept = bool(project.backup) and os.path.exists(backup.path(project, HISTORY))
    return is_kept and not os.path.exists(project.path(HISTORY))


def _stored_after(
    project: Project, agent: Agent, time: str, unknown: list[tuple[str, UnknownForm]]
) -> Iterator[StoredSession]:
    """Each file that cannot be understood is added to `unknown`, with the time of its last change."""
    archive = agents.load_archive(agent.NAME)
    for path in archive.find_files([project.top]):
        with suppress(OSError, RecallError):  # a file that is locked or has just gone proves nothing
            changed = clock.from_epoch(max(files.changed_at(path), files.changed_at(f"{path}-wal")))  # SQLite's log
            try:
                for stored in archive.list_sessions(path) if changed > time else ():
                    if not stored.is_subagent and (stored.updated or stored.started) > time:
                        yield stored
            except UnknownForm as error:
                unknown.append((changed, error))


def _unheard_of(project: Project, stored: list[StoredSession]) -> list[StoredSession]:
    """Those in this working tree that no hook is following. Another worktree may not be connected."""
    own = [each for each in stored if os.path.isabs(each.folder) and _top_of(each.folder) == project.top]
    return [each for each in own if not sessions.load(project, each.session).agent]


def _top_of(folder: str) -> str:
    real = os.path.realpath(folder)
    checkout = find_checkout(real)
    return checkout.top if checkout else real


def _last_recorded(project: Project, agent: Agent) -> str:
    from recall.history.scan import scan

    times = (place.header.turn.time for place in scan(project) if place.header.turn.agent == agent.NAME)
    return max((time for time in times if not clock.is_future(time)), default="")


def _with_news(project: Project, suspects: list[StoredSession]) -> list[StoredSession]:
    """Those with a turn that was not paused, excluded, forgotten or deleted by hand."""
    from recall.importing.missing import Missing
    from recall.importing.scope import Scope

    missing, scope, removed = Missing(project), Scope(project), exclusions.load(project, REMOVED).ids
    found, off_limits = [], OffLimits(project)
    for stored in suspects:
        with suppress(RecallError):
            turns = missing.turns(stored, scope) if scope.holds(stored.folder) else ()
            news = (raw for raw, is_news in turns if is_news and raw.turn.id not in removed)
            if not all(map(off_limits.holds, news)):
                found.append(stored)
    return found
