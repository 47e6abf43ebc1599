"""Following the transcripts of a project's live sessions, from where each was last read."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING
from zlib import crc32

from recall import agents
from recall.agents.protocol import START, Event, RawTurn
from recall.base import clock, files
from recall.base.turn import CUT_SHORT, REPLY, SUMMARY_KINDS
from recall.history import backup
from recall.history.backup.settle import mend_if_changed
from recall.store import exclusions, sessions
from recall.store.opening import locked
from recall.store.project import PAUSE, PAUSED, Project
from recall.store.sessions import Record

if TYPE_CHECKING:
    from recall.capture.recorder import Recorder

_LANDMARK_BYTES = 256
_SILENT_BYTES = 2_000_000  # no transcript without words is larger, so such a one need not be read twice


def catch_up(project: Project, agent: str = "", event: Event | None = None) -> None:
    """Record what is new in every known transcript, and in that of `event`.

    A session that was interrupted or killed fires no hook of its own, so every hook looks after all of them.
    """
    exclusions.cut_back_spans(project)
    if not backup.is_settled(project):
        from recall.history.backup.repair import mend_all

        mend_all(project)
    if event and not project.settings.capture_history:
        withhold_session(project, event.session)
    if not project.exists and not (project.settings.capture_history and _has_words(project, agent, event)):
        return
    with locked(project):
        if project.is_paused:
            from recall.capture.pause import note_pause

            note_pause(project)
        elif project.has_safe_folder:  # a pause that was ended by hand must not come back when the store is swept
            files.remove(os.path.join(project.safe_folder, PAUSE))
        exclusions.secure_lists(project)
        if event and (event.turns or event.piece):
            from recall.capture.hook_input import record_carried

            record_carried(project, agent, event)
        elif event and event.reads_archive:
            from recall.capture.unfinished import record_archived

            record_archived(project, agent, event.session)
        records = _follow_transcripts(project, agent, event)
        if (event is None or event.kind == START) and any(record.is_in_turn for record in records):
            from recall.capture.unfinished import recover

            recover(project, keep_watching=event is None)


def withhold_session(project: Project, session: str) -> None:
    """What a session has said while recording is off stays out when it is turned on. This makes no store."""
    exclusions.secure(project, PAUSED, [exclusions.span(exclusions.DAWN, clock.now(), session)])


def _has_words(project: Project, agent: str, event: Event | None) -> bool:
    """Whether there is anything to make a store for. Until there is, transcripts are only noted for later."""
    if event and (event.turns or event.piece or event.reads_archive):
        return True
    if event and event.transcript:
        sessions.update(project, event.session, agent=agent, transcript=event.transcript)
    records = sessions.live(project)
    grown = [each for each in records if files.size(each.transcript) not in (0, each.size)]
    if any(files.size(each.transcript) > _SILENT_BYTES for each in grown):
        return True
    for each in grown:
        from recall.capture.elsewhere import is_elsewhere
        from recall.capture.off_limits import OffLimits

        raws = agents.load_transcripts(each.agent).read_turns(each.transcript)
        own = (raw for raw in raws if raw.turn.entries and not is_elsewhere(project, raw.folder))
        if not all(map(OffLimits(project).holds, own)):
            return True
    return any(record.is_in_turn for record in records)


def _follow_transcripts(project: Project, agent: str, event: Event | None) -> list[Record]:
    """Returns the records of the live sessions."""
    mend_if_changed(project)  # first, since it may rewind the positions
    if event and event.transcript:
        sessions.update(project, event.session, agent=agent, transcript=event.transcript)
    records = sessions.live(project)
    recorder, unreadable, positions = None, None, {}
    for record in sorted(records, key=lambda each: bool(event and event.session == each.id)):
        own_event = event if event and event.session == record.id else None
        size = files.size(record.transcript)
        if not size or (size == record.size and not (own_event and own_event.reply)):
            continue
        from recall.capture.recorder import Recorder  # most session starts have nothing to record

        recorder = recorder or Recorder(project)
        try:
            positions[record.id] = _read_on(recorder, record, size, own_event)
        except OSError as error:
            if error.filename != record.transcript:
                raise
            unreadable = error  # one session's trouble must not hold up the others
    if recorder:
        recorder.flush()
    for session, position in positions.items():
        sessions.update(project, session, **position)
    if unreadable:
        raise unreadable
    return records


def _read_on(recorder: Recorder, record: Record, size: int, event: Event | None) -> dict[str, object]:
    """Record what a transcript of this size has gained. Returns the fields of the session's new position."""
    from recall.capture.known import find_bookmarks, read_bookmarks

    path = record.transcript
    if record.offset > size or _landmark(path, record.offset, recorder.stamp) != record.landmark:
        record = record._replace(offset=0, bookmarks=())
    offset, bookmarks, known = record.offset, record.bookmarks, read_bookmarks(record)
    read = agents.load_transcripts(record.agent).read_turns(path, offset)
    raws = recorder.screen((_as_seen_live(raw, record.id, record.size) for raw in read), known)
    for raw in raws[:-1]:
        recorder.add(raw._replace(is_waiting=False))
    if raws:
        recorder.add(raws[-1], _early_reply(raws[-1], event) if event else "")
    added = find_bookmarks(path, raws, known)
    if raws and added is not None:  # or else these turns are read again next time
        offset, bookmarks = raws[-1].offset, [*bookmarks, *added]
    position = {"size": size, "offset": offset, "landmark": _landmark(path, offset, recorder.stamp)}
    return {**position, "bookmarks": bookmarks, "is_bookmarked": added is not None}


def _as_seen_live(raw: RawTurn, session: str, seen_bytes: int) -> RawTurn:
    """A turn that began since the last reading cannot have been stored or withheld under another id."""
    is_new = 0 < seen_bytes <= raw.offset
    return raw.changed(session=session)._replace(former_ids=() if is_new else raw.former_ids)


def _early_reply(last: RawTurn, event: Event) -> str:
    """The reply that a hook was given, if it belongs to the transcript's last turn and has yet to arrive there.

    When in doubt it is left for a later hook, which will find it in the transcript.
    """
    from recall.agents.speakers import without_reasoning

    reply = without_reasoning(event.reply)
    entries = [entry for entry in last.turn.entries if entry.kind not in SUMMARY_KINDS]
    if last.is_waiting or not entries or any(entry.kind == REPLY and entry.text.endswith(reply) for entry in entries):
        return ""
    if last.prompt_id and event.prompt_id:
        return reply if last.prompt_id == event.prompt_id else ""
    return "" if entries[-1].kind in (REPLY, CUT_SHORT) else reply


def _landmark(path: str, offset: int, seed: int) -> int:
    """A checksum of the bytes before `offset`, which shows whether the file has been rewritten."""
    with open(path, "rb") as stream:
        stream.seek(max(offset - _LANDMARK_BYTES, 0))
        return crc32(stream.read(min(offset, _LANDMARK_BYTES)), seed)
