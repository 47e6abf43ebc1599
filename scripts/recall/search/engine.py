"""Searching one project or several: the one function behind the command, the MCP tool and the web page."""

from __future__ import annotations

from collections.abc import Sequence
from heapq import merge
from typing import TYPE_CHECKING

from recall.base import Progress
from recall.base.errors import RecallError
from recall.search.hit import SESSION, Hit
from recall.search.index.backends import Index
from recall.search.index.indexing import consult
from recall.search.index.notes import searchable_notes
from recall.search.index.query import NO_FILTERS, Filters, Query, in_project, parse, with_frequencies
from recall.search.meaning.embedding import note_vectors
from recall.search.meaning.model import load_model, use_threads
from recall.search.note_hits import active_notes, ranked_notes
from recall.search.reranking import REVIEWED, answers_first, with_corrections, with_struck_marked
from recall.search.session_hits import newest_sessions, ranked_sessions
from recall.store import authors, usage
from recall.store.project import Project

if TYPE_CHECKING:
    from recall.search.meaning.cosines import Meaning

_MOST_NEW_NOTE_VECTORS = 32  # that one search makes


def require_question(query: str, filters: Filters) -> None:
    """Raises if there is neither a query nor a filter, for callers that must not list every session."""
    if not query.strip() and not any(filters):
        raise RecallError("There is nothing to search for", "Give a query, or a filter such as a changed file.")


def search(
    projects: Sequence[Project],
    query: str,
    filters: Filters = NO_FILTERS,
    *,
    limit: int = 10,
    offset: int = 0,
    progress: Progress | None = None,
    by_meaning: bool = True,
    is_new: bool = True,
) -> list[Hit]:
    """Best first, one hit a session or note. With no query, what passes the filters, newest first.

    With `is_new`, a first page is counted in the usage of the project that has the best hit.
    """
    asked = parse(query)
    if not projects or (query.strip() and not asked.weights):
        return []
    meaning = _meaning(projects[0].settings.sentence_model, asked.text) if by_meaning and asked.weights else None
    rankings = [
        [hit._replace(project=project.root, teammate=authors.teammate(project, hit.author)) for hit in ranking]
        for project in projects
        for ranking in _search_in(project, asked, filters, offset + limit, meaning, progress)
    ]
    # Each ranking was cut short in its own order. Merging keeps that order, so a later page agrees with an earlier.
    hits = merge(*rankings, key=lambda hit: (hit.score, hit.time), reverse=True)
    # Clones share sessions, and all projects share the user-wide notes.
    distinct: dict[tuple[str, ...], Hit] = {}
    for hit in hits:
        distinct.setdefault((hit.session,) if hit.kind == SESSION else (hit.id, hit.passage), hit)
    found = list(distinct.values())[offset : offset + limit]
    if is_new and not offset:
        best = next((each for each in projects if found and each.root == found[0].project), projects[0])
        usage.count(best, usage.SEARCHED)
    return found


def _search_in(
    project: Project, query: Query, filters: Filters, count: int, meaning: Meaning | None, progress: Progress | None
) -> tuple[list[Hit], list[Hit]]:
    """The best sessions, and the best notes."""
    filters = in_project(filters, project)
    notes = searchable_notes(project, filters)
    if not query.weights:
        newest = consult(project, lambda index: list(newest_sessions(index, filters, count)), progress)
        return newest, active_notes(notes if filters.file else ())
    similarities = {}
    if meaning and notes:
        embedded = note_vectors(project, notes, meaning.encoder, _MOST_NEW_NOTE_VECTORS)
        similarities = {id: meaning.similarity(data) for id, data in embedded.items()}

    def ranked(index: Index) -> tuple[list[Hit], list[Hit]]:
        asked = with_frequencies(query, index.frequency)
        sessions = list(ranked_sessions(index, asked, filters, max(count, REVIEWED), meaning))
        sessions = with_corrections(index, asked, filters, sessions)
        return sessions, ranked_notes(notes, asked, index.totals(), count, similarities)

    sessions, best_notes = consult(project, ranked, progress)
    return with_struck_marked(project, answers_first(project, sessions)[:count]), best_notes


def _meaning(folder: str, question: str) -> Meaning | None:
    """None without numpy or a usable model: words still find things, and `doctor` says what is wrong."""
    if not folder:
        return None
    use_threads(1)  # one question is too little work to share out, and idle threads spin
    try:
        encoder = load_model(folder)
        from recall.search.meaning.cosines import Meaning

        return Meaning(encoder, question)
    except RecallError:
        return None
