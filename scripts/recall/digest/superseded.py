"""Find the statements that a later one has replaced. Dropping a true one costs much, so this errs towards keeping."""

from __future__ import annotations

from recall.digest.cue_words import CAUSE, CHANGE, CHOICE, DISCARD
from recall.digest.cues import terms_after, topic_terms
from recall.digest.messages import REPORT, USER
from recall.digest.prose import Prose
from recall.digest.sentences import Sentence
from recall.digest.sessions import untried_plans
from recall.turn import Turn

_SAME_MATTER = 0.2  # the share of a statement's terms that an earlier one on the same matter holds
_MOST_REVISIONS = 60  # the newest; this bounds the time


def superseded(prose: Prose, lead: list[Turn]) -> set[int]:
    """The numbers of the sentences of rewritten plans, and of the choices and diagnoses that were revised."""
    drafts, _ = untried_plans(lead)
    replaced = {each.number for message in prose.messages if message.entry.text in drafts for each in message.sentences}
    revisions = [
        sentence
        for sentence, origin in zip(prose.sentences, prose.origins)
        if sentence.cues & (CHANGE | DISCARD) and sentence.cues & (CHOICE | CAUSE) and origin.voice in (USER, REPORT)
    ]
    for revision in reversed(revisions[-_MOST_REVISIONS:]):
        if revision.number not in replaced and revision.is_prose and not revision.is_asking:
            turn = prose.origins[revision.number].turn
            revised = (each.number for each in _revised_by(revision, prose))
            replaced.update(number for number in revised if prose.follows(turn, prose.origins[number].turn))
    return replaced


def _revised_by(revision: Sentence, prose: Prose) -> list[Sentence]:
    is_users = prose.origins[revision.number].voice == USER
    discarded = topic_terms(terms_after(DISCARD, revision.text)[:2])
    adopted = set(terms_after(CHOICE, revision.text)[:1]) - discarded
    if discarded and is_users:
        # "Use B instead of A", from the user, outdates whatever was said of A alone, short of why it was given up.
        return [
            each for each in prose.holding(discarded, 1) if not each.cues & CAUSE and adopted.isdisjoint(each.terms)
        ]
    topic = topic_terms(revision.terms)
    fewest_shared = 1 if discarded or (is_users and adopted) else 2
    return [
        earlier
        for earlier in prose.holding(discarded or topic, 1 if discarded else _SAME_MATTER)
        if earlier.cues & revision.cues & (CHOICE | CAUSE)
        and (is_users or prose.origins[earlier.number].voice != USER)
        and len((topic - discarded).intersection(earlier.terms)) >= fewest_shared
        and adopted.isdisjoint(earlier.terms)
    ]
