"""Cutting a Claude Code transcript into turns."""

from __future__ import annotations

import os
from collections.abc import Iterator
from typing import TYPE_CHECKING

from recall.agents.claude_code import NAME, TRAITS, is_scripted
from recall.agents.claude_code.lineage import Lineage, without_repeats
from recall.agents.claude_code.tools import see_calls
from recall.agents.claude_code.user_text import MessageQueue, element, is_human, is_nudge, is_shell, said_in, was_missed
from recall.agents.entries import INTERRUPTION, OVERSIZED_ROW, Entries
from recall.agents.json_rows import OVERSIZED, Row, content_at, object_at, objects_at, path_at, read_rows, text_at
from recall.agents.protocol import RawTurn
from recall.agents.speakers import is_request, mid_turn
from recall.base import clock
from recall.base.ids import stable_id
from recall.base.turn import ASIDE, RECAP, RENAMED, REPLY, TITLE, Entry, Turn, is_automatic
from recall.git.checkout import is_feature_branch

if TYPE_CHECKING:
    from recall.agents.claude_code.subagents import Subagents

_RECAP_HINT = "(disable recaps in /config)"


def read_turns(path: str, offset: int = 0) -> Iterator[RawTurn]:
    """Earlier turns are given too, if one of them may have been undone since."""
    reader = _Reader(path, offset)
    for position, row in without_repeats(path, offset):
        reader.see(position, row)
    reader.close_turn()
    if offset and reader.lineage.has_branched:
        return read_turns(path)
    undone = reader.lineage.undone
    return (raw.changed(undone=raw.turn.id in undone) for raw in reader.finished)


def _branch_of(row: Row) -> str:
    """Empty if HEAD was detached."""
    return "" if (branch := text_at(row, "gitBranch")) == "HEAD" else branch


class _Reader:
    def __init__(self, path: str, offset: int) -> None:
        self.finished: list[RawTurn] = []
        self.lineage = Lineage(path, offset)
        self._path = path
        self._launched_in = next(filter(None, (path_at(row, "cwd") for _, row in read_rows(path))), "")
        self._file_name = os.path.basename(path).removesuffix(".jsonl")
        self._offset = self._position = offset
        self._queue = MessageQueue()
        self._turn: Turn | None = None
        self._folder = self._prompt_id = self._shell_input = self._compacted_at = ""
        self._is_muted = self._has_stopped = False
        self._prompts = 2 if offset else 0  # see `_open_turn`
        self._entries = Entries()
        self._calls: dict[str, Row] = {}
        self._subagents: Subagents | None = None
        self._former_id = ""  # the turn to which a release added the replies to prompts that it missed

    def see(self, position: int, row: Row) -> None:
        self._position = position
        kind = row.get("type")
        self.lineage.see(row)
        if row.get("isSidechain") is True or object_at(row, "data").get("type") == "agent_progress":
            self._delegated().see_inline(row)
        elif kind == "assistant":
            self._see_assistant(row)
        elif kind == "user":
            self._see_user(row)
        elif kind == "queue-operation":
            self._add_aside(self._queue.from_operation(row))
            self._see_notification(row, content_at(row, "content"))
        elif kind == "attachment":
            attachment = object_at(row, "attachment")
            self._add_aside(self._queue.from_attachment(attachment))
            self._see_notification(row, content_at(attachment, "prompt"))
            self._entries.see_output(text_at(object_at(object_at(attachment, "content"), "file"), "content"))  # `@.env`
        elif kind == "ai-title":
            self._entries.add_text(TITLE, text_at(row, "aiTitle"))
        elif kind == "custom-title":
            self._entries.add_text(TITLE, text_at(row, "customTitle"), RENAMED)
        elif row.get("subtype") == "away_summary":
            self._entries.add_text(RECAP, text_at(row, "content").removesuffix(_RECAP_HINT))
        elif kind == "system" and row.get("subtype") == "compact_boundary":
            # A fork's file may begin here, and must give the same turn as its parent's does.
            self._open_turn(row, keep_queue=True)
            self._compacted_at = text_at(row, "timestamp")
        elif row is OVERSIZED:
            if self._turn is None:
                self._open_turn(row)
            self._entries.add(OVERSIZED_ROW)

    def close_turn(self) -> None:
        entries = [entry for entry in self._entries.items if not self._is_muted or entry.kind == ASIDE]
        if self._turn:
            turn = self._turn._replace(entries=tuple(entries))
            is_waiting = bool(self._calls) or self._is_muted
            former = (self._former_id,) if self._former_id not in ("", turn.id) else ()
            raw = RawTurn(turn, self._folder, self._offset, self._prompt_id, is_waiting, former_ids=former)
            self.finished.append(raw._replace(shown=tuple(self._entries.shown)))

    def _open_turn(self, row: Row, *opening: Entry, keep_queue: bool = False) -> None:
        self.close_turn()
        # A title can be written before the prompt that it was made from.
        titles = [] if self._turn else [entry for entry in self._entries.items if entry.kind == TITLE]
        if not keep_queue:
            self._queue.new_turn()
        # An editor drives the SDK as a script does, and only a second prompt tells them apart. So until there is
        # one, such a session is read from its start.
        self._prompts += is_request(opening)
        entry_point = text_at(row, "entrypoint")
        may_be_editor = entry_point.startswith("sdk-") and entry_point != "sdk-cli"
        is_script = self._prompts < 2 if may_be_editor else is_scripted(entry_point)
        if not self._queue.waiting and not (may_be_editor and is_script):
            self._offset = self._position
        uuid = text_at(row, "uuid")
        is_named_by_session = len(self._file_name) == 36 and self._file_name.count("-") == 4
        session = self._file_name if is_named_by_session else text_at(row, "sessionId") or self._file_name
        self._turn = Turn(
            id=stable_id(NAME, uuid or f"{session} {self._position}"),
            session=session,
            agent=NAME,
            time=clock.from_iso(text_at(row, "timestamp")),
            branch=_branch_of(row),
            entries=(),
            scripted=is_script or is_automatic(opening) or bool(row.get("teamName") and row.get("agentName")),
            folder=self._launched_in,
        )
        self.lineage.open_turn(row, self._turn.id)
        self._former_id = self._former_id if was_missed(row, opening) else self._turn.id
        self._folder, self._prompt_id = path_at(row, "cwd"), text_at(row, "promptId")
        self._entries, self._calls, self._subagents = Entries(), {}, None
        self._entries.add(*opening, *titles)
        self._shell_input, self._compacted_at, self._is_muted = "", "", False

    def _delegated(self) -> Subagents:
        from recall.agents.claude_code.subagents import Subagents

        self._subagents = self._subagents or Subagents(self._entries, self._path)
        return self._subagents

    def _see_notification(self, row: Row, text: str) -> None:
        if text.startswith("<task-notification>"):
            self._delegated().see_notification(row, text)

    def _add_aside(self, said: list[Entry]) -> None:
        if said and self._turn and not said[0].text.startswith(TRAITS.slash):
            self._entries.add(*mid_turn(said))

    def _see_assistant(self, row: Row) -> None:
        if (time := text_at(row, "timestamp")) and time < self._compacted_at:
            return  # the tail of the conversation, which a compaction carries over
        if self._turn is None:
            self._open_turn(row)
        self._former_id = self._former_id or stable_id(NAME, text_at(row, "uuid"))
        if self._turn and is_feature_branch(branch := _branch_of(row)):
            self._turn = self._turn._replace(branch=branch)  # the agent often makes the branch that it works on
        message = object_at(row, "message")
        if row.get("isApiErrorMessage"):
            self._entries.add_error(content_at(message, "content").strip())
        elif message.get("model") != "<synthetic>":
            # A reply for each block, since the last one alone may have come ahead, through the Stop hook.
            for block in objects_at(message, "content") or [{"text": message.get("content")}]:
                if (text := text_at(block, "text").strip()) != "(no content)":
                    self._entries.add_text(REPLY, text)
            see_calls(self._entries, self._calls, row, self._path)
            self._has_stopped = not self._calls

    def _see_user(self, row: Row) -> None:
        message = object_at(row, "message")
        blocks = objects_at(message, "content")
        results = [block for block in blocks if block.get("type") == "tool_result"]
        for result in results:
            if self._calls.get(text_at(result, "tool_use_id"), {}).get("name") in ("Agent", "Task"):
                self._delegated().see_result(row, result)
        see_calls(self._entries, self._calls, row, self._path)
        self._see_notification(row, content_at(message, "content"))
        has_only_results = results and len(results) == len(blocks)
        if not has_only_results and is_human(row) and not row.get("isCompactSummary"):
            has_image = any(block.get("type") == "image" for block in blocks)
            text = content_at(message, "content") or text_at(row, "message") or ("[image]" if has_image else "")
            self._see_text(row, text.strip(), beside_result=bool(results))
        elif self._has_stopped and not results and is_nudge(row, content_at(message, "content")):
            self._entries.add_nudge()
        self._prompt_id = text_at(row, "promptId") or self._prompt_id

    def _see_text(self, row: Row, text: str, *, beside_result: bool) -> None:
        if text.startswith("[Request interrupted by user"):
            self._entries.add(INTERRUPTION)
            self._calls.clear()
            text = text.partition("]")[2]
        if is_shell(text, "<bash-input>"):
            self._open_turn(row)
            self._shell_input = element(text, "bash-input")
        elif is_shell(text, "<bash-stdout>", "<bash-stderr>"):
            from recall.agents.outcome import command_entries

            output = f"{element(text, 'bash-stdout')}\n{element(text, 'bash-stderr')}"
            self._entries.see_output(output)
            self._entries.add(*command_entries(self._shell_input, output, None, self._folder))
        elif beside_result:
            self._add_aside(said_in(text, row))
        elif said := said_in(text, row):
            self._open_turn(row, *said)
            self._is_muted = said[0].text.startswith(TRAITS.slash)
