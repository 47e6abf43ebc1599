"""Reading sessions for their handoffs, with what the user has struck, finished, paused and forgotten."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from functools import cached_property

from recall.base.turn import HANDOFF, Statement, Turn, session_author, standing
from recall.capture.upgrade import by_todays_rules
from recall.digest.work import Work
from recall.history.read import last_turns, turns_at
from recall.history.write import open_catalog
from recall.store import authors, corrections, exclusions
from recall.store.corrections import DONE, FINISHED, STRUCK, Correction
from recall.store.marks import is_marked, upgraded
from recall.store.project import FORGOTTEN, PAUSED, Project


class Reader:
    """Reads each session at most once. Use it with the store locked."""

    def __init__(self, project: Project, *, is_whole: bool = False) -> None:
        """`is_whole` lifts the limit on input, under which only the end of a long session is read."""
        self.project = project
        self.limit = sys.maxsize if is_whole else project.settings.max_input_chars
        self.catalog = open_catalog(project)
        self.kept_out = exclusions.load(project, PAUSED, FORGOTTEN)
        self._turns: dict[str, list[Turn]] = {}

    @cached_property
    def marks(self) -> list[Correction]:
        every = corrections.load(self.project, DONE, STRUCK, FINISHED)
        return [each if each.key else upgraded(each, self.turn(each.turn)) for each in every]

    def turn(self, identity: str) -> Turn | None:
        return next(iter(turns_at(self.project, self.catalog.turn_places(identity))), None) if identity else None

    def turns(self, session: str) -> list[Turn]:
        return standing(self._read(session))

    def has_all(self, ids: Sequence[str]) -> bool:
        """Whether all these turns are in the history, and none is undone."""
        undone = {place.header.turn.id: place.header.turn.undone for place in self.catalog.places_of(ids)}
        return not any(undone.get(id, True) for id in ids)

    def _read(self, session: str) -> list[Turn]:
        if session not in self._turns:
            places = list(self.catalog.session_places(session))
            oldest = {place.header.turn.id for place in places if place.header.reader == 1}
            turns = last_turns(self.project, places, self.limit)
            self._turns[session] = [by_todays_rules(turn, is_first_release=turn.id in oldest) for turn in turns]
        return self._turns[session]

    def _written(self, turns: Sequence[Turn], names: dict[str, str]) -> Turn | None:
        """The latest handoff of these turns that still holds. Only a session's own author can add one to it."""
        ids = {turn.id for turn in turns}
        handoffs = (turn for session in names for turn in self._read(session) if turn.covers and turn.covers[-1] in ids)
        for turn in sorted(handoffs, key=lambda turn: (turn.time, turn.id), reverse=True):
            is_whole = [entry.kind for entry in turn.entries] == [HANDOFF] and self.has_all(turn.covers)
            if is_whole and authors.teammate(self.project, turn.author) == names[turn.session]:
                return turn
        return None

    def work(self, turns: Sequence[Turn]) -> Work:
        after_gaps = {turn.id for before, turn in zip(turns, turns[1:]) if self.kept_out.lies_between(before, turn)}
        names = {session: self.teammate(session) for session in {turn.session for turn in turns}}
        written = self._written(turns, names)
        every = [*turns, *filter(None, [written])]
        teammates = {turn.id: names[turn.session] for turn in every if names[turn.session]}
        times = {turn.id: turn.time for turn in every}
        marks = [each for each in self.marks if each.kind != FINISHED]
        # Elsewhere the same words are another step, or a new claim. Of a forgotten turn, the thread is not known.
        own = {each for each in marks if not each.turn or self.session_of(each.turn) in names}

        def stands(said: Statement) -> bool:
            time, whose = times.get(said.turn, ""), ("", teammates.get(said.turn, ""))
            reaching = (each for each in marks if each in own or (each.kind == STRUCK and time <= each.time))
            return not marks or not is_marked(said, (each for each in reaching if each.teammate in whose))

        return Work(turns, stands, after_gaps, teammates, written)

    def session_of(self, turn: str) -> str:
        return next((place.header.turn.session for place in self.catalog.turn_places(turn)), "")

    def teammate(self, session: str) -> str:
        headers = (place.header.turn for place in self.catalog.session_places(session))
        return authors.teammate(self.project, session_author(headers))
