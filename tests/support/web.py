"""The page's server, a client for its API, and Chromium to look at it with."""

import contextlib
import http.client
import json
import shutil
import subprocess
import sys
import threading
from urllib.parse import parse_qs, urlencode, urlsplit

from recall.notes import inbox
from recall.store.opening import open_project
from recall.web.server import Server

_CHROMIUM_FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


class Client:
    def __init__(self, address):
        parts = urlsplit(address)
        self.address, self.origin, self.port = address, f"http://{parts.netloc}", parts.port
        self.token = parse_qs(parts.query)["token"][0]

    def request(self, method, path, body=None, headers=None):
        """The response, with its body as `content`. A header given as None is left out."""
        sent = {"Authorization": f"Bearer {self.token}", "Content-Type": "application/json", **(headers or {})}
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=1800)
        try:
            connection.request(method, path, body, {name: value for name, value in sent.items() if value is not None})
            response = connection.getresponse()
            response.content = response.read()
            return response
        finally:
            connection.close()

    def call(self, method, path, body=None, *, status=200, **params):
        encoded = None if body is None else json.dumps(body)
        response = self.request(method, f"/api/{path}?{urlencode(params)}", encoded)
        assert response.status == status, response.content
        return json.loads(response.content)

    def get(self, path, **params):
        return self.call("GET", path, **params)


class Served(Client):
    """A context manager that runs the command in a sandbox's project."""

    def __init__(self, box):
        command = [sys.executable, str(box.checkout / "scripts" / "cli.py"), "serve", "--no-open"]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        self.process = subprocess.Popen(command, cwd=box.project, env=box.env, encoding="utf-8", **pipes)
        address = self.process.stdout.readline().strip()
        assert address, self.process.stderr.read()
        super().__init__(address)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.terminate()
        self.process.communicate()


@contextlib.contextmanager
def served_here(box):
    """A client of a server in a thread of this process, whose environment must be the sandbox's."""
    with Server(str(box.project)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            yield Client(server.address)
        finally:
            server.shutdown()


def launch_chromium(playwright):
    return playwright.chromium.launch(executable_path=shutil.which("chromium"), args=_CHROMIUM_FLAGS)


def suggest(box, *texts, **fields):
    """Put them in the inbox, to be listed in this order. Returns those that were added."""
    days = (f"2026-01-{20 - place}T00:00:00.000Z" for place in range(len(texts)))
    suggestions = [inbox.Suggestion(text, created=day, **fields) for text, day in zip(texts, days)]
    return inbox.offer(open_project(str(box.project)), suggestions)


def note_texts(api, **params):
    return [note["text"] for note in api.get("notes", **params)["notes"]]


def become(repo, name):
    """Whoever worked in the repository before is a teammate from now on."""
    repo.git("config", "user.name", name)
    repo.git("config", "user.email", f"{name.replace(' ', '.')}@example.com")
    (repo.safe_folder / "own-authors").unlink(missing_ok=True)
