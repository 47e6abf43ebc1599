"""A scripted model on loopback, which all the clients accept.

    model.will(call("Bash", command="make test"), say("The tests pass."))
    claude.run("Run the tests")
    assert "Run the tests" in model.requests[0].text

Each request from an agent's main loop takes the next step, or "OK." once the steps run out.
"""

from __future__ import annotations

import collections
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

from tests.support.model_wire import STREAMS, responses


class Reply(NamedTuple):
    text: str = ""
    tool: str = ""  # for Codex, `namespace.name` reaches an MCP tool
    arguments: dict | str | None = None  # a string is the input of a Codex freeform tool, such as apply_patch
    tokens: int = 100  # the prompt size reported; a large one makes a client compact


class Failure(NamedTuple):
    """An API error. Clients retry, so it answers every request until the next `will`."""

    message: str
    status: int = 400


class Silence:
    """No answer, for as long as the test lasts: the time to press Esc."""


def say(text):
    return Reply(text)


def call(tool, /, **arguments):
    return Reply(tool=tool, arguments=arguments)


class Request(NamedTuple):
    path: str
    body: dict

    @property
    def text(self):
        """Every string that the model was sent, unescaped, one after another."""
        return "\n".join(_strings(self.body))


def _strings(value):
    if isinstance(value, str):
        yield value
    elif isinstance(value, (dict, list)):
        for member in value.values() if isinstance(value, dict) else value:
            yield from _strings(member)


class Model(ThreadingHTTPServer):
    """Serves while in a `with` block. `requests` are the main loop's; `side_requests` ask for titles and the like."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests = []
        self.side_requests = []
        self.title = "A session"
        self.side_reply = None  # in place of a title
        self.closed = threading.Event()
        self._steps = collections.deque()
        self._parents_prompt, self._subagents_steps = "", collections.deque()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *exception):
        self.closed.set()
        self.shutdown()
        self.server_close()

    def will(self, *steps):
        self._steps = collections.deque(steps)

    def will_in_subagent(self, parents_prompt, *steps):
        """For requests that lack that prompt. A subagent may run beside its parent, and would take its steps."""
        self._parents_prompt, self._subagents_steps = parents_prompt, collections.deque(steps)

    def answer(self, request):
        # Codex in code mode lists no tools, so its side request is known by the form that it asks for.
        is_codexs = STREAMS[request.path] is responses
        if "'title'" in str(request.body.get("text")) if is_codexs else not request.body.get("tools"):
            self.side_requests.append(request)
            return self.side_reply or say(json.dumps({"title": self.title}))
        steps = self._steps if self._parents_prompt in request.text else self._subagents_steps
        step = steps.popleft() if steps else say("OK.")
        if isinstance(step, Failure):
            steps.appendleft(step)
        self.requests.append(request)
        return step


_NOT_FOUND = Failure("Not found.", 404)


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        content = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        path = next(filter(self.path.partition("?")[0].endswith, STREAMS), None)
        if not path:
            return self._refuse()
        request = Request(path, json.loads(content))
        step = self.server.answer(request)
        if isinstance(step, Silence):
            return self.server.closed.wait()
        if isinstance(step, Failure):
            return self._refuse(step)
        return self._send(200, "text/event-stream", "".join(STREAMS[path](step, request.body.get("model"))))

    def _refuse(self, failure=_NOT_FOUND):
        error = {"type": "error", "error": {"type": "invalid_request_error", "message": failure.message}}
        self._send(failure.status, "application/json", json.dumps(error))

    # The clients are also given this server as their proxy and npm registry, so all else they try fails at once.
    do_GET = do_HEAD = do_CONNECT = _refuse

    def _send(self, status, content_type, text):
        content = text.encode()
        self.send_response(status)
        self.send_header("Content-Type", content_type)
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *arguments):
        pass
