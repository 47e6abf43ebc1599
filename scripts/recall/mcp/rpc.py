"""JSON-RPC 2.0, a message a line. No input, however broken, ends it before the stream does."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator
from typing import Any, BinaryIO, NamedTuple

Object = dict[str, Any]

PARSE_ERROR = -32700
INVALID_REQUEST = -32600
METHOD_NOT_FOUND = -32601
INVALID_PARAMS = -32602

MAX_LINE_BYTES = 1024 * 1024  # a real request is a few thousand


class Request(NamedTuple):
    id: str | int
    method: str
    params: Object


Method = Callable[[Request], Object]


class RpcError(Exception):
    def __init__(self, code: int, message: str, data: Object | None = None) -> None:
        super().__init__(message)
        self.code = code
        self.data = data


def serve(requests: BinaryIO, replies: BinaryIO, answer: Method) -> None:
    for line in _lines(requests):
        try:
            message = _parse(line)
        except RpcError as error:
            _send(replies, _failure(None, error))
            continue
        if isinstance(message, list) and message:  # protocol 2025-03-26 allows batches
            _send(replies, [reply for each in message if (reply := _reply(each, answer))])
        else:
            _send(replies, _reply(message, answer))


def notify(replies: BinaryIO, method: str, params: Object) -> None:
    _send(replies, {"jsonrpc": "2.0", "method": method, "params": params})


def _lines(stream: BinaryIO) -> Iterator[bytes]:
    """Of a line that is too long only the start is kept, so that memory stays bounded."""
    while line := stream.readline(MAX_LINE_BYTES + 1):
        rest = line
        while rest and not rest.endswith(b"\n"):
            rest = stream.readline(MAX_LINE_BYTES)
        if line.strip():
            yield line


def _parse(line: bytes) -> Any:
    if len(line) > MAX_LINE_BYTES:
        raise RpcError(INVALID_REQUEST, f"A message may be at most {MAX_LINE_BYTES:,} bytes long.")
    try:
        return json.loads(line.decode("utf-8").lstrip("\ufeff"))
    except (ValueError, RecursionError) as error:
        raise RpcError(PARSE_ERROR, f"This line is not JSON in UTF-8: {error}") from error


def _reply(message: Any, answer: Method) -> Object | None:
    if not isinstance(message, dict):
        return _failure(None, RpcError(INVALID_REQUEST, "A message must be a JSON object."))
    is_notification = "id" not in message and isinstance(message.get("method"), str)
    is_response = "method" not in message and ("result" in message or "error" in message)
    if is_notification or is_response:
        return None  # a cancellation too: requests are answered in order, so the one it names is already done
    identity = message["id"] if type(message.get("id")) in (str, int) else None
    method, params = message.get("method"), message.get("params")
    try:
        if identity is None or message.get("jsonrpc") != "2.0":
            raise RpcError(INVALID_REQUEST, 'A request needs "jsonrpc": "2.0", and a string or whole number as "id".')
        if not isinstance(method, str):
            raise RpcError(INVALID_REQUEST, 'A request needs a string as "method".')
        if params is not None and not isinstance(params, dict):
            raise RpcError(INVALID_PARAMS, '"params" must be an object.')
        return {"jsonrpc": "2.0", "id": identity, "result": answer(Request(identity, method, params or {}))}
    except RpcError as error:
        return _failure(identity, error)


def _failure(identity: object, error: RpcError) -> Object:
    """Where JSON-RPC has a null id, MCP's schema has none."""
    known = {} if identity is None else {"id": identity}
    details = {"data": error.data} if error.data else {}
    return {"jsonrpc": "2.0", **known, "error": {"code": error.code, "message": str(error), **details}}


def _send(stream: BinaryIO, message: object) -> None:
    if message:
        # A lone surrogate becomes "?": written as an escape, it would make strict clients drop the whole reply.
        text = json.dumps(message, ensure_ascii=False, separators=(",", ":"))
        for line_end in "\x85\u2028\u2029":  # some clients split lines at these too
            text = text.replace(line_end, f"\\u{ord(line_end):04x}")
        stream.write(text.encode("utf-8", "replace") + b"\n")
        stream.flush()
