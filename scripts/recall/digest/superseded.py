"""Find the statements that a later one has replaced."""

from __future__ import annotations

from recall.digest.cue_words import CAUSE, CHANGE, CHOICE, DISCARD, RULE
from recall.digest.cues import terms_after, topic_terms
from recall.digest.messages import REPORT, USER
from recall.digest.prose import Prose
from recall.digest.sentences import Sentence

_SAME_MATTER = 0.3  # the share of a statement's terms that an earlier one on the same matter holds
_MOST_REVISIONS = 60  # the newest; this bounds the time


def superseded(prose: Prose) -> set[int]:
    """The numbers of the earlier choices and diagnoses that a later one contradicts."""
    revisions = [
        sentence
        for sentence, origin in zip(prose.sentences, prose.origins)
        if sentence.cues & (CHANGE | DISCARD | CAUSE)
        and origin.voice in (USER, REPORT)
        and not sentence.is_question
        and not sentence.is_label
    ]
    replaced: set[int] = set()
    for revision in reversed(revisions[-_MOST_REVISIONS:]):
        if revision.number not in replaced:
            turn = prose.origins[revision.number].turn
            replaced.update(
                number
                for number in _contradicted(revision, prose)
                if number < revision.number and prose.origins[number].turn is not turn
            )
    return replaced


def _contradicted(revision: Sentence, prose: Prose) -> list[int]:
    discarded = topic_terms(terms_after(DISCARD, revision.text)[:2]) if revision.cues & DISCARD else set()
    if discarded and prose.origins[revision.number].voice == USER:
        return [number for number in prose.holding(discarded, 1) if not prose.sentences[number].cues & DISCARD]
    if discarded:
        related, kind = prose.holding(discarded, 1), CHOICE
    else:
        related = prose.holding(topic_terms(revision.terms), _SAME_MATTER)
        kind = revision.cues & (CAUSE | CHOICE | RULE) if revision.cues & CHANGE else CAUSE
    return [number for number in related if prose.sentences[number].cues & kind]
