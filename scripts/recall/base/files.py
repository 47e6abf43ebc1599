"""Reading and writing files so that a crash leaves them whole and only their owner can read them."""

from __future__ import annotations

import json
import os
import sys
import time
from _thread import get_ident
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import BinaryIO
from zlib import crc32

from recall.base.errors import RecallError

PRIVATE = 0o600
TEMPORARY = ".tmp"
CONVERT = "Save it as UTF-8, or run `recall doctor --fix` to convert it from Windows-1252."
_BINARY = getattr(os, "O_BINARY", 0)
_CHUNK_BYTES = 1024 * 1024
_PATIENCE = 2.0  # seconds; a reader or a virus scanner keeps a file for much less


class Undecodable(RecallError):
    def __init__(self, name: str, error: UnicodeDecodeError) -> None:
        line = error.object.count(b"\n", 0, error.start) + 1
        self.reason = f"line {line} is not valid {error.encoding.upper()}"
        super().__init__(f"Cannot read {name}: {self.reason}", "Save it as UTF-8.")


def read(path: str, limit: int = -1) -> bytes:
    """A file's bytes; none if it does not exist."""
    try:
        with open(path, "rb") as stream:
            return stream.read(limit)
    except (FileNotFoundError, NotADirectoryError):
        return b""


def read_tail(path: str, count: int) -> tuple[int, bytes]:
    """Where a file's last `count` bytes begin, and those bytes."""
    with open(path, "rb") as stream:
        return stream.seek(max(stream.seek(0, os.SEEK_END) - count, 0)), stream.read()


def chunks(stream: BinaryIO, end: int = sys.maxsize) -> Iterator[bytes]:
    """Read on up to byte `end`, with little memory. Each chunk but the last ends with a whole line."""
    while stream.tell() < end and (data := stream.read(min(end - stream.tell(), _CHUNK_BYTES))):
        yield data + stream.readline(end - stream.tell())


def decode(data: bytes, name: str) -> str:
    """The text of a file that a person saved in UTF-8, 16 or 32, with "\\n" line ends. `name` is for the error."""
    try:
        return _plain(data.decode(json.detect_encoding(data)))
    except UnicodeDecodeError as error:
        raise Undecodable(name, error) from error


def skim(data: bytes) -> str:
    """Like `decode`, for text that is only looked through: what does not decode is replaced."""
    return _plain(data.decode(json.detect_encoding(data), "replace"))


def decode_path(data: bytes) -> str:
    """What `os.fsencode` made. On Windows, `os.fsdecode` would raise if it was damaged."""
    return data.decode(sys.getfilesystemencoding(), "surrogateescape")


def _plain(text: str) -> str:
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def replace(path: str, content: bytes | Iterable[bytes], *, mode: int = PRIVATE, durable: bool = False) -> None:
    """Build beside the target, then rename. `durable` also waits for the disk, for what cannot be rebuilt."""
    temporary = f"{path}.{os.getpid()}-{get_ident()}{TEMPORARY}"
    remove(temporary)
    try:
        with open(os.open(temporary, os.O_WRONLY | os.O_CREAT | os.O_EXCL | _BINARY, mode), "wb") as stream:
            stream.writelines([content] if isinstance(content, bytes) else content)
            if durable:
                stream.flush()
                os.fsync(stream.fileno())
        rename(temporary, path)
    except BaseException:
        remove(temporary)
        raise


def rename(source: str, target: str) -> None:
    """Over the target, if there is one."""
    _when_closed(os.replace, source, target)


def _when_closed(change: Callable[..., None], *paths: str) -> None:
    """Windows refuses to rename, replace or remove a file for as long as another process has it open."""
    give_up = time.monotonic() + _PATIENCE
    while True:
        try:
            return change(*paths)
        except PermissionError:
            if os.name != "nt" or time.monotonic() > give_up:
                raise
            time.sleep(0.02)


def append(path: str, data: bytes) -> int:
    """Add all of `data` or, on a full disk, none of it. Returns where it begins."""
    descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_APPEND | _BINARY, PRIVATE)
    try:
        start = os.fstat(descriptor).st_size
        unwritten = memoryview(data)
        try:
            while unwritten:
                unwritten = unwritten[os.write(descriptor, unwritten) :]
        except OSError as error:
            os.ftruncate(descriptor, start)
            error.filename = path
            raise
        return start
    finally:
        os.close(descriptor)


def remove(path: str) -> None:
    with suppress(FileNotFoundError):
        _when_closed(os.remove, path)


def remove_tree(path: str) -> None:
    if os.path.isdir(path):
        import shutil

        shutil.rmtree(path)


def make_folder(path: str) -> None:
    if not os.path.isdir(path):
        if not os.path.exists(parent := os.path.dirname(path)) and parent not in ("", path):
            make_folder(parent)  # `makedirs` would leave it open to everyone
        os.makedirs(path, 0o700, exist_ok=True)


def paths_in(folder: str) -> list[str]:
    """What a folder holds, in the order of the names; nothing if there is no such folder."""
    return [os.path.join(folder, name) for name in sorted(os.listdir(folder))] if os.path.isdir(folder) else []


def read_sealed(path: str) -> bytes:
    """What `write_sealed` wrote; nothing if it is damaged or was written elsewhere."""
    seal, _, body = read(path).partition(b"\n")
    return body if body and seal == _seal(path, body) else b""


def write_sealed(path: str, body: bytes) -> None:
    replace(path, _seal(path, body) + b"\n" + body)


def _seal(path: str, body: bytes) -> bytes:
    # The inode above its folder ties the file to this place, so that a clone cannot bring a cache of its own.
    return b"%08x" % crc32(body, os.stat(os.path.dirname(os.path.dirname(path))).st_ino & 0xFFFFFFFF)


def stamp(path: str) -> str:
    """Text that changes whenever the file does; empty if there is no such file."""
    try:
        status = os.stat(path)
    except OSError:
        return ""
    return f"{status.st_size}-{status.st_mtime_ns}-{status.st_ino}"


def size(path: str) -> int:
    """0 if there is no such file."""
    return os.path.getsize(path) if os.path.isfile(path) else 0


def changed_at(path: str) -> float:
    """In seconds since 1970; 0 if there is no such file."""
    try:
        return os.path.getmtime(path)
    except OSError:
        return 0


def is_inside(path: str, folder: str) -> bool:
    """Whether `path` is `folder` or lies below it, going by their names alone."""
    path, folder = os.path.normcase(path), os.path.normcase(folder)
    return path == folder or path.startswith(folder.rstrip(os.sep) + os.sep)


def holds_home(folder: str) -> bool:
    """Whether it is the home folder or above it. Such a folder has other projects below it, even if it is in git."""
    return is_inside(os.path.realpath(os.path.expanduser("~")), folder)


def original_of(path: str) -> str:
    """Where a file is kept as it was before its encoding was converted."""
    folder, name = os.path.split(path)
    return os.path.join(folder, f".{name}.original")
