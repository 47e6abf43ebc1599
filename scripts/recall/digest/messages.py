"""The prose of a session as messages, each with the voice that it was said in."""

from __future__ import annotations

from collections.abc import Sequence

from recall.digest.sentences import Sentence, read_message
from recall.record import Record
from recall.turn import PLAN, PROMPT, PROSE_KINDS, REPLY, USER_KINDS, Entry, Turn
from textrank import split_line

USER = "user"
REPORT = "report"  # a reply that the agent stopped at, for the user to read
PROGRESS = "progress"  # a reply on the way there
PLANNED = "planned"  # a plan, whether the agent wrote it or the user handed it over


class Message(Record):
    turn: Turn
    entry: Entry
    voice: str
    sentences: list[Sentence]


def read_messages(turns: Sequence[Turn], first_session: str, most_chars: int) -> list[Message]:
    """The newest `most_chars` characters of prose, oldest first. One session has the first claim on them."""
    read: dict[int, list[Message]] = {}
    for place in sorted(range(len(turns)), key=lambda place: (turns[place].session != first_session, -place)):
        turn = turns[place]
        last_reply = next((entry for entry in reversed(turn.entries) if entry.kind == REPLY), None)
        for entry in reversed(turn.entries):
            if entry.kind in PROSE_KINDS and most_chars > 0:
                kept = entry if len(entry.text) <= most_chars else entry._replace(text=_ending(entry.text, most_chars))
                most_chars -= len(entry.text)
                if message := read_entry(turn, kept, REPORT if entry is last_reply else PROGRESS):
                    read.setdefault(place, []).append(message)
    return [message for place in sorted(read) for message in reversed(read[place])]


def read_entry(turn: Turn, entry: Entry, agent_voice: str = REPORT) -> Message | None:
    sentences = read_message(entry.text)
    if not sentences:
        return None
    if entry.kind == PLAN or (entry.kind == PROMPT and _is_document(sentences)):
        return Message(turn, entry, PLANNED, sentences)
    return Message(turn, entry, USER if entry.kind in USER_KINDS else agent_voice, sentences)


def _is_document(sentences: list[Sentence]) -> bool:
    """Whether a prompt has a title and sections, unlike anything typed on the spot."""
    headings = [place for place, sentence in enumerate(sentences) if sentence.block.marker.startswith("#")]
    return len(headings) > 1 and headings[0] <= 1


def _ending(text: str, length: int) -> str:
    """The end of `text` without its broken first sentence, which could mislead."""
    ending = text[-length:]
    first = split_line(ending.lstrip().partition("\n")[0])[:1]
    return ending.partition(first[0])[2] if first else ""
