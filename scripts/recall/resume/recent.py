"""Which sessions the threads are drawn from. Each function takes and gives sessions with the newest first."""

from __future__ import annotations

from collections.abc import Container, Sequence

from recall.history.catalog import Session

_LATEST = 6
_LATEST_WITH_WORK = 12
_BRANCHES = 24
_OF_EACH_TEAMMATE = 6
_OF_ALL_TEAMMATES = 30
_OWN_IN_REACH, _OTHERS_IN_REACH = 500, 100
_SMALL_TALK_BYTES = 700  # a block's own markup is about 250, without its author


def recent(sessions: Sequence[Session], teammates: Container[str]) -> set[str]:
    """The ids of those whose threads are always in view, open or not.

    No number of greetings, scripts, teammates or other branches pushes out the work that should lead.
    """
    own = [each for each in sessions if each.author not in teammates]
    with_work = list(filter(_holds_work, own))
    last_on_branch: dict[str, Session] = {}
    for session in with_work:
        last_on_branch.setdefault(session.branch, session)
    chosen = [
        *own[:_LATEST],
        *[each for each in own if not each.scripted][:_LATEST],
        *with_work[:_LATEST_WITH_WORK],
        *list(last_on_branch.values())[:_BRANCHES],
        *_of_teammates([each for each in sessions if each.author in teammates and not each.scripted]),
    ]
    return {each.id for each in chosen}


def in_reach(sessions: Sequence[Session], teammates: Container[str]) -> set[str]:
    """The ids of those that are looked through for open threads, and for the beginnings of recent ones."""
    own = [each.id for each in sessions if not each.scripted and each.author not in teammates]
    others = [each.id for each in sessions if not each.scripted and each.author in teammates]
    return {*own[:_OWN_IN_REACH], *others[:_OTHERS_IN_REACH]}


def _of_teammates(sessions: Sequence[Session]) -> list[Session]:
    """Each teammate's latest, taken in rounds so that everybody has one before anybody has two."""
    by_author: dict[str, list[Session]] = {}
    for session in sorted(sessions, key=lambda session: not _holds_work(session)):
        by_author.setdefault(session.author, []).append(session)
    in_turn = [own[place] for place in range(_OF_EACH_TEAMMATE) for own in by_author.values() if place < len(own)]
    return in_turn[:_OF_ALL_TEAMMATES]


def _holds_work(session: Session) -> bool:
    return session.size > _SMALL_TALK_BYTES and not session.scripted
