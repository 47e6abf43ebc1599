"""What is kept of Copilot CLI's tool calls."""

from __future__ import annotations

import re

from recall.agents.codex import patched_files
from recall.agents.copilot import shell_result
from recall.agents.entries import Entries, changed_file
from recall.agents.json_rows import Row, object_at, objects_at, text_at
from recall.agents.outcome import command_entries, has_failed
from recall.base.turn import ANSWER, COMMAND, PLAN, REJECTION, Entry

_SHELLS = ("bash", "powershell", "local_shell")
_EDITORS = ("create", "edit", "str_replace", "insert")


def add_call(entries: Entries, call: Row, ending: Row, folder: str, running: dict[str, str]) -> None:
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
        question = text_at(arguments, "message") or text_at(arguments, "question")
        entries.add(Entry(ANSWER, result.partition(":")[2].strip(), "", question))
    else:
        entries.see_unknown_tool(tool, arguments, folder)


def rejection(call: Row, decision: Row) -> list[Entry]:
    arguments, reason = object_at(call, "arguments"), text_at(decision, "feedback").strip()
    refused = f"{text_at(call, 'toolName')} {text_at(arguments, 'path') or text_at(arguments, 'command')}".strip()
    return [Entry(REJECTION, reason, "", refused)] if reason and "by-user" in text_at(decision, "kind") else []
