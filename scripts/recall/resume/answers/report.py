"""What was done in a stretch of time, by thread, as Markdown that can be pasted into a standup."""

from __future__ import annotations

import re
import time
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from recall.base import Progress, clock
from recall.base.errors import RecallError
from recall.base.turn import COMMAND, COMMIT, PULL_REQUEST, Statement, Turn, entries, labelled
from recall.digest.title import pull_request_title
from recall.git import blame
from recall.git.checkout import is_feature_branch
from recall.git.refs import current_branch
from recall.history.read import turns_at
from recall.resume.answers import branch as on_branch
from recall.resume.answers.branch import Branch
from recall.resume.answers.origins import keys_of
from recall.resume.answers.parts import commits_in, pull_requests_in, standing_parts
from recall.resume.answers.record import Record
from recall.resume.choice import why_open
from recall.resume.current import current
from recall.resume.repository import TRUNK_REFS, Repository, look_at
from recall.resume.thread import SCRIPTED, Thread
from recall.resume.threads import out_of_view
from recall.search.index.deeds import ANY, END_OF_TIME, NAMED, SAVED, keys_of_entry
from recall.search.index.query import filters_of
from recall.store.opening import locked
from recall.store.project import Project
from recall.text.lines import code, inert, one_line
from recall.text.similarity import telling_terms

_DAYS = {"day": 1, "week": 7, "month": 30, "year": 365}
_MOST_COMMITS = 3  # that the text names for one thread

_Share = tuple[Thread, list[Turn]]  # a thread, with those of its turns that are reported


class Item(NamedTuple):
    id: str
    title: str
    state: str
    time: str  # of its latest turn among those reported
    branch: str
    teammate: str
    sessions: list[str]
    commits: list[dict[str, str]]  # each a hash and a subject, oldest first
    pull_requests: list[str]


class Report(NamedTuple):
    since: str
    until: str
    threads: list[Item]  # the user's first, and the oldest first
    branch: Branch | None


def report(project: Project, since: str, until: str, branch: str, progress: Progress | None = None) -> Report:
    """The times are as a person gives them. Without `since` it covers a week, or all of a feature branch."""
    if branch == "HEAD" and project.checkout:
        branch = current_branch(project.checkout) or branch
    if not since and not is_feature_branch(branch):
        end = clock.to_epoch(clock.parse_until(until or clock.now()))
        since = clock.from_epoch(max(end - 7 * 24 * 3600, 0))
    limits = filters_of("", "", _as_age(since), "", until)
    span = limits.since, limits.until or END_OF_TIME
    record, found = Record(project, progress), None
    if branch:
        found, parts = on_branch.gathered(record, branch, *span)
        if not parts and not since and not until:
            raise RecallError(f"No session recorded work on the branch {branch[:200]!r}", "Give its name in full.")
    else:
        record.look_up([ANY, SAVED, NAMED], {ANY: span, SAVED: span})
        parts = standing_parts(record, _turns(record))
    if not parts:
        return Report(limits.since, limits.until, [], None)
    threads = _with_threads(project, parts, progress)
    repository = look_at(project, [thread for thread, _ in threads])
    commits = blame.since(project.top, parts[0].time, *TRUNK_REFS) if project.checkout else []
    landed = {key: each.committed for each in reversed(commits) for key in keys_of(each)}
    items = [_item(record, *work, repository, landed) for work in _by_branch(threads, repository)]
    return Report(limits.since, limits.until, sorted(items, key=lambda item: (item.teammate, item.time)), found)


def as_json(found: Report) -> dict[str, object]:
    threads = [item._asdict() for item in found.threads]
    return {**found._asdict(), "threads": threads, "branch": found.branch and on_branch.as_json(found.branch)}


def markdown(found: Report) -> str:
    if found.branch:
        return on_branch.markdown(found.branch)
    last = clock.from_epoch(clock.to_epoch(found.until) - 1) if found.until else clock.now()
    days = dict.fromkeys(map(clock.local_day, filter(None, (found.since, last))))
    span = " to ".join(days) if found.since else f"up to {clock.local_day(last)}"
    if not found.threads:
        return f"No work was recorded ({span})."
    return "\n".join([f"# Work, {span}", "", *map(inert, (line for item in found.threads for line in _lines(item)))])


def _lines(item: Item) -> Iterator[str]:
    branch = code(item.branch) if is_feature_branch(item.branch) else ""
    yield f"- {item.title} ({', '.join(filter(None, (labelled(item.teammate), item.state, branch)))})"
    subjects = [one_line(each["subject"] or each["hash"], 80) for each in item.commits]
    more = f"; and {len(subjects) - _MOST_COMMITS} more" if subjects[_MOST_COMMITS:] else ""
    if subjects and not (subjects == [item.title] and item.pull_requests):
        yield f"  - Committed: {'; '.join(subjects[:_MOST_COMMITS])}{more}"
    if item.pull_requests:
        first, *others = item.pull_requests
        others = [each.replace(first.rpartition("/")[0] + "/", "#") if "/" in first else each for each in others]
        yield f"  - Pull request{'s' if others else ''}: {', '.join([first, *others])}"


def _as_age(when: str) -> str:
    """Such as "14d" for "last 2 weeks". Only a report can afford to read a time so loosely."""
    words, now = when.strip().lower().removeprefix("since "), time.localtime()
    if span := re.fullmatch(r"(?:last |past )?(\d{0,4}) *(day|week|month|year)s?(?: ago)?", words):
        return f"{int(span[1] or 1) * _DAYS[span[2]]}d"
    back = {"this week": now.tm_wday, "this month": now.tm_mday - 1}.get(words)
    return words if back is None else clock.local_day(clock.from_epoch(time.time() - back * 24 * 3600))


def _turns(record: Record) -> list[Turn]:
    """Oldest first. Only those with a commit or a pull request are read; the others have no entries."""
    if not (ids := {deed.turn for deed in record.deeds(ANY)}):
        return []
    saving = {deed.turn for deed in record.deeds(SAVED)}
    with locked(record.project):
        places = record.reader.catalog.places_of(ids)
        saved = {turn.id: turn for turn in turns_at(record.project, (p for p in places if p.header.turn.id in saving))}
    turns = {place.header.turn.id: place.header.turn for place in places} | saved
    return sorted(turns.values(), key=lambda turn: turn.time)


def _with_threads(project: Project, turns: list[Turn], progress: Progress | None) -> list[_Share]:
    """Those that `resume` knows keep their title and state. Greetings are left out, and scripts that did no work."""
    threads = current(project, progress).threads
    places = _places(threads, turns)
    if missing := {turn.session for turn in turns if turn.id not in places}:
        threads = [*threads, *out_of_view(project, lambda session: session.id in missing, progress)]
        places = _places(threads, turns)
    own: dict[int, list[Turn]] = {}
    for turn in turns:
        # Only the end of a very long session is in a thread.
        holding = (at for at, thread in enumerate(threads) if turn.session in thread.sessions)
        own.setdefault(places[turn.id] if turn.id in places else next(holding, -1), []).append(turn)
    found = ((threads[at], each) for at, each in own.items() if at >= 0)
    return [(thread, each) for thread, each in found if thread.weight > SCRIPTED or thread.worked]


def _places(threads: list[Thread], turns: list[Turn]) -> dict[str, int]:
    """By a turn's id, the place of the first thread that holds it."""
    parts: dict[str, list[tuple[int, str, str]]] = {}
    for place, thread in reversed(list(enumerate(threads))):
        for session, start, end in thread.parts:
            parts.setdefault(session, []).append((place, start, end))
    return {t.id: place for t in turns for place, start, end in parts.get(t.session, ()) if start <= t.time <= end}


def _by_branch(threads: list[_Share], repository: Repository) -> list[tuple[Thread, str, list[Turn]]]:
    """What a thread saved on another branch joins that branch's thread, or stands alone."""
    homes = {(thread.teammate, thread.branch): thread for thread, _ in threads}
    found: dict[tuple[str, str], tuple[Thread, str, list[Turn]]] = {}
    for thread, parts in threads:
        saving = [part for part in parts if any(entries([part], COMMIT, PULL_REQUEST))]
        branches = [part.branch for part in saving if is_feature_branch(part.branch)]
        has_moved = branches and thread.branch not in branches and not why_open(thread, repository)
        own = branches[-1] if has_moved else thread.branch
        for place, part in enumerate(parts):
            later = (each.branch for each in parts[place:] if each.session == part.session)
            branch = next(filter(is_feature_branch, later), own) if part in saving else own
            home = thread if branch == thread.branch else homes.get((thread.teammate, branch), thread)
            found.setdefault((home.id, branch), (home, branch, []))[2].append(part)
    return [(thread, branch, sorted(own, key=lambda part: part.time)) for thread, branch, own in found.values()]


def _item(
    record: Record, thread: Thread, branch: str, parts: list[Turn], repository: Repository, landed: dict[str, str]
) -> Item:
    """`landed` tells when the trunk took in each commit and pull request, by its keys."""
    last = {entry.kind: (entry, part) for entry, part in entries(parts, COMMIT, PULL_REQUEST)}.values()
    since = max((part.time[:19] for entry, part in last if entry.kind == COMMIT), default="0")
    is_in = any(landed.get(key, "") >= since for entry, _ in last for key in keys_of_entry(entry))
    state = "merged" if is_feature_branch(branch) and is_in else "not merged"
    if branch == thread.branch and (state != "merged" or thread.unsaved):
        state = "merged" if thread.id in repository.merged else why_open(thread, repository) or "finished"
    return Item(
        id=thread.id,
        title=_title(record, thread, parts, is_apart=branch != thread.branch),
        state=state,
        time=parts[-1].time,
        branch=branch,
        teammate=thread.teammate,
        sessions=list(dict.fromkeys(part.session for part in parts)),
        commits=commits_in(parts),
        pull_requests=pull_requests_in(parts),
    )


def _title(record: Record, thread: Thread, parts: Sequence[Turn], *, is_apart: bool) -> str:
    """The one that the user gave, or its pull request's; or else the thread's, unless a commit says more."""
    names = [Statement(pull_request_title(entry.text), part.id) for entry, part in entries(parts, COMMAND)]
    subjects = [Statement(entry.text, part.id) for entry, part in entries(parts, COMMIT)]
    said = " ".join([thread.branch.replace("-", " "), *(each.text for each in subjects)])
    if subjects and (is_apart or "…" in thread.title or len(telling_terms(said) & telling_terms(thread.title)) < 2):
        names += [each for each in subjects if len(telling_terms(each.text)) > 2]
    if not is_apart and any(deed.turn == thread.title_turn for deed in record.deeds(NAMED)):
        return thread.title
    if record.reader.marks:
        names = list(filter(record.work(parts[-1].session).stands, names))
    return next((one_line(each.text, 80) for each in names if each.text), thread.title)
