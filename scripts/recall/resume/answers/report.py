"""What was done in a stretch of time, by thread, as Markdown that can be pasted into a standup."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from recall.base import Progress, clock
from recall.base.errors import RecallError
from recall.base.turn import COMMIT, PULL_REQUEST, Turn, entries, labelled
from recall.git.checkout import current_branch, is_feature_branch
from recall.history.read import turns_at
from recall.resume.answers import branch as on_branch
from recall.resume.answers.branch import Branch
from recall.resume.answers.record import Record, stands
from recall.resume.choice import why_open
from recall.resume.current import current
from recall.resume.repository import MERGED, Repository, look_at
from recall.resume.thread import SCRIPTED, Thread
from recall.resume.threads import out_of_view
from recall.search.index.deeds import ANY, SAVED, branch_key
from recall.search.index.query import filters_of
from recall.store.opening import locked
from recall.store.project import Project
from recall.text.lines import code, inert, one_line

_MOST_COMMITS = 3  # that the text names for one thread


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
    """The times are as a person gives them. Without `since` it covers a week, or all of the branch."""
    if branch == "HEAD" and project.checkout:
        branch = current_branch(project.checkout) or branch
    if not since and not branch:
        end = clock.to_epoch(clock.parse_until(until or clock.now()))
        since = clock.from_epoch(max(end - 7 * 24 * 3600, 0))
    limits = filters_of("", "", since, "", until)
    record, key = Record(project, progress), branch_key(branch) if branch else ANY
    record.look_up([key, SAVED], limits.since, limits.until)
    if not (ids := {deed.turn for deed in record.deeds(key)}):
        if branch and not since and not until:
            raise RecallError(f"No session recorded work on the branch {branch[:200]!r}", "Give its name in full.")
        return Report(limits.since, limits.until, [], None)
    saving = ids & {deed.turn for deed in record.deeds(SAVED)}
    with locked(project):
        places = record.reader.catalog.places_of(ids)
        saved = {turn.id: turn for turn in turns_at(project, (p for p in places if p.header.turn.id in saving))}
    turns = {place.header.turn.id: place.header.turn for place in places} | saved
    threads = _with_threads(project, sorted(turns.values(), key=lambda turn: turn.time), progress)
    repository = look_at(project, [thread for thread, _ in threads])
    items = [_item(record, thread, own, repository) for thread, own in threads]
    items.sort(key=lambda item: (item.teammate, item.time))
    return Report(limits.since, limits.until, items, on_branch.gathered(record, branch) if branch else None)


def as_json(found: Report) -> dict[str, object]:
    threads = [item._asdict() for item in found.threads]
    return {**found._asdict(), "threads": threads, "branch": found.branch and on_branch.as_json(found.branch)}


def markdown(found: Report) -> str:
    last = clock.from_epoch(clock.to_epoch(found.until) - 1) if found.until else clock.now()
    days = dict.fromkeys(map(clock.local_day, filter(None, (found.since, last))))
    span = " to ".join(days) if found.since else f"up to {clock.local_day(last)}"
    if found.branch:
        return on_branch.markdown(found.branch)
    if not found.threads:
        return f"No work was recorded ({span})."
    return "\n".join([f"# Work, {span}", "", *map(inert, (line for item in found.threads for line in _lines(item)))])


def _lines(item: Item) -> Iterator[str]:
    branch = code(item.branch) if is_feature_branch(item.branch) else ""
    yield f"- {item.title} ({', '.join(filter(None, (labelled(item.teammate), item.state, branch)))})"
    subjects = [one_line(each["subject"] or each["hash"], 80) or "one without a subject" for each in item.commits]
    more = f"; and {len(subjects) - _MOST_COMMITS} more" if subjects[_MOST_COMMITS:] else ""
    if subjects:
        yield f"  - Committed: {'; '.join(subjects[:_MOST_COMMITS])}{more}"
    if item.pull_requests:
        yield f"  - Pull request{'s' if item.pull_requests[1:] else ''}: {', '.join(item.pull_requests)}"


def _with_threads(project: Project, turns: list[Turn], progress: Progress | None) -> list[tuple[Thread, list[Turn]]]:
    """Those that `resume` knows keep their title and state here. Greetings, and scripts that did no work, are left out."""
    threads = list(current(project, progress).threads)
    known = {session for thread in threads for session in thread.sessions}
    threads += out_of_view(project, {turn.session for turn in turns} - known, progress)
    starts: dict[str, list[tuple[str, int]]] = {}
    for place, thread in enumerate(threads):
        for session, start, _ in thread.parts:
            starts.setdefault(session, []).append((start, place))
    own: dict[int, list[Turn]] = {}
    for turn in turns:
        if parts := starts.get(turn.session):
            own.setdefault(max((each for each in parts if each[0] <= turn.time), default=min(parts))[1], []).append(
                turn
            )
    return [(threads[at], each) for at, each in own.items() if threads[at].weight > SCRIPTED or threads[at].worked]


def _item(record: Record, thread: Thread, turns: Sequence[Turn], repository: Repository) -> Item:
    deeds = list(entries(turns, COMMIT, PULL_REQUEST))
    if deeds and record.reader.marks:
        deeds = [(entry, turn) for entry, turn in deeds if stands(record.reader.whole(turn.session), turn, entry)]
    is_merged = repository.fates.get(thread.id) == MERGED
    return Item(
        id=thread.id,
        title=thread.title,
        state="merged" if is_merged else why_open(thread, repository) or "finished",
        time=turns[-1].time,
        branch=turns[-1].branch,
        teammate=thread.teammate,
        sessions=list(dict.fromkeys(turn.session for turn in turns)),
        commits=on_branch.commits_in(entry for entry, _ in deeds),
        pull_requests=on_branch.pull_requests_in(entry for entry, _ in deeds),
    )
