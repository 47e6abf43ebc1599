"""A file of blocks taken apart and put together as bytes, with little memory however large it is."""

from __future__ import annotations

import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from recall.base import files
from recall.history.blocks import CLOSING, LEGACY_HEADING, OPENING
from recall.history.scan import Place, scan_file

_TAIL_BYTES = 4 * 1024 * 1024  # more than one append ever adds


class Piece(NamedTuple):
    """Where a block lies, and which of its turn's entries it holds."""

    start: int
    end: int
    id: str
    skip: int
    total: int  # 0 for a turn of the earlier plugin


def piece_of(place: Place) -> Piece:
    start, end, block = place
    return Piece(start, end, block.turn.id, block.skip, block.total)


def pieces_of(path: str) -> list[Piece]:
    return sorted(map(piece_of, scan_file(path)))


def lacking(wanted: Iterable[Piece], held: Iterable[Piece]) -> list[Piece]:
    """The pieces of `wanted` that add an entry to those in `held` and in the pieces before them.

    A block without entries marks its turn as undone or redone, which can happen again, so those are counted.
    """
    entries: defaultdict[str, int] = defaultdict(int)  # of each turn, as a bit mask
    marks: Counter[str] = Counter()
    for piece in held:
        if bits := _bits(piece):
            entries[piece.id] |= bits
        else:
            marks[piece.id] += 1
    found = []
    for piece in wanted:
        bits = _bits(piece)
        if not bits and marks[piece.id]:
            marks[piece.id] -= 1
        elif not bits or bits & ~entries[piece.id]:
            entries[piece.id] |= bits
            found.append(piece)
    return found


def read_pieces(path: str, pieces: Iterable[Piece]) -> Iterator[tuple[Piece, bytes]]:
    if not os.path.isfile(path):
        return
    with open(path, "rb") as stream:
        for piece in pieces:
            stream.seek(piece.start)
            yield piece, stream.read(piece.end - piece.start)


def spliced(path: str, changes: Iterable[tuple[Piece, bytes]] = ()) -> Iterator[bytes]:
    """The file with some blocks replaced, in their order. What lies between blocks is not Recall's, and stays."""
    with open(path, "rb") as stream:
        for piece, data in changes:
            yield from files.chunks(stream, piece.start)
            yield data
            stream.seek(max(piece.end, stream.tell()))
            if not data and stream.peek(1)[:1] == b"\n":
                stream.read(1)
        yield from files.chunks(stream)


def remove_pieces(path: str, pieces: list[Piece]) -> None:
    change_pieces(path, [(piece, b"") for piece in pieces])


def change_pieces(path: str, changes: list[tuple[Piece, bytes]]) -> None:
    """Replace blocks in the file, or with empty bytes remove them."""
    if changes:
        files.replace(path, spliced(path, sorted(changes)), durable=True)


def cut_torn_block(path: str) -> bool:
    """Remove a last block that was never finished, so that its text does not stand twice once it is written again."""
    if not os.path.isfile(path):
        return False
    offset, tail = files.read_tail(path, _TAIL_BYTES)
    start = tail.rfind(b"\n" + OPENING) + 1
    closing = tail.find(b"\n" + CLOSING, start)
    if not start or (closing >= 0 and b"-->" in tail[closing:]):
        start = tail.rfind(b"\n") + 1
        if not (start and tail[start:] and OPENING.startswith(tail[start:])):
            return False
    elif b"\n" + LEGACY_HEADING in tail[start:]:  # the earlier plugin has written after it
        return False
    os.truncate(path, offset + start)
    return True


def _bits(piece: Piece) -> int:
    """A mask with a bit for each entry that the piece holds. It is capped: a damaged header may claim any number."""
    return (1 << min(max(piece.total, 1), 20_000)) - (1 << min(piece.skip, piece.total, 20_000))
