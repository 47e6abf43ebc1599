"""Lines read from tool calls and from git: files, commands, checks, commits."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from recall.agents.outcome import is_check
from recall.digest.layout import COMMANDS, COMMITS, ESSENTIAL, FILES, GIT, LEFT_OFF, Line
from recall.digest.text import code, counted, one_line
from recall.turn import COMMAND, COMMIT, CUT_SHORT, DELETED, FAILED, FILE, OK, PULL_REQUEST, Entry, Turn

TYPE_CHECKING = False
if TYPE_CHECKING:
    from recall.git import RepoState

AFTER_PROSE = (1 << 30,)
_OUTCOMES = {OK: "passed", FAILED: "failed"}
_MOST_FILES = 30
_MOST_COMMANDS = 4
_MOST_COMMITS = 10


def activity_lines(turns: list[Turn], repo: RepoState | None) -> Iterator[Line]:
    events = [(entry, turn.id) for turn in turns for entry in turn.entries]
    yield from _ending(turns[-1])
    yield from _checks(events)
    yield from _files(events)
    yield from _commits(events)
    if repo:
        yield from _git(repo, {entry.text for entry, _ in events if entry.kind == COMMIT})


def _ending(turn: Turn) -> Iterator[Line]:
    last = turn.entries[-1] if turn.entries else Entry("")
    if last.kind == CUT_SHORT:
        how = f"failed: {one_line(last.text, 160)}" if last.status == FAILED else "was interrupted."
        yield Line(LEFT_OFF, f"The last turn {how}", ESSENTIAL, turn.id, AFTER_PROSE)
    elif last.kind == COMMAND and not is_check(last.text):
        yield Line(LEFT_OFF, f"The last turn stopped at {code(last.text)}.", ESSENTIAL, turn.id, AFTER_PROSE)


def _checks(events: list[tuple[Entry, str]]) -> Iterator[Line]:
    seen: set[str] = set()
    edited: set[str] = set()
    for entry, turn in reversed(events):
        if entry.kind == FILE:
            edited.add(entry.text)
        elif entry.kind == COMMAND and entry.text not in seen and is_check(entry.text):
            if not seen:
                yield Line(LEFT_OFF, _last_check(entry, edited), ESSENTIAL, turn, AFTER_PROSE)
            elif entry.status != FAILED and len(entry.text) <= 120:
                yield Line(COMMANDS, code(entry.text), 1 / len(seen), turn)
            seen.add(entry.text)
            if len(seen) > _MOST_COMMANDS:
                return


def _last_check(check: Entry, edited: set[str]) -> str:
    text = f"Last check: {code(check.text, 120)} {_OUTCOMES.get(check.status, 'ran')}"
    if check.detail.strip():
        text += f" ({one_line(check.detail, 200 if check.status == FAILED else 80)})"
    return f"{text}; {counted(len(edited), 'file')} changed after it." if edited else f"{text}."


def _files(events: list[tuple[Entry, str]]) -> Iterator[Line]:
    changes = [(entry, turn) for entry, turn in reversed(events) if entry.kind == FILE]
    edits = Counter(entry.text for entry, _ in changes)
    latest = {entry.text: (entry, turn) for entry, turn in reversed(changes)}
    # Ties keep their order, so the latest of equally edited files comes first.
    for place, (path, _) in enumerate(edits.most_common(_MOST_FILES)):
        entry, turn = latest[path]
        yield Line(FILES, code(path) + " (deleted)" * (entry.status == DELETED), 3 / (1 + place), turn)


def _commits(events: list[tuple[Entry, str]]) -> Iterator[Line]:
    latest = {entry.text: (entry, turn) for entry, turn in events if entry.kind in (COMMIT, PULL_REQUEST)}
    for place, (entry, turn) in enumerate(reversed(latest.values())):
        if entry.kind == PULL_REQUEST:
            yield Line(COMMITS, f"Pull request: {one_line(entry.text, 160)}", 5, turn)
        elif place < _MOST_COMMITS:
            yield Line(COMMITS, one_line(f"{entry.detail} {entry.text}", 120), 3 / (1 + place), turn)


def _git(repo: RepoState, listed: set[str]) -> Iterator[Line]:
    changed = repo.diff_stat[:-1]
    pending = [f"uncommitted: {one_line(repo.diff_stat[-1], 80)}"] if repo.diff_stat else []
    if repo.untracked:
        pending.append(counted(len(repo.untracked), "untracked file"))
    if repo.unpushed:
        pending.append(counted(repo.unpushed, "unpushed commit"))
    where = f"On {code(repo.branch)}" if repo.branch else "In git"
    yield Line(LEFT_OFF, f"{where}: {'; '.join(pending) or 'nothing uncommitted'}.", ESSENTIAL, "", AFTER_PROSE)
    for place, row in enumerate(changed[:_MOST_FILES]):
        yield Line(GIT, f"Uncommitted: {code(row)}", 1.5 / (1 + place))
    for place, path in enumerate(repo.untracked[:_MOST_FILES]):
        yield Line(GIT, f"Untracked: {code(path)}", 0.8 / (1 + place))
    for place, commit in enumerate(repo.commits):
        if commit.partition(" ")[2] not in listed:
            yield Line(GIT, f"Commit {one_line(commit, 120)}", 1 / (1 + place))
