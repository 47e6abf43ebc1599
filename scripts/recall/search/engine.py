"""Searching one project or several: the one function behind the command, the MCP tool and the web page."""

from __future__ import annotations

from recall.record import Record
from recall.search.excerpt import Span, excerpt
from recall.search.index import Totals, consult
from recall.search.notes import SearchableNote, searchable_notes
from recall.search.query import NO_FILTERS, Filters, Query, needle, parse, with_prefixes
from recall.search.ranking import Match, passage_scores, rank
from recall.store.project import Project

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Mapping, Sequence

    from recall.search.documents import Passage
    from recall.search.index import Index, Report

SESSION = "session"
NOTE = "note"

_SHORTLIST = 30  # sessions that are read closely together
_LEADING_NOTES = 3  # of those that hold only a good part of the query


class Hit(Record):
    kind: str
    id: str  # of the turn or the note: what `read` takes
    session: str
    agent: str
    time: str
    branch: str
    title: str
    passage: str
    highlights: tuple[Span, ...]  # each a start and an end in `passage`
    project: str
    score: float  # comparable within one search; a note that leads has 1 added


def search(
    projects: Sequence[Project],
    query: str,
    filters: Filters = NO_FILTERS,
    *,
    limit: int = 10,
    offset: int = 0,
    progress: Report | None = None,
) -> list[Hit]:
    """Best first, one hit a session or note. With no query, what passes the filters, newest first."""
    asked = parse(query)
    if query.strip() and not asked.weights:
        return []
    hits = [hit for project in projects for hit in _search_in(project, asked, filters, offset + limit, progress)]
    hits.sort(key=lambda hit: (hit.score, hit.time), reverse=True)
    # Clones share sessions, and all projects share the user-wide notes.
    distinct: dict[tuple[str, ...], Hit] = {}
    for hit in hits:
        distinct.setdefault((hit.session,) if hit.kind == SESSION else (hit.id, hit.passage), hit)
    return list(distinct.values())[offset : offset + limit]


def as_json(hit: Hit) -> dict[str, object]:
    return {**hit._asdict(), "score": round(hit.score, 4)}


def _search_in(project: Project, query: Query, filters: Filters, count: int, progress: Report | None) -> list[Hit]:
    filters = filters._replace(file=_stored_path(project, filters.file))
    notes = searchable_notes(project, filters)

    def listed(index: Index) -> list[Hit]:
        numbers = index.newest(filters, count, 0)
        hits = [_session_hit(index, number, index.reason(number, filters.file), {}, 0) for number in numbers]
        return hits + [_note_hit(note, 0, {}, 1) for note in notes if filters.file and note.is_standing]

    def ranked(index: Index) -> list[Hit]:
        frequencies = {term: index.frequency(term) for term in query.weights}
        unknown = [term for term, sessions in frequencies.items() if not sessions]
        asked = with_prefixes(query, unknown)
        frequencies |= {term: index.frequency(term) for term in asked.weights if term not in frequencies}
        hits = list(_session_hits(index, asked, filters, frequencies, count))
        return hits + list(_note_hits(notes, asked, frequencies, index.totals(), count))

    hits = consult(project, ranked if query.weights else listed, progress)
    return [hit._replace(project=project.root) for hit in hits]


def _session_hits(
    index: Index, query: Query, filters: Filters, frequencies: Mapping[str, int], count: int
) -> Iterator[Hit]:
    """Each shortlist is ranked by itself and below the one before, so a later page never changes an earlier one."""
    numbers = index.candidates(query, filters, count + -count % _SHORTLIST)
    ceiling = 1.0
    for first in range(0, len(numbers), _SHORTLIST):
        shortlist = numbers[first : first + _SHORTLIST]
        matches = rank(query, list(map(index.body, shortlist)), frequencies, index.totals())
        ranked = sorted(zip(shortlist, matches), key=lambda pair: pair[1].score, reverse=True)
        for number, match in ranked[: count - first]:
            passage = index.passage(number, _best_passage(match, query))
            yield _session_hit(index, number, passage, match.weights, match.score * ceiling)
        ceiling *= ranked[-1][1].score


def _note_hits(
    notes: Sequence[SearchableNote], query: Query, frequencies: Mapping[str, int], totals: Totals, count: int
) -> Iterator[Hit]:
    """A standing note that holds half of the query goes ahead of all sessions; the others take their chances."""
    frequencies = dict(frequencies)
    matching = []
    for note in notes:
        body = note.body.encode()
        held = [term for term in query.weights if needle(term) in body]
        frequencies.update((term, frequencies[term] + 1) for term in held)
        if held and all(needle(phrase) in body for phrase in query.phrases):
            matching.append((note, body))
    totals = Totals(totals.sessions + len(notes), totals.size + sum(len(note.body) for note in notes))
    matches = rank(query, [body for _, body in matching], frequencies, totals)
    ranked = sorted(zip(matching, matches), key=lambda pair: (pair[0][0].is_standing, pair[1].score), reverse=True)
    for place, ((note, _), match) in enumerate(ranked[:count]):
        coverage = sum(weight for term, weight in query.weights.items() if term in match.places) / sum(
            query.weights.values()
        )
        leads = note.is_standing and coverage >= (0.5 if place < _LEADING_NOTES else 1)
        yield _note_hit(note, _best_passage(match, query), match.weights, match.score + leads)


def _best_passage(match: Match, query: Query) -> int:
    """Of equals the last, since the latest word on a topic stands."""
    scores = passage_scores(match, query.phrases) or passage_scores(match)
    return max(scores, key=lambda position: (scores[position], position), default=0)


def _session_hit(index: Index, number: int, passage: Passage, weights: Mapping[str, float], score: float) -> Hit:
    session, agent, branch, title, _, ended, *_ = index.summary(number)
    shown = excerpt(passage.text, weights)
    return Hit(
        SESSION, passage.turn or session, session, agent, passage.time or ended, branch, title, *shown, "", score
    )


def _note_hit(note: SearchableNote, position: int, weights: Mapping[str, float], score: float) -> Hit:
    return Hit(NOTE, note.id, "", "", note.time, "", note.title, *excerpt(note.passages[position], weights), "", score)


def _stored_path(project: Project, path: str) -> str:
    """Paths are stored relative to the working tree, with forward slashes."""
    path = path.replace("\\", "/")
    for top in (project.checkout.top if project.checkout else project.root, project.root):
        path = path.removeprefix(top.replace("\\", "/") + "/")
    return path.removeprefix("./").strip("/")
