"""Decide which section each sentence is offered in. The budget then decides which offers are taken up."""

from __future__ import annotations

import textrank
from recall.digest import cue_words as cue
from recall.digest.extracts import Extracts, telling_label, whence
from recall.digest.layout import ESSENTIAL, FINDINGS, GOAL, LEFT_OFF, NEXT, SESSIONS, SUMMARY, URGENT, WISHES, Line
from recall.digest.messages import PLANNED, PROGRESS, REPORT, USER, Message
from recall.digest.requests import gist, has_topic
from recall.digest.sentences import Sentence
from recall.digest.sessions import did_work
from recall.turn import ANSWER, PROMPT, REJECTION, REPLY
from textrank.blocks import PARAGRAPH

_FAVOUR = 1.5  # for the rest of the goal, and for wishes
_GOAL_LENGTH = 400  # characters of a request shown as the goal; the rest stays with its turn
_BRIEF = 250  # characters; a message this short is shown whole or not at all
_CHORE_LENGTH = 40
_FEWEST_TERMS = 3
_FEWEST_TERMS_ALONE = 6
_NO_OUTCOME = 0.3  # what is left of the rank of a sentence that reports no result
_OPENING = 40  # characters of a paragraph, so that "Done." may come first
_PLAN_OPENING = 5  # sentences
_PER_OTHER_SESSION = 3
_TIED_TO_ITS_PLACE = cue.BACK_REFERENCE | cue.ASSENT | cue.REFUSAL | cue.PLEASANTRY | cue.ALL_CLEAR | cue.OPEN


def offer_goals(extracts: Extracts, goals: list[Message]) -> None:
    prompts = {id(each.turn): each for each in extracts.prose.messages if each.entry.kind == PROMPT}
    found = [prompts[id(goal.turn)] for goal in goals if id(goal.turn) in prompts]
    standing = [goal for goal in found if extracts.is_free(gist(goal))]
    for goal, prefix in zip(standing, ["- Now: ", "- Started with: "] if len(standing) > 1 else ["- "]):
        head = extracts.take(GOAL, gist(goal))
        rest = [
            sentence for sentence in extracts.free(goal) if sentence.is_prose and not sentence.cues & cue.PLEASANTRY
        ]
        if goal.voice == PLANNED:
            rest = [each for each in rest if each.number > gist(goal).number and not each.is_label][:2]
        room = _GOAL_LENGTH - len(head.text)
        for sentence in sorted(rest, key=lambda sentence: -extracts.worth[sentence.number]):
            room -= len(sentence.text)
            if room >= 0:
                extracts.take(GOAL, sentence).worth *= _FAVOUR
        head.worth = ESSENTIAL + (2 if goal is standing[0] else 0)
        for sentence in goal.sentences:
            if line := extracts.lines.get((GOAL, sentence)):
                line.prefix = prefix


def offer_next_steps(extracts: Extracts, still_open: list[Sentence]) -> None:
    for sentence in filter(extracts.is_free, still_open):
        message = extracts.prose.origins[sentence.number]
        line = extracts.take(NEXT, sentence)
        line.worth = URGENT
        if extracts.prose.age(message) is None:
            line.worth /= 2
            marked = line.parent or line
            if not marked.text.endswith(whence(message.turn) + ":"):
                marked.text = marked.text.rstrip(":") + whence(message.turn) + ":" * (marked is not line)
        elif sentence.is_asking and not line.parent and not line.needs:
            line.prefix = "- Awaiting an answer: " if sentence.is_question else "- Offered: "


def offer_wishes(extracts: Extracts) -> None:
    """Those of the last turn stay where we left off; of other sessions, only standing rules are kept."""
    for message in extracts.prose.messages:
        age = extracts.prose.age(message)
        if message.voice != USER or age == 0:
            continue
        free = extracts.free(message)
        is_brief = len(message.entry.text) <= _BRIEF
        cues = cue.DIRECTIVE | cue.RULE | cue.STANDING if is_brief else cue.DIRECTIVE
        wishes = [each for each in free if each.cues & cues and each.is_prose and not each.is_question]
        if age is None:
            for sentence in wishes:
                if sentence.cues & cue.STANDING:
                    line = extracts.take(WISHES, sentence)
                    line.text, line.worth, line.run = line.text + whence(message.turn), URGENT / 2, None
        else:
            for sentence in free if message.entry.kind in (ANSWER, REJECTION) or (wishes and is_brief) else wishes:
                extracts.take(WISHES, sentence).worth *= _FAVOUR


def offer_ending(extracts: Extracts) -> None:
    """The last request and its report, or the agent's remarks along the way if it never came to one."""
    for message in extracts.prose.messages:
        is_finished = message.turn.entries[-1].kind == REPLY
        if extracts.prose.age(message) != 0 or message.voice == PLANNED or (message.voice == PROGRESS and is_finished):
            continue
        if message.entry.kind == PROMPT and extracts.is_free(gist(message)):
            extracts.take(LEFT_OFF, gist(message)).worth = ESSENTIAL + 1
        elif message.voice == REPORT:
            _offer_verdict(extracts, message, is_finished)
        for sentence in extracts.free(message):
            extracts.take(LEFT_OFF, sentence).worth *= 1 if message.voice == PROGRESS else _FAVOUR


def _offer_verdict(extracts: Extracts, report: Message, is_finished: bool) -> None:
    """A report's opening is never left out, be it only "Pushed."; nor is the step that the agent was about to take."""
    for sentence in report.sentences if len(report.entry.text) <= _BRIEF else report.sentences[:1]:
        is_empty = sentence.is_label or sentence.cues & (cue.NARRATION | cue.PLEASANTRY)
        if (NEXT, sentence) not in extracts.lines and not (is_empty and is_finished):
            line = extracts.take(LEFT_OFF, sentence)
            line.worth = ESSENTIAL
            if not is_finished:
                line.prefix = "- The agent's last words: "


def offer_summary(extracts: Extracts, ranks: list[float], count: int) -> None:
    """The statements that TextRank puts highest, among those that can be understood anywhere."""
    scores = [0.0] * len(ranks)
    for message in extracts.prose.messages:
        if message.voice in (REPORT, PLANNED) and extracts.prose.age(message) is not None:
            for sentence in filter(_stands_alone, extracts.free(message)):
                scores[sentence.number] = ranks[sentence.number] * (
                    1 if _is_outcome(sentence, message) else _NO_OUTCOME
                )
    for number in textrank.select(extracts.prose.vectors, scores, count):
        line = extracts.take(SUMMARY, extracts.prose.sentences[number])
        line.order, line.run = (number,), None


def offer_outcomes(extracts: Extracts, session_lines: dict[str, Line]) -> None:
    """Under the line of each other session, the best of what the agent reported there."""
    reports: dict[str, list[Sentence]] = {}
    for message in extracts.prose.messages:
        if message.voice == REPORT and message.turn.session in session_lines:
            outcomes = [each for each in extracts.free(message) if _stands_alone(each) and _is_outcome(each, message)]
            reports.setdefault(message.turn.session, []).extend(outcomes)
    for session, sentences in reports.items():
        parent = session_lines[session]
        for sentence in sorted(sentences, key=lambda each: -extracts.worth[each.number])[:_PER_OTHER_SESSION]:
            line = extracts.take(SESSIONS, sentence)
            line.parent, line.order = parent, (*parent.order, sentence.number)


def _is_outcome(sentence: Sentence, message: Message) -> bool:
    """Whether it opens a paragraph with a result, a decision or a diagnosis, or says what a plan is for."""
    opening = sentence.block.text[:_OPENING].replace("**", "")
    if sentence.block.kind != PARAGRAPH or sentence.text[:10] not in opening:
        return False
    if message.voice == PLANNED:
        return sentence in message.sentences[:_PLAN_OPENING]
    return bool(sentence.cues & (cue.CAUSE | cue.CHOICE) or (sentence.cues & cue.DONE and did_work(message.turn)))


def _stands_alone(sentence: Sentence) -> bool:
    is_tied = sentence.leans_on or sentence.is_label or sentence.is_asking or sentence.cues & _TIED_TO_ITS_PLACE
    is_whole = len(sentence.terms) >= _FEWEST_TERMS_ALONE and sentence.text.endswith((".", "!", "。", "！"))
    return is_whole and not is_tied and not telling_label(sentence)


def offer_findings(extracts: Extracts) -> list[Line]:
    """The rest of the leading session, turn by turn. Returns the captions of the groups that no request heads."""
    groups: dict[int, list[Message]] = {}
    for message in extracts.prose.messages:
        if extracts.prose.age(message) is not None:
            groups.setdefault(id(message if message.voice == PLANNED else message.turn), []).append(message)
    captions = []
    for group in groups.values():
        opening, request = group[0], gist(group[0])
        is_fit = has_topic(opening) or len(request.text) <= _CHORE_LENGTH
        if opening.voice == USER and extracts.is_free(request) and is_fit:
            head = extracts.take(FINDINGS, request)
            head.worth *= has_topic(opening)
        else:
            text = "Planned:" if opening.voice == PLANNED else "Earlier:"
            head = Line(FINDINGS, text, 0, opening.turn.id, (*extracts.order(request)[:-1], -2), prefix="")
            captions.append(head)
        _offer_group(extracts, group, head)
    return captions


def _offer_group(extracts: Extracts, group: list[Message], head: Line) -> None:
    head.group = group
    answers = []
    for message in group:
        for sentence in extracts.free(message):
            # A question to the user has had its answer by now, or it would be among the next steps.
            if len(sentence.terms) >= _FEWEST_TERMS and (message.voice == USER or not sentence.is_asking):
                extracts.take(FINDINGS, sentence)
        for sentence in message.sentences:
            if (line := extracts.lines.get((FINDINGS, sentence))) and line is not head:
                line.group = group
                line.needs.append(head)
                if message.voice != USER and line.worth:
                    answers.append(line)
    if group[0].voice == USER and any(sentence.is_question for sentence in group[0].sentences) and answers:
        head.needs.append(max(answers, key=lambda line: line.worth * min(len(line.terms), _FEWEST_TERMS_ALONE)))
