"""The work that is still open. An item leaves on any sign that it was dealt with: none is better than a wrong one."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from recall.digest.cue_words import ASSENT, DEFERRED, DONE, NOTHING_OPEN, OFFER, OPEN, REFUSAL
from recall.digest.cues import topic_terms
from recall.digest.messages import REPORT, USER, Message
from recall.digest.prose import Prose
from recall.digest.sentences import Sentence
from recall.digest.sessions import did_work
from recall.turn import COMMIT, IN_PROGRESS, PENDING, TASK, TASK_LIST, Entry, Turn
from textrank import terms

_SAME_ITEM = 0.5  # the share of an item's terms by which a later sentence is taken to be about it
_MOST_ITEMS = 40  # the newest; this bounds the time
_LISTED_LIFE = 3  # turns of work in its session that a listed step or a task outlives without a mention


class Aftermath:
    """What happened after an item was raised."""

    def __init__(self, prose: Prose, turns: Sequence[Turn]) -> None:
        self.prose = prose
        self.places = {id(turn): place for place, turn in enumerate(turns)}
        self.work = [turn for turn in turns if did_work(turn)]
        self.commits = [(turn, terms(each.text)) for turn in turns for each in turn.entries if each.kind == COMMIT]

    def follows(self, later: Turn, turn: Turn) -> bool:
        return self.places[id(later)] > self.places[id(turn)]

    def work_since(self, turn: Turn) -> int:
        return sum(later.session == turn.session and self.follows(later, turn) for later in self.work)

    def settles(self, topic: set[str], turn: Turn) -> bool:
        """Whether a later turn reports it done, takes it up, turns it down or raises it afresh."""
        if not topic:
            return any(self.follows(later, turn) for later in self.work)
        for number in self.prose.holding(topic, _SAME_ITEM):
            origin = self.prose.origins[number]
            is_news = origin.voice == USER or self.prose.sentences[number].cues & (DONE | OPEN | DEFERRED)
            if is_news and self.follows(origin.turn, turn):
                return True
        commits = (subject for later, subject in self.commits if self.follows(later, turn))
        return any(len(topic.intersection(subject)) >= _SAME_ITEM * len(topic) for subject in commits)


def open_sentences(after: Aftermath, last: Turn) -> list[Sentence]:
    """What was said to be left, and the questions that the agent ended turn `last` with."""
    raised = []
    replies: dict[str, Message] = {}
    for message in reversed(after.prose.messages):
        reply = replies.get(message.turn.session)
        if message.voice in (REPORT, USER):
            is_final = message.turn is last and message.voice == REPORT and not reply
            raised += [
                (each, message, reply) for each in reversed(message.sentences) if _raises(each, message, is_final)
            ]
        if message.voice == USER:
            replies[message.turn.session] = message
    return [item[0] for item in reversed(raised[:_MOST_ITEMS]) if _is_still_open(*item, after)]


def _cues(sentence: Sentence) -> int:
    """Its own cues, and for a list item those of the list."""
    label = sentence.label
    return sentence.cues | (label.cues if label and label.is_label and not label.cues & NOTHING_OPEN else 0)


def _raises(sentence: Sentence, message: Message, is_final: bool) -> bool:
    if sentence.is_label or sentence.cues & NOTHING_OPEN:
        return False
    if message.voice == USER:
        return bool(sentence.cues & DEFERRED) and sentence.is_prose and not sentence.is_question
    if sentence.is_question or _cues(sentence) & OFFER:
        return is_final and (bool(_cues(sentence) & OFFER) or sentence.block is message.sentences[-1].block)
    return bool(_cues(sentence) & (OPEN | DEFERRED))


def _is_still_open(sentence: Sentence, message: Message, reply: Message | None, after: Aftermath) -> bool:
    if not _cues(sentence) & DEFERRED:
        is_listed = not sentence.cues & OPEN
        if after.work_since(message.turn) > (_LISTED_LIFE if is_listed else 0):
            return False
        if reply and reply.sentences[0].cues & (ASSENT | REFUSAL) and not topic_terms(terms(reply.entry.text)):
            return False
    return not after.settles(topic_terms(sentence.terms), message.turn)


def open_tasks(after: Aftermath, sessions: Iterable[list[Turn]]) -> Iterator[tuple[Entry, Turn]]:
    """The unfinished tasks of each session's task list, each with the turn that last touched it."""
    for turns in sessions:
        tasks = _replay(turns)
        touched = max((turn for _, turn in tasks), key=lambda turn: after.places[id(turn)], default=None)
        if touched and after.work_since(touched) <= _LISTED_LIFE:
            for task, turn in tasks:
                is_open = task.status in (PENDING, IN_PROGRESS, "") and task.text
                if is_open and not after.settles(topic_terms(terms(task.text)), turn):
                    yield task, turn


def _replay(turns: list[Turn]) -> list[tuple[Entry, Turn]]:
    tasks: dict[str, tuple[Entry, Turn]] = {}
    for turn in turns:
        for entry in turn.entries:
            if entry.kind == TASK_LIST:
                tasks.clear()
            elif entry.kind == TASK:
                key = entry.detail or entry.text
                known = tasks[key][0] if key in tasks else entry
                tasks[key] = entry._replace(text=entry.text or known.text, status=entry.status or known.status), turn
    return list(tasks.values())
