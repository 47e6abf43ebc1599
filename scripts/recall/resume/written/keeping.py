"""Keeping a model's handoff in the history, and suggesting its rules and gotchas as notes."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from recall import RULES
from recall.base import clock
from recall.base.errors import RecallError
from recall.base.ids import stable_id
from recall.base.turn import COMMAND, HANDOFF, MID_TURN, PROSE_KINDS, USER_KINDS, Entry, Turn, entries
from recall.capture.outside_turns import known_now
from recall.capture.sanitize import path_bases, sanitize
from recall.digest import written
from recall.digest.work import Work, report_of
from recall.history.blocks import Block
from recall.history.read import turns_at
from recall.history.write import append_blocks
from recall.notes import inbox
from recall.notes.inbox import Suggestion
from recall.notes.note import LESSON, PREFERENCE
from recall.resume.reader import Reader
from recall.resume.written.checking import UNKNOWN, NoHandoff, checked
from recall.store import authors
from recall.store.opening import locked
from recall.store.project import Project
from recall.text.lines import counted, one_line
from recall.text.similarity import telling_terms
from textrank import split_sentences

_LEAST_SHARED = 2  # terms of an item, and a third of them, that a passage must hold to support it
_QUOTE_CHARS = 300
# The headings whose items become notes, each with the kind of note and the entries that can bear one out.
_NOTES = ((written.RULES, PREFERENCE, USER_KINDS), (written.GOTCHAS, LESSON, PROSE_KINDS | {COMMAND}))


class Kept(NamedTuple):
    turn: Turn
    suggestions: int

    @property
    def notice(self) -> str:
        text = self.turn.entries[0].text
        said = [f"Kept the model's handoff ({counted(len(text.split()), 'word')}) as turn {self.turn.id}."]
        if UNKNOWN in text:
            said.append(f"It is marked in {counted(text.count(UNKNOWN), 'place')} that the record does not bear out.")
        if self.suggestions:
            said.append(f"`recall review` has {counted(self.suggestions, 'new suggestion')} from it.")
        return " ".join(said)


def refuse_unless_recording(project: Project) -> None:
    if project.is_paused or not project.settings.capture_history:
        cause = f"Recording is {'paused' if project.is_paused else 'off'} in this project, so no handoff can be kept"
        raise RecallError(cause, "`recall unpause` ends a pause." if project.is_paused else 'See "capture_history".')


def keep(project: Project, work: Work, reply: str, also_seen: Sequence[Turn] = ()) -> Kept:
    """`work` is what the model was given, and `also_seen` any other turns that it may repeat."""
    last, earlier = work.turns[-1], work.written
    own = next(turn for turn in reversed(work.turns) if turn.id not in work.teammates)
    before = [*earlier.covers, earlier.id] if earlier else []
    ids = dict.fromkeys([*before, *(turn.id for turn in (*also_seen, *work.turns))])
    covers = (*(id for id in ids if id != last.id), last.id)
    # Redacted before it is checked, since the check's messages quote it.
    said = sanitize(Entry(HANDOFF, reply), project.settings, path_bases(project, project.top), "", known_now(project))
    with locked(project):
        refuse_unless_recording(project)
        reader = Reader(project)
        recorded = [turn for turn in turns_at(project, reader.catalog.places_of(covers)) if not turn.covers]
        if not reader.has_all(covers):
            raise NoHandoff("one of its turns was forgotten or undone while the model wrote")
        entry = Entry(HANDOFF, checked(said.text, project, recorded), "" if report_of(last) else MID_TURN)
        id, time = stable_id(HANDOFF, last.id, entry.text), max(clock.now(), last.time)
        turn = own._replace(id=id, time=time, entries=(entry,), author=authors.own_author(project), covers=covers)
        if reader.kept_out.covers(turn):
            raise NoHandoff("you have forgotten one with the same words")
        if not reader.turn(turn.id):
            append_blocks(reader.catalog, [Block(turn, total=1, rules=RULES if project.settings.redact else 0)])
        teammates = authors.teammates(project, (each.author for each in recorded))
        own_turns = [each for each in recorded if each.author not in teammates]
        return Kept(turn, len(inbox.offer(project, _suggestions(turn, own_turns, work))))


def _suggestions(handoff: Turn, turns: Sequence[Turn], work: Work) -> Iterator[Suggestion]:
    """Each with the passage that shares most of its terms. A rule needs the user's own words."""
    for heading, kind, sources in _NOTES:
        said = entries(turns, *sources)
        passages = [(telling_terms(text), text, turn) for entry, turn in said for text in _passages(entry, turn, work)]
        for item in (each for each in written.items_under(heading, handoff) if UNKNOWN not in each and passages):
            wanted = telling_terms(item)
            terms, passage, turn = max(passages, key=lambda each: (len(each[0] & wanted), -len(each[1])))
            if len(terms & wanted) >= max(min(_LEAST_SHARED, len(wanted)), len(wanted) / 3, 1):
                quote, origin = one_line(passage, _QUOTE_CHARS), "from a model's handoff"
                yield Suggestion(item, kind, quote, origin, (turn.id, handoff.id), created=turn.time)


def _passages(entry: Entry, turn: Turn, work: Work) -> list[str]:
    """Its sentences, alone and in pairs: a cause and its fix are often two."""
    sentences = [f"{entry.text} {entry.detail}"] if entry.kind == COMMAND else split_sentences(entry.text)
    sentences = work.unstruck(turn, sentences)
    return [*sentences, *map(" ".join, zip(sentences, sentences[1:]))]
