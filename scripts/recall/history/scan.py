"""Finding the blocks in the history, and reading them from where they are."""

import os
import re
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator, Set
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from recall import RULES
from recall.base import files
from recall.base.errors import RecallError
from recall.base.turn import SUMMARY_KINDS
from recall.history.blocks import CLOSING, FORMAT, FORMAT_MARK, LEGACY_HEADING, OPENING, Block, read_block, read_header
from recall.store import exclusions
from recall.store.project import FORGOTTEN, HISTORY, Project

if TYPE_CHECKING:
    from recall.redact.conversation import Conversation

_FIRST_BYTES = frozenset(line[0] for line in (OPENING, BOM_UTF8, LEGACY_HEADING))


class Place(NamedTuple):
    """Where a block lies in the file, and what its opening line says."""

    start: int
    end: int
    header: Block


def scan(project: Project, start: int = 0) -> Iterator[Place]:
    """Every whole block from byte `start` on, less forgotten ones, which a merge may have brought back."""
    forgotten = exclusions.load(project, FORGOTTEN).ids
    places = scan_file(project.path(HISTORY), start)
    return (place for place in places if forgotten.isdisjoint((place.header.turn.id, *place.header.turn.covers)))


def handoffs_covering(path: str, ids: Set[str]) -> Iterator[Place]:
    """The blocks of the written handoffs that cover any of these turns. It is quicker than a scan."""
    if not ids or not files.size(path):
        return
    starts = []
    with open(path, "rb") as stream:
        for lines in files.chunks(stream):
            offset = stream.tell() - len(lines)
            starts += [offset + lines.rfind(b"\n", 0, each.start()) + 1 for each in re.finditer(b'"covers":', lines)]
    for start in starts:
        for place in islice(scan_file(path, start), 1):
            if place.start == start and not ids.isdisjoint(place.header.turn.covers):
                yield place


def scan_file(path: str, start: int = 0) -> Iterator[Place]:
    """A block counts once its closing line is there, so a torn one is passed over."""
    if not os.path.isfile(path):
        return
    unclosed: dict[bytes, tuple[int, bytes]] = {}
    position = start
    with open(path, "rb") as stream:
        stream.seek(start)
        for line in stream:
            here, position = position, position + len(line)
            if line[0] not in _FIRST_BYTES:  # most lines are quoted text
                continue
            if here == 0 and line.startswith(BOM_UTF8):
                here, line = len(BOM_UTF8), line[len(BOM_UTF8) :]
            if line.startswith(OPENING):
                unclosed[line[len(OPENING) :].partition(b" ")[0]] = (here, line)
            elif line.startswith(CLOSING) and line.rstrip().endswith(b"-->"):
                begin, opening = unclosed.pop(line[len(CLOSING) :].partition(b" ")[0], (0, b""))
                header = read_header(opening)
                if header:
                    yield Place(begin, position, header)
            elif line.startswith(FORMAT_MARK):
                _refuse_newer_format(path, line)
            elif line.startswith(LEGACY_HEADING):
                from recall.history.legacy import scan_session

                yield from map(Place._make, scan_session(path, here))


def read_places(project: Project, places: Iterable[Place], path: str = "") -> Iterator[Block]:
    """The blocks at `places`, with their entries, redacted by today's rules."""
    return redacted(project, read_as_stored(project, places, path))


def redacted(project: Project, blocks: Iterable[Block]) -> Iterator[Block]:
    """Those that were stored under other rules are redacted anew. Repeats are found if a session's come in order."""
    sessions: dict[str, Conversation] = {}
    for block in blocks:
        if block.rules == RULES:
            yield block
            continue
        from recall.redact import conversation

        settings = project.settings
        session = sessions.setdefault(
            block.turn.session, conversation.Conversation(settings.redact_patterns, settings.redact)
        )
        turn = block.turn._replace(entries=session.redact(block.turn.entries))
        yield block._replace(turn=turn, rules=RULES if settings.redact else block.rules)


def read_as_stored(project: Project, places: Iterable[Place], path: str = "") -> Iterator[Block]:
    """Not for giving out: see `read_places`."""
    path = path or project.path(HISTORY)
    if not os.path.isfile(path):
        return
    forgotten = None
    with open(path, "rb") as stream:
        for start, end, header in places:
            stream.seek(start)
            data = stream.read(end - start)
            if data.startswith(OPENING):
                block = read_block(data)
            else:
                from recall.history.legacy import read_entries

                entries = read_entries(data, os.path.basename(project.root))
                block = Block(header.turn._replace(entries=entries), total=len(entries))
            if block and any(entry.kind in SUMMARY_KINDS for entry in block.turn.entries):  # git may bring them back
                forgotten = forgotten or exclusions.load(project, FORGOTTEN)
                if exclusions.summaries_key(block.turn.session) in forgotten.ids:
                    block = without_summaries(block)
            if block:
                yield block


def without_summaries(block: Block) -> Block:
    entries = tuple(entry for entry in block.turn.entries if entry.kind not in SUMMARY_KINDS)
    return block._replace(turn=block.turn._replace(entries=entries))


def _refuse_newer_format(path: str, line: bytes) -> None:
    version = line[len(FORMAT_MARK) :].partition(b" ")[0][:9]
    if version.isdigit() and int(version) > FORMAT:
        raise RecallError(f"{path} is in format {int(version)}, from a newer Recall", "Update Recall.")
