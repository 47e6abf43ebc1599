"""Cutting the events of a Copilot CLI session into turns. Those of its subagents are among them."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from recall.agents.codex import patched_files
from recall.agents.copilot import NAME, OWN_COMMAND, shell_result
from recall.agents.entries import INTERRUPTION, OVERSIZED_ROW, Entries, TurnList, changed_file
from recall.agents.json_rows import (
    OVERSIZED,
    Row,
    first_row,
    first_text,
    object_at,
    objects_at,
    path_at,
    read_rows,
    text_at,
    time_at,
)
from recall.agents.outcome import command_entries, delegated_work, has_failed
from recall.agents.protocol import RawTurn
from recall.agents.speakers import from_user, mid_turn
from recall.base.turn import ANSWER, BACKGROUND, COMMAND, PLAN, REPLY, REPORT, Entry

_HEADLESS = "You are running in non-interactive mode"  # in the system prompt, and marked nowhere else
_SHELLS = ("bash", "powershell", "local_shell")
_EDITORS = ("create", "edit", "str_replace", "insert")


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
            turn.items.clear()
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
            self._see_work(row, data, self.found.turns[-1], is_delegated=is_delegated)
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
            self.found.turns[-1].add(*mid_turn(said))
        elif said:
            self._open(position, row, said)

    def _see_work(self, row: Row, data: Row, entries: Entries, *, is_delegated: bool) -> None:
        kind, key = row.get("type"), text_at(data, "toolCallId")
        if kind in ("tool.execution_start", "tool.user_requested"):
            self._calls[key] = data
        elif kind == "tool.execution_complete":
            own = Entries(entries)
            _add_call(own, self._calls.pop(key, {}), data, self.found.folder, self._running)
            entries.add(*(delegated_work(own.items) if is_delegated else own.items))
        elif kind == "permission.completed" and "by-user" in text_at(decision := object_at(data, "result"), "kind"):
            call = self._calls.get(key, {})
            target = first_text(object_at(call, "arguments"), "path", "command")
            entries.add_rejection(text_at(decision, "feedback"), text_at(call, "toolName"), target)
        elif is_delegated:
            if kind == "assistant.message" and not data.get("toolRequests"):
                is_awaited = text_at(data, "parentToolCallId") in self._calls
                entries.add_text(REPORT, text_at(data, "content"), "" if is_awaited else BACKGROUND)
        elif kind in ("assistant.message", "session.task_complete"):
            if self._has_stopped:  # and a hook or a notification has made it go on
                entries.add_nudge()
            self._has_stopped = data.get("toolRequests") == [] and not data.get("chunkCount")
            entries.add_text(REPLY, first_text(data, "content", "summary"))
        elif kind == "abort":
            entries.add(INTERRUPTION)
            self._calls = {}
        elif kind == "session.error":
            entries.add_error(text_at(data, "message"))
        elif row is OVERSIZED:
            entries.add(OVERSIZED_ROW)


def _add_call(entries: Entries, call: Row, ending: Row, folder: str, running: dict[str, str]) -> None:
    """`call` and `ending` are the data of its two events. `running` has the commands that were left so, by shell."""
    tool, arguments = text_at(call, "toolName"), object_at(call, "arguments")
    result = text_at(object_at(ending, "result"), "content")
    entries.see_output(result)
    if edits := objects_at(ending, "fileEdits"):  # also of a call that failed half-way
        entries.add(*(changed_file(text_at(each, "path"), deleted=each.get("kind") == "delete") for each in edits))
    elif ending.get("success") is not True:
        return
    elif tool in _SHELLS:
        output, code = shell_result(result)
        failed = has_failed(object_at(ending, "shellExecution").get("exitCode", code))
        entries.add(*command_entries(text_at(arguments, "command"), "" if failed is None else output, failed, folder))
        if failed is None and (shells := re.findall(r"shellId: ([^\s>]+)", result)):
            running[shells[-1]] = text_at(arguments, "command")
    elif tool in ("read_bash", "read_powershell"):  # which gives only what was printed since the last look
        output, code = shell_result(result)
        if code is not None and (command := running.pop(text_at(arguments, "shellId"), "")):
            ran = command_entries(command, output, code != 0, folder, is_cut=True)
            entries.add(*(entry for entry in ran if entry.kind == COMMAND))
    elif tool in _EDITORS or (tool == "str_replace_editor" and arguments.get("command") in _EDITORS):
        entries.add(changed_file(text_at(arguments, "path"), folder))
    elif tool == "apply_patch":
        changes = patched_files(text_at(call, "arguments") or text_at(arguments, "input"))
        entries.add(*(changed_file(path, folder, deleted=deleted) for path, deleted in changes))
    elif tool == "exit_plan_mode":
        entries.add_text(PLAN, text_at(arguments, "summary"))
    elif tool == "ask_user" and result.startswith(("User selected:", "User responded:")):
        entries.add(Entry(ANSWER, result.partition(":")[2].strip(), "", first_text(arguments, "message", "question")))
    else:
        entries.see_unknown_tool(tool, arguments, folder)
