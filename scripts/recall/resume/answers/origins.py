"""From a commit in git to the turn that made it: by hash, by subject, by a squash's message, or by pull request."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

from recall.base import clock
from recall.base.turn import COMMIT, FILE, PULL_REQUEST, Entry, Turn, is_outside
from recall.digest.work import Work
from recall.git import blame
from recall.git.blame import Commit
from recall.git.checkout import is_feature_branch
from recall.resume.answers.record import Record
from recall.search.index.deeds import hash_key, pull_request_key, saved_key, subject_key

HASH, SUBJECT, SQUASH, BY_PULL_REQUEST = "hash", "subject", "squash", "pull request"

_DAY = 24 * 3600
_DISTINCT = 20  # bytes. Anyone may write a shorter subject, such as "Fix lint"
_MOST_DAYS, _MOST_DAYS_IF_SHORT = 60, 1  # from a turn to a commit that has only its subject
_MOST_NAMESAKES = 6  # turns with one subject that are looked at
_NUMBER = r" \(#(\d+)\)$"

Step = tuple[Entry, Turn]


class Origin(NamedTuple):
    work: Work  # the session
    turn: Turn
    deed: Entry  # the commit or the pull request
    found_by: str

    @property
    def before(self) -> list[Step]:
        """All that the session had done by then."""
        steps = steps_of(self.work.turns)
        return steps[: next(at for at, (entry, _) in enumerate(steps) if entry is self.deed)]

    @property
    def files(self) -> set[str]:
        return {path for entry, _ in self.before for path in paths_of(entry)}

    def changes_to(self, paths: set[str]) -> list[Step]:
        """Those that its commit took in: back to the commit before, unless that left these files out."""
        found: list[Step] = []
        for entry, turn in reversed(self.before):
            if not paths.isdisjoint(paths_of(entry)):
                found.insert(0, (entry, turn))
            elif entry.kind == COMMIT and entry.text != self.deed.text and (found or turn is not self.turn):
                break
        return found


def steps_of(turns: Sequence[Turn]) -> list[Step]:
    return [(entry, turn) for turn in turns for entry in turn.entries]


def paths_of(entry: Entry) -> list[str]:
    """What git may call a changed file. An agent can work in a worktree outside the project, under any name."""
    if entry.kind != FILE:
        return []
    names = entry.text.split("/") if is_outside(entry.text) else []
    return [entry.text, *("/".join(names[at:]) for at in range(1, len(names) - 1))]


def keys_of(commit: Commit) -> list[str]:
    """Those by which `origins_of` begins to look for it."""
    return [hash_key(commit.id), *map(subject_key, _subjects(commit)), *map(pull_request_key, _numbers(commit))]


def origins_of(record: Record, commit: Commit, changed: Callable[[], set[str]]) -> list[Origin]:
    """Oldest first; a squash has several. `changed` gives the commit's paths, which git is slow to tell."""
    found = []
    for work, turn in record.turns(hash_key(commit.id)):
        made = (each for each in turn.entries if each.kind == COMMIT and each.detail)
        if found := [Origin(work, turn, each, HASH) for each in made if commit.id.startswith(each.detail)][:1]:
            break
    subjects = _subjects(commit)
    if found and found[0].turn.time < after(commit.written):  # or else that turn only rebased or amended it
        subjects.pop(found[0].deed.text, None)
    requested = _of_pull_request(record, commit, changed)
    listed = [origin for origin in requested if origin.deed.text in subjects]
    for subject in subjects.keys() - {origin.deed.text for origin in listed}:
        found += _with_subject(record, commit, changed, subject, subjects[subject])
    requested = listed if listed and commit.message[1:] else requested
    distinct = {(each.turn.session, each.deed.text or id(each.deed)): each for each in (*requested, *reversed(found))}
    return sorted(distinct.values(), key=lambda origin: (origin.turn.time, len(origin.before)))


def _subjects(commit: Commit) -> dict[str, str]:
    """Its own, and those that a squash lists, each with how it was found."""
    subject, *body = commit.message or [""]
    listed = dict.fromkeys((line.removeprefix("* ").removeprefix("- ") for line in body), SQUASH)
    found = {**listed, re.sub(_NUMBER, "", subject): SQUASH, subject: SUBJECT}
    return {text: how for text, how in found.items() if text}


def _numbers(commit: Commit) -> list[str]:
    subject = "".join(commit.message[:1])
    of_gitlab = re.findall(r"(?m)^See merge request \S*!(\d+)$", "\n".join(commit.message))
    return re.findall(_NUMBER, subject) + re.findall(r"^Merge pull request #(\d+) ", subject) + of_gitlab


def _with_subject(
    record: Record, commit: Commit, changed: Callable[[], set[str]], subject: str, found_by: str
) -> list[Origin]:
    """People repeat their subjects. So it must be the first commit after the turn to have it, and of the same files."""
    days = _MOST_DAYS if len(subject.encode(errors="replace")) >= _DISTINCT else _MOST_DAYS_IF_SHORT
    key, written = subject_key(subject), after(commit.written if found_by == SUBJECT else commit.committed)
    amending = record.turns(key, written, after(commit.committed))  # it may have been given its subject only then
    making = record.turns(key, after(commit.written, -days * _DAY), written)
    for work, turn in islice(chain(making, amending), _MOST_NAMESAKES):
        own = (Origin(work, turn, each, found_by) for each in turn.entries if each[:2] == (COMMIT, subject))
        for origin in own:
            is_close = turn.time > after(commit.written, -_DAY)
            if origin.files & changed() or (is_close and not origin.files):
                earlier = blame.saying(record.project.top, subject, turn.time, f"{commit.id}^@")
                has_landed = sum(subject in _subjects(each) for each in earlier)
                found = [origin, *own][has_landed : has_landed + 1]
                return [each for each in found if not _is_namesake(record.project.top, commit, each)]
    return []


def _is_namesake(top: str, commit: Commit, origin: Origin) -> bool:
    """Whether git still has what the turn committed, and this has neither its author's time nor much of its change."""
    if not commit.message[0].startswith(origin.deed.text):  # a squash's later commits may have rewritten them all
        return False
    if origin.deed.detail:
        made = blame.commits(top, [origin.deed.detail])
    else:
        made = blame.saying(top, origin.deed.text, origin.turn.time, "--branches", "--remotes", "--not", commit.id)
    if not made or made[-1].written == commit.written or (not origin.deed.detail and made[-1].written > commit.written):
        return False
    lines = blame.lines_changed(top, made[-1])
    return len(lines & blame.lines_changed(top, commit)) * 4 < len(lines)


def _of_pull_request(record: Record, commit: Commit, changed: Callable[[], set[str]]) -> list[Origin]:
    """The commits on the branch from which it was opened. Another repository has the same numbers, but other files."""
    until = after(commit.committed)
    for key in map(pull_request_key, _numbers(commit)):
        for work, turn in islice(record.turns(key, until=until), _MOST_NAMESAKES):
            for entry in turn.entries:
                if entry.kind == PULL_REQUEST and not entry.status and pull_request_key(entry.text) == key:
                    opened = Origin(work, turn, entry, BY_PULL_REQUEST)
                    made = list(_on_branch(record, opened, until)) or [opened]
                    if own := [origin for origin in made if origin.files & changed()]:
                        return own
    return []


def _on_branch(record: Record, opened: Origin, until: str) -> Iterator[Origin]:
    """The latest first, and back to any pull request before it, since people use a branch again."""
    branch, has_passed = opened.turn.branch, False
    since = after(opened.turn.time, -_MOST_DAYS * _DAY)
    for work, turn in record.turns(saved_key(branch), since, until) if is_feature_branch(branch) else ():
        for entry in reversed(turn.entries):
            if entry.kind == COMMIT:
                yield Origin(work, turn, entry, BY_PULL_REQUEST)
            elif entry.kind == PULL_REQUEST and has_passed and entry.text != opened.deed.text:
                return
            has_passed = has_passed or entry is opened.deed


def after(time: str, seconds: float = 1) -> str:
    """By default the end of that second, since git keeps no fractions."""
    return clock.from_epoch(max(clock.to_epoch(time) + seconds, 0))
