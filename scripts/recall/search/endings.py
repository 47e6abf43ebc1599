"""How a request ended, in one line. It stands beside a search result, and beside a pointer to related work."""

from __future__ import annotations

from collections.abc import Sequence

from recall.agents.outcome import is_check
from recall.base import turn as kinds
from recall.base.turn import Turn, entries
from recall.digest.requests import asked_in
from recall.digest.title import opening_of
from recall.digest.work import files_of, report_of
from recall.text.lines import counted, one_line
from recall.text.similarity import telling_terms

_LONGEST = 140


def ending_of(turns: Sequence[Turn]) -> str:
    """What the tool calls show, such as "committed “Round to cents”", and failing a commit what was reported."""
    deeds = [entry for entry, _ in entries(turns, kinds.FILE, kinds.COMMIT, kinds.REVERT)]
    events = [entry for entry, _ in entries(turns, kinds.FILE, kinds.COMMAND)]
    last = next((entry for entry in reversed(events) if entry.kind == kinds.FILE or is_check(entry.text)), None)
    caveat = ", last check failed" if last and last.status == kinds.FAILED else ""  # an edit may have mended it
    if deeds and deeds[-1].kind == kinds.REVERT:
        return "work was reverted"
    if deeds and deeds[-1].kind == kinds.COMMIT and deeds[-1].text:
        subjects = [entry.text for entry in reversed(deeds) if entry.kind == kinds.COMMIT and entry.text]
        asked = asked_in(turns[0])
        main = max(subjects, key=lambda each: len(asked & telling_terms(each)))  # the last may be a tidy-up
        return f"committed “{one_line(main, _LONGEST)}”{caveat}"
    state = (f"changed {counted(len(files_of(turns)), 'file')}" if files_of(turns) else "no change") + caveat
    closing = next((turn for turn in reversed(turns) if files_of([turn])), turns[-1])
    if not report_of(closing):
        return f"{state}, and no report"
    return ": ".join([state, *(one_line(each, _LONGEST) for each in opening_of(closing))])
