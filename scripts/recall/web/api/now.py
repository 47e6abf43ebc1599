"""What the next session will be given, where each line of it came from, and putting it right."""

from __future__ import annotations

import re
from collections.abc import Iterator
from http import HTTPStatus
from itertools import groupby

from recall.base.errors import RecallError
from recall.capture.live import catch_up
from recall.digest.rows import GOAL, TIMELINE, Row
from recall.notes.loading import load_notes
from recall.notes.note import Note, is_active
from recall.notes.recalling.indexing import line as note_line
from recall.resume import choice, correcting, lookup
from recall.resume.briefing import next_start
from recall.resume.current import current
from recall.resume.handoff import ending
from recall.resume.preparing import prepare
from recall.resume.repository import look_at
from recall.resume.thread import Thread
from recall.store import faults
from recall.store.corrections import APART, DONE, LEAD, NOTE, STRUCK
from recall.store.project import Project
from recall.text.lines import inert
from recall.text.sentences import joined
from recall.web.request import Json, Refused, Request

_BYTES_PER_TOKEN = 4  # a rule of thumb: every model has a tokenizer of its own


def briefing(request: Request) -> Json:
    project, warnings = request.project, []
    try:
        catch_up(project)
    except (RecallError, OSError) as error:  # a session is then given what there is, too
        warnings.append(". ".join(faults.explain(error)))
    text, overview, given = next_start(project)
    threads = current(project).threads
    notes = list(filter(is_active, load_notes(project)))
    still_open = lookup.open_threads(project)
    named = {f"- {line}": thread for thread, line in still_open}
    return {
        "text": text,
        "tokens": round(len(text.encode("utf-8", "replace")) / _BYTES_PER_TOKEN),
        "resume": project.settings.resume,
        "recall_notes": project.settings.recall_notes,
        "lines": list(_lines(project, text, threads, overview.thread, named, notes)),
        "thread": overview.thread,
        "session": overview.session,
        "is_from_file": overview.is_from_file,
        "threads": _described(project, [thread for thread, _ in still_open], threads),
        "message": choice.left_for_next(project, NOTE, threads),
        "corrections": _corrections(project, threads),
        "notes_left_out": len(notes) - len(given.pinned + given.others),
        "warnings": warnings,
    }


def mark(request: Request) -> Json:
    """Done without a line finishes the thread."""
    project = request.project
    fields = request.fields(kind=str, line=str, thread=str, turn=str, sentences=list, session=str)
    kind, line, threads = fields.get("kind"), fields.get("line", ""), current(project).threads
    if kind not in (DONE, STRUCK, APART):
        raise RecallError("A correction needs a kind", f"Give {DONE}, {STRUCK} or {APART}.")
    if kind == APART:
        if not any(fields.get("session") in each.sessions and each.sessions[1:] for each in threads):
            raise Refused(HTTPStatus.CONFLICT, "That session shares no thread with another", "Nothing was changed.")
        return {"id": correcting.separate(project, fields["session"])}
    thread = _by_id(threads, fields.get("thread", ""))
    if thread and kind == DONE and ("line" not in fields or line == _goal_line(thread)):
        return {"id": correcting.finish(project, thread)}
    statements = correcting.markable(project, thread, fields.get("turn", "")).get(line, {}).get(kind, ())
    statements = [each for each in statements if each.text in (fields.get("sentences") or [each.text])]
    if not statements:
        raise Refused(HTTPStatus.CONFLICT, "The memory no longer has that line", "Nothing was changed.")
    return {"id": correcting.mark(project, kind, statements)}


def take_back(request: Request) -> Json:
    correcting.take_back(request.project, request.id)
    return {}


def change(request: Request) -> Json:
    """An empty text withdraws either."""
    project, fields = request.project, request.fields(thread=str, message=str)
    if fields.get("thread"):
        threads = [thread for thread, _ in lookup.open_threads(project)]
        if not (thread := _by_id(threads, fields["thread"])):
            raise Refused(HTTPStatus.CONFLICT, "That thread has gone on, or is finished", "Nothing was changed.")
        correcting.lead_with(project, thread)
    elif "thread" in fields:
        correcting.withdraw(project, LEAD)
    if "message" in fields:
        if fields["message"].strip():
            correcting.leave_note(project, fields["message"])
        else:
            correcting.withdraw(project, NOTE)
        if project.exists:
            prepare(project, is_written=True)  # as `recall save` does, for a project whose handoff is saved by hand
    return {}


def _by_id(threads: list[Thread], id: str) -> Thread | None:
    return next((thread for thread in threads if thread.id == id), None)


def _goal_line(thread: Thread | None) -> str:
    return next((row.markdown for row in thread.rows if row.section == GOAL), "") if thread else ""


def _lines(
    project: Project, text: str, threads: list[Thread], leading: str, named: dict[str, Thread], notes: list[Note]
) -> Iterator[Json]:
    """They are matched by their text, and those that read alike by their order. What git says comes from no turn."""
    note_ids = {note_line(note).partition("\n")[0]: note.id for note in notes}
    marks = correcting.markable(project, _by_id(threads, leading))
    rows: dict[str, list[Row]] = {}
    for each in sorted(threads, key=lambda each: each.id != leading):
        for row in (*each.rows, *ending(each)):
            rows.setdefault(row.markdown, []).append(row)
    for line in text.split("\n") if text else ():
        own, thread = marks.get(line, {}), named.get(line)
        row = rows[line].pop(0) if rows.get(line) else Row("", "")
        statements = row.statements or own.get(STRUCK, ())
        turns = [thread.title_turn] if thread else [each.turn for each in statements]
        turns = list(dict.fromkeys(filter(None, turns)))
        yield {
            "text": line,
            "words": joined(each.text for each in row.statements),
            "sentences": [each.text for each in statements],
            "speaker": _speaker(row),
            "turn": "".join(turns[:1]),
            "turns": turns,
            "note": note_ids.get(line, ""),
            "thread": thread.id if thread else "",
            "marks": list(own),
        }


def _speaker(row: Row) -> str:
    """The label of a row in the timeline, which may quote a question. A tool call has none."""
    is_said = row.section == TIMELINE and row.statements and row.text.rfind(row.statements[0].text) > 0
    label = re.match(r"(?:[^:“]*“.*?”|.*?)(?=: )", inert(row.text)) if is_said else None
    return label[0] if label else ""


def _described(project: Project, still_open: list[Thread], threads: list[Thread]) -> list[Json]:
    repository = look_at(project, threads)
    chosen = [thread.id for thread in choice.chosen(project, threads, repository)]
    return [
        {**lookup.as_json(thread), "state": choice.why_open(thread, repository), "is_chosen": thread.id in chosen}
        for thread in still_open
    ]


def _corrections(project: Project, threads: list[Thread]) -> list[Json]:
    """The latest first. The sentences of a line were marked together."""
    made = groupby(correcting.made(project, threads), key=lambda each: (each.time, each.kind))
    texts = ((time, kind, " ".join(dict.fromkeys(each.text for each in own))) for (time, kind), own in made)
    return [{"id": time, "kind": kind, "text": text} for time, kind, text in texts][::-1]
