"""How the work stands, as far as the tool calls show: the sections Now, Files changed and Commands."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from recall.agents.outcome import is_check, is_everyday
from recall.agents.shell.bare import bare
from recall.base import turn as kinds
from recall.base.turn import Entry, Statement, Turn, entries, is_outside
from recall.digest.rows import COMMANDS, FILES, NOW, UNSAVED, Row
from recall.digest.work import files_of, is_broken_off, last_turns
from recall.text.lines import code, counted, listed, one_line

_FILES_CHARS = 130
_MOST_COMMANDS, _LONGEST_COMMAND = 2, 50


def rows(turns: Sequence[Turn]) -> Iterator[Row]:
    for text, turn, why in (*_cut_short(turns), *_check(turns), *_unsaved(turns)):
        yield Row(NOW, text, [Statement(text, turn.id, True)], why)
    yield from _lists(turns)


def outcome_of_command(entry: Entry, limit: int = 160) -> str:
    """The command, and how it ended. `limit` is for one that failed, and for its error."""
    if entry.status != kinds.FAILED:
        return f"{code(bare(entry.text), 100)} {'passed' if entry.status else 'ran, with an unknown result'}"
    error = entry.detail and ": " + one_line(entry.detail.replace("\n", " / "), limit)
    return f"{code(bare(entry.text), limit)} failed{error}"


def is_cut_short(turns: Sequence[Turn]) -> bool:
    return is_broken_off(last_turns(turns)[-1])


def last_error(turns: Sequence[Turn]) -> tuple[Entry, Turn] | None:
    """The last command of the last turn that failed, unless it only looked around or more was got done after it."""
    for entry, turn in reversed(list(entries(last_turns(turns), kinds.COMMAND, kinds.COMMIT))):
        if entry.status == kinds.FAILED and (is_cut_short(turns) or not is_everyday(entry.text)):
            return entry, turn
        if entry.kind == kinds.COMMIT or (entry.status == kinds.OK and not is_everyday(entry.text)):
            break
    return None


def last_check(turns: Sequence[Turn]) -> tuple[Entry, Turn] | None:
    return next((pair for pair in reversed(list(entries(turns, kinds.COMMAND))) if is_check(pair[0].text)), None)


def changes(turns: Sequence[Turn]) -> dict[str, str]:
    """Each changed file's status, the latest first. One that git restored has none, and nor has a scratch file."""
    found: dict[str, str] = {}
    written: set[str] = set()
    for entry, _ in entries(turns, kinds.FILE, kinds.REVERT, kinds.COMMIT):
        if entry.kind == kinds.COMMIT:
            written = set()
            continue
        gone = tuple(f"{path}/" for path in ([entry.text] if entry.kind == kinds.FILE else entry.text.split()))
        found = {path: status for path, status in found.items() if not f"{path}/".startswith(gone)}
        if entry.kind == kinds.FILE and not (entry.status == kinds.DELETED and entry.text in written):
            found[entry.text] = entry.status
            written.add(entry.text)
    return dict(reversed(found.items()))


def unsaved(turns: Sequence[Turn]) -> tuple[list[str], list[str]]:
    """The files changed since the agent's last commit, and the subjects of the commits since its last push.

    A command that may have done either counts as if it had, so that nothing is wrongly called unsaved.
    """
    edited: dict[str, None] = {}
    unpushed: dict[str, None] = {}
    may_have_pushed = False
    for entry, _ in entries(turns, kinds.FILE, kinds.COMMIT, kinds.PUSH, kinds.COMMAND):
        if entry.kind == kinds.COMMAND:
            said = "" if entry.status == kinds.FAILED else entry.text
            verbs = re.findall(r"\bgit\b[^;&|]* (commit|stash|push)\b", said)
            may_have_pushed = "push" in verbs
            edited = {} if {"commit", "stash"} & set(verbs) else edited
            unpushed = dict.fromkeys(list(unpushed)[:-1]) if verbs and " --amend" in entry.text else unpushed
        elif entry.kind == kinds.FILE:
            edited[entry.text] = None
        elif entry.kind == kinds.COMMIT:
            edited, unpushed = {}, {**unpushed, entry.text: None}
        if entry.kind == kinds.PUSH or may_have_pushed:
            unpushed = {}
    changed = changes(turns)
    return [path for path in edited if path in changed and not is_outside(path)], list(unpushed)


_Fact = tuple[str, Turn, str]  # a line under Now, its turn, and why it is there


def _cut_short(turns: Sequence[Turn]) -> Iterator[_Fact]:
    if not is_cut_short(turns):
        return
    own = last_turns(turns)
    how = "was cut short" if any(entries(own, kinds.REPLY, kinds.COMMAND, kinds.FILE)) else "got no reply"
    for entry, _ in entries(own[-1:], kinds.CUT_SHORT):
        how = f"was cut short ({one_line(entry.text, 160) or entry.status or 'no reason given'})"
    edits = f", after changing {listed(paths, 3)}" if (paths := files_of(own)) else ""
    yield f"The last turn {how}{edits}.", own[-1], "the turn has no report"


def _check(turns: Sequence[Turn]) -> Iterator[_Fact]:
    found, error = last_check(turns), last_error(turns)
    if error and error != found:
        yield f"Last error: {outcome_of_command(error[0])}", error[1], "the last turn left it"
    if not found:
        return
    check, turn = found
    text = outcome_of_command(check)
    events = [entry for entry, _ in entries(turns, kinds.COMMAND, kinds.FILE, kinds.UNNAMED_CHANGES)]
    after = events[max(at for at, entry in enumerate(events) if entry is check) + 1 :]
    touched = {entry.text for entry in after if entry.kind == kinds.FILE and not is_outside(entry.text)}
    if edited := [path for path in changes(turns) if path in touched]:
        text += f"; {listed(edited, 2)} changed after it"
    elif any(entry.kind == kinds.UNNAMED_CHANGES for entry in after):
        text += "; a later command may have changed files"
    yield f"Last check: {text}.", turn, "the last check"


def _unsaved(turns: Sequence[Turn]) -> Iterator[_Fact]:
    edited, unpushed = unsaved(turns)
    missing = [f"no commit of {listed(edited, 2)}"] if edited else []
    missing += [f"no push of its last {counted(len(unpushed), 'commit').removeprefix('1 ')}"] if unpushed else []
    if missing and turns[-1].branch:
        yield f"The session shows {', and '.join(missing)}.", turns[-1], UNSAVED


def _lists(turns: Sequence[Turn]) -> Iterator[Row]:
    changed = changes(turns)
    order = sorted(changed, key=lambda path: (is_outside(path), changed[path]))
    names = [code(path) + (" (deleted)" if changed[path] else "") for path in order]
    count = max((n for n in range(1, min(len(names), 20) + 1) if len(", ".join(names[:n])) <= _FILES_CHARS), default=0)
    if count:
        more = f" and {len(names) - count} more" if names[count:] else ""
        yield Row(FILES, ", ".join(names[:count]) + more, why="the latest first")
    runs = [(bare(entry.text), entry.status) for entry, _ in entries(turns, kinds.COMMAND)][-100:]
    latest, check = dict(runs), last_check(turns)
    usual = (command for command, _ in Counter(command for command, _ in reversed(runs)).most_common())
    passing = [each for each in usual if latest[each] == kinds.OK and len(each) <= _LONGEST_COMMAND and is_check(each)]
    if others := [each for each in passing if check and each not in bare(check[0].text)][:_MOST_COMMANDS]:
        yield Row(COMMANDS, ", ".join(map(code, others)), why="checks that passed when last run")
