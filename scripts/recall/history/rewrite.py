"""The few changes that replace the history as a whole. Make them with the store locked and mended."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Container, Iterable, Iterator
from functools import cache
from itertools import chain

from recall.base import files
from recall.base.errors import RecallError
from recall.history.blocks import OPENING, lead_in, read_block, stitch, write_block
from recall.history.entries import RECAP_LINE, TITLE_LINE
from recall.history.pieces import Piece, change_pieces, piece_of, pieces_of, read_pieces, remove_pieces, spliced
from recall.history.scan import Place, read_places, scan_file, without_summaries
from recall.store.exclusions import summaries_key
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
    is_stitched, legacy = target == tracked, {piece.start for piece in pieces if not piece.total}
    old = read_places(project, (place for place in scan_file(source) if place.start in legacy), source)
    ours = read_pieces(source, (piece for piece in pieces if piece.total))
    added = chain(
        (write_block(block, stitched=is_stitched) for block in (old if legacy else ())),
        (stitch(_untangled(data), piece.id) if is_stitched else _untangled(data) for piece, data in ours),
    )
    before = spliced(target) if os.path.exists(target) else ()
    files.replace(target, chain(before, [lead_in(target)], (data + b"\n" for data in added)), durable=True)


def stitch_all(path: str) -> None:
    """Make every block safe to merge."""
    files.replace(path, _rewritten(path, lambda piece, data: stitch(data, piece.id)), durable=True)


def drop_zeroed(path: str) -> None:
    """Remove stretches of NULs, and the blocks that have one inside, so that the safe copy's are not overwritten."""
    if any(_ZEROS in chunk for chunk in _chunks(path)):
        remove_pieces(path, [piece for piece, data in read_pieces(path, pieces_of(path)) if _ZEROS in data])
        files.replace(path, (re.sub(_ZEROS + b"+", b"\n", chunk) for chunk in _chunks(path)), durable=True)


def remove_turns(path: str, ids: Container[str]) -> None:
    remove_pieces(path, [piece for piece in pieces_of(path) if piece.id in ids])


def remove_summaries(path: str, forgotten: Container[str]) -> None:
    """Titles and recaps may repeat what was forgotten. Remove those of the listed sessions; an emptied block stays."""
    is_wanted = cache(lambda session: summaries_key(session) in forgotten)
    places = (place for place in scan_file(path) if is_wanted(place.header.turn.session))
    change_pieces(path, summaries_taken_out(path, places))


def summaries_taken_out(path: str, places: Iterable[Place]) -> list[tuple[Piece, bytes]]:
    """Each of these blocks that has a title or a recap, with its bytes as they would be without."""
    changes = []
    for piece, data in read_pieces(path, sorted(map(piece_of, places))):
        if data.startswith(OPENING) and (TITLE_LINE in data or RECAP_LINE in data) and (block := read_block(data)):
            changes.append((piece, write_block(without_summaries(block), stitched=f"<!--{piece.id}".encode() in data)))
    return changes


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
    blocks = read_pieces(path, pieces_of(path))
    return spliced(path, ((piece, change(piece, data)) for piece, data in blocks if data.startswith(OPENING)))
