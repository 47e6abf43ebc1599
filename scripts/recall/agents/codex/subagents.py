"""Which of Codex's subagents have finished, and where their own rollouts are."""

from __future__ import annotations

import glob
import os

from recall.agents.json_rows import Row, content_at, first_text, object_at, objects_at, parse_object, text_at


def finished_in(payload: Row) -> list[tuple[str, str]]:
    """The thread and report of each subagent that has finished. The report is empty if only its rollout has it."""
    item = object_at(payload, "item")
    if item.get("type") == "SubAgentActivity":
        return [(text_at(item, "agent_thread_id"), "")] if item.get("kind") == "completed" else []
    text = content_at(payload, "content")
    notice = parse_object(text.removeprefix("<subagent_notification>").removesuffix("</subagent_notification>").strip())
    states = {
        first_text(notice, "agent_path", "agent_id"): notice.get("status"),
        **{text_at(each, "thread_id"): each.get("status") for each in objects_at(payload, "agent_statuses")},
        **object_at(item, "agents_states"),
    }
    reports = ((thread, text_at(object_at(states, thread), "completed")) for thread in states)
    return [(thread, report.strip()) for thread, report in reports if report]


def rollouts_of(thread: str, beside: str) -> list[str]:
    """The paths of a thread's rollouts. They may be under other days than the rollout that they are looked for from."""
    if not thread.replace("-", "").isalnum():
        return []
    folder, name = os.path.dirname(os.path.abspath(beside)), f"rollout-*{thread}*.jsonl*"
    days = os.path.join(glob.escape(folder.rpartition(f"{os.sep}sessions{os.sep}")[0] or folder), "sessions/*/*/*")
    return [path for place in (glob.escape(folder), days) for path in glob.glob(os.path.join(place, name))]
