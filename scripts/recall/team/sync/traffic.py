"""What arrived in one sync, what is to leave, and what may do neither."""

from __future__ import annotations

import zlib
from collections import Counter, UserDict
from dataclasses import dataclass, field
from typing import NamedTuple, Optional

from recall.base.errors import RecallError
from recall.base.turn import Turn
from recall.redact import drop_private, find_secrets
from recall.store.settings import Settings

NOTE, CORRECTION, FORGETTING, DELETION = "note", "correction", "forgetting", "deletion"


class Changes(UserDict[str, Optional[bytes]]):
    """New contents for the ref's files, by path; None removes one. Compressed, as they may be the whole history."""

    def __getitem__(self, path: str) -> bytes | None:
        packed = self.data[path]
        return packed and zlib.decompress(packed)

    def __setitem__(self, path: str, content: bytes | None) -> None:
        self.data[path] = content and zlib.compress(content, 1)


class Forgotten(NamedTuple):
    here: frozenset[str]  # what must not arrive
    everywhere: frozenset[str]  # what the ref names, once it is pushed: none of it may be sent
    sources: frozenset[str]  # those of them that are not known to be a teammate's, and keep the user's notes back too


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
    checksums: dict[str, int] = field(default_factory=dict)  # likewise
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
