"""Turns that may be known under another id: one that release 1.0.0 gave them, or that of the original of a copy."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache

from recall import agents
from recall.agents.protocol import RENAMED_BY_CLIENT, RawTurn
from recall.base.errors import RecallError
from recall.base.turn import OPENING_KINDS, REPLY, Turn
from recall.capture.sanitize import scrub
from recall.history.read import all_sessions, turns_at
from recall.history.scan import Place
from recall.store.exclusions import Exclusions, summaries_key
from recall.store.project import Project

_COMPARED_CHARS = 40  # of a reply's start; paths and secrets further on may have been rewritten

_Exchange = tuple[str, str]  # a prompt and the start of a reply to it; the reply is empty for a session's opening


def resolve(raws: list[RawTurn], project: Project, places: Iterable[Place], exclusions: Exclusions) -> list[RawTurn]:
    """The turns under the ids that the history knows them by, without copies. `places` are the session's blocks."""
    copies = [raw.turn for raw in raws if raw.is_copy]
    if copies and _has_original(copies, project):
        raws = [raw for raw in raws if not raw.is_copy]
    recorded = {turn.id: turn for turn in turns_at(project, places)}
    own_ids = {raw.turn.id for raw in raws}
    unmatched = [turn for turn in recorded.values() if turn.id not in own_ids and not turn.covers]
    is_known = bool(unmatched) or any(summaries_key(raw.turn.session) in exclusions.ids for raw in raws[-1:])
    resolved = []
    for raw in raws:
        if not raw.former_ids or raw.turn.id in recorded:
            resolved.append(raw)
        elif same := _same_turn(raw, unmatched):
            unmatched.remove(same)
            resolved.append(raw.changed(id=same.id))
        elif not exclusions.ids.isdisjoint(raw.former_ids) or (
            # The id by which 1.0.0 kept a turn out is lost, so a gap in a session that it recorded is left as it is.
            RENAMED_BY_CLIENT in raw.former_ids and is_known and exclusions.ids
        ):
            resolved.append(raw._replace(is_withheld=True))
        elif not any(_holds_reply(recorded[each], raw.turn, project) for each in recorded.keys() & raw.former_ids):
            resolved.append(raw)
    return resolved


def _same_turn(raw: RawTurn, unmatched: list[Turn]) -> Turn | None:
    same_time = [turn for turn in unmatched if turn.time == raw.turn.time]
    fallback = same_time[0] if same_time and RENAMED_BY_CLIENT in raw.former_ids else None
    return next((turn for turn in same_time if turn.id in raw.former_ids), fallback)


def _holds_reply(host: Turn, turn: Turn, project: Project) -> bool:
    replies = {_start(entry.text) for entry in host.entries if entry.kind == REPLY}
    own = [_start(scrub(entry.text, project.settings)) for entry in turn.entries if entry.kind == REPLY]
    return bool(own) and own[0] in replies


def _has_original(copies: list[Turn], project: Project) -> bool:
    """Whether the original is recorded or archived. The copy would bring back what was paused or forgotten there."""
    own, agent = set(_exchanges(copies)), copies[0].agent
    recorded = (each for turns in all_sessions(project) if turns[0].agent != agent for each in _exchanges(turns))
    return not (own.isdisjoint(_archived_exchanges(copies[0].folder, agent)) and own.isdisjoint(recorded))


@cache
def _archived_exchanges(folder: str, except_agent: str) -> frozenset[_Exchange]:
    """The exchanges of this folder's sessions in the other agents' own files."""
    found: set[_Exchange] = set()
    for archive in (agents.load_archive(name) for name in agents.NAMES if name != except_agent):
        for path in archive.find_files([folder]):
            with suppress(OSError, RecallError):
                for stored in archive.list_sessions(path):
                    if stored.folder == folder:
                        found.update(_exchanges(raw.turn for raw in archive.read_session(stored)))
    return frozenset(found)


def _exchanges(turns: Iterable[Turn]) -> Iterator[_Exchange]:
    """The exchanges that can identify a session. Short ones, such as "yes" and "Done.", could be in any."""
    is_first = True
    for turn in turns:
        for prompt in (entry.text for entry in turn.entries[:1] if entry.kind in OPENING_KINDS):
            replies = [_start(entry.text) for entry in turn.entries if entry.kind == REPLY]
            yield from ((prompt, reply) for reply in replies if is_first or len(prompt + reply) > _COMPARED_CHARS)
            if is_first and len(prompt) > _COMPARED_CHARS // 2:
                yield prompt, ""
            is_first = False


def _start(text: str) -> str:
    return text[:_COMPARED_CHARS]
