"""Putting the habits that have been prepared into the inbox, and telling the user of a new one."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING

from recall.agents.protocol import COMPACTED, Event
from recall.base.file_lock import Busy
from recall.resume import prepared
from recall.store import state
from recall.store.opening import locked
from recall.store.project import Project

if TYPE_CHECKING:
    from recall.notes.inbox import Suggestion
    from recall.resume.knowhow.fact import Habit

_PATIENCE = 0.2  # seconds, for the store's lock; the next start will do as well


def suggest_habits(project: Project) -> list[Suggestion]:
    """Those that wait for the user's decision, the most usual first."""
    from recall.notes import inbox

    if not prepared.latest(project).habits:
        return []
    with locked(project):  # or their turns could be forgotten between reading and writing
        habits = prepared.latest(project).habits
        inbox.offer(project, map(_suggestion, habits))
        waiting = inbox.by_key(project)
    found = (waiting[key] for habit in habits for key in habit.keys if key in waiting)
    return list(dict.fromkeys(found))


def mention_new_habit(project: Project, event: Event) -> str:
    """The notice for a session's start. Most starts have none, and find that out without the inbox."""
    is_wanted = project.settings.hints and event.attended and event.source != COMPACTED
    if not is_wanted or project.is_paused or not project.may_write or not (habits := prepared.latest(project).habits):
        return ""
    path = state.path(project, state.HABITS_TOLD)
    told = set(state.load(project, path) or ())
    if not any(told.isdisjoint(habit.keys) for habit in habits):
        return ""
    new = []
    with suppress(Busy), locked(project).within(_PATIENCE):
        told = set(state.load(project, path) or ())  # another terminal may have started meanwhile
        new = [each for each in suggest_habits(project) if told.isdisjoint(each.wordings)]
        state.save(path, sorted(told.union(*(habit.keys for habit in habits))))
    if not new:
        return ""
    more = f", and {len(new) - 1} more" if new[1:] else ""
    return f"Recall: noticed a habit — “{new[0].quote}” ({new[0].origin}){more}. `recall review` can make it a note."


def _suggestion(habit: Habit) -> Suggestion:
    """It is pinned, since a habit bears on work that has none of its words."""
    from recall.notes.inbox import Suggestion
    from recall.notes.note import PREFERENCE
    from recall.text.rules import rule_kind

    quote, quoted = habit.wordings[0], ", ".join(f"“{each}”" for each in habit.wordings)
    text = quote if rule_kind(quote) else f"{quoted}: I keep asking this, so see to it before I have to."
    origin = f"asked in {len(habit.turns)} of {habit.among} sessions"
    turns, keys = tuple(habit.turns), tuple(habit.keys)
    return Suggestion(text, PREFERENCE, quote, origin, turns, created=habit.time, pinned=True, wordings=keys)
