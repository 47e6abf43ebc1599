"""Working out the commands, pitfalls and habits from the latest sessions."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from recall.history.catalog import Session
from recall.history.memos import Memos
from recall.resume.knowhow import commands, habits, pitfalls
from recall.resume.knowhow.fact import PITFALL, Fact, Habit
from recall.resume.knowhow.runs import runs_of
from recall.resume.reader import Reader
from recall.store import authors
from recall.store.corrections import STRUCK
from recall.store.marks import repeats

_MOST_READ = 1000  # sessions
_MOST_USED = 150  # sessions that ran commands
_MOST_FOR_HABITS = 100  # of the user's own sessions


def learn(reader: Reader, sessions: Sequence[Session], memos: Memos) -> list[Fact]:
    """`sessions` are the newest first."""
    uses, lessons = [], []
    for session in sessions[:_MOST_READ]:
        limit = reader.project.settings.max_input_chars
        if ran := memos.get(partial(_ran_in, reader, session.id), "runs", session, limit):
            uses.append((session.id, session.time, list(map(commands.Use._make, ran[0]))))
            lessons.append((session.id, session.time, list(map(pitfalls.Lesson._make, ran[1])), ran[2]))
            if len(uses) == _MOST_USED:
                break
    met = pitfalls.known_pitfalls(lessons)
    failing = {fact.about for fact in met if fact.kind == PITFALL and fact.sessions > 1}
    return [*(fact for fact in commands.usual_commands(uses) if fact.about not in failing), *met]


def learn_habits(reader: Reader, sessions: Sequence[Session], memos: Memos) -> list[Habit]:
    """`sessions` are the newest first."""
    teammates = authors.teammates(reader.project, (session.author for session in sessions))
    own = [each for each in sessions if not each.scripted and each.author not in teammates][:_MOST_FOR_HABITS]
    limit = reader.project.settings.max_input_chars
    asked = (memos.get(partial(_asked_in, reader, session.id), "requests", session, limit) for session in own)
    struck = [each for each in reader.marks if each.kind == STRUCK and not each.teammate]
    made = (map(habits.Request._make, requests) for requests in asked)
    return habits.habits_among([[each for each in own if not repeats(each.text, [each.turn], struck)] for own in made])


def _asked_in(reader: Reader, session: str) -> list[habits.Request]:
    return habits.requests_in(reader.turns(session))


def _ran_in(reader: Reader, session: str) -> tuple[object, ...]:
    runs = runs_of(reader.turns(session))
    return (commands.uses_in(runs), pitfalls.lessons_in(runs), pitfalls.passes_in(runs)) if runs else ()
