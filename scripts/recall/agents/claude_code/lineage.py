"""How a transcript's rows are related: which were repeated by a compaction or a fork, and which were rewound."""

from __future__ import annotations

import os
from collections.abc import Iterator
from itertools import takewhile

from recall.agents.json_rows import Row, content_at, first_text, object_at, read_rows, text_at

_START = "start"  # stands for a turn before the first
_NEARBY_BYTES = 1024 * 1024


def without_repeats(path: str, offset: int) -> Iterator[tuple[int, Row]]:
    """Each row once, though a compaction may write it again. Rows before `offset` are read only if that is likely."""
    seen: set[str] = set()
    began = ""
    for position, row in _original_rows(path, offset):
        uuid = text_at(row, "uuid")
        if uuid and offset and row.get("type") in ("user", "assistant", "system") and not row.get("isSidechain"):
            time, parent = text_at(row, "timestamp"), text_at(row, "parentUuid")
            began = began or time
            follows_older_row = time == began and seen and parent and parent not in seen
            if time < began or follows_older_row or row.get("subtype") == "compact_boundary":
                seen.update(_uuids_before(path, offset))
                offset = 0
        if uuid not in seen:
            if uuid:
                seen.add(uuid)
            yield position, row


def _uuids_before(path: str, offset: int) -> Iterator[str]:
    earlier = takewhile(lambda found: found[0] < offset, _original_rows(path, 0))
    return filter(None, (text_at(row, "uuid") for _, row in earlier))


def _original_rows(path: str, offset: int, forks: tuple[str, ...] = ()) -> Iterator[tuple[int, Row]]:
    """A fork may give its parent's rows new uuids. Here each has its first one again, through any number of forks."""
    renamed: dict[str, dict[str, str]] = {}
    for position, row in read_rows(path, offset):
        origin = object_at(row, "forkedFrom")
        if origin and (uuid := text_at(origin, "messageUuid")) and uuid != row.get("uuid"):
            session = text_at(origin, "sessionId")
            if session not in renamed:
                renamed[session] = _first_uuids(session, (*forks, path))
            row["uuidInFork"], row["uuid"] = text_at(row, "uuid"), renamed[session].get(uuid, uuid)
        yield position, row


def _first_uuids(session: str, forks: tuple[str, ...]) -> dict[str, str]:
    path = os.path.join(os.path.dirname(forks[-1]), f"{os.path.basename(session)}.jsonl")
    rows = _original_rows(path, 0, forks) if path not in forks and os.path.isfile(path) else ()
    return {text_at(row, "uuidInFork"): text_at(row, "uuid") for _, row in rows}


class Lineage:
    """Finds rewound turns. Their rows stay in the transcript, and the next prompt descends from an older one.

    Only turns are compared, so parallel tool calls, which branch within one, do not count.
    """

    def __init__(self, path: str, offset: int) -> None:
        """When reading starts at an `offset`, only `has_branched` can be trusted, and not `undone`."""
        self.undone: set[str] = set()
        self.has_branched = False
        self._path, self._offset = path, offset
        self._is_chained = False  # some row has named its parent
        self._turn_of: dict[str, str] = {}  # by row: the turn that it descends from
        self._parents: dict[str, str] = {}  # by turn
        self._new_contexts: set[str] = set()  # turns that open with a compaction, or a cleared context
        self._first_parent = ""
        self._latest = _START

    def see(self, row: Row) -> None:
        if uuid := _uuid(row):
            self._turn_of[uuid] = self._descends_from(row)

    def open_turn(self, row: Row, turn: str) -> None:
        parent = self._turn_of.get(_uuid(row), self._latest)
        if self._latest == _START:
            parent, self._first_parent = _START, text_at(row, "parentUuid")
        if row.get("subtype") == "compact_boundary" or (parent == _START and self._is_new_context(row)):
            parent = self._latest
            self._new_contexts.add(turn)
        elif parent != self._latest:
            self._branch(parent)
        self._parents.setdefault(turn, parent)
        self._turn_of[_uuid(row)] = self._latest = turn

    def _is_new_context(self, row: Row) -> bool:
        """Whether a prompt that descends from no turn follows a cleared context, and not a rewind to the start.

        After such a rewind it has the first prompt's parent. So has an accepted plan, which does clear the context.
        """
        if self._offset or self._latest == _START:
            return False
        is_plan = content_at(object_at(row, "message"), "content").startswith("Implement the following plan")
        return is_plan or text_at(row, "parentUuid") != self._first_parent

    def _descends_from(self, row: Row) -> str:
        parent = text_at(row, "parentUuid")
        if parent in self._turn_of:
            self._is_chained = True
            return self._turn_of[parent]
        if parent:  # a row that the file lacks is no evidence
            return _START if self._offset and self._latest != _START and self._is_earlier(parent) else self._latest
        return _START if self._is_chained and "parentUuid" in row and not row.get("isSidechain") else self._latest

    def _is_earlier(self, uuid: str) -> bool:
        """Whether a row is likely to stand before the offset. A file with broken chains is not read whole each time."""
        with open(self._path, "rb") as stream:
            start = stream.seek(max(self._offset - _NEARBY_BYTES, 0))
            nearby = stream.read(self._offset - start)
        wanted = filter(None, (uuid, self._first_parent))
        return uuid == self._first_parent or any(f'"{each}"'.encode("utf-8", "replace") in nearby for each in wanted)

    def _branch(self, parent: str) -> None:
        self.has_branched = True
        line = self._ancestry(self._latest)
        if parent not in line:
            # A branch that was left goes on, so it was no rewind: the session is open in two terminals.
            self.undone.difference_update(self._ancestry(parent))
        elif self._new_contexts.isdisjoint(left := line[: line.index(parent)]):  # a compaction carries old rows over
            self.undone.update(left)

    def _ancestry(self, turn: str) -> list[str]:
        line = [turn]
        while line[-1] in self._parents and len(line) <= len(self._parents):
            line.append(self._parents[line[-1]])
        return line


def _uuid(row: Row) -> str:
    return first_text(row, "uuidInFork", "uuid")
