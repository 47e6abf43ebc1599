"""Give each sentence its place in the digest."""

from __future__ import annotations

from recall.digest.cue_words import NARRATION, RULE, STANDING
from recall.digest.layout import ESSENTIAL, FINDINGS, GOAL, LEFT_OFF, NEXT, WISHES, Line
from recall.digest.messages import PLANNED, REPORT, USER, Message
from recall.digest.prose import Prose
from recall.digest.requests import gist, goals
from recall.digest.sentences import Sentence
from recall.digest.cues import topic_terms
from recall.ids import short_session
from recall.turn import ANSWER, PROMPT, REJECTION, Turn

_LONGEST_TYPED = 600  # characters; a longer prompt is mostly pasted, and its "must" is not the user's
_NEXT_WORTH = 4.0


def whence(turn: Turn) -> str:
    return f" ({turn.time[:10]}, session {short_session(turn.session)})"


class Extracts:
    """Builds `lines` from the sentences of `prose`."""

    def __init__(self, prose: Prose, worth: list[float], lead: list[Turn], replaced: set[int]) -> None:
        self.prose = prose
        self.worth = worth
        self.replaced = replaced
        self.ages = {id(turn): age for age, turn in enumerate(reversed(lead))}
        self.lines: dict[tuple[str, Sentence], Line] = {}
        self.placed: set[Sentence] = set()

    def add_all(self, open_sentences: list[Sentence]) -> None:
        own = [message for message in self.prose.messages if id(message.turn) in self.ages]
        self._add_goals(goals(own))
        for sentence in open_sentences:
            if sentence.number not in self.replaced and sentence not in self.placed:
                line = self._line(NEXT, sentence)
                line.worth = _NEXT_WORTH * max(line.worth, 0.5)
                turn = self.prose.origins[sentence.number].turn
                if id(turn) not in self.ages:
                    line.text += whence(turn)
        requests: dict[int, Line] = {}
        for message in self.prose.messages:
            if id(message.turn) not in self.ages:
                self._add_standing_wishes(message)
            elif _is_wish(message) and self.ages[id(message.turn)]:
                self._add(WISHES, message)
            else:
                self._add_exchange(message, requests)

    def _add_goals(self, found: list[Message]) -> None:
        standing = [goal for goal in reversed(found) if gist(goal).number not in self.replaced]
        for goal, prefix in zip(standing, ["- Now: ", "- Started with: "] if len(standing) > 1 else ["- "]):
            head = self._line(GOAL, gist(goal))
            head.worth = ESSENTIAL + 2
            if goal.voice == PLANNED:
                head.prefix = prefix
                head.text = head.text.rstrip(":")
                continue
            for line in [head, *self._add(GOAL, goal)]:
                line.prefix = prefix
                line.worth *= 1.5 if line is not head else 1

    def _add_standing_wishes(self, message: Message) -> None:
        if message.voice == USER and len(message.entry.text) <= _LONGEST_TYPED:
            for sentence in message.sentences:
                if sentence.cues & STANDING and not sentence.is_question and self._is_free(sentence):
                    self._line(WISHES, sentence).text += whence(message.turn)

    def _add_exchange(self, message: Message, requests: dict[int, Line]) -> None:
        """Add a message to the record of its turn, where the user's request heads what the agent made of it."""
        age = self.ages[id(message.turn)]
        section = FINDINGS if age else LEFT_OFF
        lines = self._add(section, message)
        head = gist(message) if message.voice == USER else message.sentences[0]
        if message.voice == USER:
            if message.entry.kind == PROMPT and self._is_free(head) | ((section, head) in self.lines):
                request = requests[id(message.turn)] = self._line(section, head)
                if not age:
                    request.worth = ESSENTIAL + 1
                elif not topic_terms(head.terms):
                    del requests[id(message.turn)]
                    request.worth = 0
            return
        if message.voice == REPORT and not age and head.cues & NARRATION and self._is_free(head):
            self._line(section, head).worth = _NEXT_WORTH
        if id(message.turn) in requests:
            for line in lines:
                line.needs.append(requests[id(message.turn)])

    def _add(self, section: str, message: Message) -> list[Line]:
        free = [each for each in message.sentences if self.worth[each.number] and self._is_free(each)]
        return [self._line(section, sentence) for sentence in free]

    def _is_free(self, sentence: Sentence) -> bool:
        return sentence not in self.placed and sentence.number not in self.replaced

    def _line(self, section: str, sentence: Sentence) -> Line:
        if (section, sentence) in self.lines:
            return self.lines[section, sentence]
        message = self.prose.origins[sentence.number]
        age = self.ages.get(id(message.turn), len(self.ages))
        worth = 0.0 if sentence in self.placed else self.worth[sentence.number]
        line = Line(section, sentence.text + sentence.context, worth, message.turn.id, (age, sentence.number))
        self.lines[section, sentence] = line
        self.placed.add(sentence)
        line.terms = sentence.terms
        line.run = message.entry if message.voice == USER else sentence.block
        if section == FINDINGS:
            line.group = message.turn
        if message.voice == USER:
            line.prefix = {FINDINGS: "User: ", LEFT_OFF: "- User: ", NEXT: "- User: "}.get(section, line.prefix)
        elif sentence.is_label:
            line.text = line.text if line.text.endswith((":", "：", "?")) else line.text + ":"
        elif sentence.label and (section == NEXT or topic_terms(sentence.label.terms)):
            line.parent = self._line(section, sentence.label)
        if sentence.leans_on and not sentence.leans_on.cues & NARRATION and section != NEXT:
            line.needs.append(self._line(section, sentence.leans_on))
        return line


def _is_wish(message: Message) -> bool:
    if message.voice != USER or len(message.entry.text) > _LONGEST_TYPED:
        return False
    return message.entry.kind in (ANSWER, REJECTION) or any(
        each.cues & RULE and each.is_prose and not each.is_question for each in message.sentences
    )
