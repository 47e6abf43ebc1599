"""A thread's turns, and what can be seen of them without understanding: who spoke, what changed, how each ended."""

import re
from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from typing import NamedTuple, Optional

from recall.base import turn as kinds
from recall.base.turn import Entry, Statement, Turn, entries, is_outside, labelled
from recall.text.lines import one_line
from recall.text.sentences import COLONS

_ACTS = (kinds.REPLY, kinds.FILE, kinds.COMMAND, kinds.PLAN, kinds.CUT_SHORT, *kinds.USER_KINDS)
_NUDGE = Entry(kinds.NOTICE)
_HOW_SAID = {kinds.ASIDE: ", mid-turn", kinds.ANSWER: ", asked “{}”", kinds.REJECTION: ", refusing {}"}
_BRIEF = 40  # bytes, since a script that says more in a character takes more of them
_SHORT_REMARK = 300  # characters


class Work(NamedTuple):
    turns: Sequence[Turn]  # oldest first, without those that were undone
    stands: Callable[[Statement], bool] = lambda _: True  # false for what the user struck, or marked done
    after_gaps: Container[str] = ()  # the turns before which one was paused or forgotten
    teammates: Mapping[str, str] = {}  # names, by the id of a turn that is not the user's
    written: Optional[Turn] = None  # the latest handoff that a model wrote of them

    @property
    def uncovered(self) -> list[Turn]:
        """The turns that `written` does not stand in for. One that was still running then may have ended since."""
        covered = set(self.written.covers if self.written else ())
        if self.written and self.written.entries[0].status == kinds.MID_TURN:
            covered -= {turn.id for turn in self.turns if turn.id == self.written.covers[-1] and report_of(turn)}
        return [turn for turn in self.turns if turn.id not in covered]

    def unstruck(self, turn: Turn, texts: Iterable[str]) -> list[str]:
        """Those of these statements of a turn that stand."""
        return [text for text in texts if self.stands(Statement(text, turn.id))]

    def speaker(self, turn: Turn) -> str:
        return labelled(self.teammates.get(turn.id, "")) or "User"

    def label(self, turn: Turn, message: Entry) -> str:
        """Who typed it, and on what occasion."""
        return self.speaker(turn) + _HOW_SAID.get(message.kind, "").format(one_line(message.detail, 90))

    def before(self, turn: Turn) -> Optional[Turn]:
        """The turn whose report the user was answering, if that was recorded."""
        before = next((one for one, other in zip(self.turns, self.turns[1:]) if other is turn), None)
        return before if before and before.session == turn.session and turn.id not in self.after_gaps else None


def prompt_of(turn: Turn) -> str:
    """Empty for a turn that the client opened itself. A message whose sender is unknown may be the request."""
    if turn.entries and turn.entries[0].status == kinds.UNATTRIBUTED:
        return untagged(turn.entries[0].text).strip()
    return next((entry.text for entry in turn.entries if entry.kind == kinds.PROMPT), "")


def untagged(notice: str) -> str:
    return re.sub(r"</?[a-z][^<>]*>", "", notice)


def report_of(turn: Turn) -> str:
    """The reply that ended it. Empty if more happened after its last reply, or that ends on a colon."""
    return "\n\n".join(turn.entries[at].text for at in report_places(turn))


def report_places(turn: Turn) -> list[int]:
    """If a hook or a plugin made the agent go on, it has two: the second counts unless it is a mere remark."""
    acts = [at for at, entry in enumerate(turn.entries) if entry.kind in _ACTS]
    replies = (at for at in acts[-1:] if turn.entries[at].kind == kinds.REPLY)
    last = [at for at in replies if not turn.entries[at].text.endswith(COLONS)]
    if _NUDGE not in turn.entries:
        return last
    nudge = turn.entries.index(_NUDGE)
    first, rest = [at for at in acts if at < nudge][-1:], turn._replace(entries=turn.entries[nudge:])
    if did_work([rest]) or any(entries([rest], *kinds.USER_KINDS)):
        return first + last if last else []
    shortest = min([_SHORT_REMARK, *(len(turn.entries[at].text) for at in first)])
    return first + [at for at in last if at > nudge and len(turn.entries[at].text) >= shortest]


def files_of(turns: Iterable[Turn]) -> list[str]:
    """Those that were changed inside the project, the latest first."""
    paths = [entry.text for entry, _ in entries(turns, kinds.FILE) if not is_outside(entry.text)]
    return list(dict.fromkeys(reversed(paths)))


def did_work(turns: Iterable[Turn]) -> bool:
    return any(entries(turns, kinds.FILE, kinds.COMMIT, kinds.PULL_REQUEST, kinds.REVERT))


def is_brief(message: str) -> bool:
    """Too short to stand alone, as "yes", "do 2" and "commit and push" are."""
    return len(message.encode("utf-8", "replace")) <= _BRIEF


def is_broken_off(turn: Turn) -> bool:
    """To put a plan forward ends a turn: a client that then clears the context marks it as interrupted."""
    acts = [entry.kind for entry, _ in entries([turn], kinds.PLAN, kinds.FILE, kinds.COMMIT, kinds.PUSH, kinds.REPLY)]
    return not report_of(turn) and acts[-1:] not in ([kinds.PLAN], [kinds.PUSH])


def last_turns(turns: Sequence[Turn]) -> Sequence[Turn]:
    """From the last prompt to where the work stopped, with any attempts at it that were cut short before.

    A compaction cuts a turn in two. A short remark on a background task does not take the place of the report.
    """
    start = len(turns) - 1
    while start:
        prompt = prompt_of(turns[start])
        if prompt and not (is_brief(prompt) and all(map(is_broken_off, turns[start - 1 : start + 1]))):
            break
        start -= 1
    own = list(turns[start:])
    while own[1:] and kinds.is_automatic(own[-1].entries) and not did_work(own[-1:]):
        own.pop()
    while own[1:] and all(entry.kind == kinds.REPLY for entry, _ in entries(own[-1:], *_ACTS)):
        if len(report_of(own[-1])) >= min(_SHORT_REMARK, len(report_of(own[-2]))) and report_of(own[-1]):
            break
        own.pop()
    return own
