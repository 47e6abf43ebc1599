"""Which projects the page may open, and the state and activity of one."""

from __future__ import annotations

import os

from recall import agents
from recall.base import files
from recall.base.ids import stable_id
from recall.history.fingerprint import history_stamp
from recall.notes.inbox import count_waiting
from recall.notes.loading import list_files
from recall.search.sessions import turns_by_day
from recall.store import corrections, usage
from recall.store.known_projects import with_others
from recall.store.project import Project
from recall.web.request import Json, ProjectMissing, Request


def describe(request: Request) -> Json:
    project = request.project
    return {
        **_named(project),
        "recording": "paused" if project.is_paused else "on" if project.settings.capture_history else "off",
        "is_shared": project.is_shared,
        "waiting": count_waiting(project),
        "warnings": project.warnings,
        "version": _version(project),
        "agents": {name: agents.load(name).TITLE for name in agents.NAMES},
    }


def list_all(request: Request) -> Json:
    """The others are listed even if the one that is served has gone."""
    try:
        projects = with_others(request.project)
    except ProjectMissing:
        projects = with_others()
    return {"projects": sorted(map(_named, projects), key=lambda each: each["name"].lower())}


def activity(request: Request) -> Json:
    turns, used = turns_by_day(request.project), usage.by_day(request.project)
    unused = {usage.RECALLED: 0, usage.SEARCHED: 0}
    return {"days": {day: {"turns": turns.get(day, 0), **used.get(day, unused)} for day in sorted({*turns, *used})}}


def _version(project: Project) -> str:
    """It changes with the history, the notes and the corrections, so a view knows when it is stale."""
    notes = (f"{file.entry.path} {files.stamp(file.entry.path)}" for file in list_files(project))
    return stable_id(history_stamp(project), corrections.stamp(project), *notes)


def _named(project: Project) -> dict[str, str]:
    return {"name": os.path.basename(project.root) or project.root, "root": project.root}
