"""What a model is asked, and the record that it is given to answer from."""

from __future__ import annotations

import re
from collections.abc import Iterator

from recall.agents.outcome import is_check
from recall.base import turn as kinds
from recall.base.fence import fence
from recall.base.turn import Entry, Turn
from recall.capture.sanitize import scrub
from recall.digest.work import Work, report_of
from recall.redact.private import drop_private
from recall.store.settings import Settings
from recall.text.lines import one_line, unstyled
from textrank import split_line

MOST_CHARS = 60_000  # of the record that goes to the user's command: about 15,000 tokens

REQUEST = """\
Write the handoff of this piece of work, for a coding agent that will take it up knowing nothing else. Say only what \
is true at the end: where something was corrected, reverted or finished later, give the outcome alone. Be specific, \
with the names, numbers, paths, commands and commits that the work shows, and invent none. Use at most 300 words, in \
short "- " items under exactly these English headings, with "- None" where there is nothing:

## Goal
One item: a short name for the work in hand, as a sentence of its own, and then what it is for.
## State
What is done, not done and not verified. If the last turn broke off, what it was in the middle of.
## Next steps
Only what was asked for or agreed and is not done, the first thing first.
## Rules
What the user asked for, ruled out or corrected, where it still holds.
## Decisions
What was chosen or put off until later, and why.
## Gotchas
Dead ends, and what failed or surprised, each with its cause or its fix.

Use no tools, and answer with the handoff alone."""

_LABELS = {kinds.ASIDE: ", mid-turn", kinds.ANSWER: ", answering", kinds.REJECTION: ", refusing"}
_DEEDS = {
    kinds.COMMIT: "Committed",
    kinds.PUSH: "Pushed",
    kinds.REVERT: "Reverted",
    kinds.PULL_REQUEST: "Pull request",
    kinds.CUT_SHORT: "Cut short",
    kinds.TASK: "Task",
}
# From the fullest to the briefest: characters for a message of the user's, a report or plan, and a remark in mid-turn.
_LEVELS = ((6000, 6000, 1500), (2500, 2500, 400), (1000, 800, 0), (300, 0, 0))


def request(focus: str) -> str:
    purpose = focus and f"\nThe next session is for this, so keep what it needs: {one_line(drop_private(focus), 500)}"
    return REQUEST + purpose


def with_record(work: Work, focus: str, settings: Settings, most_chars: int = MOST_CHARS) -> str:
    """The request and the record. It is redacted whatever the settings say of the disk: the model may be far away."""
    record = fence(record_of(work, most_chars))
    text = f"{request(focus)}\n\nThe record of the work:\n\n{record}\n\nNow write the handoff.\n"
    return scrub(text, settings._replace(redact=True))


def record_of(work: Work, most_chars: int) -> str:
    """The earlier handoff, if there is one, and the turns since. The oldest are shortened first, and then left out,
    but for the one that began the work.
    """
    earlier = _standing(work.written.entries[0].text, work.written, work) if work.written else ""
    opening = f"# The handoff so far\n{earlier}\n\n# Since then\n" if work.written else ""
    turns = work.uncovered
    texts = ["\n".join(_lines(turn, work, *_LEVELS[0])) for turn in turns]
    excess = len(opening) + sum(len(text) + 2 for text in texts) - most_chars
    # The last turn says where the work stopped, so it is shortened last.
    older, last = range(len(turns) - 1), len(turns) - 1
    cuts: list[tuple[int, tuple[int, int, int] | None]] = [(place, level) for level in _LEVELS[1:] for place in older]
    cuts += [(last, level) for level in _LEVELS[1:3]] + [(place, None) for place in older[1:]]
    for place, level in cuts if turns else ():
        if excess > 0:
            shorter = "\n".join(_lines(turns[place], work, *level)) if level else ""
            excess, texts[place] = excess - len(texts[place]) + len(shorter), shorter
    if "" in texts:
        texts[texts.index("")] = f"[{texts.count('')} turns are left out here, for want of room.]"
    return opening + _clipped("\n\n".join(filter(None, texts)), most_chars - len(opening))


def _lines(turn: Turn, work: Work, users: int, report: int, remark: int) -> Iterator[str]:
    if turn.id in work.after_gaps:
        yield "[A turn was left out of the record here.]"
    for entry in turn.entries:
        if entry.kind in kinds.USER_KINDS:
            label, limit = f"{work.speaker(turn)}{_LABELS.get(entry.kind, '')} {entry.detail}".rstrip(), users
        elif entry.kind == kinds.PLAN or (entry.kind == kinds.REPLY and entry.text in report_of(turn)):
            label, limit = "Agent" if entry.kind == kinds.REPLY else "Plan", report
        elif entry.kind == kinds.NOTICE and entry.text:
            label, limit = entry.status.capitalize() or "Automatic message", users if entry.status else remark
        elif entry.kind in (kinds.REPLY, kinds.REPORT):
            label, limit = "Agent, mid-turn" if entry.kind == kinds.REPLY else "Subagent", remark
        else:
            yield from filter(None, [_deed(entry, is_brief=not remark) if report else ""])
            continue
        if limit:  # indented, so that none of it can pass for another speaker
            yield f"{label}: {_clipped(_standing(entry.text, turn, work), limit)}".replace("\n", "\n  ")


def _deed(entry: Entry, *, is_brief: bool) -> str:
    if entry.kind in _DEEDS:
        return f"- {_DEEDS[entry.kind]} {one_line(' '.join([entry.detail, entry.status, entry.text]), 200)}"
    if entry.kind == kinds.FILE and not is_brief:
        return f"- {'Deleted' if entry.status else 'Changed'} {entry.text}"
    if entry.kind == kinds.COMMAND and (entry.status == kinds.FAILED or (is_check(entry.text) and not is_brief)):
        result = entry.status or "result unknown"
        return f"- Ran ({result}): {one_line(entry.text, 160)} => {one_line(entry.detail, 240)}"
    return ""


def _standing(text: str, turn: Turn, work: Work) -> str:
    """Without the sentences that the user has struck or marked done."""
    lines = []
    for line in filter(str.strip, text.split("\n")):
        sentences = split_line(unstyled(re.sub(r"^\s*(?:[-*>]|\d+[.)]) +", "", line)))
        kept = work.unstruck(turn, sentences)
        lines.append(line if kept == sentences else " ".join(kept))
    return "\n".join(filter(None, lines))


def _clipped(text: str, limit: int) -> str:
    """A message says what matters at its start and its end."""
    return text if len(text) <= limit else f"{text[: limit * 3 // 5]} […] {text[-(limit * 2 // 5 - 5) :]}"
