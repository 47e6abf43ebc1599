"""A git repository at a loopback URL. Clients clone shallowly, which takes git's smart protocol, not a file server."""

from __future__ import annotations

import contextlib
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer


@contextlib.contextmanager
def served(repository, env):
    """The URL from which `repository` can be cloned while in the `with` block."""

    def upload_pack(*options, request=b""):
        command = ["git", "upload-pack", "--stateless-rpc", *options, str(repository)]
        return subprocess.run(command, input=request, stdout=subprocess.PIPE, env=env).stdout

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.answer("advertisement", b"001e# service=git-upload-pack\n0000" + upload_pack("--advertise-refs"))

        def do_POST(self):
            self.answer("result", upload_pack(request=self.rfile.read(int(self.headers["Content-Length"]))))

        def answer(self, kind, content):
            self.send_response(200)
            self.send_header("Content-Type", f"application/x-git-upload-pack-{kind}")
            self.end_headers()
            self.wfile.write(content)

    with _running(Handler) as url:
        yield url


@contextlib.contextmanager
def asking_for_a_password():
    """The URL of a repository that accepts none, and the headers of each request that it has had."""
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append(self.headers)
            self.send_response(401)
            self.send_header("WWW-Authenticate", "Basic")
            self.end_headers()

    with _running(Handler) as url:
        yield url, requests


@contextlib.contextmanager
def _running(handler):
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/recall.git"
        finally:
            server.shutdown()
