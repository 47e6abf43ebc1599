"""The earlier work that clearly bears on a session's first request. Silence is the default."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING

from recall.agents.protocol import Event
from recall.base.errors import RecallError
from recall.base.ids import short_session
from recall.base.turn import labelled
from recall.digest.requests import typed_in
from recall.resume import prepared
from recall.search.index.documents import Document
from recall.search.index.indexing import is_usable
from recall.search.index.query import NO_FILTERS, Query, parse, with_frequencies
from recall.search.index.ranking import best_passage, rank, with_title
from recall.search.index.sqlite_index import SqliteIndex
from recall.store import authors, corrections, database, sessions
from recall.store.project import Project, locked
from recall.text.lines import inert
from recall.text.similarity import EVERYDAY_TERMS, telling_terms
from recall.text.terms import analyse

if TYPE_CHECKING:
    from sqlite3 import Connection

_REQUEST_CHARS = 400  # a request names its subject at its start, and then touches on everything
_EVERYDAY_WEIGHT = 0.35
_CANDIDATES = 30
_MOST_NAMED = 3
_LEAST_SCORE = 0.15
_LEAST_OF_BEST = 0.85
_LEAST_SHARED = 2  # terms of the request in a session's title, outcomes and changed files
_PATIENCE = 0.5  # seconds, for the store's lock


def related_work(project: Project, event: Event) -> list[str]:
    """A line for each session. A message without a subject, such as a greeting, does not count as the request."""
    words = (word for word in " ".join(typed_in(event.text)).split() if "://" not in word and word[0] != "<")
    request = " ".join(words)[:_REQUEST_CHARS].replace('"', " ")
    if not telling_terms(request):
        return []
    sessions.update(project, event.session, has_asked=True)
    found = []
    if database.exists(project):
        with suppress(RecallError), locked(project).within(_PATIENCE):
            found = database.use(project, lambda index: _matches(project, index, _query(request), event.session))
    threads, handed = prepared.latest(project).threads, sessions.load(project, event.session).handed
    known = {session for thread in threads if handed in thread.sessions for session in thread.sessions}
    lines = []
    for document, turn in found:
        if (session := document.summary.session) not in known:
            known.update(each for thread in threads if session in thread.sessions for each in thread.sessions)
            lines.append(_line(project, document, turn))
    return list(filter(None, lines))


def _query(request: str) -> Query:
    query = parse(request)
    weights = {term: weight for term, weight in query.weights.items() if not term.isdigit()}
    weights.update((term, weights[term] * _EVERYDAY_WEIGHT) for term in weights.keys() & EVERYDAY_TERMS)
    return query._replace(weights=weights)


def _matches(project: Project, connection: Connection, query: Query, own: str) -> list[tuple[Document, str]]:
    """The best sessions as search ranks them, each with its turn that fits best. The index is taken as it is."""
    if not query.weights or not is_usable(project, connection):
        return []
    index = SqliteIndex(project, connection)
    query = with_frequencies(query, index.frequency)
    numbers = index.candidates(query, NO_FILTERS, _CANDIDATES)
    matches = {
        number: with_title(match, document.summary.title)
        for number, match in zip(numbers, rank(query, list(map(index.body, numbers)), index.totals()))
        if (document := index.document(number)).summary.session != own and _is_about(document, query)
    }
    least = max([_LEAST_SCORE, *(_LEAST_OF_BEST * match.score for match in matches.values())])
    best = sorted((number for number in matches if matches[number].score >= least), key=lambda n: -matches[n].score)
    return [
        (index.document(number), index.passage(number, best_passage(matches[number], query, {})).turn)
        for number in best[:_MOST_NAMED]
    ]


def _is_about(document: Document, query: Query) -> bool:
    """A long session mentions everything. What it is called, made and reported tells what it was about."""
    names = (path.rpartition("/")[2] for path in document.summary.files)
    subject = " ".join([document.summary.title, *(ending for ending, *_ in document.endings), *names])
    return len((query.weights.keys() & " ".join(analyse(subject)).split()) - EVERYDAY_TERMS) >= _LEAST_SHARED


def _line(project: Project, document: Document, turn: str) -> str:
    """Empty if the user has struck its title."""
    summary, ending = document.summary, document.ending(turn)
    whose = labelled(authors.teammate(project, summary.author))
    line = f"- {short_session(summary.session)} {whose and f'{whose}: '}{summary.title} ({summary.ended[:10]})"
    if ending and not _is_struck(project, ending.partition(": ")[2] or ending):
        line += f": {ending}"
    return "" if _is_struck(project, summary.title) else inert(line)


def _is_struck(project: Project, text: str) -> bool:
    """Titles and endings are cut short, so it is enough that a struck statement begins with it."""
    start = text.rstrip("…”").casefold()
    struck = corrections.load(project, corrections.STRUCK)
    return any(each.key == corrections.key_of(text) or each.text.casefold().startswith(start) for each in struck)
