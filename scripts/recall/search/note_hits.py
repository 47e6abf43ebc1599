"""Which notes answer a query, and which of them go ahead of the sessions."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from recall.search.hit import NOTE, Hit, excerpt
from recall.search.index.documents import DATE_MARK, Totals
from recall.search.index.notes import SearchableNote
from recall.search.index.query import Query
from recall.search.index.ranking import Body, Match, best_passage, fused, needle, rank, shown_terms
from recall.search.index.vectors import Similarity

_LEADING = 3  # notes that lead with only half of the query; any number do with all of it
_SAME_SUBJECT = 0.45  # a similarity that counts like half of the query


def ranked_notes(
    notes: Sequence[SearchableNote], query: Query, totals: Totals, count: int, similarities: Mapping[str, Similarity]
) -> list[Hit]:
    """The best notes, scored as if they were further sessions. Only an active one can go ahead of the sessions."""
    frequencies, subject = dict(query.frequencies), set(query.subject)
    matching = []
    for note in notes:
        held = [term for term in query.weights if needle(term) in note.body]
        frequencies.update([(term, frequencies[term] + 1) for term in held])
        is_close = note.id in similarities and similarities[note.id].is_close
        if (subject.intersection(held) or is_close) and all(needle(phrase) in note.body for phrase in query.phrases):
            matching.append(note)
    totals = Totals(totals.sessions + len(notes), totals.size + sum(note.body.count(" ") for note in notes))
    matches = rank(query._replace(frequencies=frequencies), [Body(note.body) for note in matching], totals)
    scored = [
        (fused(match.score, similarities[note.id].score) if note.id in similarities else match.score, note, match)
        for note, match in zip(matching, matches)
    ]
    scored.sort(key=lambda row: (row[1].is_active, row[0], row[1].time), reverse=True)
    raised = [
        (score + _leads(note, _coverage(query, match), similarities.get(note.id), place), note, match)
        for place, (score, note, match) in enumerate(scored)
    ]
    hits = []
    for score, note, match in sorted(raised, key=lambda row: row[0], reverse=True)[:count]:
        cosines = similarities[note.id].cosines if note.id in similarities else ()
        position = best_passage(match, query, dict(enumerate(cosines)))
        hits.append(_hit(note, position, shown_terms(match, query), score))
    return hits


def active_notes(notes: Sequence[SearchableNote]) -> list[Hit]:
    """As hits, the latest first."""
    latest_first = sorted(notes, key=lambda note: note.time, reverse=True)
    return [_hit(note, 0, {}, 1) for note in latest_first if note.is_active]


def _leads(note: SearchableNote, coverage: float, similarity: Similarity | None, place: int) -> bool:
    is_apt = coverage >= 0.5 or bool(similarity and similarity.score >= _SAME_SUBJECT)
    return note.is_active and (coverage == 1 or (is_apt and place < _LEADING))


def _coverage(query: Query, match: Match) -> float:
    """The share of the query's words that a note holds."""
    weights = {term: weight for term, weight in query.weights.items() if " " not in term and term[0] != DATE_MARK}
    return sum(weights[term] for term in weights if term in match.places) / (sum(weights.values()) or 1)


def _hit(note: SearchableNote, position: int, weights: Mapping[str, float], score: float) -> Hit:
    shown = excerpt(note.passages[position], weights)
    return Hit(NOTE, note.id, "", "", note.time, "", note.title, *shown, score=score, author=note.author)
