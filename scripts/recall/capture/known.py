"""Carrying a session's secrets and private passages from turn to turn, so that their repeats are hidden too.

Recall stores none of them, nor any hash. Between hooks it keeps only where they stand in the client's own transcript.
"""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from contextlib import suppress

from recall.agents.protocol import RawTurn
from recall.redact.conversation import learn, with_questions
from recall.redact.outputs import shown_secrets
from recall.redact.scan import NOTHING_KNOWN, Known
from recall.store.sessions import Bookmark, Record
from recall.store.settings import Settings

_ENOUGH = 500  # each is looked for in every later text, so beyond this none is taken from tools' output


def with_known(raws: Iterable[RawTurn], settings: Settings, known: Known = NOTHING_KNOWN) -> Iterator[RawTurn]:
    """One session's turns, each with what has been hidden up to its end. Give it those that stay out too."""
    for raw in raws:
        known = known_after([raw], settings, known)
        yield raw._replace(known=known)


def known_after(raws: Iterable[RawTurn], settings: Settings, known: Known = NOTHING_KNOWN) -> Known:
    for raw in raws:
        known = learn(known, with_questions(raw.turn.entries, raw.question), settings.redact_patterns, settings.redact)
        if settings.redact and len(known) < _ENOUGH and (shown := shown_secrets(raw.shown)).keys() - known.keys():
            known = {**shown, **known}
    return known


def read_bookmarks(record: Record) -> Known:
    known = {}
    with open(record.transcript, "rb") as stream:
        for kind, start, length, depth in record.bookmarks:
            stream.seek(start)
            with suppress(ValueError):  # the file has been rewritten, and will be read from its start
                text = stream.read(length).decode()
                for _ in range(depth):
                    text = json.loads(f'"{text}"', strict=False)
                known[text] = kind
    return known


def find_bookmarks(path: str, raws: list[RawTurn], before: Known) -> list[Bookmark] | None:
    """Where the transcript has what these turns add to `before`. None if some of it is not there word for word."""
    found = []
    for raw in raws:
        wanted = {text: _spellings(text) for text in raw.known.keys() - before.keys()}
        if not wanted:
            continue
        end = min((each.offset for each in raws if each.offset > raw.offset), default=float("inf"))
        with open(path, "rb") as stream:
            offset = stream.seek(raw.offset)
            while wanted and offset < end and (line := stream.readline()):
                for text, spellings in list(wanted.items()):
                    if spelling := next((each for each in spellings if each in line), None):
                        start = offset + line.index(spelling)
                        found.append((raw.known[text], start, len(spelling), spellings[spelling]))
                        del wanted[text]
                offset += len(line)
        # What only a subagent's own transcript has, this agent has never seen.
        if any(text in entry.text or text in entry.detail for text in wanted for entry in raw.turn.entries):
            return None
        before = raw.known
    return found


def _spellings(text: str) -> dict[bytes, int]:
    """As JSON may have it, with how often it is escaped: a tool's arguments can be JSON inside a string."""
    spellings = {}
    for is_ascii in (True, False):
        once = json.dumps(text, ensure_ascii=is_ascii)[1:-1]
        twice = json.dumps(once, ensure_ascii=is_ascii)[1:-1]
        spellings.update({twice.encode(errors="backslashreplace"): 2, once.encode(errors="backslashreplace"): 1})
    return spellings
