"""Offer the statements that can be understood anywhere: the summary, and the results of other sessions."""

from __future__ import annotations

import textrank
from recall.digest import cue_words as cue
from recall.digest.extracts import Extracts, telling_label
from recall.digest.layout import SESSIONS, SUMMARY, Line
from recall.digest.messages import PLANNED, REPORT, Message
from recall.digest.sentences import Sentence
from recall.digest.sessions import did_work
from textrank.blocks import PARAGRAPH

_FEWEST_TERMS = 6
_ENOUGH_TERMS = 10  # for a sentence that reports no result to be worth reading out of its place
_NO_OUTCOME = 0.3  # what is left of the rank of such a sentence
_OPENING = 40  # characters of a paragraph, so that "Done." may come first
_PLAN_OPENING = 5  # sentences
_PER_OTHER_SESSION = 2
_TIED_TO_ITS_PLACE = cue.BACK_REFERENCE | cue.ASSENT | cue.REFUSAL | cue.PLEASANTRY | cue.STATUS | cue.OPEN | cue.INTENT


def offer_summary(extracts: Extracts, ranks: list[float], count: int) -> None:
    """The statements that TextRank puts highest, among those that can be understood anywhere."""
    prose = extracts.prose
    telling, others = [0.0] * len(ranks), [0.0] * len(ranks)
    for message in prose.messages:
        if message.voice in (REPORT, PLANNED) and prose.age(message) is not None:
            for sentence in filter(_stands_alone, extracts.free(message)):
                rank = others[sentence.number] = ranks[sentence.number]
                if _is_outcome(sentence, message):
                    telling[sentence.number] = rank
                elif len(sentence.terms) >= _ENOUGH_TERMS and sentence.block.kind == PARAGRAPH:
                    telling[sentence.number] = rank * _NO_OUTCOME
    for number in textrank.select(prose.vectors, telling if any(telling) else others, count):
        line = extracts.take(SUMMARY, prose.sentences[number])
        line.order, line.run = (number,), None


def offer_outcomes(extracts: Extracts, session_line: Line, session: str) -> None:
    """Under the line of another session, the best of what the agent reported there."""
    reports = [each for each in extracts.prose.messages if each.turn.session == session and each.voice == REPORT]
    reports = [report for report in reports if did_work(report.turn)] or reports
    outcomes = [each for report in reports for each in extracts.free(report) if _is_outcome(each, report)]
    best = sorted(filter(_stands_alone, outcomes), key=lambda sentence: -extracts.worth[sentence.number])
    for sentence in best[:_PER_OTHER_SESSION]:
        extracts.take(SESSIONS, sentence, under=session_line)


def _is_outcome(sentence: Sentence, message: Message) -> bool:
    """Whether it opens a paragraph with a result, a decision or a diagnosis, or says what a plan is for."""
    opening = sentence.block.text[:_OPENING].replace("**", "")
    if sentence.block.kind != PARAGRAPH or sentence.text[:10] not in opening:
        return False
    if message.voice == PLANNED:
        return sentence in message.sentences[:_PLAN_OPENING]
    return bool(sentence.cues & (cue.CAUSE | cue.CHOICE) or (sentence.cues & cue.DONE and did_work(message.turn)))


def _stands_alone(sentence: Sentence) -> bool:
    is_whole = len(sentence.terms) >= _FEWEST_TERMS and sentence.text.endswith((".", "!", "。", "！"))
    is_tied = sentence.leans_on or sentence.is_label or sentence.cues & (_TIED_TO_ITS_PLACE | cue.OFFER)
    may_be_fixed = sentence.cues & cue.PROBLEM and not sentence.cues & (cue.CAUSE | cue.CHOICE)
    return is_whole and not is_tied and not may_be_fixed and not telling_label(sentence)
