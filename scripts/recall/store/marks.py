"""Which statements the user has struck or marked done. A mark touches the statement that it names, and no other."""

from __future__ import annotations

from collections.abc import Collection, Iterable

from recall.base.turn import PLAN, PROMPT, REPLY, TASK, TITLE, Statement, Turn
from recall.store.corrections import DONE, FINISHED, Correction, key_of
from recall.text.lines import unstyled
from recall.text.wording import wording
from textrank import split_line

_DISTINCT = 20  # bytes. A shorter statement, such as "All tests pass", means something else in another turn


def is_marked(statement: Statement, marks: Iterable[Correction]) -> bool:
    """In the turn that a mark names, or word for word in another."""
    key = key_of(statement.text)
    is_distinct = not statement.is_fact and len(statement.text.encode("utf-8", "replace")) >= _DISTINCT
    for mark in marks:
        if mark.turn == statement.turn and _is_named(statement.text, mark):
            return True
        if is_distinct and key == (mark.key or key_of(mark.text)):
            return True
    return False


def repeats(text: str, turns: Collection[str], marks: Iterable[Correction]) -> bool:
    """Whether a text that was made from these turns holds a marked statement, or is a piece of one."""
    for mark in marks:
        if (mark.key or key_of(mark.text)) in map(key_of, (text, *split_line(text))):
            return True
        is_distinct = len(text) > len(mark.text) and len(mark.text.encode("utf-8", "replace")) >= _DISTINCT
        if (is_distinct or mark.turn in turns) and _overlap(text, mark.text):
            return True
    return False


def upgraded(mark: Correction, turn: Turn | None) -> Correction:
    """Release 1.1.0 finished a thread by marking its title done, under the id of one of its turns."""
    if mark.key or mark.kind != DONE or not turn or mark.text.endswith(".") or mark.text.startswith("`"):
        return mark
    holding = {entry.kind for entry in turn.entries if _overlap(mark.text, entry.text)}
    is_step = not holding.isdisjoint((REPLY, TASK, PLAN)) and holding.isdisjoint((PROMPT, TITLE))
    return mark if is_step else mark._replace(kind=FINISHED, text=f"{turn.session} {turn.time}", turn="")


def _is_named(text: str, mark: Correction) -> bool:
    """A step may have several sentences, or follow a label. Release 1.1.0 cut and labelled lines in its own way."""
    keys = {mark.key, key_of(mark.text), *map(key_of, split_line(mark.text))}
    is_same = key_of(text) in keys or (mark.kind == DONE and key_of(text.partition(": ")[2] or text) in keys)
    return is_same or (not mark.key and _overlap(text, mark.text))


def _overlap(one: str, other: str) -> bool:
    shorter, longer = sorted((wording(unstyled(one)), wording(unstyled(other))), key=len)
    return " " in shorter and f" {shorter} " in f" {longer} "
