"""What arrived in one sync, and what is to leave."""

from __future__ import annotations

import zlib
from collections import Counter
from collections.abc import Iterator, MutableMapping
from dataclasses import dataclass, field
from typing import Optional

from recall.base.errors import RecallError
from recall.base.turn import Turn
from recall.redact import drop_private, find_secrets
from recall.store.settings import Settings

NOTE, CORRECTION, FORGETTING, DELETION = "note", "correction", "forgetting", "deletion"


class Changes(MutableMapping[str, Optional[bytes]]):
    """New contents for the ref's files, by path; None removes one. Compressed, as they may be the whole history."""

    def __init__(self) -> None:
        self._packed: dict[str, bytes | None] = {}

    def __getitem__(self, path: str) -> bytes | None:
        packed = self._packed[path]
        return packed and zlib.decompress(packed)

    def __setitem__(self, path: str, content: bytes | None) -> None:
        self._packed[path] = content and zlib.compress(content, 1)

    def __delitem__(self, path: str) -> None:
        del self._packed[path]

    def __iter__(self) -> Iterator[str]:
        return iter(self._packed)

    def __len__(self) -> int:
        return len(self._packed)


@dataclass
class Traffic:
    turns: dict[str, Turn] = field(default_factory=dict)  # by id, without their entries
    others: Counter[str] = field(default_factory=Counter)  # by the kinds above
    remarks: list[str] = field(default_factory=list)  # for the user
    waiting: set[str] = field(default_factory=set)  # the ref's files with turns that this clock takes for the future's


@dataclass
class Outgoing(Traffic):
    listed: list[str] = field(default_factory=list)  # each note and correction, as the user is shown it
    changes: Changes = field(default_factory=Changes)
    withdrawn: set[str] = field(default_factory=set)  # the keys of notes and corrections that were deleted here
    bases: dict[str, dict[str, str]] = field(default_factory=dict)  # what the state's become once this is pushed
    leaks: list[str] = field(default_factory=list)
    is_forgetting: bool = False  # so the ref's history has to go
    refusal: RecallError | None = None  # if the remote has kept that
    is_repeat: bool = False  # the ref has lost what this clone had pushed to it

    def scan(self, place: str, text: str, settings: Settings) -> None:
        """Text may have been added by hand, or with redaction off."""
        kinds = [finding.kind for finding in find_secrets(text, settings.redact_patterns)]
        if drop_private(text) != text:
            kinds.append("private passage")
        self.leaks += [f"{place}: {kind}" for kind in dict.fromkeys(kinds)]
