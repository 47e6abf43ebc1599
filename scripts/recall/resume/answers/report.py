"""What was done in a stretch of time, by thread, as Markdown that can be pasted into a standup."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from recall.base import Progress, clock
from recall.base.errors import RecallError
from recall.base.turn import COMMIT, PULL_REQUEST, Turn, entries, labelled
from recall.git.checkout import is_feature_branch
from recall.git.refs import current_branch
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
    """The times are as a person gives them. Without `since` it covers a week, or all of a feature branch."""
    if branch == "HEAD" and project.checkout:
        branch = current_branch(project.checkout) or branch
    if not since and not is_feature_branch(branch):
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
    subjects = [one_line(each["subject"] or each["hash"], 80) for each in item.commits]
    more = f"; and {len(subjects) - _MOST_COMMITS} more" if subjects[_MOST_COMMITS:] else ""
    if subjects:
        yield f"  - Committed: {'; '.join(subjects[:_MOST_COMMITS])}{more}"
    if item.pull_requests:
        first, *others = item.pull_requests
        others = [each.replace(first.rpartition("/")[0] + "/", "#") if "/" in first else each for each in others]
        yield f"  - Pull request{'s' if others else ''}: {', '.join([first, *others])}"


def _with_threads(project: Project, turns: list[Turn], progress: Progress | None) -> list[tuple[Thread, list[Turn]]]:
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
        branch=thread.branch,
        teammate=thread.teammate,
        sessions=list(dict.fromkeys(turn.session for turn in turns)),
        commits=on_branch.commits_in(entry for entry, _ in deeds),
        pull_requests=on_branch.pull_requests_in(entry for entry, _ in deeds),
    )
