"""The few changes that replace the history as a whole. Make them with the store locked and mended."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterator
from itertools import chain

from recall.base import files
from recall.base.errors import RecallError
from recall.history.blocks import OPENING, lead_in, read_block, stitch, write_block
from recall.history.pieces import Piece, pieces_of, read_pieces, remove_pieces, spliced
from recall.history.scan import read_places, scan_file
from recall.store.project import HISTORY, Project

_CONFLICT_MARKERS = (b"<<<<<<< ", b"||||||| ", b">>>>>>> ")
_ZEROS = b"\0" * 8  # what a crash of the machine leaves in place of data; no encoding of text has so many in a row


def transfer(project: Project, source: str, target: str, pieces: list[Piece]) -> None:
    """Add these blocks of `source` to `target`. A new one also gets the text between them, unless git tracks either."""
    if not pieces:
        return
    files.make_folder(os.path.dirname(target))
    tracked = project.shared_path(HISTORY) if project.has_local_history else ""
    if not os.path.exists(target) and tracked not in (source, target):
        wanted = set(pieces)
        unwanted = ((piece, b"") for piece in pieces_of(source) if piece not in wanted)
        files.replace(target, spliced(source, unwanted), durable=True)
        return
    starts = {piece.start for piece in pieces if not piece.total}
    old = read_places(project, (place for place in scan_file(source) if place.start in starts), source)
    ours = [piece for piece in pieces if piece.total]
    blocks = zip(map(_untangled, read_pieces(source, ours)), ours)
    added = chain(
        (write_block(block, stitched=target == tracked) for block in (old if starts else ())),
        (stitch(data, piece.id) if target == tracked else data for data, piece in blocks),
    )
    before = spliced(target) if os.path.exists(target) else ()
    files.replace(target, chain(before, [lead_in(target)], (data + b"\n" for data in added)), durable=True)


def stitch_all(path: str) -> None:
    """Make every block safe to merge."""
    files.replace(path, _rewritten(path, lambda piece, data: stitch(data, piece.id)), durable=True)


def drop_zeroed(path: str) -> None:
    """Remove stretches of NULs, and the blocks that have one inside, so that the safe copy's are not overwritten."""
    if any(_ZEROS in chunk for chunk in _chunks(path)):
        pieces = pieces_of(path)
        remove_pieces(path, [piece for data, piece in zip(read_pieces(path, pieces), pieces) if _ZEROS in data])
        files.replace(path, (re.sub(_ZEROS + b"+", b"\n", chunk) for chunk in _chunks(path)), durable=True)


def has_conflict(project: Project) -> bool:
    chunks = _chunks(project.shared_path(HISTORY))
    return any(chunk.startswith(mark) or b"\n" + mark in chunk for chunk in chunks for mark in _CONFLICT_MARKERS)


def resolve_conflict(project: Project) -> None:
    """Keep both sides of a merge, and lose its markers."""
    path = project.shared_path(HISTORY)
    lines = b"".join(_rewritten(path, lambda _, data: _untangled(data))).splitlines(keepends=True)
    kept = (line for line in lines if not line.startswith(_CONFLICT_MARKERS) and line.strip() != b"=======")
    files.replace(path, kept, durable=True)
    if project.is_shared:
        stitch_all(path)


def refuse_conflict(project: Project) -> None:
    if has_conflict(project):
        raise RecallError(
            f"{project.shared_path(HISTORY)} holds an unresolved merge", "Run `recall doctor --fix` first."
        )


def _untangled(data: bytes) -> bytes:
    """A block without the lines of another that an unresolved merge has shuffled into it."""
    block = read_block(data) if re.search(rb"\n(?:=======|>>>>>>> )", data) else None
    return write_block(block) if block else data


def _chunks(path: str) -> Iterator[bytes]:
    if os.path.isfile(path):
        with open(path, "rb") as stream:
            yield from files.chunks(stream)


def _rewritten(path: str, change: Callable[[Piece, bytes], bytes]) -> Iterator[bytes]:
    pieces = pieces_of(path)
    blocks = zip(read_pieces(path, pieces), pieces)
    return spliced(path, ((piece, change(piece, data) if data.startswith(OPENING) else data) for data, piece in blocks))
