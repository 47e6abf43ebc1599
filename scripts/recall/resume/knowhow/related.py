"""The earlier work that clearly bears on a session's first request. Silence is the default."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING

from recall.agents.protocol import Event
from recall.base.errors import RecallError
from recall.base.ids import short_session
from recall.base.turn import labelled
from recall.resume import prepared
from recall.search.index.backends import SqliteIndex
from recall.search.index.documents import Document
from recall.search.index.indexing import is_usable
from recall.search.index.query import NO_FILTERS, Query, parse, with_frequencies
from recall.search.index.ranking import rank, with_title
from recall.store import authors, corrections, database, sessions
from recall.store.opening import locked
from recall.store.project import Project
from recall.text.lines import inert
from recall.text.pastes import PASTED, without_pastes
from recall.text.similarity import EVERYDAY_TERMS, telling_terms
from recall.text.terms import analyse

if TYPE_CHECKING:
    from sqlite3 import Connection

_READ_CHARS = 3000
_REQUEST_CHARS = 400  # a request names its subject at its start, and then touches on everything
_EVERYDAY_WEIGHT = 0.35
_CANDIDATES = 30
_MOST_NAMED = 3
_LEAST_SCORE = 0.15
_LEAST_OF_BEST = 0.7
_LEAST_SHARED = 2  # terms of the request in a session's title, outcomes and changed files
_PATIENCE = 0.5  # seconds, for the store's lock


def related_work(project: Project, event: Event) -> list[str]:
    """A line for each session. A message without a subject, such as a greeting, does not count as the request."""
    typed = " ".join(each for each in without_pastes(event.text[:_READ_CHARS]) if not each.startswith(PASTED))
    words = (word for word in typed.split() if "://" not in word and word[0] != "<")
    request = " ".join(words)[:_REQUEST_CHARS].replace('"', " ")
    if not telling_terms(request):
        return []
    sessions.update(project, event.session, has_asked=True)
    found, query = [], _query(request)
    if database.exists(project):
        with suppress(RecallError), locked(project).within(_PATIENCE):
            found = database.use(project, lambda index: _matches(project, index, query, event.session))
    threads, handed = prepared.latest(project).threads, sessions.load(project, event.session).handed
    known = {session for thread in threads if handed in thread.sessions for session in thread.sessions}
    lines = []
    for document in found:
        if (session := document.summary.session) not in known:
            known.update(each for thread in threads if session in thread.sessions for each in thread.sessions)
            lines.append(_line(project, document, query))
    return list(filter(None, lines))


def _query(request: str) -> Query:
    query = parse(request)
    weights = {term: weight for term, weight in query.weights.items() if not term.isdigit()}
    weights.update((term, weights[term] * _EVERYDAY_WEIGHT) for term in weights.keys() & EVERYDAY_TERMS)
    return query._replace(weights=weights)


def _matches(project: Project, connection: Connection, query: Query, own: str) -> list[Document]:
    """The best sessions as search ranks them. The index is taken as it is."""
    if not query.weights or not is_usable(project, connection):
        return []
    index = SqliteIndex(project, connection)
    telling = query._replace(weights={term: 1 for term in query.weights if term not in EVERYDAY_TERMS})
    documents = {
        number: document
        for number in (index.candidates(telling, NO_FILTERS, _CANDIDATES) if telling.weights else ())
        if (document := index.document(number)).summary.session != own and _is_about(document, query)
    }
    if not documents:
        return []
    matches = rank(with_frequencies(query, index.frequency), list(map(index.body, documents)), index.totals())
    scored = [(with_title(match, each.summary.title).score, each) for match, each in zip(matches, documents.values())]
    scored.sort(key=lambda pair: -pair[0])
    return [each for score, each in scored[:_MOST_NAMED] if score >= max(_LEAST_SCORE, _LEAST_OF_BEST * scored[0][0])]


def _is_about(document: Document, query: Query) -> bool:
    """A long session mentions everything. What it is called, made and reported tells what it was about."""
    names = (path.rpartition("/")[2] for path in document.summary.files)
    subject = " ".join([document.summary.title, *(ending for ending, *_ in document.endings), *names])
    return _shared_terms(subject, query) >= _LEAST_SHARED


def _shared_terms(text: str, query: Query) -> int:
    return len((query.weights.keys() & " ".join(analyse(text)).split()) - EVERYDAY_TERMS)


def _line(project: Project, document: Document, query: Query) -> str:
    """With the outcome that fits the request best, or else the last. Empty if the user has struck its title."""
    summary, endings = document.summary, (ending for ending, *_ in reversed(document.endings))
    ending = max(endings, key=lambda each: _shared_terms(each, query), default="")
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
