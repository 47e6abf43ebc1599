"""Track the secrets and private passages of a session from entry to entry. They are held in memory only."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import lru_cache

from recall.base.turn import ANSWER, INCOMING_KINDS, REPLY, Entry, last_reply
from recall.redact.private import PRIVATE, drop_private, passages
from recall.redact.scan import NOTHING_KNOWN, Finding, Known, find_secrets, redact, values_to_track

MAX_PROSE_CHARS = 100_000  # fifty pages; a longer message is a pasted file, of which only the ends are stored


class Conversation:
    """Redacts a session's stored entries again by today's rules. Give it the turns in order."""

    def __init__(self, patterns: tuple[str, ...], secrets_too: bool) -> None:
        self._patterns, self._secrets_too = patterns, secrets_too
        self._known, self._question = NOTHING_KNOWN, ""

    def redact(self, entries: tuple[Entry, ...]) -> tuple[Entry, ...]:
        pairs = with_questions(entries, self._question)
        self._question = last_reply(entries) or self._question
        once = self._redacted(pairs)
        if once == entries:  # as nearly always, and then there is nothing to learn
            return once
        self._known = learn(self._known, pairs, self._patterns, self._secrets_too)
        return self._redacted(pairs)

    def _redacted(self, pairs: list[tuple[Entry, str]]) -> tuple[Entry, ...]:
        return tuple(
            entry._replace(text=self._clean(entry.text, question), detail=self._clean(entry.detail, ""))
            for entry, question in pairs
        )

    def _clean(self, text: str, question: str) -> str:
        text = drop_private(text)
        return redact(text, self._patterns, question, self._known) if text and self._secrets_too else text


def with_questions(entries: Sequence[Entry], question: str) -> list[tuple[Entry, str]]:
    """Pair each entry with the question that it may answer: the agent's last message, which at first is `question`."""
    pairs = []
    for entry in entries:
        asked = entry.detail.rstrip("?") + "?" if entry.kind == ANSWER else question
        pairs.append((entry, asked if entry.kind in INCOMING_KINDS else ""))
        question = entry.text if entry.kind == REPLY else question
    return pairs


def learn(known: Known, pairs: Iterable[tuple[Entry, str]], patterns: tuple[str, ...], secrets_too: bool) -> Known:
    """Return `known` plus the secrets and private passages in `pairs`, which come from `with_questions`."""
    found: dict[str, str] = {}
    for entry, question in pairs:
        for text, asked in ((entry.text, question), (entry.detail, "")):
            private = [part for passage in passages(text) for part in _head_and_tail(passage)]
            found.update(dict.fromkeys(private, PRIVATE))
            for part in (*_head_and_tail(drop_private(text)), *private) if text and secrets_too else ():
                found.update(values_to_track(part, cached_secrets(part, patterns, asked)))
    return known if found.keys() <= known.keys() else {**found, **known}


@lru_cache(256)  # more texts than nearly any turn has
def cached_secrets(text: str, patterns: tuple[str, ...], question: str) -> list[Finding]:
    """`find_secrets`, for a text that is read twice: by `learn`, and then when it is stored."""
    return find_secrets(text, patterns, question)


def _head_and_tail(text: str) -> list[str]:
    return [text] if len(text) <= MAX_PROSE_CHARS else [text[: MAX_PROSE_CHARS * 3 // 4], text[-MAX_PROSE_CHARS // 4 :]]
