"""One turn of a Codex rollout, as it is read.

Words are taken from its events, which hold no injected context: `item_completed` today, and `user_message` and
`agent_message` in older versions.
"""

from __future__ import annotations

from recall.agents.codex.markup import agent_words, answers_in, is_answer, typed_words
from recall.agents.codex.tools import Calls
from recall.agents.entries import INTERRUPTION, OVERSIZED_ROW, Entries
from recall.agents.json_rows import OVERSIZED, Row, content_at, object_at, objects_at, path_at, text_at, time_at
from recall.agents.speakers import from_user, mid_turn
from recall.base.turn import PLAN, PROMPT, REPLY, Entry

_OWN_COMMANDS = ("$recall:", "[$recall:", "/recall:")
_ENDS = ("task_complete", "turn_complete", "turn_aborted")


class Task:
    """Codex's word for a turn. It depends on no earlier task, so reading can start at its offset."""

    def __init__(self, identity: str, time: str, offset: int, folder: str, is_running: bool) -> None:
        self.id, self.time, self.offset, self.folder, self.is_running = identity, time, offset, folder, is_running
        self.entries = Entries()
        self._calls = Calls(self.entries)
        self.is_muted = self.is_undone = self.has_prompt = False
        self.opening = ""  # the time and length of its first message, which tell it from others where it has no id
        self.title = ""
        self.ordinal = 0  # of its first row, in the count that goes on through all of a thread's rollouts
        self.goal = ""  # the objective that the user set in it, with `/goal`
        self._is_typed: bool | None = None
        self._now: Row = {}
        self.reported: set[tuple[str, str]] = set()  # by subagents: their threads and reports

    def see_start(self, row: Row, payload: Row) -> None:
        self.ordinal = row["ordinal"] if isinstance(row.get("ordinal"), int) else 0
        trigger = text_at(object_at(payload, "turn_attribution"), "turn_trigger")
        if trigger == "user" or "automation" in trigger:
            self._is_typed = trigger == "user"

    def see(self, row: Row, payload: Row, event: str) -> None:
        self._now = row
        if event == "item_completed":
            self._see_item(object_at(payload, "item"))
        elif event == "user_message":
            self._add_words(text_at(payload, "message"), bool(payload.get("images") or payload.get("local_images")))
        elif event == "agent_message":
            self.entries.add_text(REPLY, agent_words(text_at(payload, "message")))
        elif event.endswith("_end"):
            self._see_call_end(payload, event)
        elif event == "thread_name_updated":
            self.title = text_at(payload, "thread_name")
        elif event in _ENDS:
            self._end(payload, event)
        elif row.get("type") == "response_item":
            self._calls.see(payload, self.folder)
        elif row.get("type") == "turn_context":
            self.folder = path_at(payload, "cwd") or self.folder
        elif row is OVERSIZED:
            self.entries.add(OVERSIZED_ROW)

    def _see_call_end(self, payload: Row, event: str) -> None:
        if event == "exec_command_end":
            self._calls.end_command(text_at(payload, "call_id"), payload, self.folder)
        elif event == "patch_apply_end":
            self._calls.end_patch(text_at(payload, "call_id"), payload)
        elif event == "mcp_tool_call_end" and (result := object_at(object_at(payload, "result"), "Ok")):
            self._see_tool(object_at(payload, "invocation"), result)

    def _see_item(self, item: Row) -> None:
        kind = item.get("type")
        if kind == "UserMessage":
            has_image = any("image" in text_at(block, "type").lower() for block in objects_at(item, "content"))
            self._add_words(content_at(item, "content"), has_image)
        elif kind == "AgentMessage":
            self.entries.add_text(REPLY, agent_words(content_at(item, "content")))
        elif kind == "Plan":
            self.entries.add_text(PLAN, agent_words(text_at(item, "text")))
        elif kind == "CommandExecution":
            self._calls.end_command(text_at(item, "id"), item, self.folder)
        elif kind == "FileChange":
            self._calls.end_patch(text_at(item, "id"), item)
        elif kind == "McpToolCall" and item.get("status") == "completed":
            self._see_tool(item, object_at(item, "result"))
        elif kind == "HookPrompt":
            self.entries.add_nudge()

    def _see_tool(self, call: Row, result: Row) -> None:
        if not (result.get("isError") or call.get("readOnlyHint")):
            name = f"{text_at(call, 'server')} {text_at(call, 'tool')}"
            self.entries.see_unknown_tool(name, object_at(call, "arguments"), self.folder)

    def add_goal(self, objective: str) -> None:
        self._add_said([Entry(PROMPT, objective)])
        self.goal = objective

    def _add_said(self, said: list[Entry]) -> None:
        """A review files its prompt twice, and a goal may be filed as a message too."""
        new, old = ([each.text.removeprefix("/goal ") for each in entries] for entries in (said, self.entries.items))
        if new != old:
            self.entries.add(*(mid_turn(said) if self.has_prompt or self.goal else said))

    def _add_words(self, text: str, has_image: bool) -> None:
        self.opening = self.opening or f"{time_at(self._now, 'timestamp')} {len(text.strip())}"
        words = typed_words(text) or ("[image]" if has_image else "")
        if words.startswith(_OWN_COMMANDS):
            self.is_muted = self.is_muted or not self.entries.items
        elif answers := answers_in(words):
            self.entries.add(*answers)
        else:
            self._add_said(from_user(words, is_answer(words) or (None if self.has_prompt else self._is_typed)))
        self.has_prompt = self.has_prompt or bool(words)

    def _end(self, payload: Row, event: str) -> None:
        self.is_running = False
        error = text_at(object_at(payload, "error"), "message").strip()
        if event == "turn_aborted":
            self.entries.add(INTERRUPTION)
        elif error:
            if error.lower().startswith(("<!doctype", "<html")):
                error = "The provider answered with an error page."
            self.entries.add_error(error)
