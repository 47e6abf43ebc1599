"""Cutting one of Gemini CLI's session files into turns.

The file is a log of changes to what the model is sent, so it also removes messages and repeats them under new ids.
Neither changes what happened: only a rewind does.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from itertools import islice

from recall.agents.entries import INTERRUPTION, OVERSIZED_ROW, Entries, TurnList, answer_to, changed_file
from recall.agents.gemini import EDITORS, NAME, SHELL, shell_result, typed_words
from recall.agents.json_rows import (
    OVERSIZED,
    Row,
    content_at,
    first_row,
    first_text,
    object_at,
    objects_at,
    parse_object,
    read_rows,
    text_at,
    time_at,
)
from recall.agents.outcome import command_entries, delegated_work
from recall.agents.protocol import RawTurn
from recall.agents.shell.steps import joined
from recall.agents.speakers import from_user
from recall.base import files
from recall.base.drives import native
from recall.base.turn import ASIDE, REPLY, REPORT, Entry

_OWN_WORDS = ("<session_context>", "System: Potential loop detected", "[System: You ")
_USER_SHELL = r"(?s)I ran the following shell command:\n```sh\n(.*?)\n```\n\nThis produced .*?\n```\n(.*)\n```"
_STEERING = r"(?s)User steering update:\n<user_input>\n(.*)\n</user_input>"
_WORKSPACE = r"(?:Workspace Directories:\*\*\n +- |working in the directory: )(.+)"


def read_header(path: str) -> Row:
    row = first_row(path)
    return row if text_at(row, "sessionId") and "projectHash" in row else {}


def folder_of(path: str) -> str:
    """The folder that a session was recorded in. Away from its own place, only its first message tells."""
    if named := files.skim(files.read(os.path.join(os.path.dirname(os.path.dirname(path)), ".project_root"))).strip():
        return native(named)
    rows = (each for _, row in islice(read_rows(path), 3) for each in (row, *_rewritten(row)))
    found = (re.search(_WORKSPACE, content_at(row, "content")) for row in rows)
    return next((native(each[1]) for each in found if each), "")


def read_turns(path: str, offset: int = 0) -> Iterator[RawTurn]:
    """Earlier turns are given too, if one of them may have been undone since."""
    header = read_header(path)
    reader = _Reader(path, text_at(header, "sessionId"))
    for position, row in read_rows(path, offset) if header.get("kind") != "subagent" else ():
        if offset and "$rewindTo" in row:
            return read_turns(path)
        reader.see(position, row)
    reader.settle(removed=[])
    return reader.found.raw_turns()


def _rewritten(row: Row) -> list[Row]:
    return objects_at(object_at(row, "$set"), "messages")


class _Reader:
    def __init__(self, path: str, session: str) -> None:
        self.found = TurnList(NAME, session, folder_of(path))
        self._subagents = os.path.join(os.path.dirname(path), os.path.basename(session))
        self._waiting: list[tuple[int, Row]] = []  # the user's messages, until it shows whether they are copies
        self._is_copying = self._is_answered = self._is_stopped = False
        self._next_turn: dict[str, int] = {}  # by message: the first turn that a rewind to it takes back
        self._done: set[str] = set()

    def see(self, position: int, row: Row) -> None:
        kind, key = row.get("type"), text_at(row, "id")
        if kind == "user":
            self._waiting += [(position, row)] if content_at(row, "content") or _has_image(row) else []
        elif kind == "gemini" and isinstance(row.get("content"), list):  # what the model says anew is a string
            self._is_copying = bool(self._waiting)
        elif "$patch" in row or _rewritten(row):
            removed = object_at(row, "$patch").get("removeIds")
            self.settle(removed if isinstance(removed, list) else [])
            for message in _rewritten(row):
                self._see_copy(message)
        elif kind or "$rewindTo" in row or "sessionId" in object_at(row, "$set"):
            self.settle()
            self._see_event(row, is_new=key not in self._next_turn)
            self._next_turn.setdefault(key, len(self.found.turns))

    def settle(self, removed: list[str] | None = None) -> None:
        """A compaction writes what it keeps anew, and then lists the originals as `removed`."""
        waiting, is_copying = self._waiting, self._is_copying
        self._waiting, self._is_copying = [], False
        for position, row in waiting:
            if is_copying and removed is not None and row.get("id") not in removed:
                self._see_copy(row)
            elif text_at(row, "id") not in self._next_turn:
                self._next_turn[text_at(row, "id")] = len(self.found.turns)
                self._see_user(position, row)

    def _see_copy(self, row: Row) -> None:
        words = typed_words(content_at(row, "content"))
        same = [number for number, turn in enumerate(self.found.turns) if words and turn.prompt == words]
        self._next_turn.setdefault(text_at(row, "id"), same[-1] if same else len(self.found.turns))

    def _see_user(self, position: int, row: Row) -> None:
        key, time, text = text_at(row, "id"), time_at(row, "timestamp"), content_at(row, "content")
        sent, shown = typed_words(text), typed_words(content_at(row, "displayContent"))
        # When a hook or the client makes the model go on, the prompt is shown again in place of their words.
        is_repeated = any(turn.prompt == shown for turn in self.found.turns[-1:])
        is_nudge = is_repeated and shown not in sent and not shown.startswith("/")
        if steering := re.match(_STEERING, sent):
            self.found.current(key, time).add(Entry(ASIDE, steering[1]))
        elif ran := re.fullmatch(_USER_SHELL, sent):
            self.found.open(key, time, position).add(*command_entries(ran[1], ran[2], None, self.found.folder))
        elif is_nudge:
            self.found.turns[-1].add_nudge()
        elif (sent or _has_image(row)) and not sent.startswith(_OWN_WORDS):
            turn = self.found.open(key, time, position, from_user(shown or sent or "[image]"))
            turn.is_scripted |= text.startswith("<hook_context>")  # only a headless run joins that to its prompt
            self._is_answered = self._is_stopped = False
        if self.found.turns and text != sent:
            self.found.turns[-1].see_output(text)

    def _see_event(self, row: Row, *, is_new: bool) -> None:
        kind, text = row.get("type"), text_at(row, "content")
        if "$rewindTo" in row:
            undone = self.found.turns[self._next_turn.get(text_at(row, "$rewindTo"), len(self.found.turns)) :]
            # The client also takes back a request that failed or was cancelled, whose work still stands.
            for turn in undone if undone[1:] or self._is_answered or self._is_stopped else ():
                turn.is_undone = True
        elif kind == "gemini":
            entries = self.found.current(text_at(row, "id"), time_at(row, "timestamp"))
            entries.add_text(REPLY, text if is_new else "")
            _add_calls(entries, row, self._done, self.found.folder, self._subagents)
            self._is_answered = not row.get("toolCalls")
            # After that it makes no request, and so has none to take back.
            self._is_stopped = all(call.get("status") == "cancelled" for call in objects_at(row, "toolCalls"))
        elif self.found.turns and not self._is_answered:
            entries = self.found.turns[-1]
            if kind == "error":
                entries.add_error(text)
            elif text == "Request cancelled.":
                entries.add(INTERRUPTION)
            elif row is OVERSIZED:
                entries.add(OVERSIZED_ROW)


def _has_image(row: Row) -> bool:
    parts = objects_at(row, "content")
    return bool(parts) and all("inlineData" in part for part in parts)


def _add_calls(entries: Entries, row: Row, done: set[str], folder: str, subagents: str = "") -> None:
    """Add those that have ended and are not `done`: a message is written again each time one of its calls moves on."""
    for call in objects_at(row, "toolCalls"):
        key = f"{row.get('id')} {call.get('id')}"
        if call.get("status") in ("success", "error", "cancelled") and key not in done:
            done.add(key)
            if subagents and text_at(call, "agentId"):
                _add_delegated(entries, os.path.join(subagents, f"{os.path.basename(call['agentId'])}.jsonl"), folder)
            _add_call(entries, call, folder)


def _add_call(entries: Entries, call: Row, folder: str) -> None:
    tool, arguments = text_at(call, "name"), object_at(call, "args")
    responses = (object_at(object_at(part, "functionResponse"), "response") for part in objects_at(call, "result"))
    result = next(filter(None, (first_text(each, "output", "error") for each in responses)), "")
    entries.see_output(result)
    if tool == SHELL:
        output, failed = shell_result(result)
        if call["status"] == "success" or failed:
            place = joined(folder, text_at(arguments, "dir_path"))
            entries.add(*command_entries(text_at(arguments, "command"), output, failed, place))
    elif call["status"] != "success":
        return
    elif tool in EDITORS:
        entries.add(changed_file(text_at(arguments, "file_path"), folder))
    elif tool == "write_todos":
        entries.set_tasks(objects_at(arguments, "todos"), "description")
    elif tool == "ask_user":
        answers = object_at(parse_object(result), "answers")
        for number, question in enumerate(objects_at(arguments, "questions")):
            if answer := text_at(answers, str(number)):
                entries.add(answer_to(question, answer))
    elif result.startswith("Subagent '"):
        entries.add_text(REPORT, result.partition("\nResult:\n")[2])
    else:
        entries.see_unknown_tool(tool, arguments, folder)


def _add_delegated(entries: Entries, path: str, folder: str) -> None:
    own, done = Entries(entries), set[str]()
    for _, row in read_rows(path) if os.path.isfile(path) else ():
        _add_calls(own, row, done, folder)
    entries.add(*delegated_work(own.items))
