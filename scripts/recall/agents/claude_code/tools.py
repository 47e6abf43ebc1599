"""What is kept of a tool call, once its result is known."""

from __future__ import annotations

import re

from recall.agents.entries import TASK_STATUSES, Entries, answer_to
from recall.agents.json_rows import Row, content_at, object_at, objects_at, path_at, text_at
from recall.base.turn import FILE, PENDING, PLAN, PULL_REQUEST, REJECTION, TASK, Entry

_EDITORS = ("Edit", "MultiEdit", "Write", "NotebookEdit")
_SHELLS = ("Bash", "PowerShell")
_REFUSED = (
    "The user doesn't want to",
    "[Request interrupted",
    "Interrupted by user",
    "Permission for this",
    "Permission to use",
    "Claude requested permissions",
    "This command requires approval",
)
_LEFT_RUNNING = ("Command running in background", "Command was manually backgrounded")
_REASON_FOLLOWS = ("the user said:", "following reason for the rejection:")


def see_calls(entries: Entries, calls: dict[str, Row], row: Row, transcript: str) -> None:
    """Note the calls that a row of `transcript` makes, and add those that it answers. `calls` await their results."""
    for block in objects_at(object_at(row, "message"), "content"):
        if block.get("type") == "tool_use":
            calls[text_at(block, "id")] = {**block, "cwd": row.get("cwd")}
        elif block.get("type") == "tool_result" and (call := calls.pop(text_at(block, "tool_use_id"), None)):
            _add_call(entries, call, block, row, transcript)


def _add_call(entries: Entries, call: Row, result: Row, row: Row, transcript: str) -> None:
    details = object_at(row, "toolUseResult")  # which older clients lack
    tool, arguments = text_at(call, "name"), object_at(call, "input")
    output = content_at(result, "content")
    entries.see_output(output)
    failed = result.get("is_error") is True
    if tool == "ExitPlanMode":
        entries.add_text(PLAN, text_at(arguments, "plan") or text_at(details, "plan"))
    if failed and (row.get("toolDenialKind") or output.startswith(_REFUSED)):
        entries.add(*_rejection(tool, arguments, output))
    elif tool in _SHELLS:
        if not output.startswith("<tool_use_error>"):
            entries.add(*_command(call, output, failed, details))
    elif tool in ("TaskOutput", "BashOutput"):
        from recall.agents.claude_code.background import failure_in

        task = text_at(arguments, "task_id") or text_at(arguments, "bash_id")
        entries.add_failure(failure_in(output, task, transcript))
    elif not failed and not _is_plan_file(_path(arguments), transcript):
        _add_success(entries, call, output, details)


def _command(call: Row, output: str, failed: bool, details: Row) -> list[Entry]:
    from recall.agents.outcome import command_entries

    arguments = object_at(call, "input")
    is_left = arguments.get("run_in_background") or details.get("backgroundTaskId") or output.startswith(_LEFT_RUNNING)
    is_unfinished = not failed and bool(is_left or details.get("interrupted"))
    # The client passes some failures, such as a search that finds nothing, as no error.
    exit_failed = None if is_unfinished or details.get("returnCodeInterpretation") else failed
    is_cut = is_unfinished or "persistedOutputPath" in details
    return command_entries(text_at(arguments, "command"), output, exit_failed, path_at(call, "cwd"), is_cut=is_cut)


def _add_success(entries: Entries, call: Row, output: str, details: Row) -> None:
    tool, arguments = text_at(call, "name"), object_at(call, "input")
    if tool in _EDITORS:
        entries.add(Entry(FILE, _path(arguments)))
    elif tool.endswith("AskUserQuestion"):
        asked = {text_at(question, "question"): question for question in objects_at(arguments, "questions")}
        for question, answer in _answers(arguments, output, details):
            entries.add(answer_to(asked.get(question, {"question": question}), answer))
    elif tool.endswith("__create_pull_request"):
        from recall.agents.shell.git import pull_request_in

        entries.add(Entry(PULL_REQUEST, pull_request_in(output)))
    elif tool == "TodoWrite":
        entries.set_tasks(objects_at(arguments, "todos"))
    elif tool == "TaskCreate":
        number = text_at(object_at(details, "task"), "id") or output.partition("#")[2].partition(" ")[0]
        entries.add(Entry(TASK, text_at(arguments, "subject"), PENDING, number))
    elif tool == "TaskUpdate" and (status := TASK_STATUSES.get(text_at(arguments, "status"))):
        entries.add(Entry(TASK, text_at(arguments, "subject"), status, str(arguments.get("taskId", ""))))
    else:
        entries.see_unknown_tool(tool, arguments, path_at(call, "cwd"))


def _path(arguments: Row) -> str:
    return text_at(arguments, "file_path") or text_at(arguments, "notebook_path")


def _is_plan_file(path: str, transcript: str) -> bool:
    """A plan is drafted in the client's own folder, and is kept when it is put forward.

    That folder is told from the transcript's path, since a hook and a terminal may differ in their environment.
    """
    folder = path.replace("\\", "/").rpartition("/")[0]
    own_folder = transcript.replace("\\", "/").rpartition("/projects/")[0]
    return folder.endswith("/.claude/plans") or folder == f"{own_folder}/plans"


def _rejection(tool: str, arguments: Row, output: str) -> list[Entry]:
    reason = next((output.partition(lead)[2] for lead in _REASON_FOLLOWS if lead in output), "")
    reason = reason.partition("<system-reminder>")[0].partition("\n\nNote: The user's next message")[0].strip()
    refused = "the plan" if tool == "ExitPlanMode" else f"{tool} {_path(arguments) or text_at(arguments, 'command')}"
    return [Entry(REJECTION, reason, "", refused.strip())] if reason else []


def _answers(arguments: Row, output: str, details: Row) -> list[tuple[str, str]]:
    given = object_at(details, "answers")
    if given:
        answers = []
        for question, answer in given.items():
            text = ", ".join(map(str, answer)) if isinstance(answer, list) else str(answer).strip()
            note = text_at(object_at(object_at(details, "annotations"), question), "notes").strip()
            answers.append((question, f"{text}\n{note}" if note and note != text else text))
        return answers
    if output.startswith("User responses:"):  # the same tool, as wrappers around the client offer it
        questions = [text_at(question, "question") for question in objects_at(arguments, "questions")]
        return list(zip(questions, (answer.strip() for answer in re.split(r"\n\d+\. ", output)[1:])))
    return re.findall(r'"([^"]{1,1000})"="([^"]+)"', output)
