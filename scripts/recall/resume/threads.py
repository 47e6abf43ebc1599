"""Working out the project's threads from its sessions. Only what has changed is read and composed again."""

from __future__ import annotations

import json
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from itertools import groupby

from recall.agents.outcome import is_everyday
from recall.base import Progress
from recall.base import turn as kinds
from recall.base.errors import RecallError
from recall.base.turn import Turn, entries
from recall.digest import state, steps
from recall.digest.compose import handoff_of
from recall.digest.requests import asked_in
from recall.digest.rows import NEXT_STEPS, Row
from recall.digest.work import Work, did_work, files_of, last_turns, report_of
from recall.history import catalog
from recall.history.catalog import Session
from recall.history.memos import Memos, Outdated
from recall.history.read import prose_chars
from recall.resume.grouping import grouped, teammate_of
from recall.resume.parts import Part, parts_of
from recall.resume.reader import Reader
from recall.resume.recent import in_reach, recent
from recall.resume.thread import GREETING, SCRIPTED, SLIGHT, WORK, Thread
from recall.store import authors, corrections, sessions
from recall.store.corrections import APART, FINISHED
from recall.store.opening import locked
from recall.store.project import Project
from recall.store.sessions import Record
from recall.text.sentences import QUESTION_MARKS

_MOST_SESSIONS = 30  # of one thread
_MOST_OPEN, _MOST_UNSAVED = 12, 6  # threads that stay in view when their sessions are no longer recent
_DISCUSSION = 1500  # characters of reports that count as work though nothing was changed
_QUICK_FIX = 200  # characters of the report on one


def threads_of(reader: Reader, every: Sequence[Session], memos: Memos, *, is_all: bool = False) -> list[Thread]:
    """Those of recent sessions, and earlier ones that were left open. Sessions and threads are the newest first."""
    project, settings = reader.project, reader.project.settings
    teammates = authors.teammates(project, (session.author for session in every))
    in_view = {session.id for session in every} if is_all else recent(every, teammates)
    wanted = in_view | in_reach(every, teammates)
    read = {session.id: session for session in every if session.id in wanted}
    records = {id: sessions.load(project, id) for id in read}
    parts: list[Part] = []
    for session in memos.with_progress(list(read.values())):
        record, teammate = records[session.id], teammates.get(session.author, "")
        made_from = (session, record.chosen, teammate, settings.max_input_chars)
        parts += map(Part._make, memos.get(partial(_parts, reader, record, teammate), "parts", made_from))
    groups = grouped(parts, records, corrections.load(project, APART))
    groups.sort(key=lambda group: (group[-1].end, group[-1].session), reverse=True)
    with locked(project):
        marks = ascii([(each, reader.session_of(each.turn)) for each in reader.marks])
    threads: list[Thread] = []
    changed_later: set[str] = set()
    still_open = unsaved = 0
    for whole in memos.with_progress(groups):
        group = whole[-_MOST_SESSIONS:]
        gaps = [span for span in reader.kept_out.spans if span[0] < group[-1].end and _start(group) < span[1]]
        own = [(read[each.session].checksum, each.session, each.start, each.end, each.teammate) for each in group]
        sources = (own, marks, gaps, settings.summary_sentences, settings.max_context_chars, settings.max_input_chars)
        is_wanted = any(each.session in in_view for each in whole)
        if not is_wanted and not teammate_of(group) and (still_open < _MOST_OPEN or unsaved < _MOST_UNSAVED):
            is_open, files = memos.get(partial(_left, reader, group), "left", sources)
            is_unsaved = unsaved < _MOST_UNSAVED and not changed_later.issuperset(files)
            is_wanted, unsaved = is_unsaved or (is_open and still_open < _MOST_OPEN), unsaved + is_unsaved
        if is_wanted:
            threads.append(thread := Thread._make(memos.get(partial(_thread, reader, group), "thread", sources)))
            still_open += bool(thread.open_because) and thread.weight == WORK and not thread.teammate
        changed_later.update(path for each in whole for path in each.files)
    latest = [thread.sessions[-1] for thread in threads]
    return [thread._replace(number=latest[: at + 1].count(latest[at])) for at, thread in enumerate(threads)]


def out_of_view(
    project: Project, is_wanted: Callable[[Session], bool], progress: Progress | None = None, *, tidies: bool = False
) -> list[Thread]:
    """The threads of sessions that are no longer in view, for a report. `tidies` drops what was kept of any others."""

    def attempt() -> list[Thread]:
        with locked(project):
            reader, memos = Reader(project), Memos(project, progress, shelf="report")
            every = list(filter(is_wanted, catalog.sessions(project)))
        threads = threads_of(reader, every, memos, is_all=True)
        (memos.finish if tidies else memos.save)()
        return threads

    with suppress(Outdated):
        return attempt()
    with locked(project):
        return attempt()


def of_session(project: Project, session: str) -> Thread | None:
    """One session as a thread of its own, however old it is."""
    with locked(project):
        reader = Reader(project)
        parts = _parts(reader, Record(session), reader.teammate(session))
        return _thread(reader, parts) if parts else None


def whole_work(whole: Reader, thread: Thread) -> Work:
    """Its turns as they are now, through a reader that has no limit on input. Call with the store locked."""
    reader = Reader(whole.project)
    firsts = {session: turn.time for session in thread.sessions for turn in reader.turns(session)[:1]}
    spans = [[id, "" if start <= firsts.get(id, "") else start, end] for id, start, end in thread.parts]
    if not (turns := _turns(whole, spans)):
        raise RecallError("That thread has just been forgotten", "`recall resume` lists the others.")
    return whole.work(turns)


def _parts(reader: Reader, record: Record, teammate: str) -> list[Part]:
    by_choice = groupby(reader.turns(record.id), key=lambda turn: record.chosen_at(turn.time))
    return [part for _, turns in by_choice for part in parts_of(list(turns), teammate)]


def _start(group: list[Part]) -> str:
    return min(each.start for each in group)


def _left(reader: Reader, group: list[Part]) -> tuple[bool, list[str]]:
    """Whether it left anything open, and the files that it did not commit. No handoff is composed."""
    turns = _turns(reader, _spans(group))
    if _is_finished(reader, group):
        return False, []
    rows = list(steps.rows(reader.work(turns)))
    return bool(_why_open(turns, rows)) and _weight(turns, rows) == WORK, state.unsaved(turns)[0]


def _is_finished(reader: Reader, group: list[Part]) -> bool:
    """Whether the user has said so since it was last worked on."""
    ids, start, end = {each.session for each in group}, _start(group), group[-1].end
    marks = (each for each in reader.marks if each.kind == FINISHED and each.teammate in ("", teammate_of(group)))
    moments = (each.text.rpartition(" ") for each in marks if each.time >= end)
    return any(session in ids and start <= when <= end for session, _, when in moments)


def _thread(reader: Reader, group: list[Part]) -> Thread:
    turns, last = _turns(reader, _spans(group)), group[-1]
    handoff = handoff_of(reader.work(turns), reader.project.settings)
    changes, (unsaved, unpushed) = state.changes(turns), state.unsaved(turns)
    is_done = _is_finished(reader, group)
    return Thread(
        sessions=list(reversed(dict.fromkeys(each.session for each in reversed(group)))),
        title=handoff.title.text,
        title_turn=handoff.title.turn,
        parts=_spans(group),
        started=_start(group),
        time=last.end,
        worked=next((turn.time for turn in reversed(turns) if did_work([turn])), ""),
        branch=last.branch,
        folder=next((each.folder for each in reversed(group) if each.folder), ""),
        files=list(dict.fromkeys(path for each in reversed(group) for path in each.files if not changes.get(path))),
        commits=[entry.text for entry, _ in entries(turns, kinds.COMMIT)],
        pull_requests=[entry.text for entry, _ in entries(turns, kinds.PULL_REQUEST) if entry.text],
        open_because="" if is_done else _why_open(turns, handoff.rows),
        unsaved=unsaved,
        unpushed=unpushed,
        has_run=any(not is_everyday(entry.text) for entry, _ in entries(turns, kinds.COMMAND)),
        weight=SCRIPTED if last.is_scripted else _weight(turns, handoff.rows),
        teammate=teammate_of(group),
        is_done=is_done,
        heading=handoff.heading,
        rows_as_json=json.dumps([row for row in handoff.rows if not (is_done and row.section == NEXT_STEPS)]),
    )


def _spans(group: list[Part]) -> list[list[str]]:
    return [[each.session, each.start, each.end] for each in group]


def _turns(reader: Reader, spans: list[list[str]]) -> list[Turn]:
    """Beyond the limit on input, only the user's words are kept, so that their rules still hold."""
    room = reader.limit
    found: list[Turn] = []
    for session, start, end in reversed(spans):
        own = [turn for turn in reader.turns(session) if turn.time >= start]
        prompted = (turn.time for turn in own if any(entry.kind == kinds.PROMPT for entry in turn.entries))
        if following := next((time for time in prompted if time > end), ""):
            own = [turn for turn in own if turn.time < following]
        if room <= 0:
            own = [
                turn._replace(entries=tuple(entry for entry, _ in entries([turn], *kinds.USER_KINDS))) for turn in own
            ]
        room -= sum(map(prose_chars, own))
        found[:0] = own
    return found


def _why_open(turns: Sequence[Turn], rows: Sequence[Row]) -> str:
    """An offer to do more leaves nothing open, unless the work has yet to begin."""
    last, check = last_turns(turns)[-1], state.last_check(turns)
    if state.is_cut_short(turns):
        return "cut short"
    if any(row.section == NEXT_STEPS for row in rows):
        return "steps left"
    if check and check[0].status == kinds.FAILED:
        return "a check fails"
    has_asked = report_of(last).rstrip("*_) ").endswith(QUESTION_MARKS)
    return "awaits an answer" if has_asked and not did_work([last]) else ""


def _weight(turns: Sequence[Turn], rows: Sequence[Row]) -> int:
    reported = sum(len(report_of(turn)) for turn in turns)
    if any(row.section == NEXT_STEPS for row in rows) or reported >= _DISCUSSION:
        return WORK
    requests = [turn for turn in turns if files_of([turn]) or len(asked_in(turn)) > 1]
    if did_work(turns):
        is_quick_fix = len(requests) == len(files_of(turns)) == 1 and 0 < len(report_of(requests[0])) <= _QUICK_FIX
        return SLIGHT if is_quick_fix else WORK
    return SLIGHT if requests or any(entries(turns, kinds.COMMAND)) else GREETING
