"""The notes that a session starts with: those that are pinned, then the most relevant. The choice is deterministic."""

from typing import TYPE_CHECKING, NamedTuple

from recall.notes.listing import notes_stamp
from recall.store.project import Project

if TYPE_CHECKING:
    from recall.notes.recalling.index import Index

_MOST_UNPINNED = 8

# By a type's first letter. Preferences and open points matter to any work; the rest only to their subjects.
_TYPE_SCORES = {"p": 0.6, "o": 0.5, "d": 0.1, "l": 0.1, "f": 0.0}
_FRESHNESS = 0.3  # for the latest note, and less and less for those before it


class Opening(NamedTuple):
    """Lines as an agent is given them, the best first."""

    pinned: tuple[str, ...] = ()
    others: tuple[str, ...] = ()
    left_out: int = 0  # pinned notes for which there was no room


def opening_notes(project: Project, digest: str) -> Opening:
    stamp = notes_stamp(project) if project.settings.recall_notes != "off" else ""
    if not stamp:
        return Opening()
    from recall.notes.recalling.cached_index import open_index

    index = open_index(project, stamp)
    pinned = tuple(line for line, kind in zip(index.lines, index.kinds) if kind.isupper())
    return Opening(pinned, tuple(_most_relevant(index, digest, project.settings.recall_notes == "on")))


def _most_relevant(index: "Index", digest: str, edits_bring_notes: bool) -> list[str]:
    from recall.notes.recalling.relevance import overlap

    shares = overlap(index, digest)
    # A note about certain files waits for their edit, unless the work was on them last time.
    waiting = {int(number) for line in index.paths.split("\n") for number in line.partition("\t")[2].split()}
    paths = {span for span in digest.split("`")[1::2] if " " not in span} if waiting else ()
    touched = {number for path in paths for number in index.about(path)}
    scores = {
        number: _TYPE_SCORES[kind] + shares.get(number, 0) + _FRESHNESS / (1 + number / 4) + (number in touched) / 2
        for number, kind in enumerate(index.kinds)
        if kind.islower() and not (edits_bring_notes and number in waiting and number not in touched)
    }
    return [index.lines[number] for number in sorted(scores, key=lambda number: -scores[number])[:_MOST_UNPINNED]]
