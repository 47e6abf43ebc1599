"""What the ref holds. Anyone who can push may have written it, so only Recall's own kinds of file are looked at."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from recall.base import files
from recall.base.errors import RecallError
from recall.git import mirror as git
from recall.git.mirror import Blob, Mirror
from recall.history.blocks import Block, read_header, split_blocks
from recall.notes.markdown import MAX_FILE_BYTES
from recall.store.exclusions import summaries_key

FORMAT = "format"
FORGOTTEN = "forgotten"
WITHDRAWN = "withdrawn"
SERIAL = "serial"
HISTORY = "history/"
NOTES = "notes/"
CORRECTIONS = "corrections/"
VERSION = 2

# Safe on every system: not hidden, not one of Windows' devices, and no short form of another name, like GIT~1.
_NAME = r'(?!\.|(?i:con|prn|aux|nul|com\d|lpt\d)[ ./])(?![^/]*~\d)[^\\/:*?"<>|\ufffd]+'
_LIMITS = {
    f"{FORMAT}|{SERIAL}": 100,
    f"{FORGOTTEN}|{WITHDRAWN}": 20_000_000,
    rf"{HISTORY}[0-9a-f]{{2}}/[0-9a-f]{{12}}\.md": 50_000_000,
    rf"{NOTES}(?:{_NAME}(?<![. ])(?<!\.md)(?<!\.markdown)/){{0,8}}{_NAME}\.(?:md|MD|markdown)": MAX_FILE_BYTES,
    rf"{CORRECTIONS}[0-9a-f]{{12}}": 20_000,
}
_MAX_PATH_BYTES = 200
_MAX_TOTAL_BYTES = 2_000_000_000
_MAX_SMALL_FILES, _MAX_SMALL_BYTES = 50_000, 100_000_000  # notes and corrections, which are read all at once


class Snapshot(NamedTuple):
    mirror: Mirror
    commit: str  # empty if the remote has no memory of this project
    blobs: dict[str, Blob]
    refused: list[str]  # the paths of all else

    def paths(self, folder: str) -> list[str]:
        return [path for path in self.blobs if path.startswith(folder)]

    def batches(self, paths: Iterable[str]) -> Iterator[dict[str, bytes]]:
        """The contents of those that it has."""
        return git.read(self.mirror, {path: self.blobs[path] for path in paths if path in self.blobs})

    def contents(self, paths: Iterable[str]) -> dict[str, bytes]:
        return {path: content for batch in self.batches(paths) for path, content in batch.items()}

    def lines(self, path: str) -> list[str]:
        return files.skim(self.contents([path]).get(path, b"")).splitlines()

    def serial(self) -> tuple[int, str]:
        """How many pushes the ref has had, and the random mark that it was given when it was made."""
        count, _, mark = "".join(self.lines(SERIAL)).partition(" ")
        return int(count) if count.isdecimal() else 0, mark


def path_of(session: str) -> str:
    """Its file in the ref."""
    return path_of_key(summaries_key(session))


def path_of_key(key: str) -> str:
    return f"{HISTORY}{key[:2]}/{key}.md"


def is_allowed(path: str, size: int) -> bool:
    limit = next((limit for pattern, limit in _LIMITS.items() if re.fullmatch(pattern, path)), -1)
    return 0 <= size <= limit and path.isprintable() and len(path.encode()) <= _MAX_PATH_BYTES


def open_snapshot(mirror: Mirror, commit: str) -> Snapshot:
    listed = git.listing(mirror, commit) if commit else {}
    # Of two names that some systems take for one, the first counts.
    allowed = {path.casefold(): path for path, blob in reversed((listed or {}).items()) if is_allowed(path, blob.size)}
    blobs = {path: blob for path, blob in (listed or {}).items() if allowed.get(path.casefold()) == path}
    if listed is None or _is_too_large(blobs):
        raise RecallError(
            f"The remote's {mirror.ref} is not a memory that Recall wrote, or is beyond its limits",
            f"Nothing was taken from it. `git push REMOTE :{mirror.ref}` deletes it, and a sync then makes it anew.",
        )
    snapshot = Snapshot(mirror, commit, blobs, [path for path in listed if path not in blobs])
    if any(line.isdecimal() and int(line) > VERSION for line in snapshot.lines(FORMAT)):
        raise RecallError("The remote's memory was written by a newer Recall", "Update Recall.")
    return snapshot


def headers(data: bytes) -> Iterator[tuple[bytes, Block]]:
    """Each block of a session's file, with what its opening line says."""
    return ((text, header) for text in split_blocks(data) if (header := read_header(text.partition(b"\n")[0])))


def as_list(lines: Iterable[str]) -> bytes:
    return "".join(f"{line}\n" for line in sorted(lines)).encode()


def _is_too_large(blobs: dict[str, Blob]) -> bool:
    small = [blob.size for path, blob in blobs.items() if not path.startswith(HISTORY)]
    total = sum(blob.size for blob in blobs.values())
    return len(small) > _MAX_SMALL_FILES or sum(small) > _MAX_SMALL_BYTES or total > _MAX_TOTAL_BYTES
