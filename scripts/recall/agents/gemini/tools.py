"""What is kept of Gemini CLI's tool calls."""

from __future__ import annotations

import os

from recall.agents.entries import Entries, answer_to, changed_file
from recall.agents.gemini import EDITORS, SHELL, shell_result
from recall.agents.json_rows import Row, object_at, objects_at, parse_object, read_rows, text_at
from recall.agents.outcome import command_entries, delegated_work
from recall.agents.shell.steps import joined
from recall.base.turn import REPORT


def add_calls(entries: Entries, row: Row, done: set[str], folder: str, subagents: str = "") -> None:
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
    result = next(filter(None, (text_at(each, "output") or text_at(each, "error") for each in responses)), "")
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
        add_calls(own, row, done, folder)
    entries.add(*delegated_work(own.items))
