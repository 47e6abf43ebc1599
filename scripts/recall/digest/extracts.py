"""Turn sentences into lines of the digest, each with the lines that make it understandable."""

from __future__ import annotations

from recall.digest.cue_words import NARRATION
from recall.digest.cues import topic_terms
from recall.digest.layout import FINDINGS, GOAL, LEFT_OFF, NEXT, Line
from recall.digest.messages import PLANNED, USER, Message
from recall.digest.prose import Prose
from recall.digest.sentences import Sentence
from recall.digest.text import COLONS
from recall.ids import short_session
from recall.turn import Turn

# Several times as many sentences as can fit compete for the room. Making lines of all would only cost time.
_ROOM_PER_CONTENDER = 25
_FEWEST_CONTENDERS = 200
_USER_PREFIXES = {FINDINGS: "User: ", LEFT_OFF: "- User: ", NEXT: "- User: "}


def whence(turn: Turn) -> str:
    """The mark on a line that comes from another session than the leading one."""
    return f" ({turn.time[:10]}, session {short_session(turn.session)})"


def telling_label(sentence: Sentence) -> Sentence | None:
    """Its heading or lead-in, unless that says no more than "Summary" or "Let me see"."""
    label = sentence.label
    return label if label and not label.cues & NARRATION and topic_terms(label.terms) else None


class Extracts:
    """A sentence is offered in one section only, the first that takes it, though it may introduce others elsewhere."""

    def __init__(self, prose: Prose, worth: list[float], replaced: set[int], room: int) -> None:
        contenders = sorted(worth, reverse=True)[: room // _ROOM_PER_CONTENDER + _FEWEST_CONTENDERS]
        self._least = max(min(contenders, default=0), 1e-9)
        self.prose = prose
        self.worth = worth
        self.lines: dict[tuple[str, Sentence], Line] = {}
        self._taken = {prose.sentences[number] for number in replaced}

    def is_free(self, sentence: Sentence) -> bool:
        return sentence not in self._taken

    def free(self, message: Message) -> list[Sentence]:
        """The sentences that are worth enough to have a chance, and neither taken nor replaced by a later statement."""
        return [
            each for each in message.sentences if self.worth[each.number] >= self._least and each not in self._taken
        ]

    def order(self, sentence: Sentence) -> tuple[int, ...]:
        """Newest turn first, other sessions last; within a turn, a plan comes after what was made of it."""
        message = self.prose.origins[sentence.number]
        place = self.prose.places[id(message.turn)]
        return self.prose.age(message) is None, -place, message.voice == PLANNED, sentence.number

    def take(self, section: str, sentence: Sentence) -> Line:
        if (section, sentence) in self.lines:
            return self.lines[section, sentence]
        message = self.prose.origins[sentence.number]
        worth = self.worth[sentence.number] if self.is_free(sentence) else 0.0
        line = Line(section, sentence.text + sentence.context, worth, message.turn.id, self.order(sentence))
        self.lines[section, sentence] = line
        self._taken.add(sentence)
        line.terms = sentence.terms
        if message.voice == USER or section == GOAL:
            line.run = message
            line.prefix = _USER_PREFIXES.get(section, line.prefix)
        else:
            line.run = sentence.block
            if sentence.is_label and not line.text.endswith((*COLONS, "?")):
                line.text += ":"
            if label := telling_label(sentence):
                line.parent = self.take(section, label)
        if before := sentence.leans_on:
            if self.is_free(before) or (section, before) in self.lines:
                line.needs.append(self.take(section, before))
            elif section == FINDINGS:
                line.worth = 0.0  # it would point at nothing
        return line
