"""What Cursor's transcripts and its database have in common: how turns are named, and what is kept of a tool call."""

from __future__ import annotations

from collections.abc import Iterator

from recall.agents.cursor import NAME
from recall.agents.entries import INTERRUPTION, Entries, TurnList, changed_file
from recall.agents.json_rows import Row, first_text, object_at, objects_at, text_at
from recall.agents.outcome import command_entries
from recall.agents.protocol import RawTurn
from recall.agents.speakers import from_user
from recall.base.ids import stable_id
from recall.base.turn import PLAN, REPLY, TITLE

_OWN_COMMANDS = ("/recall-", "/recall:")
_SHELLS = ("Shell", "run_terminal_cmd", "run_terminal_command_v2")
_EDITORS = ("Write", "StrReplace", "EditNotebook", "edit_file", "edit_file_v2", "search_replace", "write", "MultiEdit")
_DELETERS = ("Delete", "delete_file")
_PATH_FIELDS = ("path", "relativeWorkspacePath", "file_path", "target_file", "target_notebook")


class Chat:
    """Collects one conversation's turns, from a transcript or from the database."""

    def __init__(self, session: str, folder: str) -> None:
        self._session, self._folder = session, folder
        self._found = TurnList(NAME, session, folder)
        self._entries = Entries()  # before the first prompt, these go nowhere
        self._tasks: dict[str, Row] = {}

    def add_prompt(self, words: str, time: str) -> None:
        is_own, number = words.startswith(_OWN_COMMANDS), len(self._found.turns)
        turn = self._found.open("", time, said=[] if is_own else from_user(words))
        # A transcript gives no ids. The length tells an edited prompt from the one whose place it took.
        turn.id = stable_id(NAME, self._session, str(number), str(len(words)))
        self._entries = Entries() if is_own else turn

    def add_reply(self, text: str) -> None:
        self._entries.add_text(REPLY, text.strip().removesuffix("[REDACTED]"))  # its mark for omitted reasoning

    def add_call(self, tool: str, arguments: Row, output: str = "", failed: bool | None = None) -> None:
        self._entries.see_output(output)
        if tool in _SHELLS:
            is_left = any(map(arguments.get, ("is_background", "isBackground"))) or arguments.get("block_until_ms") == 0
            if is_left and not failed:
                output, failed = "", None
            self._entries.add(*command_entries(text_at(arguments, "command"), output, failed, self._folder))
        elif failed:
            return
        elif tool in _EDITORS + _DELETERS:
            path = first_text(arguments, *_PATH_FIELDS)
            self._entries.add(changed_file(path, self._folder, deleted=tool in _DELETERS))
        elif tool in ("TodoWrite", "todo_write"):
            self._set_tasks(arguments)
        elif tool in ("CreatePlan", "create_plan"):
            self._entries.add_text(PLAN, text_at(arguments, "plan"))
        elif tool == "CallMcpTool":
            name = f"{text_at(arguments, 'server')} {text_at(arguments, 'toolName')}"
            self._entries.see_unknown_tool(name, object_at(arguments, "arguments"), self._folder)
        else:
            self._entries.see_unknown_tool(tool, arguments, self._folder)

    def add_title(self, title: str) -> None:
        self._entries.add_text(TITLE, title)

    def end_turn(self, status: str, error: str) -> None:
        if status == "error":
            self._entries.add_error(error)
        elif status == "aborted":
            self._entries.add(INTERRUPTION)

    def turns(self, default_time: str) -> Iterator[RawTurn]:
        """A turn with no time, or an earlier one than the turn before it, gets that turn's time to keep the order."""
        latest = next((turn.time for turn in self._found.turns if turn.time), default_time)
        for turn in self._found.turns:
            turn.time = latest = max(latest, turn.time)
        return self._found.raw_turns()

    def _set_tasks(self, arguments: Row) -> None:
        """A call that merges gives only what changed, and may leave out a task's subject."""
        if not arguments.get("merge"):
            self._tasks = {}
        for todo in objects_at(arguments, "todos"):
            key = first_text(todo, "id", "content")
            subject = text_at(todo, "content") or text_at(self._tasks.get(key, {}), "content")
            self._tasks[key] = {**todo, "content": subject}
        self._entries.set_tasks(self._tasks.values())
