"""What is kept of a tool call, once its result is known."""

from __future__ import annotations

import re
from collections.abc import Iterator

from recall.agents.entries import TASK_STATUSES, Entries, answer_to
from recall.agents.json_rows import Row, content_at, first_text, object_at, objects_at, path_at, read_rows, text_at
from recall.base.turn import FILE, PENDING, PLAN, PULL_REQUEST, TASK, Entry

_EDITORS = ("Edit", "MultiEdit", "Write", "NotebookEdit")
_PATH_KEYS = ("file_path", "notebook_path")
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
    for call, result in _answered(calls, row):
        _add_call(entries, call, result, row, transcript)


def background_failure_in(report: str, task: str, transcript: str) -> list[Entry]:
    """The entry for a command that was left running, if a notification or a tool's output says that it failed."""
    head = re.split(r"<(?:result|output|stdout|stderr)>", report)[0]
    codes = re.findall(r"(?:exit code |<exit_code>)(\d{1,9})", head)
    if not task or codes[-1:] == ["0"] or not ("<status>failed<" in head or ("<status>completed<" in head and codes)):
        return []
    from recall.agents.outcome import background_failure

    calls: dict[str, Row] = {}
    for _, row in read_rows(transcript):  # an earlier turn may have started it
        is_named = object_at(row, "toolUseResult").get("backgroundTaskId") == task
        for call, result in _answered(calls, row):
            if is_named or f"with ID: {task}" in content_at(result, "content")[:200]:
                command = text_at(object_at(call, "input"), "command")
                return background_failure(command, int(codes[-1]) if codes else None, path_at(call, "cwd"))
    return []


def _answered(calls: dict[str, Row], row: Row) -> Iterator[tuple[Row, Row]]:
    for block in objects_at(object_at(row, "message"), "content"):
        if block.get("type") == "tool_use":
            calls[text_at(block, "id")] = {**block, "cwd": row.get("cwd")}
        elif block.get("type") == "tool_result" and (call := calls.pop(text_at(block, "tool_use_id"), None)):
            yield call, block


def _add_call(entries: Entries, call: Row, result: Row, row: Row, transcript: str) -> None:
    details = object_at(row, "toolUseResult")  # which older clients lack
    tool, arguments = text_at(call, "name"), object_at(call, "input")
    output = content_at(result, "content")
    entries.see_output(output)
    failed = result.get("is_error") is True
    if tool == "ExitPlanMode":
        entries.add_text(PLAN, text_at(arguments, "plan") or text_at(details, "plan"))
    if failed and (row.get("toolDenialKind") or output.startswith(_REFUSED)):
        refused = ("the plan",) if tool == "ExitPlanMode" else (tool, first_text(arguments, *_PATH_KEYS, "command"))
        entries.add_rejection(_reason(output), *refused)
    elif tool in _SHELLS:
        if not output.startswith("<tool_use_error>"):
            entries.add(*_command(call, output, failed, details))
    elif tool in ("TaskOutput", "BashOutput"):
        entries.add_failure(background_failure_in(output, first_text(arguments, "task_id", "bash_id"), transcript))
    elif not failed and not _is_plan_file(first_text(arguments, *_PATH_KEYS), transcript):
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
        entries.add(Entry(FILE, first_text(arguments, *_PATH_KEYS)))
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


def _is_plan_file(path: str, transcript: str) -> bool:
    """A plan is drafted in the client's own folder, and is kept when it is put forward.

    That folder is told from the transcript's path, since a hook and a terminal may differ in their environment.
    """
    folder = path.replace("\\", "/").rpartition("/")[0]
    own_folder = transcript.replace("\\", "/").rpartition("/projects/")[0]
    return folder.endswith("/.claude/plans") or folder == f"{own_folder}/plans"


def _reason(refusal: str) -> str:
    reason = next((refusal.partition(lead)[2] for lead in _REASON_FOLLOWS if lead in refusal), "")
    return reason.partition("<system-reminder>")[0].partition("\n\nNote: The user's next message")[0]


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
