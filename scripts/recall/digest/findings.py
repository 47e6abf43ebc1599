"""Offer the sentences that say how things came to be: the summary, the findings, and what other sessions did."""

from __future__ import annotations

import textrank
from recall.digest import cue_words as cue
from recall.digest.extracts import Extracts, telling_label
from recall.digest.layout import FINDINGS, SESSIONS, SUMMARY, Line
from recall.digest.messages import PLANNED, REPORT, USER, Message
from recall.digest.requests import gist, has_topic
from recall.digest.sentences import Sentence
from recall.digest.sessions import did_work
from textrank.blocks import PARAGRAPH

_FEWEST_TERMS = 3
_FEWEST_TERMS_ALONE = 6
_CHORE_LENGTH = 40  # characters; a request such as "commit" heads its turn better than a caption does
_NO_OUTCOME = 0.3  # what is left of the rank of a sentence that reports no result
_OPENING = 40  # characters of a paragraph, so that "Done." may come first
_PLAN_OPENING = 5  # sentences
_PER_OTHER_SESSION = 3
_TIED_TO_ITS_PLACE = cue.BACK_REFERENCE | cue.ASSENT | cue.REFUSAL | cue.PLEASANTRY | cue.STATUS | cue.OPEN


def offer_summary(extracts: Extracts, ranks: list[float], count: int) -> None:
    """The statements that TextRank puts highest, among those that can be understood anywhere."""
    scores = [0.0] * len(ranks)
    for message in extracts.prose.messages:
        if message.voice in (REPORT, PLANNED) and extracts.prose.age(message) is not None:
            for sentence in filter(_stands_alone, extracts.free(message)):
                factor = 1 if _is_outcome(sentence, message) else _NO_OUTCOME
                scores[sentence.number] = ranks[sentence.number] * factor
    for number in textrank.select(extracts.prose.vectors, scores, count):
        line = extracts.take(SUMMARY, extracts.prose.sentences[number])
        line.order, line.run = (number,), None


def offer_outcomes(extracts: Extracts, session_line: Line, session: str) -> None:
    """Under the line of another session, the best of what the agent reported there."""
    reports = [each for each in extracts.prose.messages if each.turn.session == session and each.voice == REPORT]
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
    is_whole = len(sentence.terms) >= _FEWEST_TERMS_ALONE and sentence.text.endswith((".", "!", "。", "！"))
    is_tied = sentence.leans_on or sentence.is_label or sentence.cues & (_TIED_TO_ITS_PLACE | cue.OFFER)
    may_be_fixed = sentence.cues & cue.PROBLEM and not sentence.cues & (cue.CAUSE | cue.CHOICE)
    return is_whole and not is_tied and not may_be_fixed and not telling_label(sentence)


def offer_findings(extracts: Extracts) -> None:
    """The rest of the leading session, turn by turn, each under its request. A plan is a group of its own."""
    groups: dict[int, list[Message]] = {}
    for message in extracts.prose.messages:
        if extracts.prose.age(message) is not None:
            groups.setdefault(id(message if message.voice == PLANNED else message.turn), []).append(message)
    for group in groups.values():
        _offer_group(extracts, group, _head(extracts, group[0]))


def _head(extracts: Extracts, opening: Message) -> Line:
    """The request, or what other sections left of it; failing that, a caption."""
    request = gist(opening)
    if opening.voice == USER:
        if not extracts.is_free(request):
            request = max(extracts.free(opening), key=lambda each: extracts.worth[each.number], default=request)
        if extracts.is_free(request) and (has_topic(opening) or len(request.text) <= _CHORE_LENGTH):
            head = extracts.take(FINDINGS, request)
            head.worth *= has_topic(opening)
            return head
    caption = "Planned:" if opening.voice == PLANNED else "Earlier:"
    return extracts.add(Line(FINDINGS, caption, 0, opening.turn.id, (*extracts.order(request)[:-1], -2), prefix=""))


def _offer_group(extracts: Extracts, group: list[Message], head: Line) -> None:
    head.group = group
    answers = []
    for message in group:
        for sentence in extracts.free(message):
            # A question to the user has had its answer by now, or it would be among the next steps.
            if len(sentence.terms) >= _FEWEST_TERMS and (message.voice == USER or not sentence.is_asking):
                extracts.take(FINDINGS, sentence)
        for line in extracts.offered(FINDINGS, message):
            if line is not head:
                line.group = group
                line.needs.append(head)
                if message.voice != USER and line.worth:
                    answers.append(line)
    if answers and group[0].voice == USER and any(sentence.is_question for sentence in group[0].sentences):
        head.needs.append(max(answers, key=lambda line: line.worth * min(len(line.terms), _FEWEST_TERMS_ALONE)))
