"""A project's sessions as a list, and as counts over time."""

from __future__ import annotations

from collections import Counter

from recall.search.index.documents import Document, SessionSummary
from recall.search.index.indexing import consult
from recall.search.index.query import NO_FILTERS, Filters, in_project
from recall.store import authors
from recall.store.project import Project


def list_sessions(
    project: Project, filters: Filters = NO_FILTERS, *, limit: int, offset: int = 0
) -> list[SessionSummary]:
    """Newest first, by their latest turns."""
    sessions = [each.summary for each in list_documents(project, filters, limit=limit, offset=offset)]
    names = authors.teammates(project, (each.author for each in sessions))
    return [each._replace(teammate=names.get(each.author, "")) for each in sessions]


def list_documents(project: Project, filters: Filters, *, limit: int, offset: int) -> list[Document]:
    """Like `list_sessions`, with all that the index knows of each."""
    filters = in_project(filters, project)
    return consult(project, lambda index: list(map(index.document, index.newest(filters, limit, offset))))


def turns_by_day(project: Project) -> dict[str, int]:
    """Such as {"2026-08-03": 12}, oldest first. Days are in UTC."""
    days: Counter[str] = Counter()
    for document in consult(project, lambda index: list(index.documents())):
        days.update(document.days)
    return dict(sorted(days.items()))
