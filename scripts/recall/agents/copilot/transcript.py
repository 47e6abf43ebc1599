"""Cutting the events of a Copilot CLI session into turns. Those of its subagents are among them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from recall.agents.copilot import NAME, OWN_COMMAND
from recall.agents.copilot.tools import add_call, rejection
from recall.agents.entries import INTERRUPTION, OVERSIZED_ROW, Entries
from recall.agents.json_rows import OVERSIZED, Row, first_row, object_at, path_at, read_rows, text_at, time_at
from recall.agents.outcome import delegated_work
from recall.agents.protocol import RawTurn
from recall.agents.speakers import from_user, mid_turn
from recall.agents.turn_list import TurnList
from recall.base.turn import BACKGROUND, CUT_SHORT, FAILED, REPLY, REPORT, Entry

_HEADLESS = "You are running in non-interactive mode"  # in the system prompt, and marked nowhere else


def read_header(path: str) -> Row:
    row = first_row(path)
    return object_at(row, "data") if row.get("type") == "session.start" else {}


def read_turns(path: str, offset: int = 0) -> Iterator[RawTurn]:
    """A rewind deletes events, so after one all turns are given: those that the history has besides are undone."""
    reader, seen = _Reader(read_header(path)), set()
    for position, row in read_rows(path, offset):
        if offset and _is_rewind(row):
            return read_turns(path)
        if (key := text_at(row, "id")) not in seen or not key:
            seen.add(key)
            reader.see(position, row)
    for turn in reader.found.turns:
        if turn.prompt.startswith(OWN_COMMAND):
            turn.entries.items.clear()
    return (raw._replace(is_complete_list=not offset) for raw in reader.found.raw_turns())


def _is_rewind(row: Row) -> bool:
    return row.get("type") == "session.info" and object_at(row, "data").get("infoType") == "rewind"


class _Reader:
    def __init__(self, header: Row) -> None:
        self._launched_in = path_at(object_at(header, "context"), "cwd")
        self.found = TurnList(NAME, text_at(header, "sessionId"), self._launched_in)
        self._calls: dict[str, Row] = {}
        self._running: dict[str, str] = {}
        self._is_headless = self._has_stopped = False

    def see(self, position: int, row: Row) -> None:
        kind, data = row.get("type"), object_at(row, "data")
        is_delegated = bool(row.get("agentId") or data.get("parentToolCallId"))
        if kind in ("session.resume", "session.context_changed") and not is_delegated:
            self.found.folder = path_at(object_at(data, "context") or data, "cwd") or self.found.folder
        elif kind == "system.message" and not is_delegated:
            self._is_headless = _HEADLESS in text_at(data, "content")
        elif kind == "user.message" and not is_delegated:
            self._see_user(position, row, data)
        elif _is_rewind(row) or (kind == "tool.user_requested" and not self._calls):
            self._open(position, row)  # a rewind's turn stays empty, and shows that the deleted ones came before
        if self.found.turns:
            self._see_work(row, data, self.found.turns[-1].entries, is_delegated=is_delegated)
        if kind == "assistant.turn_start" and self.found.turns:
            self.found.turns[-1].is_scripted |= self._is_headless

    def _open(self, position: int, row: Row, said: Sequence[Entry] = ()) -> None:
        """Only a reading from the start knows that the session has moved."""
        offset = position if self.found.folder == self._launched_in else 0
        self.found.open(text_at(row, "id"), time_at(row, "timestamp"), offset, said)
        self._calls, self._running = {}, {}

    def _see_user(self, position: int, row: Row, data: Row) -> None:
        words = text_at(data, "content").strip() or ("[image]" if data.get("attachments") else "")
        source = text_at(data, "source") or "user"
        said = from_user(words, None if source == "user" else False)
        if data.get("isAutopilotContinuation") or not source.startswith(("user", "schedule")):
            return  # a skill's text, or a hook's reason to go on
        if data.get("delivery") == "steering" and self.found.turns:
            self.found.turns[-1].entries.add(*mid_turn(said))
        elif said:
            self._open(position, row, said)

    def _see_work(self, row: Row, data: Row, entries: Entries, *, is_delegated: bool) -> None:
        kind, key = row.get("type"), text_at(data, "toolCallId")
        if kind in ("tool.execution_start", "tool.user_requested"):
            self._calls[key] = data
        elif kind == "tool.execution_complete":
            own = Entries(entries)
            add_call(own, self._calls.pop(key, {}), data, self.found.folder, self._running)
            entries.add(*(delegated_work(own.items) if is_delegated else own.items))
        elif kind == "permission.completed":
            entries.add(*rejection(self._calls.get(key, {}), object_at(data, "result")))
        elif is_delegated:
            if kind == "assistant.message" and not data.get("toolRequests"):
                is_awaited = text_at(data, "parentToolCallId") in self._calls
                entries.add_text(REPORT, text_at(data, "content"), "" if is_awaited else BACKGROUND)
        elif kind in ("assistant.message", "session.task_complete"):
            if self._has_stopped:  # and a hook or a notification has made it go on
                entries.add_nudge()
            self._has_stopped = data.get("toolRequests") == [] and not data.get("chunkCount")
            entries.add_text(REPLY, text_at(data, "content") or text_at(data, "summary"))
        elif kind == "abort":
            entries.add(INTERRUPTION)
            self._calls = {}
        elif kind == "session.error":
            entries.add(Entry(CUT_SHORT, text_at(data, "message"), FAILED))
        elif row is OVERSIZED:
            entries.add(OVERSIZED_ROW)
