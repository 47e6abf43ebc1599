"""A block of the history as bytes, and back. docs/formats.md describes the format.

The history is append-only, so a turn that goes on after it was recorded gets a further block with the same id.
"""

import json
import os
from collections.abc import Iterable, Iterator
from typing import NamedTuple, Optional

from recall.base import clock, files
from recall.base.turn import Entry, Turn, author_name, plain_author
from recall.history.entries import escape_line, read_entries, write_entries

FORMAT = 1
FORMAT_MARK = b"<!-- recall history, format "
PREAMBLE = b"# Project history\n\n%s%d --> <!-- markdownlint-disable-file -->\n\n" % (FORMAT_MARK, FORMAT)
OPENING = b"<!-- turn "
CLOSING = b"<!-- end "
LEGACY_HEADING = b"## Session "  # see `legacy.py`

# When both sides of a git merge share more than three lines in a row, git keeps them once and shuffles the two
# blocks together. So in a shared history every fourth line carries the turn's id.
_STITCH_EVERY = 4


class Block(NamedTuple):
    turn: Turn  # with this block's entries only
    skip: int = 0  # how many of the turn's entries stand in earlier blocks
    total: int = 0  # how many are recorded once this block is
    early: str = ""  # the fingerprint of a reply that was recorded before the transcript had it
    reader: int = 1  # the version of the transcript readers that counted its entries
    shift: int = 0  # how many more entries than `total` they count, in a turn that other readers began
    rules: int = 0  # the version of the rules that redacted it; 0 if that is unknown, or none did


def write_block(block: Block, *, stitched: bool = False) -> bytes:
    turn = block.turn
    fields: dict[str, object] = {"session": turn.session, "agent": turn.agent, "time": turn.time, "total": block.total}
    optional = {
        "branch": turn.branch,
        "folder": turn.folder,
        "author": turn.author,
        "scripted": turn.scripted,
        "undone": turn.undone,
        "skip": block.skip,
        "early": block.early,
        "reader": block.reader if block.reader != 1 else None,
        "shift": block.shift,
        "rules": block.rules,
        "covers": " ".join(turn.covers),
    }
    fields.update((name, value) for name, value in optional.items() if value)
    header = json.dumps(fields, separators=(",", ":")).replace(">", "\\u003e").replace("<", "\\u003c")
    state = "undone" if turn.undone else "continued" if block.skip else ""
    title = (f"{clock.to_minute(turn.time)} UTC", turn.agent, turn.branch, author_name(turn.author), state)
    lines = ["## " + escape_line(" · ".join(filter(None, title))), *write_entries(turn.entries), ""]
    identity = turn.id.encode()
    opening, closing = b"%s%s %s -->" % (OPENING, identity, header.encode()), b"%s%s -->" % (CLOSING, identity)
    data = b"%s\n%s\n%s\n" % (opening, "\n".join(lines).encode(), closing)
    return stitch(data, turn.id) if stitched else data


def lead_in(path: str) -> bytes:
    """What must come before a block that is appended: the preamble, for a new file or after text that is not ours."""
    if not os.path.exists(path):
        return PREAMBLE
    _, tail = files.read_tail(path, 64)
    if tail.rstrip().endswith(b"-->"):
        return b"" if tail.endswith(b"\n") else b"\n"
    return b"\n\n" + PREAMBLE if tail else PREAMBLE


def stitch(data: bytes, identity: str) -> bytes:
    """Make a block safe to merge. Doing it again changes nothing."""
    mark = _stitch_mark(identity).encode()
    lines = data.replace(mark, b"").replace(b"\r\n", b"\n").split(b"\n")
    for number in range(_STITCH_EVERY, len(lines) - 2, _STITCH_EVERY):
        lines[number] += mark
    return b"\n".join(lines)


def read_header(line: bytes) -> Optional[Block]:
    """The block that an opening line announces, without its entries; None if the line is damaged."""
    identity, _, rest = line[len(OPENING) :].decode("utf-8", "replace").partition(" ")
    try:
        fields = json.loads(rest.rstrip().removesuffix("-->"))
        texts = [fields.get(name, "") for name in ("session", "agent", "time", "branch", "folder", "author", "early")]
        covers = tuple(filter(str.isalnum, fields.get("covers", "").split()))
        counts = [fields.get(name, 0) for name in ("skip", "total")]
        reader, shift = fields.get("reader", 1), fields.get("shift", 0)
    except (ValueError, AttributeError, RecursionError):
        return None
    is_well_typed = all(type(text) is str for text in texts) and all(type(count) is int for count in counts)
    if not identity.isalnum() or not is_well_typed or min(counts) < 0:
        return None
    if type(reader) is not int or type(shift) is not int:
        reader, shift = 1, 0
    rules = fields["rules"] if type(fields.get("rules")) is int else 0
    session, agent, time, branch, folder, author, early = texts
    scripted, undone = bool(fields.get("scripted")), bool(fields.get("undone"))
    turn = Turn(identity, session, agent, time, branch, (), scripted, undone, folder, plain_author(author), covers)
    return Block(turn, counts[0], counts[1], early if early.isalnum() else "", reader, shift, rules)


def read_block(data: bytes) -> Optional[Block]:
    opening, _, rest = data.partition(b"\n")
    block = read_header(opening)
    if block is None:
        return None
    text = rest.decode("utf-8", "replace").replace("\r\n", "\n").replace(_stitch_mark(block.turn.id), "")
    lines = text.split("\n")
    entries = read_entries(_own_side(lines) if "\n=======\n" in text or "\n>>>>>>>" in text else lines)
    return block._replace(turn=block.turn._replace(entries=tuple(entries)))


def split_blocks(data: bytes) -> list[bytes]:
    """The blocks of a file that holds nothing else, with a blank line between them."""
    return [OPENING + text for text in (b"\n" + data).split(b"\n" + OPENING)[1:]]


def join_blocks(blocks: Iterable[Block]) -> list[Turn]:
    """Whole turns, oldest first. `blocks` are in the file's order, and a turn's last has its branch and state."""
    by_turn: dict[str, list[Block]] = {}
    for block in blocks:
        by_turn.setdefault(block.turn.id, []).append(block)
    return sorted(map(_joined, by_turn.values()), key=lambda turn: turn.time)


def _joined(blocks: list[Block]) -> Turn:
    """One turn from its blocks. Each goes on from where another ended, so one that a merge repeats counts once.

    Entries cannot go by their position, since `total` also counts those that were left out.
    """
    if len(blocks) == 1:
        return blocks[0].turn
    up_to: dict[int, tuple[Entry, ...]] = {0: ()}
    for block in sorted(blocks, key=lambda block: block.skip):
        start = block.skip if block.skip in up_to else max(end for end in up_to if end < block.skip)
        up_to[block.total] = up_to[start] + block.turn.entries
    last = blocks[-1].turn
    return blocks[0].turn._replace(entries=up_to[max(up_to)], branch=last.branch, undone=last.undone)


def _stitch_mark(identity: str) -> str:
    return f"<!--{identity}-->"


def _own_side(lines: list[str]) -> Iterator[str]:
    """The lines of a block that an unresolved merge has shuffled with another. Its first marker tells its side."""
    own = here = ""
    for line in lines:
        side = {"<<<<<<<": "ours", "|||||||": "base", "=======": "theirs", ">>>>>>>": ""}.get(line[:7])
        if side is not None:
            own = own or ("ours" if side else "theirs")
            here = side
        elif here in ("", own):
            yield line
