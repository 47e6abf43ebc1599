"""What the subagents of one turn did and reported.

Their rows are in files of their own, which are read when the report arrives. Some versions also put them in the
session's transcript as they happen.
"""

from __future__ import annotations

import os

from recall.agents.claude_code.tools import background_failure_in, see_calls
from recall.agents.claude_code.user_text import element, said_in
from recall.agents.entries import Entries
from recall.agents.json_rows import Row, content_at, object_at, read_rows, text_at
from recall.agents.listing import paths_in
from recall.agents.outcome import delegated_work
from recall.base.turn import BACKGROUND, REPORT, Entry

_TRAILER = "\nagentId: "  # how to resume it, and what it cost
_LAUNCHED = "Async agent launched"


class Subagents:
    def __init__(self, entries: Entries, transcript: str) -> None:
        self._entries, self._transcript = entries, transcript
        self._calls: dict[str, Row] = {}
        self._seen_inline: set[str] = set()
        self._notified: set[tuple[str, str]] = set()

    def see_inline(self, row: Row) -> None:
        data, done = object_at(row, "data"), Entries(self._entries)
        see_calls(done, self._calls, {**row, **object_at(data, "message")}, self._transcript)
        self._seen_inline.add(text_at(data or row, "agentId"))
        self._entries.add(*delegated_work(done.items))

    def see_result(self, row: Row, result: Row) -> None:
        details = object_at(row, "toolUseResult")
        report = content_at(details, "content") or content_at(result, "content").partition(_TRAILER)[0]
        if not details.get("isAsync") and not report.startswith(_LAUNCHED):
            self._add(row, text_at(details, "agentId"), Entry(REPORT, "" if result.get("is_error") else report.strip()))

    def see_notification(self, row: Row, text: str) -> None:
        """Add each report once, though it is filed both when it is queued and when it is delivered."""
        for notification in text.split("<task-notification>")[1:]:
            agent, report = element(notification, "task-id"), element(notification, "result")
            if agent and (agent, report) not in self._notified:
                self._notified.add((agent, report))
                self._add(row, agent, Entry(REPORT, report, BACKGROUND))
                self._entries.add_failure(background_failure_in(notification, agent, self._transcript))

    def _add(self, row: Row, agent: str, report: Entry) -> None:
        if agent not in self._seen_inline and (path := _file_of(agent, self._transcript)):
            self._entries.add(*delegated_work(self._last_run(path, text_at(row, "timestamp"))))
        self._entries.add_text(REPORT, report.text, report.status)

    def _last_run(self, path: str, time: str, depth: int = 0) -> list[Entry]:
        """The entries of the subagent's last run before `time`. It may have been given more to do since."""
        done, has_reported = Entries(self._entries), False
        calls: dict[str, Row] = {}
        for _, row in read_rows(path):
            text = content_at(object_at(row, "message"), "content")
            if row.get("type") == "assistant":
                has_reported = bool(text)
            elif row.get("type") != "user":
                continue
            elif has_reported and said_in(text, {}):
                if text_at(row, "timestamp") > time:
                    break
                done, has_reported = Entries(self._entries), False
            see_calls(done, calls, row, self._transcript)
            own_agent = text_at(object_at(row, "toolUseResult"), "agentId")
            if depth < 3 and (own_file := _file_of(own_agent, self._transcript)):
                done.add(*self._last_run(own_file, time, depth + 1))
        return done.items


def _file_of(agent: str, transcript: str) -> str:
    """A subagent's transcript, or "". A fork's earlier subagents are in the folder of the session it came from."""
    if not agent.replace("-", "").replace("_", "").isalnum():
        return ""
    folder, name = os.path.dirname(transcript) or ".", f"agent-{agent}.jsonl"
    sessions = [transcript.removesuffix(".jsonl"), *paths_in(folder)]
    paths = [*(os.path.join(session, "subagents", name) for session in sessions), os.path.join(folder, name)]
    return next(filter(os.path.isfile, paths), "")
