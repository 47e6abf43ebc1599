"""Turns that another version recorded: what of them still counts as evidence, and where to continue one."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from recall.agents.speakers import without_reasoning
from recall.base.turn import ASIDE, FILE, NOTICE, OK, PROMPT, REPLY, REPORT, Entry, Turn

_MESSAGES = (PROMPT, ASIDE, NOTICE)  # readers differ on who sent one
_HIDING_STATUS = ("|", ";", "↵", " &")


def by_todays_rules(turn: Turn, *, is_first_release: bool = False) -> Turn:
    """The turn without reasoning. Release 1.0.0 also took any exit status of 0 for a pass, which is now unknown."""
    entries = []
    for entry in turn.entries:
        if entry.kind in (REPLY, REPORT):
            entries += [entry._replace(text=text)] if (text := without_reasoning(entry.text)) else []
        elif is_first_release and entry.status == OK:
            is_hidden = not entry.detail and any(mark in entry.text.replace("&&", "") for mark in _HIDING_STATUS)
            entries.append(entry._replace(status="") if is_hidden or turn.agent == "codex" else entry)
        else:
            entries.append(entry)
    return turn._replace(entries=tuple(entries))


def recorded_count(
    stored: Sequence[Entry], entries: Sequence[Entry], clean: Callable[[Entry], Entry], *, is_awaiting: bool
) -> tuple[int, bool]:
    """How many of `entries` the stored ones account for, and whether one of those is a reply that has yet to arrive.

    Readers count differently, but find the same replies, so the last of them is the anchor. What only today's readers
    find before that point stays unrecorded: a stored turn never changes.
    """
    kept = [index for index, entry in enumerate(stored) if entry.kind == REPLY]
    found = [index for index, entry in enumerate(entries) if entry.kind == REPLY]
    if len(found) < len(kept):
        if not is_awaiting:
            return len(entries), False
        rest = [*stored[: kept[-1]], *stored[kept[-1] + 1 :]]
        return recorded_count(rest, entries, clean, is_awaiting=False)[0] + 1, True
    count, tail = 0, list(stored)
    if kept:
        candidates = found[len(kept) - 1 :]
        same = (index for index in candidates if clean(entries[index]).text == stored[kept[-1]].text)
        count, tail = next(same, candidates[0]) + 1, tail[kept[-1] + 1 :]
    end = next((index for index in found if index >= count), len(entries))
    cleaned = {index: clean(entries[index]) for index in range(count, end)} if tail else {}
    for wanted in tail:
        kinds = _MESSAGES if wanted.kind in _MESSAGES else (wanted.kind,)
        alike = [index for index in range(count, end) if cleaned[index].kind in kinds]
        alike = [index for index in alike if cleaned[index] != Entry(NOTICE)]
        # Today's readers and redaction may word an entry differently, but a path is a path.
        exact = [index for index in alike if cleaned[index].text == wanted.text]
        matches = exact if exact or wanted.kind == FILE else alike
        if matches:
            count = matches[0] + 1
            while count < end and entries[count].kind == NOTICE and wanted.kind in _MESSAGES:
                count += 1  # it was stored as a part of that message
    return count, False
