"""Cutting a Codex rollout into turns."""

from __future__ import annotations

import os
from collections.abc import Iterator

from recall.agents.codex import NAME, is_scripted
from recall.agents.codex.task import Task
from recall.agents.json_rows import (
    Row,
    content_at,
    first_row,
    object_at,
    parse_object,
    path_at,
    read_rows,
    text_at,
    time_at,
)
from recall.agents.listing import paths_in
from recall.agents.outcome import delegated_work
from recall.agents.protocol import RENAMED_BY_CLIENT, RawTurn
from recall.agents.speakers import is_request
from recall.base import files
from recall.base.ids import stable_id
from recall.base.turn import ASIDE, BACKGROUND, RENAMED, REPORT, TITLE, Turn, is_automatic, last_reply
from recall.git.reflog import Branches

_STARTS = ("task_started", "turn_started")
# Codex numbers these turns from the start of each session.
_MIGRATED = "rollout-"
_IMPORTED = "external-import-turn-"
_SUBAGENT_NEWS = ("collab_waiting_end", "SubAgentActivity", "CollabAgentToolCall")
_DEEPEST = 3  # subagents of subagents


def read_turns(path: str, offset: int = 0) -> Iterator[RawTurn]:
    meta = read_meta(path)
    return iter(()) if is_subagent(meta) else read_rollout(path, meta, offset)


def read_meta(path: str) -> Row:
    """What the first line says of the session; empty if it says nothing. A later such line is a parent's."""
    row = first_row(path)
    return object_at(row, "payload") if row.get("type") == "session_meta" else {}


def is_subagent(meta: Row) -> bool:
    return meta.get("thread_source") == "subagent" or "subagent" in object_at(meta, "source")


def session_of(path: str, meta: Row) -> str:
    return text_at(meta, "id") or os.path.basename(path).partition(".jsonl")[0]


def read_rollout(path: str, meta: Row, offset: int = 0, *, is_latest: bool = True) -> Iterator[RawTurn]:
    """Earlier turns are given too, if one of them may have been undone since, or may have set the same goal.

    A revert goes on in a new rollout. `is_latest` spares the search for one.
    """
    session, branches, launched_in = session_of(path, meta), Branches(), path_at(meta, "cwd")
    tasks = _tasks(path, offset, launched_in) if offset else []
    if not offset or any(task.is_undone or task.goal for task in tasks):
        may_be_reverted = meta.get("history_base") or not is_latest
        tasks, offset = _through_reverts(path, meta) if may_be_reverted else _tasks(path, 0, launched_in), 0
    # An editor drives the SDK as a script does, and only a second prompt tells them apart.
    may_be_editor, prompts = "sdk" in text_at(meta, "originator"), 2 if offset else 0
    if last := next((task for task in reversed(tasks) if task.has_prompt and not task.is_muted), None):
        last.title = _indexed_name(path, session) or last.title
    began_on = text_at(object_at(meta, "git"), "branch")  # the rollout names no later branch
    for task in tasks:
        branch = branches.of_turn(task.folder, task.time, task.entries.items) or began_on
        identity, former_ids = _ids(task, session)
        # In a terminal only `/rename` names a thread. The apps do it by themselves.
        task.entries.add_text(TITLE, task.title, RENAMED if meta.get("source") == "cli" else "")
        entries = tuple(entry for entry in task.entries.items if not task.is_muted or entry.kind == ASIDE)
        prompts += is_request(entries)
        is_script = prompts < 2 if may_be_editor else is_scripted(meta)
        scripted = is_script or is_automatic(entries)
        turn = Turn(identity, session, NAME, task.time, branch, entries, scripted, task.is_undone, launched_in)
        is_copy = task.id.startswith(_IMPORTED)  # and copies are only ever judged all together
        start = 0 if is_copy or (may_be_editor and is_script) else task.offset
        # The reply is in the rollout before a hook is given it, so the hook's copy, markup and all, is never wanted.
        raw = RawTurn(turn, task.folder, start, task.id, is_waiting=True, former_ids=former_ids, is_copy=is_copy)
        yield raw._replace(shown=tuple(task.entries.shown))


def _through_reverts(path: str, meta: Row) -> list[Task]:
    """The tasks of a thread's rollouts up to this one. Each rollout undoes those before it from where it takes over."""
    from recall.agents.codex.subagents import rollouts_of

    found: list[Task] = []
    is_later = False
    for each, about in _in_order(path, meta, rollouts_of(session_of(path, meta), path)):
        end = object_at(about, "history_base").get("end_ordinal_exclusive")
        for task in found:
            task.is_undone = task.is_undone or (isinstance(end, int) and task.ordinal >= end)
            task.offset = task.offset if is_later else 0  # its place is in another file
        if not is_later:
            goal = next((task.goal for task in reversed(found) if task.goal and not task.is_undone), "")
            found += _tasks(each, 0, path_at(about, "cwd"), goal=goal)
        is_later = is_later or each == path
    return found


def _in_order(path: str, meta: Row, others: list[str]) -> list[tuple[str, Row]]:
    """A thread's rollouts with their first lines. Files that the user has renamed can be told only by those."""
    if not os.path.basename(path).startswith("rollout-"):
        others = paths_in(os.path.dirname(path) or ".", ".jsonl")
    metas = ((each, read_meta(each)) for each in (*others, path))
    own = ((each, about) for each, about in metas if about.get("id") == meta.get("id"))
    by_start = {text_at(about, "timestamp"): (each, about) for each, about in own}  # which leaves out copies
    return [by_start[start] for start in sorted(by_start)]


def _ids(task: Task, session: str) -> tuple[str, tuple[str, ...]]:
    """A turn's id, which is the same after `codex migrate-rollouts`, and those that release 1.0.0 gave it."""
    former = stable_id(NAME, task.id or f"{session} {task.offset}")
    if task.id.startswith(_IMPORTED):
        return stable_id(NAME, session, task.id), (former,)
    if task.id and not task.id.startswith(_MIGRATED):
        return former, ()
    return stable_id(NAME, session, task.opening or task.time), (former, RENAMED_BY_CLIENT) if task.id else (former,)


def _tasks(path: str, offset: int, folder: str, depth: int = 0, goal: str = "") -> list[Task]:
    """`goal` is the objective that was set before these tasks."""
    tasks: list[Task] = []
    migrated, waiting_goal = None, -1
    for position, row in read_rows(path, offset):
        payload = object_at(row, "payload")
        event = text_at(payload, "type") if row.get("type") == "event_msg" else ""
        item = text_at(object_at(payload, "item"), "type")
        # The oldest versions mark no start, so there each message of the user's is one.
        if event in _STARTS or (event == "user_message" and not (tasks and tasks[-1].is_running)):
            task = Task(text_at(payload, "turn_id"), time_at(row, "timestamp"), position, folder, event in _STARTS)
            task.see_start(row, payload)
            if waiting_goal >= 0:
                task.add_goal(goal)
                task.offset, waiting_goal = waiting_goal, -1
            # A migration also makes turns of rows that trail one, and those stay where they were.
            migrated = task if task.id.startswith(_MIGRATED) else None
            if not migrated:
                tasks.append(task)
        elif migrated and item == "UserMessage":
            tasks.append(migrated)
            migrated = None
        elif (objective := text_at(object_at(payload, "goal"), "objective").strip()) not in ("", goal):
            goal = objective  # it is filed again with each change of its status
            if not (tasks and tasks[-1].is_running):
                waiting_goal = position
            elif not payload.get("turnId"):  # or else the agent has set it
                tasks[-1].add_goal(goal)
        if not tasks:
            continue
        tasks[-1].see(row, payload, event)
        if event == "thread_rolled_back":
            _roll_back(tasks, payload.get("num_turns"))
        elif (item or event) in _SUBAGENT_NEWS or content_at(payload, "content").startswith("<subagent_notification>"):
            _add_delegated(tasks[-1], row, path, depth)
    return tasks


def _roll_back(tasks: list[Task], count: object) -> None:
    """Mark the last `count` turns as undone. Only those that the user opened are counted."""
    left = count if isinstance(count, int) else 0
    for task in reversed(tasks):
        if left > 0 and not task.is_undone:
            task.is_undone = True
            left -= 1 if task.has_prompt else 0


def _add_delegated(task: Task, row: Row, path: str, depth: int) -> None:
    """A subagent can be given more to do later, so only its last turn before this row counts."""
    from recall.agents.codex.subagents import finished_in, rollouts_of

    for thread, given in finished_in(object_at(row, "payload")):
        own_path = max(rollouts_of(thread, path), default="") if depth < _DEEPEST else ""
        own = _tasks(own_path, 0, task.folder, depth + 1) if own_path else []
        done = next((each.entries.items for each in reversed(own) if each.time <= time_at(row, "timestamp")), [])
        task.entries.shown += [line for each in own for line in each.entries.shown]
        report = last_reply(tuple(done)) or given
        if (thread, report) not in task.reported:
            task.reported.add((thread, report))
            task.entries.add(*delegated_work(done))
            task.entries.add_text(REPORT, report, BACKGROUND)


def _indexed_name(path: str, session: str) -> str:
    """A thread's latest name in `session_index.jsonl`, where newer versions keep them."""
    home, found, _ = path.replace("\\", "/").replace("/archived_sessions/", "/sessions/").rpartition("/sessions/")
    lines = files.read(f"{home}/session_index.jsonl").split(b"\n") if found else []
    rows = [parse_object(line) for line in lines if session.encode("utf-8", "replace") in line]
    return next((text_at(row, "thread_name") for row in reversed(rows) if row.get("id") == session), "")
