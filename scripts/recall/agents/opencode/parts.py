"""What is kept of the parts of opencode's messages."""

from __future__ import annotations

from recall.agents.entries import Entries, answer_to, changed_file, patched_file
from recall.agents.json_rows import Row, first_text, object_at, objects_at, text_at
from recall.agents.outcome import background_failure, command_entries, has_failed
from recall.agents.shell.steps import joined
from recall.base.fence import TAG
from recall.base.turn import BACKGROUND, FILE, REPLY, REPORT, UNNAMED_CHANGES, Entry

USER_SHELL = "The following tool was executed by the user"
REASON_FOLLOWS = "with the following feedback:"
_EDITORS = ("edit", "multiedit", "write")
_MAX_SNAPSHOT_FILES = 20  # more than that in one step is a checkout or a generator, not the agent's writing


def is_quoted(words: str) -> bool:
    """Whether a prompt has the quotes that `opencode run` puts around an argument with a space."""
    inner = words[1:-1]
    return words == f'"{inner}"' and " " in inner and '"' not in inner.replace('\\"', "")


def is_finished(part: Row) -> bool:
    if part.get("type") == "tool":
        return object_at(part, "state").get("status") in ("completed", "error")
    return part.get("type") != "text" or bool(object_at(part, "time").get("end"))


def add_parts(entries: Entries, parts: list[Row], folder: str) -> None:
    start = len(entries.items)
    edited: list[Entry] = []
    for part in parts:
        kind, state = part.get("type"), object_at(part, "state")
        entries.see_output(text_at(state, "output"))
        if kind == "text" and not part.get("synthetic"):
            entries.add_text(REPLY, text_at(part, "text"))
        elif kind == "tool" and state.get("status") == "completed":
            changes = _changes(text_at(part, "tool"), state, folder)
            edited += changes
            entries.add(*changes)
            _add_call(entries, text_at(part, "tool"), state, folder)
        elif kind == "tool":
            target = first_text(object_at(state, "input"), "filePath", "command")
            entries.add_rejection(text_at(state, "error").partition(REASON_FOLLOWS)[2], text_at(part, "tool"), target)
        elif kind == "patch" and any(entry.kind != REPLY for entry in entries.items[start:]):
            known = {entry.text.replace("\\", "/") for entry in (*edited, *entries.items[start:]) if entry.kind == FILE}
            entries.add(*(entry for entry in _snapshot(part, folder) if entry.text.replace("\\", "/") not in known))


def _snapshot(part: Row, folder: str) -> list[Entry]:
    """The files that differ after a step. That takes in a subagent's work, but also what anyone else did."""
    paths = part.get("files")
    if not isinstance(paths, list):
        return []
    if len(paths) > _MAX_SNAPSHOT_FILES:
        return [Entry(UNNAMED_CHANGES)]
    return [changed_file(path, folder) for path in paths if isinstance(path, str) and "/.recall/" not in path]


def _changes(tool: str, state: Row, folder: str) -> list[Entry]:
    if tool in _EDITORS:
        return [changed_file(text_at(object_at(state, "input"), "filePath"), folder)]
    changes = []
    for change in objects_at(object_at(state, "metadata"), "files") if tool == "apply_patch" else ():
        changes += patched_file(text_at(change, "filePath"), text_at(change, "movePath"), change.get("type"), folder)
    return changes


def _add_call(entries: Entries, tool: str, state: Row, folder: str) -> None:
    arguments, details = object_at(state, "input"), object_at(state, "metadata")
    if tool == "bash":
        place = joined(folder, text_at(arguments, "workdir"))
        printed = text_at(state, "output").partition(f"<{TAG}>")[0]  # Recall may have added a hint
        command, code = text_at(arguments, "command"), details.get("exit")
        if state.get("is_late"):
            entries.add_failure(background_failure(command, code, place))
        else:
            is_cut = bool(details.get("truncated") or details.get("timeout"))
            entries.add(*command_entries(command, printed, has_failed(code), place, is_cut=is_cut))
    elif tool == "task" and (output := text_at(state, "output").strip()):
        report = output.partition("<task_result>")[2].rpartition("</task_result>")[0]
        report = report.strip() or output.partition("<task_metadata>")[0].strip()
        entries.add_text(REPORT, report, BACKGROUND if state.get("is_late") else "")
    elif tool == "todowrite":
        entries.set_tasks(objects_at(arguments, "todos"))
    elif tool == "question" and isinstance(details.get("answers"), list):
        for question, chosen in zip(objects_at(arguments, "questions"), details["answers"]):
            if chosen and isinstance(chosen, list):
                entries.add(answer_to(question, ", ".join(map(str, chosen))))
    elif tool not in _EDITORS:
        entries.see_unknown_tool(tool, arguments, folder)
