"""The parts of a turn that served different branches, and which of their commits git bears out."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from recall.base.turn import COMMIT, FILE, PULL_REQUEST, PUSH, REVERT, Entry, Turn, entries
from recall.git import blame, log
from recall.git.blame import Commit
from recall.git.checkout import is_feature_branch
from recall.resume.answers.origins import after, keys_of
from recall.resume.answers.record import Record, stands
from recall.search.index.deeds import keys_of_entry
from recall.store import authors
from recall.store.opening import locked

_SKEW = -24 * 3600  # seconds, by which git's clock may be behind the session's
_CUT_AFTER = {FILE: (COMMIT, PUSH), COMMIT: (COMMIT, PUSH), PUSH: (PULL_REQUEST,)}


def parts_of(turn: Turn) -> list[Turn]:
    """It is cut where new work follows a commit. A part has the branch that was pushed next, or else last."""
    runs: list[list[Entry]] = [[]]
    for entry in turn.entries:
        if entry.kind in _CUT_AFTER and any(each.kind in _CUT_AFTER[entry.kind] for each in runs[-1]):
            runs.append([])
        runs[-1].append(entry)
    pushes = [(at, entry.text) for at, run in enumerate(runs) for entry in run if entry.kind == PUSH]
    parts = []
    for place, run in enumerate(runs):
        pushed = next((name for at, name in pushes if at >= place), pushes[-1][1] if pushes else "")
        is_other = is_feature_branch(pushed) and not pushed.endswith(f"/{turn.branch}")
        parts.append(turn._replace(entries=tuple(run), branch=pushed if is_other else turn.branch))
    return parts


def standing_parts(record: Record, turns: Sequence[Turn]) -> list[Turn]:
    """Without what was struck, amended away, reset, or done in another repository."""
    parts = [part for turn in turns for part in parts_of(turn)]
    deeds = list(entries(parts, COMMIT, PULL_REQUEST))
    dropped: set[int] = set()
    if deeds and record.project.checkout:
        with locked(record.project):
            top, teammates = record.project.top, authors.teammates(record.project, (turn.author for turn in turns))
        tips = {**log.last_tips(top), **(branches := blame.branches(top))}
        deleted = (tips[name] for name in tips.keys() - branches)
        commits = blame.since(top, after(deeds[0][1].time, _SKEW), "--branches", "--remotes", "HEAD", *deleted)
        held, whole = keys_in(commits), {each.message[0] for each in commits if each.message}
        # Git would have the other commits of these branches too. Of any other, a squash may have left no trace.
        known = {*tips, *(part.branch for entry, part in deeds if entry.text in whole)}
        ours = {*known, *(turn.branch for turn in turns), *(part.branch for e, part in deeds if is_among(held, e))}
        absent = ((e, part) for e, part in entries(parts, COMMIT) if part.branch in known and not is_among(held, e))
        dropped = {id(entry) for entry, part in absent if part.author not in teammates}  # theirs may not be fetched
        parts = [part for part in parts if part.branch in ours or part.author in teammates]
    for entry, part in entries(parts if record.reader.marks else (), COMMIT, PULL_REQUEST, REVERT):
        if not stands(record.work(part.session), part, entry):
            dropped.add(id(entry))
    return [part._replace(entries=tuple(each for each in part.entries if id(each) not in dropped)) for part in parts]


def keys_in(commits: Iterable[Commit]) -> set[str]:
    return {key for commit in commits for key in keys_of(commit)}


def is_among(keys: set[str], deed: Entry) -> bool:
    """Whether the commits that have these keys hold this commit, or name this pull request."""
    return not keys.isdisjoint(keys_of_entry(deed))


def commits_in(parts: Iterable[Turn]) -> list[dict[str, str]]:
    """One that was amended or rebased is made twice, and counts once."""
    latest = {each.text or each.detail: each for each, _ in entries(parts, COMMIT)}
    return [{"hash": each.detail, "subject": each.text} for key, each in latest.items() if key]


def pull_requests_in(parts: Iterable[Turn]) -> list[str]:
    addresses = dict.fromkeys(each.text for each, _ in entries(parts, PULL_REQUEST) if each.text)
    numbers = {f"#{each.rpartition('/')[2]}" for each in addresses}  # a merge may name only that
    return [each for each in addresses if each not in numbers]
