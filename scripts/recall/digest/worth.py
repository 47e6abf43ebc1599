"""What each sentence is worth to someone who resumes the work.

Worth is a product of factors, with 1 for the first sentence of a report. It starts from who spoke, when and where in
the message; TextRank then moves some of it to the sentences that other worthy ones are about.
"""

from __future__ import annotations

import textrank
from recall.digest import cue_words as cue
from recall.digest.messages import PLANNED, PROGRESS, REPORT, USER, Message, is_brief, is_remark, wanted_of_remarks
from recall.digest.prose import Prose
from recall.digest.sentences import Sentence
from recall.digest.sessions import did_work, is_finished
from textrank.blocks import ROW

_VOICES = {USER: 1.1, REPORT: 1.0, PLANNED: 0.7, PROGRESS: 0.35}
_WORK_REPORT = 1.8  # of a turn that changed something
_OTHER_SESSION = 0.3
_AGE_DECAY = 0.3  # these two are exponents: the start of a long session or message still counts
_PLACE_DECAY = 0.3
_CUE = 1.3  # for each of these:
_TELLING = (cue.CAUSE | cue.PROBLEM, cue.RULE | cue.REASON, cue.DONE)
_DOUBTFUL = 0.5  # pasted text, table rows, old test results, and a "this" that points at nothing

RANK_SHARE = 0.4  # how far TextRank's score replaces the worth that a sentence started with
_DAMPING = 0.6
_TOLERANCE = 0.1  # ranks serve as rough weights, so two or three iterations do

_FEWEST_TERMS_IN_PASSING = 6  # with fewer, a lead-in or a "good point" is only that
_LONGEST_TYPED = 450  # characters; a longer prompt is mostly pasted


def weigh(prose: Prose) -> tuple[list[float], list[float]]:
    """The worth of each sentence, and its TextRank score."""
    priors: list[float] = []
    for message in prose.messages:
        age = prose.age(message)
        weight = _voice(message, age) * (_OTHER_SESSION if age is None else (1 + age) ** -_AGE_DECAY)
        merit = _users_merit if message.voice == USER else _remarks_merit if is_remark(message) else _agents_merit
        priors += [weight * merit(sentence, place, message) for place, sentence in enumerate(message.sentences)]
    if not any(priors):
        return priors, priors
    ranks = textrank.rank(prose.vectors, priors, damping=_DAMPING, tolerance=_TOLERANCE)
    mean = sum(priors) / len(priors)
    return [prior and prior * (rank * mean / prior) ** RANK_SHARE for prior, rank in zip(priors, ranks)], ranks


def _voice(message: Message, age: int | None) -> float:
    if message.voice == USER and len(message.entry.text) > _LONGEST_TYPED:
        return _VOICES[USER] * _DOUBTFUL
    if message.voice == PROGRESS and age == 0 and not is_finished(message.turn):
        return _VOICES[REPORT]  # there is no better account of this turn
    return _WORK_REPORT if message.voice == REPORT and did_work(message.turn) else _VOICES[message.voice]


def _users_merit(sentence: Sentence, place: int, message: Message) -> float:
    """People put their own words before and after what they paste."""
    if sentence.cues & cue.ASSENT and sentence.cues & cue.CHECK_IN:
        return 0.0
    from_edge = min(place, len(message.sentences) - 1 - place)
    merit: float = (1 + from_edge) ** -_PLACE_DECAY if sentence.terms else 0.0
    if sentence.cues & cue.RULE:
        merit *= _CUE
    if sentence.is_prose:
        return merit
    is_pasted = not is_brief(message)
    return 0.0 if is_pasted and not sentence.cues & cue.PROBLEM else merit * _DOUBTFUL


def _remarks_merit(sentence: Sentence, place: int, message: Message) -> float:
    """Most of what is said in passing leads into a tool call."""
    if sentence.cues & cue.INTENT or sentence.is_label:
        return 0.0
    wanted = wanted_of_remarks(message.turn)
    if wanted and not sentence.cues & wanted:
        return 0.0
    return _agents_merit(sentence, place, message)


def _agents_merit(sentence: Sentence, place: int, message: Message) -> float:
    """Agents lead with the point."""
    if sentence.cues & cue.NARRATION or not sentence.terms:
        return 0.0
    only_leads_in = sentence.is_label or sentence.cues & cue.PLEASANTRY
    if only_leads_in and (sentence.cues & cue.POINTER or len(sentence.terms) < _FEWEST_TERMS_IN_PASSING):
        return 0.0
    merit: float = (1 + place) ** -_PLACE_DECAY
    cues = sentence.cues | (sentence.label.cues if sentence.label else 0)
    for kind in _TELLING if cues else ():
        if cues & kind:
            merit *= _CUE
    is_dangling = sentence.cues & cue.BACK_REFERENCE and not sentence.leans_on
    if is_dangling and place and not sentence.label:
        return 0.0
    if is_dangling or sentence.cues & cue.STATUS or sentence.block.kind == ROW:
        merit *= _DOUBTFUL
    return merit
