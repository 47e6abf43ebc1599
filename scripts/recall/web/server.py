"""HTTP: guarding a request, handing it to its handler, and turning a failure into an answer."""

from __future__ import annotations

import json
import os
import secrets
import socket
import sys
import zlib
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer
from urllib.parse import parse_qsl

from recall.agents.suggestions import spelled
from recall.base.errors import RecallError, Unknown
from recall.base.file_lock import Busy
from recall.notes.editing import Conflict
from recall.notes.inbox import NotWaiting
from recall.store import faults
from recall.web import guards
from recall.web.assets import Asset, load_assets
from recall.web.request import Json, Refused, Request
from recall.web.routes import route

_STATUSES = {
    Conflict: HTTPStatus.CONFLICT,
    Unknown: HTTPStatus.NOT_FOUND,
    NotWaiting: HTTPStatus.NOT_FOUND,
    Busy: HTTPStatus.SERVICE_UNAVAILABLE,
    RecallError: HTTPStatus.BAD_REQUEST,
}
_USUAL_PORTS = range(61_000, 65_000)  # above those that Linux hands out
_MOST_DRAINED = 64 * guards.MAX_BODY_BYTES


class Server(ThreadingTCPServer):
    """Not an `HTTPServer`, which asks DNS for the machine's name as it starts."""

    daemon_threads = True
    allow_reuse_address = sys.platform != "win32"  # there, it would let another program share the port
    request_queue_size = 64

    def __init__(self, folder: str, port: int = 0) -> None:
        self.folder = folder
        self.token = secrets.token_urlsafe(24)
        self.assets = load_assets()
        try:
            super().__init__((guards.LOOPBACK, port or _usual_port(folder)), _Exchange)
        except (OSError, OverflowError) as error:
            cause = f"Cannot listen on port {port}: {getattr(error, 'strerror', error)}"
            raise RecallError(cause, "Leave out --port, and a free one is chosen.") from None
        self.port = self.server_address[1]

    @property
    def address(self) -> str:
        return f"http://{guards.LOOPBACK}:{self.port}/?token={self.token}"

    def handle_error(self, request: object, client_address: object) -> None:
        """A dropped connection is no fault: the page drops a search as soon as the next letter is typed."""
        error = sys.exc_info()[1]
        if isinstance(error, Exception) and not isinstance(error, OSError):
            faults.log_error(faults.log_paths(self.folder, None), error)


class _Exchange(BaseHTTPRequestHandler):
    server: Server
    server_version, sys_version = "Recall", ""
    timeout = 30

    def answer(self) -> None:
        try:
            content = self._content()
        except (ConnectionError, socket.timeout):
            raise
        except Exception as error:
            self._refuse(error)
        else:
            self._send(HTTPStatus.OK, content)

    do_GET = do_HEAD = do_POST = do_PUT = do_PATCH = do_DELETE = do_OPTIONS = answer

    def end_headers(self) -> None:
        for name, value in guards.HEADERS.items():
            self.send_header(name, value)
        super().end_headers()

    def log_message(self, format: str, *args: object) -> None:
        """Addresses hold the token and the user's queries."""

    def _content(self) -> Asset:
        guards.check_source(self.headers, self.server.port)
        path, _, encoded = self.path.partition("?")
        method = "GET" if self.command == "HEAD" else self.command
        if not path.startswith("/api/"):
            if method != "GET" or path not in self.server.assets:
                raise Refused(HTTPStatus.NOT_FOUND, "There is no such page", "Start from /.")
            return self.server.assets[path]
        query = dict(parse_qsl(encoded))
        guards.check_token(self.headers, query.get("token", ""), self.server.token)
        handler, id = route(method, path)
        return _as_json(handler(Request(self.server.folder, id, query, self._body())))

    def _body(self) -> Json:
        try:
            body = json.loads(self.rfile.read(guards.body_length(self.headers)) or b"{}")
        except (ValueError, RecursionError):
            body = None
        if not isinstance(body, dict):
            raise RecallError("The body is not a JSON object", "docs/web.md gives each call's fields.")
        return body

    def _refuse(self, error: Exception) -> None:
        if not isinstance(error, (RecallError, OSError)):
            faults.log_error(faults.log_paths(self.server.folder, None), error)
        cause, remedy = faults.explain(error)
        self._send(_status_of(error), _as_json({"error": cause, "remedy": spelled(remedy)}))
        # Closing with a body unread resets the connection, and the sender never learns why it was refused.
        self.connection.shutdown(socket.SHUT_WR)
        drained = 0
        while drained < _MOST_DRAINED and (data := self.connection.recv(1 << 16)):
            drained += len(data)

    def _send(self, status: HTTPStatus, asset: Asset) -> None:
        self.send_response(status)
        self.send_header("Content-Type", f"{asset.type}; charset=utf-8")
        self.send_header("Content-Length", str(len(asset.content)))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(asset.content)


def _usual_port(folder: str) -> int:
    """The same in each run if it is free, so that a page that was left open can still save what was typed in it."""
    port = _USUAL_PORTS[zlib.crc32(os.fsencode(folder)) % len(_USUAL_PORTS)]
    try:
        with socket.create_server((guards.LOOPBACK, port)):
            return port
    except OSError:
        return 0


def _as_json(value: Json) -> Asset:
    return Asset("application/json", json.dumps(value, separators=(",", ":")).encode())


def _status_of(error: Exception) -> HTTPStatus:
    if isinstance(error, Refused):
        return error.status
    known = (status for kind, status in _STATUSES.items() if isinstance(error, kind))
    return next(known, HTTPStatus.INTERNAL_SERVER_ERROR)
