"""Checks of what the store holds: the history and its recording, the index, and the notes."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator

from recall.base import clock, files
from recall.base.errors import RecallError
from recall.history import backup, rewrite
from recall.history.backup import left_behind, repair, saved_notes
from recall.history.backup.settle import mend_if_changed
from recall.history.blocks import OPENING
from recall.history.pieces import lacking, pieces_of
from recall.history.scan import scan_file
from recall.notes import markdown
from recall.notes.inbox import INBOX, count_waiting
from recall.notes.listing import notes_folder, walk
from recall.notes.loading import NoteFile, list_files, load_notes
from recall.notes.note import is_active
from recall.redact import find_secrets
from recall.search.index.indexing import consult_file
from recall.search.meaning import embedding
from recall.search.meaning.model import load_model
from recall.store import cache, database, exclusions
from recall.store.database import Unavailable
from recall.store.opening import locked
from recall.store.project import FORGOTTEN, GITIGNORE, HISTORY, NOTES, REMOVED, Project
from recall.upkeep.doctor.finding import FAULT, FINE, NOTE, RUN_FIX, Finding, check_encodings
from recall.upkeep.old_secrets import files_with_secrets, remove_secrets
from recall.upkeep.sweep import sweep


def check_history(project: Project) -> Iterator[Finding]:
    yield from _check_set_aside(project)
    yield from (Finding(NOTE, "History", message) for message in left_behind.remarks(project))
    path = project.path(HISTORY)
    if not os.path.isfile(path):
        return

    def fix(change: Callable[[Project], object]) -> Callable[[], None]:
        def under_lock() -> None:
            with locked(project):
                mend_if_changed(project)
                change(project)

        return under_lock

    places = list(scan_file(path))
    turns = {place.header.turn.id: place.header.turn.session for place in places}
    damaged = _first_damaged_line(path, {place.start for place in places})
    if rewrite.has_conflict(project):
        yield Finding(FAULT, "History", "It holds the markers of a merge", RUN_FIX, fix(rewrite.resolve_conflict))
    elif not exclusions.load(project, FORGOTTEN).ids.isdisjoint(turns):
        yield Finding(FAULT, "History", "A merge has brought back forgotten turns", RUN_FIX, fix(sweep))
    elif damaged:
        message = f"The turn that opens at {path}:{damaged} is damaged, and is passed over"
        yield Finding(FAULT, "History", message, "Restore its first and last lines, or delete it.")
    else:
        size = os.path.getsize(path) / 1e6
        yield Finding(FINE, "History", f"Turns: {len(turns):,}, sessions: {len(set(turns.values())):,}, {size:.1f} MB")


def _check_set_aside(project: Project) -> Iterator[Finding]:
    if not project.backup:
        return
    folder = backup.path(project, backup.SET_ASIDE)
    waiting = pieces_of(os.path.join(folder, HISTORY))
    turns = {piece.id for piece in lacking(waiting, pieces_of(project.path(HISTORY)) if waiting else ())}
    notes = saved_notes.names_in(os.path.join(folder, NOTES))

    def restore() -> None:
        with locked(project):
            repair.mend_all(project)
            repair.take_in(project, folder)

    if not project.exists and not backup.is_settled(project):
        remedy = "`git stash pop` gives it back, and so does `recall doctor --fix` or the next turn."
        yield Finding(NOTE, "History", f"{project.store} is in git's stash", remedy, restore, "Restored from the copy")
    elif turns or notes:
        amount = f"turns: {len(turns):,}, notes: {len(notes):,}"
        message = f"Gone from the store, and set aside in {folder}: {amount}"
        yield Finding(NOTE, "History", message, repair.RESTORE_OR_REMOVE, restore, f"Restored to the store: {amount}")


def _first_damaged_line(path: str, starts: set[int]) -> int:
    position = 0
    with open(path, "rb") as stream:
        for number, line in enumerate(stream, 1):
            if line.startswith(OPENING) and position not in starts:
                return number
            position += len(line)
    return 0


def check_capture(project: Project) -> Iterator[Finding]:
    if paths := files_with_secrets(project):
        message = f"Stored before Recall knew them, and given to no agent: {', '.join(paths)}"
        yield Finding(FAULT, "Secrets", message, RUN_FIX, lambda: remove_secrets(project))
    if not project.settings.capture_history:
        yield Finding(NOTE, "Capture", "Turned off", 'Set "capture_history" to true to record again.')
    elif project.is_paused:
        yield Finding(NOTE, "Capture", "Paused", "Run `recall unpause` to record again.")
    elif written := files.changed_at(project.path(HISTORY)):
        yield Finding(FINE, "Capture", f"Last recorded at {clock.to_minute(clock.from_epoch(written))} UTC")
    elif not exclusions.load(project, REMOVED).ids:  # else the history's check says where the turns are
        yield Finding(NOTE, "Capture", "Nothing recorded yet", "Finish a turn with your agent, or run `recall import`.")


def check_search(project: Project) -> Iterator[Finding]:
    if project.exists and not os.path.exists(project.path(GITIGNORE)):
        return  # opening the index would mend, unasked, the fault that the store's check has just reported
    has_index = False
    if project.exists:
        finding = _index_finding(project)
        has_index = finding.level == FINE
        yield finding
    if project.settings.sentence_model:
        yield _meaning_finding(project, has_index=has_index)


def _index_finding(project: Project) -> Finding:
    try:
        is_sound, totals = consult_file(project, lambda index: (database.is_sound(index.database), index.totals()))
    except Unavailable as error:
        return Finding(NOTE, "Search", f"It reads the whole history each time, for lack of an index: {error.reason}")
    if not is_sound:
        return Finding(FAULT, "Search", "The index is damaged", RUN_FIX, lambda: cache.remove(project, cache.INDEX))
    return Finding(FINE, "Search", f"Sessions in the index: {totals.sessions:,}")


def _meaning_finding(project: Project, *, has_index: bool) -> Finding:
    try:
        encoder = load_model(project.settings.sentence_model)
    except RecallError as error:
        message = f"Search is by words alone. {error.cause}"
        return Finding(FAULT, "Meaning", message, f"{error.remedy} Or run `recall embed --off`.")
    if project.exists and not has_index:
        return Finding(NOTE, "Meaning", "Sessions are searched by words alone, since the index holds their vectors")
    if has_index and (waiting := embedding.count_waiting(project, encoder.fingerprint)):
        return Finding(NOTE, "Meaning", f"Passages found by their words alone: {waiting:,}", "Run `recall embed`.")
    return Finding(FINE, "Meaning", f"Every passage is embedded with {project.settings.sentence_model}")


def check_notes(project: Project) -> Iterator[Finding]:
    """Whether every note can be read as it was meant."""
    for folder in (notes_folder(project, is_global=is_global) for is_global in (False, True)):
        if os.path.islink(folder) or os.path.isfile(folder):
            message = f"{folder} is a link or a file, so no note is read from it"
            yield Finding(FAULT, "Notes", message, "Put a folder in its place.")
    for file in list_files(project):
        yield from list(check_encodings("Notes", [file.entry.path])) or _check_note(file)
    yield from check_encodings("Notes", (entry.path for entry in walk(project.path(INBOX))))
    notes = load_notes(project)
    counts = f"{sum(map(is_active, notes))} active of {len(notes)}; suggestions waiting: {count_waiting(project)}"
    yield Finding(FINE, "Notes", counts)


def _check_note(file: NoteFile) -> Iterator[Finding]:
    path = file.entry.path
    try:
        document = markdown.read_document(path)
    except markdown.Broken as error:
        yield Finding(FAULT, "Notes", error.cause, error.remedy)
        return
    for warning in markdown.warnings(document):
        yield Finding(NOTE, "Notes", f"{path}: {warning}", "Correct its front matter.")
    if file.settings.redact and any(find_secrets(document.body, file.settings.redact_patterns)):
        yield Finding(NOTE, "Notes", f"{path} holds a secret, which agents are not given", "Take it out of the file.")
