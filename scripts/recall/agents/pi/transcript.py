"""Cutting one of pi's session files into turns. Its rows form a tree, and the conversation ends at the last."""

from __future__ import annotations

import re
from collections.abc import Iterator

from recall.agents.entries import INTERRUPTION, OVERSIZED_ROW, Entries, TurnList, changed_file
from recall.agents.json_rows import (
    OVERSIZED,
    Row,
    content_at,
    first_row,
    object_at,
    objects_at,
    path_at,
    read_rows,
    text_at,
    time_at,
)
from recall.agents.outcome import command_entries, has_failed
from recall.agents.pi import NAME
from recall.agents.protocol import RawTurn
from recall.agents.speakers import from_user, mid_turn
from recall.base.turn import RENAMED, REPLY, TITLE

_SKILL = r'(?s)\A<skill name="([^"]+)" location="[^"]+">\n.*?\n</skill>\s*'
# A text file ends at the last closing line before the next file or the message, since it may hold such lines itself.
_ATTACHED = r'(?sm)^<file name="([^"\n]+)">(?:\n.*?\n</file>\n(?=<file name=|(?!.*^</file>$))|.*?</file>\n)'


def read_header(path: str) -> Row:
    row = first_row(path)
    return row if row.get("type") == "session" and text_at(row, "id") and "cwd" in row else {}


def read_turns(path: str, offset: int = 0) -> Iterator[RawTurn]:
    """Earlier turns are given too, if one of them may have been undone since."""
    reader = _Reader(read_header(path))
    for position, row in read_rows(path, offset):
        reader.see(position, row)
    if reader.has_branched and offset:
        return read_turns(path)
    if reader.has_branched:
        reader.mark_undone()
    return reader.found.raw_turns()


class _Reader:
    def __init__(self, header: Row) -> None:
        self.found = TurnList(NAME, text_at(header, "id"), path_at(header, "cwd"))
        self.has_branched = False
        self._parents: dict[str, str] = {}
        self._leaf = ""
        self._calls: dict[str, Row] = {}
        self._busy_until = ""  # when the latest tool call ended, unless the model has spoken since
        self._has_stopped = False

    def see(self, position: int, row: Row) -> None:
        key, time, message = text_at(row, "id"), time_at(row, "timestamp"), object_at(row, "message")
        is_branch = self._follow(row)
        if message.get("role") == "user":
            self._see_user(key, time, position, message)
        elif message.get("role") == "bashExecution":
            entries, output = self.found.open(key, time, position), text_at(message, "output")
            entries.see_output(output)
            if not message.get("excludeFromContext"):  # `!!` keeps it from the model, and so from later ones too
                command, failed = text_at(message, "command"), has_failed(message.get("exitCode"))
                is_cut = message.get("truncated") is True
                entries.add(*command_entries(command, output, failed, self.found.folder, is_cut=is_cut))
        elif is_branch:
            self.found.open(key, time)
        if message.get("role") == "assistant":
            self._see_assistant(self.found.current(key, time), message)
        elif message.get("role") == "toolResult":
            self._see_result(self.found.current(key, time), message)
            self._busy_until = time
        elif self.found.turns:
            self._see_other(row)

    def mark_undone(self) -> None:
        standing, key = set(), self._leaf
        while key in self._parents and key not in standing:
            standing.add(key)
            key = self._parents[key]
        is_known = not key  # where a damaged row breaks the line, nothing is known of the turns before it
        for turn in self.found.turns:
            is_known = is_known or turn.key in standing
            turn.is_undone = is_known and turn.key not in standing

    def _follow(self, row: Row) -> bool:
        """Note a row's place in the tree. True if the user went back to put it there."""
        if "parentId" not in row:
            return False
        key, parent, before = text_at(row, "id"), text_at(row, "parentId"), self._leaf
        self._parents[key], self._leaf = parent, key
        is_branch = before not in ("", parent)
        self.has_branched |= is_branch
        return is_branch

    def _see_user(self, key: str, time: str, position: int, message: Row) -> None:
        text = content_at(message, "content")
        words = re.sub(_ATTACHED, r"@\1 ", re.sub(_SKILL, r"/skill:\1 ", text)).strip() or "[image]"
        if "" < time_at(message, "timestamp") <= self._busy_until:
            self.found.current(key, time).add(*mid_turn(from_user(words)))
        else:
            self.found.open(key, time, position, from_user(words))
        if words != text:
            self.found.turns[-1].see_output(text)

    def _see_assistant(self, entries: Entries, message: Row) -> None:
        if self._has_stopped:  # and an extension has made it go on
            entries.add_nudge()
        self._busy_until, self._has_stopped = "", message.get("stopReason") == "stop"
        entries.add_text(REPLY, content_at(message, "content"))
        blocks = objects_at(message, "content")
        self._calls = {text_at(block, "id"): block for block in blocks if block.get("type") == "toolCall"}
        if message.get("stopReason") == "aborted":
            entries.add(INTERRUPTION)
        elif message.get("stopReason") == "error":
            entries.add_error(text_at(message, "errorMessage"))

    def _see_result(self, entries: Entries, message: Row) -> None:
        entries.see_output(content_at(message, "content"))
        output = next((text_at(block, "text") for block in objects_at(message, "content")), "")  # a hint may follow
        call = self._calls.pop(text_at(message, "toolCallId"), {})
        is_cut = object_at(object_at(message, "details"), "truncation").get("truncated") is True
        self._add_call(entries, call, output, is_error=message.get("isError") is True, is_cut=is_cut)
        for inner in objects_at(object_at(message, "nestedCalls"), "calls"):  # made by a script, and without output
            self._add_call(entries, inner, text_at(inner, "error"), is_error=inner.get("status") != "ok", is_cut=True)

    def _add_call(self, entries: Entries, call: Row, output: str, *, is_error: bool, is_cut: bool) -> None:
        tool, arguments, folder = text_at(call, "name"), object_at(call, "arguments"), self.found.folder
        if tool in ("edit", "write") and not is_error:
            entries.add(changed_file(text_at(arguments, "path").removeprefix("@"), folder))
        elif tool in ("bash", "powershell"):
            printed, has_code, _ = output.rpartition("Command exited with code ") if is_error else (output, "", "")
            failed = True if has_code else None if is_error else False  # without a code it was stopped, or never ran
            entries.add(*command_entries(text_at(arguments, "command"), printed, failed, folder, is_cut=is_cut))
        elif not is_error:
            entries.see_unknown_tool(tool, arguments, folder)

    def _see_other(self, row: Row) -> None:
        turn = self.found.turns[-1]
        if row.get("type") == "session_info":
            turn.add_text(TITLE, text_at(row, "name"), RENAMED)
        elif row.get("customType") == "recall" and object_at(row, "data").get("scripted"):
            turn.is_scripted = True
        elif row is OVERSIZED:
            turn.add(OVERSIZED_ROW)
