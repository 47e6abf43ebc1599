"""Reading JSON lines that a client may still be writing, and taking fields from them that may be anything."""

from __future__ import annotations

import json
from collections.abc import Iterator
from importlib import import_module
from typing import Any, BinaryIO

from recall.base import clock
from recall.base.drives import native
from recall.base.errors import RecallError

Row = dict[str, Any]

COMPRESSED = ".jsonl.zst"
MAX_ROW_BYTES = 32 * 1024 * 1024  # the largest real rows are screenshots, of a few megabytes
OVERSIZED: Row = {"type": "oversized"}
_DECODER = json.JSONDecoder(strict=False)  # a raw control character in a string is no reason to lose it
_LAST_MILLISECOND = 32e12  # Windows cannot format a time after the year 3000


def read_rows(path: str, offset: int = 0) -> Iterator[tuple[int, Row]]:
    """Each object with its offset in the file. A malformed or half-written line costs that line only."""
    if path.endswith(COMPRESSED):
        yield from _compressed_rows(path, offset)
    else:
        with open(path, "rb", buffering=256 * 1024) as stream:
            yield from _rows_in(stream, offset)


def first_row(path: str) -> Row:
    return next((row for _, row in read_rows(path)), {})


def _compressed_rows(path: str, offset: int) -> Iterator[tuple[int, Row]]:
    try:
        zstd = import_module("compression.zstd")
    except ImportError as error:
        remedy = "Run the import with Python 3.14 or later, or unpack the file with `zstd -d`."
        raise RecallError(f"Cannot read {path}: this Python cannot unpack Zstandard", remedy) from error
    try:
        with zstd.open(path) as stream:
            yield from _rows_in(stream, offset)
    except (zstd.ZstdError, EOFError) as error:
        raise RecallError(f"Cannot read {path}: {error}", "It may be damaged.") from error


def _rows_in(stream: BinaryIO, offset: int) -> Iterator[tuple[int, Row]]:
    stream.seek(offset)
    while line := stream.readline(MAX_ROW_BYTES):
        start, offset = offset, offset + len(line)
        if len(line) == MAX_ROW_BYTES and not line.endswith(b"\n"):
            while line and not line.endswith(b"\n"):
                line = stream.readline(1024 * 1024)
                offset += len(line)
            yield start, OVERSIZED
        else:
            yield from _objects_in(line.decode("utf-8", "replace"), start)


def _objects_in(line: str, offset: int) -> Iterator[tuple[int, Row]]:
    """A line nearly always holds one object, but Claude Code sometimes leaves out the line break between two."""
    start = len(line) - len(line.lstrip("\ufeff \t"))
    while line.startswith("{", start):
        try:
            row, end = _DECODER.raw_decode(line, start)
        except (ValueError, RecursionError):
            return
        yield offset, row
        if line.startswith("{", end):
            offset += len(line[start:end].encode())
        start = end


def text_at(row: Row, key: str) -> str:
    value = row.get(key)
    return value if isinstance(value, str) else ""


def first_text(row: Row, *keys: str) -> str:
    """The text under the first of these keys that has any."""
    return next(filter(None, (text_at(row, key) for key in keys)), "")


def path_at(row: Row, key: str) -> str:
    return native(text_at(row, key))


def object_at(row: Row, key: str) -> Row:
    value = row.get(key)
    return value if isinstance(value, dict) else {}


def objects_at(row: Row, key: str) -> list[Row]:
    value = row.get(key)
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def content_at(row: Row, key: str) -> str:
    """The text of a field that holds either a string or a list of blocks."""
    return text_at(row, key) or "\n".join(filter(None, (text_at(block, "text") for block in objects_at(row, key))))


def parse_object(data: object) -> Row:
    """The object that some JSON text holds; empty if it holds none."""
    try:
        value = _DECODER.decode(data.decode("utf-8", "replace") if isinstance(data, bytes) else str(data))
    except (ValueError, RecursionError):
        return {}
    return value if isinstance(value, dict) else {}


def time_at(row: Row, key: str) -> str:
    """The stored form of a time in ISO 8601 or in milliseconds since 1970; empty if the field is neither."""
    value = row.get(key)
    if isinstance(value, (int, float)):
        return clock.from_epoch(value / 1000) if 0 < value < _LAST_MILLISECOND else ""
    return clock.from_iso(value) if isinstance(value, str) else ""
