"""The requests that led to a file, a line or a commit, and what the agent said of them. See docs/why.md."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, partial
from itertools import chain, groupby, islice
from typing import NamedTuple

from recall.base import Progress, clock
from recall.base.ids import short_session
from recall.base.turn import COMMIT, FILE, PROSE_KINDS, REVERT, Turn, entries, is_outside, labelled
from recall.digest.work import Work
from recall.git import blame
from recall.git.blame import UNCOMMITTED, Commit
from recall.git.reflog import Branches
from recall.git.refs import current_branch, other_worktrees
from recall.resume.answers import quotes
from recall.resume.answers.origins import HASH, Origin, Step, after, keys_of, origins_of, steps_of
from recall.resume.answers.parts import parts_of
from recall.resume.answers.quotes import Quote
from recall.resume.answers.record import Record, stands
from recall.resume.answers.target import Target, target_of
from recall.search.index.deeds import END_OF_TIME, file_key
from recall.store.project import Project
from recall.text.lines import counted, dotted, one_line
from recall.text.similarity import telling_terms

LIMIT = 3
_NOT_COMMITTED, _CHANGED = "uncommitted", "changed the file"  # beside the ways in `origins`
_MOST_COMMITS = 100  # of one file: those with the most lines
_MOST_TURNS = 2  # that are quoted for one reason
_MOST_UNSAVED = 12  # turns that are looked at for changes that no commit had taken
_MOST_NAMED = 3
_FOCUS_CHARS = 1000
_MAYBE_BY_HAND = "Git cannot tell who wrote what is not committed. It may have been changed by hand since those turns."


class Reason(NamedTuple):
    session: str
    turn: str
    time: str
    agent: str
    branch: str
    teammate: str
    found_by: str
    quotes: list[Quote]
    commit: str = ""  # as git has it now
    subject: str = ""  # as it was recorded
    lines: int = 0  # of those asked about, that come from the commit
    other_turns: Sequence[str] = ()  # whose changes the commit took in too, and that are not quoted


class Answer(NamedTuple):
    file: str
    reasons: list[Reason]
    has_more: bool
    remarks: list[str]  # on what was not recorded


def why(project: Project, given: str, folder: str, limit: int = LIMIT, progress: Progress | None = None) -> Answer:
    record = Record(project, progress)
    target = target_of(record, given.strip(), folder)
    remarks: list[str] = []
    found = _of_merge(record, target.commit) if target.commit else _of_file(record, target, remarks)
    reasons = list(islice(found, limit + 1))
    if not reasons and not remarks:
        what = f"commit {target.commit.id[:7]}" if target.commit else f"a change to {target.path}"
        remarks.append(f"No session recorded {what}.")
    return Answer(target.path, reasons[:limit], len(reasons) > limit, remarks)


def as_json(answer: Answer) -> dict[str, object]:
    reasons = [{**each._asdict(), "quotes": [quote._asdict() for quote in each.quotes]} for each in answer.reasons]
    return {**answer._asdict(), "reasons": reasons}


def paragraphs(answer: Answer) -> list[list[str]]:
    """The lines of each reason, and then the remarks."""
    return [*(list(_lines(reason)) for reason in answer.reasons), *filter(None, [answer.remarks])]


def _lines(reason: Reason) -> Iterator[str]:
    what = "Not committed" if reason.found_by == _NOT_COMMITTED else "Changed"
    if reason.commit:
        how = "" if reason.found_by == HASH else f" (found by {reason.found_by})"
        what = f"{reason.commit[:7]} {one_line(reason.subject, 100)}".rstrip() + how
    yield dotted(what, counted(reason.lines, "line") if reason.lines > 1 else "")
    when, session = clock.local_day(reason.time), f"session {short_session(reason.session)}"
    yield f"  {dotted(when, labelled(reason.teammate), reason.agent, reason.branch, session)}"
    for turn, own in groupby(reason.quotes, lambda quote: quote.turn):
        for place, quote in enumerate(own):
            yield f"  {' ' * len(turn) if place else turn}  {quote.speaker}: {quote.text}"
    if others := reason.other_turns:
        yield f"  It has changes from {counted(len(others), 'more turn')}: {', '.join(others[:_MOST_UNSAVED])}"


def _of_file(record: Record, target: Target, remarks: list[str]) -> Iterator[Reason]:
    """What is uncommitted, then the commits with the most lines, and for a whole file other turns that changed it."""
    top, checkout = record.project.top, record.project.checkout
    is_there = os.path.isfile(os.path.join(top, target.path))
    blamed = blame.blame(top, target.path, target.lines) if checkout and is_there else Counter()
    unknown = blame.oldest_of_shallow_clone(checkout) if checkout else []
    counts = [(key, count) for key, count in blamed.most_common(_MOST_COMMITS) if key[0] not in (UNCOMMITTED, *unknown)]
    commits = {each.id: each for each in blame.commits(top, [commit for (commit, _), _ in counts])}
    record.look_up([file_key(target.path), *(key for each in commits.values() for key in keys_of(each))])
    if any(commit in unknown for commit, _ in blamed):
        remarks.append("This clone is shallow, so git cannot tell where the older lines come from.")
    if target.lines and not checkout:
        remarks.append("Without git, which turn wrote a line is not known. These changed the file.")

    def uncommitted() -> Iterator[Reason]:
        unsaved = _unsaved(record, target.path, blame.last_change(top, [target.path], "HEAD"))
        theirs, here = other_worktrees(checkout) if checkout else {}, Branches()
        changes = [
            (work, turn)
            for work, turn in unsaved
            if turn.branch not in theirs or here.of_turn(top, turn.time, turn.entries) == turn.branch
        ]
        changes.sort(key=lambda change: -_bearing(change[1], target))
        remarks.append(_MAYBE_BY_HAND if changes else "No session recorded the changes that are not committed.")
        yield from _of_changes(changes, target, _NOT_COMMITTED)

    def committed() -> Iterator[Reason]:
        for (identity, path), count in counts:
            reasons = _of_commit(record, commits[identity], target._replace(path=path))
            if first := next(reasons, None):
                yield from (each._replace(lines=count) for each in chain([first], reasons))
            elif target.lines and len(remarks) < _MOST_NAMED:
                remarks.append(_unrecorded(record, commits[identity], path))

    shown: set[str] = set()
    for reason in chain(uncommitted() if any(key[0] == UNCOMMITTED for key in blamed) else (), committed()):
        shown.update([reason.turn, *(quote.turn for quote in reason.quotes)])
        yield reason
    if not target.lines or not checkout:
        others = ((work, turn) for work, turn in record.turns(file_key(target.path)) if turn.id not in shown)
        yield from _of_changes(others, target, _CHANGED)


def _of_merge(record: Record, commit: Commit) -> Iterator[Reason]:
    """A merge has the reasons of the commits that it brought in. Any other commit has its own."""
    brought = blame.brought_in(record.project.top, commit)[-_MOST_COMMITS:]
    record.look_up(key for each in (commit, *brought) for key in keys_of(each))
    reasons = (reason for each in reversed(brought) for reason in _of_commit(record, each, Target()))
    first = next(reasons, None)
    return chain([first], reasons) if first else _of_commit(record, commit, Target())


def _of_commit(record: Record, commit: Commit, target: Target) -> Iterator[Reason]:
    """With a path, only the turns that changed that file are quoted, if there are any."""
    changed = cache(partial(blame.changed_by, record.project.top, commit))
    origins = origins_of(record, commit, changed)
    stretches = [
        (each, _since_previous(record, commit, each.changes_to({target.path} if target.path else changed())))
        for each in origins
    ]
    edited = [(origin, steps) for origin, steps in stretches if steps]
    if target.path and len(origins) > 1 and not edited:  # a squash, with a part that nobody recorded
        origins = []
    if target.path:  # a script may have changed it. Then the turns that changed the commit's other files come closest
        stretches = edited or [(origin, origin.changes_to(changed())) for origin in origins]
    for origin, steps in stretches:
        subject = origin.deed.text if stands(origin.work, origin.turn, origin.deed) else ""
        said = _quoted(origin, steps or [(origin.deed, origin.turn)], target)
        quoted = {quote.turn for quote in said}
        others = list(dict.fromkeys(turn.id for _, turn in steps if turn.id not in quoted))
        reason = _reason(origin.work, origin.turn, origin.found_by, said)
        part = next(part for part in parts_of(origin.turn) if any(each is origin.deed for each in part.entries))
        yield reason._replace(branch=part.branch, commit=commit.id, subject=subject, other_turns=others)
    if origins and not edited:  # one session may commit what another has left
        paths = [target.path] if target.path else sorted(changed())[:_MOST_COMMITS]
        record.look_up(map(file_key, paths))
        known = (path for path in paths if record.deeds(file_key(path)))
        for path in islice(known, _MOST_NAMED):
            previous = blame.last_change(record.project.top, [path], f"{commit.id}^")
            until = min(origins[0].turn.time, after(commit.written))
            if changes := list(islice(_unsaved(record, path, previous, until), _MOST_TURNS)):
                yield from _of_changes(changes, target._replace(path=path), _CHANGED)
                break


def _since_previous(record: Record, commit: Commit, changes: list[Step]) -> list[Step]:
    """Without those that the user had already committed by hand, which the session does not show."""
    paths = sorted({entry.text for entry, _ in changes if not is_outside(entry.text)})[:_MOST_COMMITS]
    if not paths or changes[0][1] is changes[-1][1]:
        return changes
    previous = blame.last_change(record.project.top, paths, f"{commit.id}^")
    since = previous.written if previous and previous.author == commit.author else ""
    return [(entry, turn) for entry, turn in changes if turn.time >= since] or changes


def _unsaved(record: Record, path: str, last: Commit | None, until: str = END_OF_TIME) -> Iterator[tuple[Work, Turn]]:
    """The user's turns that changed a file after its `last` commit, and that were not reverted; the latest first."""
    checkout = record.project.checkout
    branch = current_branch(checkout) if checkout else ""
    made = origins_of(record, last, lambda: {path}) if last else []
    saved = {id(entry) for origin in made for entry, _ in origin.before}
    since = min([last.committed, *(origin.turn.time for origin in made[-1:])]) if last else ""
    for work, turn in islice(record.turns(file_key(path), since, until), _MOST_UNSAVED):
        steps = [entry for entry, _ in steps_of(work.turns[work.turns.index(turn) :])]
        last_place = max(at for at, entry in enumerate(turn.entries) if entry[:2] == (FILE, path))
        later = steps[max(last_place - 2, 0) :]  # a revert comes just before the change that it makes
        is_reverted = any(entry.kind == REVERT and path in entry.text.split() for entry in later)
        is_elsewhere = turn.branch != branch and any(entry.kind == COMMIT for entry in steps[last_place:])
        if not (id(steps[last_place]) in saved or is_reverted or is_elsewhere or turn.id in work.teammates):
            yield work, turn


def _unrecorded(record: Record, commit: Commit, path: str) -> str:
    """People commit by hand what an agent wrote. That cannot be seen, so the turns are only named."""
    previous = blame.last_change(record.project.top, [path], f"{commit.id}^")
    turns = [turn.id for _, turn in islice(_unsaved(record, path, previous, after(commit.written)), _MOST_NAMED)]
    near = f" Between it and the one before, these turns changed the file: {', '.join(turns)}." if turns else ""
    other_parts = origins_of(record, commit, partial(blame.changed_by, record.project.top, commit))
    what = "this part of commit" if other_parts else "commit"
    return f"No session recorded {what} {commit.id[:7]}, of {clock.local_day(commit.written)}.{near}"


def _of_changes(changes: Iterable[tuple[Work, Turn]], target: Target, found_by: str) -> Iterator[Reason]:
    for work, turn in changes:
        yield _reason(work, turn, found_by, quotes.exchange(work, turn, turn.entries, _focus(target)))


def _quoted(origin: Origin, changes: Sequence[Step], target: Target) -> list[Quote]:
    """Of the turns that best name the lines, then the busiest. Of one with several commits, what led to this one."""
    counts, before = Counter(turn.id for _, turn in changes), origin.before
    ranks = {turn.id: (_bearing(turn, target), counts[turn.id]) for turn in origin.work.turns if turn.id in counts}
    best = sorted(ranks, key=ranks.__getitem__, reverse=True)[:_MOST_TURNS]
    chosen = [each for each in best if ranks[each][0] * 2 >= ranks[best[0]][0]]
    start = next((at for at, (entry, _) in enumerate(before) if entry is changes[0][0]), len(before))
    start = max((at for at, (entry, _) in enumerate(before[:start]) if entry.kind == COMMIT), default=0)
    found: list[Quote] = []
    for turn in (each for each in origin.work.turns if each.id in chosen):
        said = [entry for entry, own in before[start:] if own is turn]
        found += quotes.exchange(origin.work, turn, [*said, *turn.entries[-3:]], _focus(target, origin.deed.text))
    return list(dict.fromkeys(found))


def _bearing(turn: Turn, target: Target) -> int:
    """How many terms of the lines that were asked about are in what was said."""
    terms = telling_terms(target.text[:_FOCUS_CHARS])
    return len(terms and terms & telling_terms(" ".join(entry.text for entry, _ in entries([turn], *PROSE_KINDS))))


def _focus(target: Target, subject: str = "") -> frozenset[str]:
    return telling_terms(f"{subject} {os.path.basename(target.path)} {target.text}"[:_FOCUS_CHARS])


def _reason(work: Work, turn: Turn, found_by: str, said: list[Quote]) -> Reason:
    teammate = work.teammates.get(turn.id, "")
    return Reason(turn.session, turn.id, turn.time, turn.agent, turn.branch, teammate, found_by, said)
