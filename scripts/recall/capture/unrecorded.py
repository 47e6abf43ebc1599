"""Comparing a session's turns with the history, to find what it lacks of them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Protocol

from recall.agents.protocol import READER, RawTurn
from recall.base.turn import BACKGROUND, CUT_SHORT, IN_BACKGROUND, REPORT, SUMMARY_KINDS, TITLE, Entry, Turn
from recall.capture.sanitize import path_bases, sanitize
from recall.history.blocks import Block, join_blocks
from recall.history.scan import Place, read_places
from recall.redact import drop_private
from recall.store.exclusions import Exclusions, summaries_key
from recall.store.project import Project

MAX_ENTRIES = 10_000  # in one turn; a long autonomous one has a few hundred
_OVERFLOW = Entry(CUT_SHORT, f"[this turn went on past {MAX_ENTRIES:,} entries, and the rest was left out]")


class BlockIndex(Protocol):
    """Where the history's blocks are, last first."""

    project: Project

    def turn_places(self, identity: str) -> Iterator[Place]: ...

    def session_places(self, session: str) -> Iterator[Place]: ...


def screen(given: Iterable[RawTurn], index: BlockIndex, exclusions: Exclusions) -> list[RawTurn]:
    """One session's turns, without copies of recorded ones, and marked as withheld, guarded or undone."""
    raws = list(given)
    if not raws:
        return []
    session = raws[-1].turn.session
    is_guarded = summaries_key(session) in exclusions.ids
    if any(raw.former_ids or raw.is_copy for raw in raws):
        from recall.capture.aliases import resolve

        is_guarded = is_guarded or any(raw.is_copy for raw in raws)  # its title is the original's
        raws = resolve(raws, index.project, index.session_places(session), exclusions)
    if raws and raws[-1].is_complete_list:
        raws = [*_deleted(raws, index), *raws]
    if is_guarded or any(raw.is_withheld or exclusions.covers(raw.turn) or has_private(raw.turn) for raw in raws):
        return [raw._replace(is_guarded=True) for raw in raws]
    return raws


def last_block(index: BlockIndex, identity: str) -> Block | None:
    place = max(index.turn_places(identity), key=lambda place: place.header.total, default=None)
    return next(read_places(index.project, [place]), None) if place else None


def counted(turn: Turn) -> list[Entry]:
    """The entries by whose number the history knows how much of a turn it has."""
    entries = [entry for entry in turn.entries if entry.kind != TITLE]
    return entries if len(entries) <= MAX_ENTRIES else [*entries[:MAX_ENTRIES], _OVERFLOW]


def progress(raw: RawTurn, last: Block | None, index: BlockIndex) -> tuple[int, str]:
    """How many of a turn's counted entries are recorded, and the fingerprint of a reply among them that is awaited."""
    if not last:
        return 0, ""
    if last.reader == READER:
        return last.total + last.shift, last.early
    from recall.capture.upgrade import by_todays_rules, recorded_count

    project, places = index.project, sorted(index.turn_places(raw.turn.id))
    stored = [entry for turn in join_blocks(read_places(project, places)) for entry in counted(by_todays_rules(turn))]
    bases = path_bases(project, raw.folder)
    count, is_awaiting = recorded_count(
        stored,
        counted(raw.turn),
        lambda entry: sanitize(entry, project.settings, bases, "", raw.known),
        is_awaiting=bool(last.early),
    )
    return count, last.early if is_awaiting else ""


def has_private(turn: Turn) -> bool:
    return any(drop_private(text) != text for entry in turn.entries for text in (entry.text, entry.detail))


def may_repeat_others(entry: Entry) -> bool:
    """Whether an entry was written with other turns in view, so that a guarded session must do without it."""
    is_late = (entry.kind, entry.status) == (REPORT, BACKGROUND) or entry.detail.startswith(IN_BACKGROUND)
    return entry.kind in SUMMARY_KINDS or is_late


def _deleted(raws: list[RawTurn], index: BlockIndex) -> list[RawTurn]:
    """The recorded turns that the client no longer has, as undone. Later ones are only missing from an old export."""
    latest, present = raws[-1].turn, {raw.turn.id for raw in raws}
    recorded = {place.header.turn.id: place.header.turn for place in index.session_places(latest.session)}
    gone = (
        turn for turn in recorded.values() if turn.id not in present and not turn.covers and turn.time < latest.time
    )
    return [RawTurn(turn._replace(undone=True), raws[-1].folder) for turn in gone]
