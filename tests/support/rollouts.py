"""Writing Codex rollouts, line by line, in the client's own shape."""

import json
import uuid
from datetime import datetime, timedelta


class Rollout:
    """Each method appends to the file at once and returns self. `older` gives the events of version 0.118."""

    def __init__(self, home, cwd, *, start="2026-08-03T09:00:00", older=False, **meta):
        self.session, self.cwd, self.older = str(uuid.uuid4()), cwd, older
        self.path = home / ".codex/sessions/2026/08/03" / f"rollout-{start.replace(':', '-')}-{self.session}.jsonl"
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self._time = datetime.fromisoformat(start)
        about = {"id": self.session, "timestamp": f"{start}.000Z", "cwd": str(cwd), "source": "cli"}
        self._meta, self._ordinal, self._starts = {**about, "git": {"branch": "main"}, **meta}, 0, {}
        self.write("session_meta", **self._meta)

    def revert(self, prompt):
        """Go back to before a turn. As in the client, the thread goes on in a new file."""
        self._ordinal = self._starts[prompt]
        self.path = self.path.with_name(f"rollout-{self._time:%Y-%m-%dT%H-%M-%S}-{self.session}_{uuid.uuid4()}.jsonl")
        base = {"thread_id": self.session, "end_ordinal_exclusive": self._ordinal}
        started = f"{self._time.isoformat()}.000Z"
        return self.write("session_meta", **{**self._meta, "timestamp": started, "history_base": base})

    def turn(self, prompt, reply="Done."):
        self._starts[prompt] = self._ordinal
        return self.start().user(prompt).reply(reply).event("task_complete")

    def copied(self, *prompts):
        """Turns as Codex takes them over from another agent's session."""
        for number, prompt in enumerate(prompts, 1):
            self.start(f"external-import-turn-{number}").user(prompt).reply("Done.").event("task_complete")
        return self.reply("<EXTERNAL SESSION IMPORTED>")

    def migrate(self):
        """What `codex migrate-rollouts --apply` makes of messages that have no turns around them."""
        rows = []
        for number, row in enumerate(map(json.loads, self.path.read_text(encoding="utf-8").splitlines())):
            kind = {"user_message": "UserMessage", "agent_message": "AgentMessage"}.get(row["payload"].get("type"))
            if kind == "UserMessage":
                rows.append({**row, "payload": {"type": "task_started", "turn_id": f"rollout-{number}"}})
            item = {"type": kind, "content": [{"text": row["payload"].get("message")}]}
            rows.append({**row, "payload": {"type": "item_completed", "item": item}} if kind else row)
        self.path.write_text("".join(f"{json.dumps(row)}\n" for row in rows), encoding="utf-8")

    def stop(self, box):
        payload = {"hook_event_name": "Stop", "session_id": self.session, "transcript_path": str(self.path)}
        done = box.script("hook.py", stdin=json.dumps({**payload, "cwd": str(box.project)}))
        assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
        return self

    def start(self, turn_id=None):
        return self.event("task_started", turn_id=turn_id or str(uuid.uuid4()))

    def user(self, text):
        self.write("response_item", type="message", role="user", content=[{"type": "input_text", "text": text}])
        if self.older:
            return self.event("user_message", message=text)
        return self.item("UserMessage", content=[{"type": "text", "text": text}])

    def reply(self, text):
        if self.older:
            return self.event("agent_message", message=text)
        return self.item("AgentMessage", content=[{"type": "Text", "text": text}])

    def call(self, call, name, **arguments):
        return self.write(
            "response_item", type="function_call", call_id=call, name=name, arguments=json.dumps(arguments)
        )

    def output(self, call, text, state=""):
        output = f"Wall time: 0.1 seconds\nProcess {state}\nOutput:\n{text}" if state else text
        return self.write("response_item", type="function_call_output", call_id=call, output=output)

    def ran(self, call, command, output="", code=0):
        end = {"command": ["/bin/bash", "-lc", command], "aggregated_output": output, "exit_code": code}
        return (
            self.event("exec_command_end", call_id=call, **end)
            if self.older
            else self.item("CommandExecution", id=call, **end)
        )

    def patched(self, call, changes, status="completed"):
        end = {"changes": {f"{self.cwd}/{name}": change for name, change in changes.items()}, "status": status}
        return (
            self.event("patch_apply_end", call_id=call, **end)
            if self.older
            else self.item("FileChange", id=call, **end)
        )

    def item(self, kind, /, **fields):
        return self.event("item_completed", item={"type": kind, **fields})

    def event(self, kind, **fields):
        return self.write("event_msg", type=kind, **fields)

    def write(self, kind, **payload):
        self._time += timedelta(seconds=1)
        row = {
            "timestamp": f"{self._time.isoformat()}.000Z",
            "ordinal": self._ordinal,
            "type": kind,
            "payload": payload,
        }
        self._ordinal += 1
        with self.path.open("a", encoding="utf-8") as stream:
            print(json.dumps(row), file=stream)
        return self
