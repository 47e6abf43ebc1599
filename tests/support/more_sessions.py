"""Writing the session files of pi, Gemini CLI and Copilot CLI, row by row, and calling the hook as each does."""

import json
import re
import uuid
from datetime import datetime, timezone


def now():
    return datetime.now(timezone.utc).isoformat(timespec="milliseconds").replace("+00:00", "Z")


class Session:
    """Each method appends to the file at once and returns self. `last` is the id of the latest row."""

    def __init__(self, box):
        self.box, self.session, self.last = box, str(uuid.uuid4()), None
        self.path = box.home / self.PLACE.format(session=self.session, flat=re.sub(r"\W", "-", str(box.project)))
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self.begin(str(box.project))

    def write(self, *rows):
        with self.path.open("a", encoding="utf-8") as stream:
            stream.writelines(f"{json.dumps(row)}\n" for row in rows)
        return self

    def row(self, kind, **fields):
        self.last = fields.pop("id", None) or str(uuid.uuid4())
        return self.write({"type": kind, "id": self.last, "timestamp": now(), **fields})

    def turn(self, prompt, reply="Done."):
        return self.prompt(prompt).reply(reply)

    def send(self, payload):
        done = self.box.script("hook.py", stdin=json.dumps({"cwd": str(self.box.project), **payload}))
        assert (done.returncode, done.stderr) == (0, "")
        return json.loads(done.stdout or "{}")

    def hook(self, event, **fields):
        named = {"session_id": self.session, "transcript_path": str(self.path), "timestamp": now()}
        return self.send({"hook_event_name": event, **named, **fields})


class Pi(Session):
    NAME, PLACE = "pi", ".pi/agent/sessions/-{flat}--/time_{session}.jsonl"

    def begin(self, folder):
        self.write({"type": "session", "version": 3, "id": self.session, "timestamp": now(), "cwd": folder})

    def message(self, role, content, **fields):
        return self.row("message", parentId=self.last, message={"role": role, "content": content, **fields})

    def prompt(self, text):
        return self.message("user", [{"type": "text", "text": text}])

    def reply(self, text):
        return self.message("assistant", [{"type": "text", "text": text}], stopReason="stop")

    def call(self, tool, arguments, output="", **fields):
        self.message("assistant", [{"type": "toolCall", "id": "c", "name": tool, "arguments": arguments}])
        return self.message("toolResult", [{"type": "text", "text": output}], toolCallId="c", **fields)

    def shell(self, command, output, code):
        ending = f"\n\nCommand exited with code {code}" if code else "\n\nCommand aborted" if code is None else ""
        return self.call("bash", {"command": command}, output + ending, isError=code != 0)

    def stop(self):
        return self.send({"agent": "pi", "event": "capture", "session": self.session, "transcript": str(self.path)})


class Gemini(Session):
    NAME, PLACE = "gemini", ".gemini/tmp/shop/chats/session-time-{session}.jsonl"

    def begin(self, folder):
        (self.path.parent.parent / ".project_root").write_text(folder, encoding="utf-8")
        self.write({"sessionId": self.session, "projectHash": "0", "startTime": now(), "kind": "main"})
        self.prompt("<session_context>\nThis is the Gemini CLI.\n</session_context>")

    def prompt(self, *texts, **fields):
        return self.row("user", content=[{"text": text} for text in texts], **fields)

    def reply(self, text):
        return self.row("gemini", content=text)

    def call(self, tool, arguments, output=""):
        call = {"id": "c", "name": tool, "args": arguments, "status": "scheduled"}
        result = [{"functionResponse": {"id": "c", "name": tool, "response": {"output": output}}}]
        self.row("gemini", content="", toolCalls=[call])
        self.row("gemini", id=self.last, content="", toolCalls=[{**call, "status": "success", "result": result}])
        return self.row("user", content=result)

    def shell(self, command, output, code):
        text = f"Output: {output}\n" + (f"Exit Code: {code}\n" if code else "") + "Process Group PGID: 7"
        text = "Command moved to background (PID: 7). Output hidden." if code is None else text
        return self.call(
            "run_shell_command", {"command": command}, f"<untrusted_context>\n{text}\n</untrusted_context>"
        )

    def stop(self):
        return self.hook("AfterAgent")


class Copilot(Session):
    NAME, PLACE = "copilot", ".copilot/session-state/{session}/events.jsonl"

    def begin(self, folder):
        self.row("session.start", data={"sessionId": self.session, "startTime": now(), "context": {"cwd": folder}})

    def prompt(self, text, **fields):
        return self.row("user.message", data={"content": text, **fields})

    def reply(self, text):
        return self.row("assistant.message", data={"content": text, "toolRequests": []})

    def call(self, tool, arguments, output=""):
        self.row("tool.execution_start", data={"toolCallId": "c", "toolName": tool, "arguments": arguments})
        ending = {"toolCallId": "c", "success": True, "result": {"content": output}}
        return self.row("tool.execution_complete", data=ending)

    def shell(self, command, output, code):
        text = f"{output}\n<shellId: 0 completed with exit code {code}>"
        text = "<command started in background with shellId: 0>" if code is None else text
        return self.call("bash", {"command": command}, text)

    def stop(self):
        return self.hook("Stop", timestamp="2026-01-01T00:00:00.000Z")
