"""What is kept of Codex's tool calls.

A call's result comes as an event, as the output that the model is given, or as both in either order. The first is used.
"""

from __future__ import annotations

from recall.agents.entries import Entries, answer_to, changed_file, patched_file
from recall.agents.json_rows import Row, content_at, first_text, object_at, objects_at, parse_object, text_at
from recall.agents.outcome import command_entries, has_failed, only_reads
from recall.agents.shell.steps import joined
from recall.base.drives import from_uri

_SHELLS = ("exec_command", "shell_command", "shell")
_SCRIPT_FLAGS = ("-c", "-lc", "-Command", "/c")
_PATCHED = "Success. Updated the following files:\n"
_EXITED = ("Process exited with code ", "Exit code: ")
_RUNNING = ("Process running with session ID ",)
_NO_OPTION = "None of the above"


class Calls:
    def __init__(self, entries: Entries) -> None:
        self._entries = entries
        self._asked: dict[str, Row] = {}
        self._ended: set[str] = set()
        self._running: dict[str, tuple[str, str, str, str]] = {}  # by process: call, command, folder, output so far
        self._has_events = False  # whether events report what the current script does, so that it need not be parsed
        self._scripted: list[str] = []  # commands that were read from a script, and whose event may yet come

    def see(self, item: Row, folder: str) -> None:
        """`item` is a line of the conversation as the model has it."""
        kind, call = item.get("type"), text_at(item, "call_id")
        if kind in ("function_call", "custom_tool_call"):
            self._asked[call] = item
            self._has_events = False
        elif kind in ("function_call_output", "custom_tool_call_output") and call in self._asked:
            asked = self._asked.pop(call)
            self._entries.see_output(_split_output(content_at(item, "output"))[1])
            if asked.get("name") == "exec":
                self._see_script(text_at(asked, "input"), item, folder)
            elif call not in self._ended:
                arguments = parse_object(text_at(asked, "arguments"))
                self._see_output(call, text_at(asked, "name"), arguments, content_at(item, "output"), folder)

    def end_command(self, call: str, end: Row, folder: str) -> None:
        self._has_events, command = True, _command_line(end)
        if command in self._scripted:
            self._scripted.remove(command)
        elif end.get("status") != "declined":
            output = text_at(end, "aggregated_output") or f"{text_at(end, 'stdout')}\n{text_at(end, 'stderr')}"
            self._add_command(call, command, output, has_failed(end.get("exit_code")), _folder(end, folder))

    def end_patch(self, call: str, end: Row) -> None:
        self._has_events = True
        if end.get("success", end.get("status") == "completed") and self._is_first_end(call):
            changes = object_at(end, "changes")
            for path in sorted(changes):
                change = object_at(changes, path)
                self._entries.add(*patched_file(path, text_at(change, "move_path"), change.get("type")))

    def _see_script(self, script: str, result: Row, folder: str) -> None:
        if self._has_events:
            return
        from recall.agents.codex.code_mode import commands_in, patched_in

        self._entries.add(*patched_in(script, result, folder))
        for command, output, failed, own_folder in commands_in(script, result):
            if failed is not None or "session_id" not in content_at(result, "output"):  # or it is still running
                self._scripted.append(command)
                self._add_command("", command, output, failed, _folder({"cwd": own_folder}, folder))

    def _see_output(self, call: str, tool: str, arguments: Row, output: str, folder: str) -> None:
        if tool in (*_SHELLS, "apply_patch", "write_stdin"):
            head, body = _split_output(output)
            if body.startswith(_PATCHED):
                self._add_patched(call, body, folder)
            elif tool == "write_stdin":
                if running := self._running.pop(str(arguments.get("session_id")), None):
                    self._see_process(*running[:3], head, running[3] + body)
            elif tool in _SHELLS:
                self._see_process(call, _command_line(arguments), _folder(arguments, folder), head, body)
        elif tool == "update_plan" and not output.startswith(("unsupported", "failed")):
            self._entries.set_tasks(objects_at(arguments, "plan"), "step")
        elif tool == "request_user_input":
            answers = object_at(parse_object(output), "answers")
            for question in objects_at(arguments, "questions"):
                given = object_at(answers, text_at(question, "id")).get("answers")
                if given and isinstance(given, list):
                    self._entries.add(answer_to(question, _answer(given)))

    def _see_process(self, call: str, command: str, folder: str, head: list[str], output: str) -> None:
        if code := _value(head, _EXITED):
            self._add_command(call, command, output, code != "0", folder)
        elif process := _value(head, _RUNNING):
            self._running[process] = (call, command, folder, output)

    def _add_command(self, call: str, command: str, output: str, failed: bool | None, folder: str) -> None:
        """Codex reads and searches through the shell, where other agents have tools whose use is not recorded."""
        self._entries.see_output(output)
        if self._is_first_end(call) and not (only_reads(command) and "command not found" not in output[:200]):
            self._entries.add(*command_entries(command, output, failed, folder))

    def _add_patched(self, call: str, report: str, folder: str) -> None:
        self._ended.add(call)
        for line in report.split("\n")[1:]:
            if line.startswith(("A ", "M ", "D ")):
                self._entries.add(changed_file(line[2:], folder, deleted=line[0] == "D"))

    def _is_first_end(self, call: str) -> bool:
        is_first = not call or call not in self._ended
        self._ended.add(call)
        return is_first


def _answer(given: list[object]) -> str:
    """The options that the user picked, and then what they typed, without the client's labels for it."""
    own = [str(each).removeprefix("user_note: ") for each in given if each != _NO_OPTION]
    return ", ".join(own) or _NO_OPTION


def _split_output(output: str) -> tuple[list[str], str]:
    """The lines that Codex puts before what a process printed, and what it printed."""
    if output.startswith('{"output":'):
        wrapped = parse_object(output)
        code = object_at(wrapped, "metadata").get("exit_code")
        return [] if code is None else [f"{_EXITED[0]}{code}"], text_at(wrapped, "output")
    head, found, body = output.partition("\nOutput:\n")
    return (head.split("\n"), body) if found else ([], output)


def _value(lines: list[str], labels: tuple[str, ...]) -> str:
    return next((line.rpartition(" ")[2] for line in reversed(lines) if line.startswith(labels)), "")


def _folder(holder: Row, default: str) -> str:
    given = first_text(holder, "cwd", "workdir")
    return joined(default, from_uri(given)) if given else default


def _command_line(holder: Row) -> str:
    """The script itself, where the command is a shell that was given one."""
    words = holder.get("command")
    if not isinstance(words, list):
        return first_text(holder, "command", "cmd")
    is_script = len(words) > 2 and words[-2] in _SCRIPT_FLAGS and words[0] not in ("python", "python3")
    return str(words[-1]) if is_script else " ".join(map(str, words))
