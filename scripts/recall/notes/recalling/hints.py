"""The notes that a prompt or an edit brings."""

from __future__ import annotations

import os

from recall.agents.protocol import Event
from recall.base import files
from recall.base.drives import native
from recall.git.checkout import find_checkout
from recall.notes.listing import notes_stamp
from recall.notes.recalling.cached_index import open_index
from recall.store.project import Project

_MOST_FOR_PROMPT = 3
_MOST_WORDS = 100  # a command may hold a whole script
_SEPARATORS = dict.fromkeys(map(ord, "'\";|&<>()"), " ")


def for_prompt(project: Project, prompt: str) -> list[str]:
    """Lines as an agent is given them."""
    if not (stamp := notes_stamp(project)):
        return []
    from recall.notes.recalling.relevance import bearing_on

    index = open_index(project, stamp)
    return [index.lines[number] for number in bearing_on(index, prompt)[:_MOST_FOR_PROMPT]]


def for_edit(project: Project, event: Event) -> list[str]:
    if not (stamp := notes_stamp(project)):
        return []
    index = open_index(project, stamp)
    numbers = dict.fromkeys(number for path in _edited_paths(project, event) for number in index.about(path))
    return [index.lines[number] for number in numbers]


def _edited_paths(project: Project, event: Event) -> list[str]:
    """Those in the project, relative to its top. Of a command, they are the files that it names."""
    words = event.command.translate(_SEPARATORS).split()[:_MOST_WORDS]
    paths = []
    for path in event.paths or [word for word in words if os.path.isfile(os.path.join(event.folder, word))]:
        real = os.path.realpath(os.path.join(event.folder, native(path)))
        checkout = find_checkout(os.path.dirname(real))  # the agent may have entered a worktree since its launch
        top = checkout.top if checkout and project.root in (checkout.top, checkout.main_top) else project.root
        if files.is_inside(real, top):
            paths.append(real[len(top) :].replace(os.sep, "/").lstrip("/"))
    return paths
