"""Telling the user, once, of sessions that the history lacks: earlier ones, and those that an agent's hooks missed."""

from __future__ import annotations

import os
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import TypeVar

from recall import agents
from recall.agents.protocol import Agent, Event
from recall.base import clock, files
from recall.store import state
from recall.store.opening import locked
from recall.store.project import Project

_OFFER = "Recall: this project has earlier sessions. `recall import` adds them to its memory."
_TIMEOUT = 0.5  # seconds; a large database or a slow disk must not hold up the session
_Found = TypeVar("_Found")


def offer_import(project: Project, event: Event) -> str:
    """The notice for a session's start, which is empty every time but the first."""
    if os.path.exists(state.path(project, state.IMPORT_OFFERED)) or not event.attended:
        return ""
    if project.is_paused or not project.settings.capture_history or os.path.isfile(project.store):
        return ""
    from recall.importing.missing import agent_of_unrecorded

    found = _in_time([partial(agent_of_unrecorded, project, event.session)])
    if not project.exists and not any(found):
        return ""
    try:
        mark_offered(project)
    except OSError:
        return ""  # an import could not be written either
    return f"{_OFFER} {agents.load(found[0]).TRAITS.keeps_sessions}".rstrip() if any(found) else ""


def mark_offered(project: Project) -> None:
    with locked(project, make_store=False):
        files.replace(state.path(project, state.IMPORT_OFFERED), b"")


def warn_of_silence(project: Project, event: Event) -> list[str]:
    """A notice for each agent that has stopped recording. Only what was stored since the last start is read.

    The starting agent counts too: its hooks may run and not understand what it writes, or run in one version only.
    """
    names = agents.NAMES if event.attended else ()
    connected = [(agent, time) for agent in map(agents.load, names) if (time := connected_since(project, agent))]
    if not connected or not project.may_write:
        return []
    from recall.importing.silence import find_silence

    now, known = clock.now(), state.load(project, state.path(project, state.SILENCES)) or {}
    checked, told = known.get("checked", ""), known.get("told", {})
    found = _in_time([partial(find_silence, project, agent, time, checked) for agent, time in connected])
    news = [each for each in found if each and told.get(each.agent.NAME) != each.key]
    told.update((each.agent.NAME, each.key) for each in news)
    # A cold disk earns a second look at the next start. One that is always slow must not delay them all.
    looks_again = len(found) < len(connected) and not known.get("looks_again")
    found_out = {"checked": checked if looks_again else now, "looks_again": looks_again, "told": told}
    with suppress(OSError), locked(project, make_store=False):
        state.save(state.path(project, state.SILENCES), found_out)
    return [f"Recall: {each.agent.TITLE} may not be recording. {each.cause}. {each.remedy}" for each in news]


def connected_since(project: Project, agent: Agent) -> str:
    """When the agent was connected; empty if it is not, or its settings cannot be read."""
    try:
        seconds = agent.connected_at(project.top)
    except OSError:
        return ""
    return clock.from_epoch(seconds) if seconds else ""


def _in_time(searches: list[Callable[[], _Found]]) -> list[_Found]:
    """The results of those that finish soon enough."""
    from threading import Thread

    found: list[_Found] = []
    thread = Thread(target=lambda: found.extend(search() for search in searches), daemon=True)
    thread.start()
    thread.join(_TIMEOUT)
    return list(found)
