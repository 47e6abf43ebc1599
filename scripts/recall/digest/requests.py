"""What the user wanted: the gist of a prompt, the goal of a session, and what a bare "yes" agreed to."""

from __future__ import annotations

import re

from recall.digest.cue_words import ASSENT, BACK_REFERENCE, OFFER, REFUSAL
from recall.digest.cues import topic_terms
from recall.digest.messages import PLANNED, REPORT, USER, Message
from recall.digest.sentences import Sentence
from recall.digest.text import one_line
from recall.turn import ANSWER, PROMPT, REJECTION
from textrank import terms
from textrank.blocks import HEADING

_FEWEST_TOPIC_TERMS = 3
_NEW_TOPIC = 0.4  # the share of a prompt's terms that the turn before it did not use
_LONGEST_BARE_REPLY = 100
_CLOSING_SENTENCES = 4  # where a report makes its offer
_QUOTED = 220
_PICK = r"(?i)\boption ([a-z1-9])\b|(?<![\w.#-])([1-9])(?![\w.-]\w|\w)"


def gist(message: Message) -> Sentence:
    """The sentence that best stands for a prompt or a plan."""
    if message.voice == PLANNED:
        return next((each for each in message.sentences[:3] if each.block.kind == HEADING), message.sentences[0])
    prose = [sentence for sentence in message.sentences if sentence.is_prose] or message.sentences
    return next((sentence for sentence in prose if len(topic_terms(sentence.terms)) > 1), prose[0])


def has_topic(message: Message) -> bool:
    """Whether it says more than "hi" or "commit and push"."""
    return len(topic_of(message)) > 1


def topic_of(message: Message) -> set[str]:
    return topic_terms(term for sentence in message.sentences if sentence.is_prose for term in sentence.terms)


def goals(messages: list[Message]) -> list[Message]:
    """The request that opened a session's work, and the latest that changed the topic, if that is another."""
    prompts = [message for message in messages if message.entry.kind == PROMPT]
    first = next((prompt for prompt in prompts if has_topic(prompt)), None)
    if first is None:
        return []
    for prompt, before in zip(prompts[::-1], prompts[-2::-1]):
        if prompt is first:
            break
        if _changes_topic(prompt, [message for message in messages if message.turn is before.turn]):
            return [first, prompt]
    return [first]


def _changes_topic(prompt: Message, before: list[Message]) -> bool:
    if prompt.voice == PLANNED:
        return True
    topic = topic_of(prompt)
    if len(topic) < _FEWEST_TOPIC_TERMS or prompt.sentences[0].cues & (BACK_REFERENCE | ASSENT | REFUSAL):
        return False
    new = topic.difference(*(sentence.terms for message in before for sentence in message.sentences))
    return len(new) >= _NEW_TOPIC * len(topic)


def add_what_was_answered(messages: list[Message]) -> None:
    """Extend each reply of the user's that means nothing alone with the question or proposal that it answers."""
    last_reports: dict[str, Message] = {}
    for message in messages:
        report = last_reports.pop(message.turn.session, None)
        first = message.sentences[0]
        if message.voice == REPORT:
            last_reports[message.turn.session] = message
        elif message.entry.kind == ANSWER and message.entry.detail:
            _extend(message.sentences[-1], "in reply to", message.entry.detail)
        elif message.entry.kind == REJECTION and message.entry.detail:
            _extend(message.sentences[-1], "refusing", one_line(message.entry.detail, _QUOTED // 3))
        elif report and message.voice == USER and len(first.text) <= _LONGEST_BARE_REPLY and not first.is_question:
            if proposal := _picked(first, report.sentences) or _offered(first, report.sentences):
                _extend(first, "in reply to", proposal)


def _extend(sentence: Sentence, relation: str, context: str) -> None:
    sentence.context = f" ({relation}: {one_line(context, _QUOTED)})"
    sentence.terms = sentence.terms + terms(context)


def _picked(reply: Sentence, report: list[Sentence]) -> str:
    """The numbered proposals that a reply such as "do 2" or "option B" names."""
    if len(topic_terms(reply.terms)) > _FEWEST_TOPIC_TERMS:
        return ""
    picked = []
    for option, number in re.findall(_PICK, reply.text):
        name = (option or number).lower()
        starts = (f"option {name}", f"{name}.", f"{name})", f"({name})")
        named = [each for each in report if f"{each.block.marker}{each.text}".lstrip("#-*").lower().startswith(starts)]
        if named:
            picked.append(next(each for each in named if each.block is named[-1].block).text)
    return " / ".join(picked)


def _offered(reply: Sentence, report: list[Sentence]) -> str:
    if not reply.cues & (ASSENT | REFUSAL):
        return ""
    offers = [sentence for sentence in report[-_CLOSING_SENTENCES:] if sentence.is_question or sentence.cues & OFFER]
    if not offers:
        return ""
    offer = offers[-1]
    place = report.index(offer)
    if place and (offer.leans_on or len(topic_terms(offer.terms)) < 2):
        return f"{one_line(report[place - 1].text, _QUOTED - min(len(offer.text), _QUOTED // 2))} {offer.text}"
    return offer.text
