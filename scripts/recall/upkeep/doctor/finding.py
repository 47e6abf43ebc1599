"""What a check reports, and the check of encodings that settings and notes share."""

from __future__ import annotations

import os
import stat
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import NamedTuple

from recall.base import files

FINE = "ok"
NOTE = "note"  # worth knowing, but nothing is broken
FAULT = "fault"

RUN_FIX = "Run `recall doctor --fix`."  # the remedy of a finding that has a `fix`
_MAX_BYTES = 1_000_000  # more than any file that Recall would go on to read
_STRAY_BYTES = {0xDC00 + byte: bytes([byte]).decode("cp1252", "replace") for byte in range(0x80, 0x100)}


class Finding(NamedTuple):
    level: str
    subject: str  # one or two words: "Store", "Codex"
    message: str
    remedy: str = ""  # every fault has one
    fix: Callable[[], object] | None = None  # what `--fix` runs; only for what can lose nothing
    outcome: str = ""  # what `--fix` then says, if the message would not tell


def check_encodings(subject: str, paths: Iterable[str]) -> Iterator[Finding]:
    """A finding for each file that does not decode. Version 1.0.0 read those as Windows-1252.

    Links are skipped, since one may have come with a clone.
    """
    for path in paths:
        if os.path.isfile(path) and not os.path.islink(path) and os.access(path, os.R_OK):
            yield from _check_encoding(subject, path)


def _check_encoding(subject: str, path: str) -> Iterator[Finding]:
    data = files.read(path, _MAX_BYTES)
    try:
        files.decode(data, path)
    except files.Undecodable as error:
        if b"\0" in data or len(data) == _MAX_BYTES:  # not Windows-1252 either
            yield Finding(FAULT, subject, error.cause, error.remedy)
        else:
            remedy = f"{files.CONVERT} That keeps the original as {os.path.basename(files.original_of(path))}."
            yield Finding(FAULT, subject, error.cause, remedy, partial(_convert, path))


def _convert(path: str) -> None:
    """Only the bytes that are not UTF-8, so that one stray byte does not garble the rest."""
    data, mode = files.read(path), stat.S_IMODE(os.stat(path).st_mode)
    files.replace(files.original_of(path), data, durable=True)
    text = data.decode("utf-8", "surrogateescape").translate(_STRAY_BYTES)
    files.replace(path, text.encode(), mode=mode, durable=True)
