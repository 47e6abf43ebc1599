"""The notes that a session starts with: those that are pinned, then the most relevant. The choice is deterministic."""

from typing import NamedTuple

from recall.notes.listing import notes_stamp
from recall.store.project import Project


class Opening(NamedTuple):
    """Lines as an agent is given them, the best first."""

    pinned: tuple[str, ...] = ()
    others: tuple[str, ...] = ()
    left_out: int = 0  # pinned notes for which there was no room


def opening_notes(project: Project, handoff: str) -> Opening:
    stamp = notes_stamp(project) if project.settings.recall_notes != "off" else ""
    if not stamp:
        return Opening()
    from recall.notes.recalling.cached_index import open_index
    from recall.notes.recalling.relevance import most_relevant

    index = open_index(project, stamp)
    pinned = tuple(line for line, kind in zip(index.lines, index.kinds) if kind.isupper())
    return Opening(pinned, tuple(most_relevant(index, handoff, project.settings.recall_notes == "on")))
