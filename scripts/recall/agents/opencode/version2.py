"""opencode 2's sessions and messages, put into the shapes of 1.x so that one reader serves both."""

from __future__ import annotations

import posixpath
from collections.abc import Iterable, Iterator

from recall.agents.entries import changed_file
from recall.agents.json_rows import Row, content_at, object_at, objects_at, text_at
from recall.agents.opencode.parts import REASON_FOLLOWS, USER_SHELL, is_quoted

_TOOLS = {"shell": "bash", "subagent": "task", "patch": "apply_patch"}
_ABORTED = {"name": "MessageAbortedError"}
# A call that a rule or `opencode run` refuses fails in the same way as one that the user refuses with a reason.
_NOT_THE_USERS = ("Permission denied", "This non-interactive run")


def session_info(session: Row) -> Row:
    return {**session, "directory": text_at(object_at(session, "location"), "directory")}


def messages_of(info: Row, messages: Iterable[Row]) -> Iterator[Row]:
    """Notices, compactions and changes of model are left out."""
    top, has_failed = _top_of(info), False
    for message in messages:
        kind = message.get("type")
        if kind == "assistant":
            error = object_at(message, "error")
            has_failed = bool(error)
            yield _step(message, _parts(message, top), error)
        elif kind == "user":
            has_failed = False
            files = ({"type": "file", "mime": file.get("mime")} for file in objects_at(message, "files"))
            yield _prompt(message, {"type": "text", "text": text_at(message, "text")}, *files)
        elif kind == "skill":
            yield _prompt(message, {"type": "text", "text": f"/{text_at(message, 'name')}"})
        elif kind == "shell":
            yield _prompt(message, {"type": "text", "text": USER_SHELL, "synthetic": True})
            yield _step(message, [_user_shell(message)], {})
        elif kind == "synthetic" and (report := _background_report(message)):
            yield _step(message, [report], {})
        elif kind == "synthetic" and not object_at(message, "metadata").keys() & {"source", "notice"}:
            yield _prompt(message, {"type": "text", "synthetic": True})  # from a plugin
        elif kind == "idle" and message.get("outcome") in ("failed", "interrupted") and not has_failed:
            yield _step(message, [], object_at(message, "error") or {"type": "aborted"})  # it ended between steps


def _top_of(info: Row) -> str:
    """The top of the checkout, from which a step's changed files are named."""
    folder, below = text_at(info, "directory"), text_at(info, "subpath")
    is_below = below and folder.replace("\\", "/").endswith(posixpath.join("/", below))
    return folder[: -len(below) - 1] if is_below else folder


def _prompt(message: Row, *parts: Row) -> Row:
    about = {"id": message.get("id"), "role": "user", "time": message.get("time")}
    # Its quotes are the only trace that `opencode run` leaves.
    return {"info": {**about, "is_quoted": is_quoted(text_at(message, "text"))}, "parts": list(parts)}


def _step(message: Row, parts: list[Row], error: Row) -> Row:
    about = {"id": message.get("id"), "role": "assistant", "time": message.get("time")}
    if error:
        about["error"] = _ABORTED if error.get("type") == "aborted" else {"name": error.get("type"), "data": error}
    return {"info": about, "parts": parts}


def _parts(message: Row, top: str) -> list[Row]:
    content, parts = objects_at(message, "content"), []
    for part in content:
        if part.get("type") == "tool":
            parts.append(_call(text_at(part, "name"), object_at(part, "state")))
        elif part.get("type") == "text":
            parts.append({**part, "time": {"end": part is not content[-1]}})
    changed = object_at(message, "snapshot").get("files")
    if isinstance(changed, list):
        paths = [changed_file(path, top).text for path in changed if isinstance(path, str)]
        parts.append({"type": "patch", "files": paths})
    return parts


def _call(tool: str, state: Row) -> Row:
    arguments, details, error = (object_at(state, key) for key in ("input", "metadata", "error"))
    blocks = objects_at(state, "content")
    output = content_at({"content": blocks[:1] if tool == "shell" else blocks}, "content")  # the rest is for the model
    if details.get("status") == "running":  # it was left in the background
        output = ""
    elif tool == "subagent":
        output = _unwrapped(output)
    elif tool == "patch":
        files = objects_at(details, "files")
        kinds = ["delete" if file.get("status") == "deleted" else "update" for file in files]
        details = {"files": [{"filePath": file.get("file"), "type": kind} for file, kind in zip(files, kinds)]}
    reason = text_at(error, "message")
    is_refused = error.get("type") == "permission.rejected" and not reason.startswith(_NOT_THE_USERS)
    return _tool(
        _TOOLS.get(tool, tool),
        status=state.get("status"),
        input={"filePath": arguments.get("path"), **arguments},
        output=output,
        metadata=details,
        error=f"{REASON_FOLLOWS} {reason}" if is_refused else reason,
    )


def _user_shell(message: Row) -> Row:
    status = "running" if message.get("status") == "running" else "completed"
    output = text_at(object_at(message, "output"), "output")
    return _tool("bash", status=status, input=message, output=output, metadata=message)


def _background_report(message: Row) -> Row:
    details = object_at(message, "metadata")
    if details.get("source") == "shell" and "jobID" in details and details.get("exit"):
        command = {"command": message.get("description")}
        return _tool("bash", status="completed", input=command, metadata=details, is_late=True)
    if (details.get("source"), details.get("state")) != ("subagent", "completed"):
        return {}
    return _tool("task", status="completed", output=_unwrapped(text_at(message, "text")), is_late=True)


def _unwrapped(report: str) -> str:
    return report.partition(">\n")[2].rpartition("</subagent>")[0] if report.startswith("<subagent ") else report


def _tool(name: str, **state: object) -> Row:
    return {"type": "tool", "tool": name, "state": state}
