"""From a commit in git to the turn that made it: by hash, by subject, by a squash's message, or by pull request."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from recall.base import clock
from recall.base.turn import COMMIT, FILE, PULL_REQUEST, Entry, Turn
from recall.digest.work import Work
from recall.git import blame
from recall.git.blame import Commit
from recall.git.checkout import is_feature_branch
from recall.resume.answers.record import Record
from recall.search.index.deeds import branch_key, hash_key, pull_request_key, subject_key

HASH, SUBJECT, SQUASH, BY_PULL_REQUEST = "hash", "subject", "squash", "pull request"

_DAY = 24 * 3600
_DISTINCT = 20  # bytes. Anyone may write a shorter subject, such as "Fix lint"
_MOST_DAYS, _MOST_DAYS_IF_SHORT = 60, 1  # from a turn to a commit that has only its subject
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
        return {entry.text for entry, _ in self.before if entry.kind == FILE}


def steps_of(turns: Sequence[Turn]) -> list[Step]:
    return [(entry, turn) for turn in turns for entry in turn.entries]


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
    if found and found[0].turn.time < _after(commit.written):  # or else that turn only rebased or amended it
        subjects.pop(found[0].deed.text, None)
    requested = list(_of_pull_request(record, commit, changed))
    known = {origin.deed.text for origin in requested}
    for subject, found_by in subjects.items():
        found += [] if subject in known else _with_subject(record, commit, changed, subject, found_by)
    distinct = {id(origin.deed): origin for origin in (*requested, *reversed(found))}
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
    key, written = subject_key(subject), _after(commit.written if found_by == SUBJECT else commit.committed)
    amending = record.turns(key, written, _after(commit.committed))  # it may have been given its subject only then
    for work, turn in chain(record.turns(key, _after(commit.written, -days * _DAY), written), amending):
        own = (Origin(work, turn, each, found_by) for each in turn.entries if each[:2] == (COMMIT, subject))
        for origin in own:
            is_close = turn.time > _after(commit.written, -_DAY)
            if origin.files & changed() or (is_close and not origin.files):
                earlier = blame.earlier_with(record.project.top, commit, subject, turn.time)
                has_landed = sum(subject in _subjects(each) for each in earlier)
                return [origin, *own][has_landed : has_landed + 1]
    return []


def _of_pull_request(record: Record, commit: Commit, changed: Callable[[], set[str]]) -> Iterator[Origin]:
    """The commits on the branch from which it was opened. Another repository has the same numbers, but other files."""
    until = _after(commit.committed)
    for key in map(pull_request_key, _numbers(commit)):
        for work, turn in record.turns(key, until=until):
            own = (each for each in turn.entries if each.kind == PULL_REQUEST and pull_request_key(each.text) == key)
            if not (opened := next((each for each in own if not each.status), None)):
                continue
            on_branch = record.turns(branch_key(turn.branch), _after(turn.time, -_MOST_DAYS * _DAY), until)
            made = [
                Origin(session, each, entry, BY_PULL_REQUEST)
                for session, each in (on_branch if is_feature_branch(turn.branch) else ())
                for entry in each.entries
                if entry.kind == COMMIT
            ]
            for origin in made or [Origin(work, turn, opened, BY_PULL_REQUEST)]:
                if origin.files & changed():
                    yield origin
            return


def _after(time: str, seconds: float = 1) -> str:
    """By default the end of that second, since git keeps no fractions."""
    return clock.from_epoch(max(clock.to_epoch(time) + seconds, 0))
