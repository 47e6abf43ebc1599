"""Removing turns and notes from every file that Recall wrote, so that nothing brings them back."""

from __future__ import annotations

import os

from recall.base import Progress, clock, files
from recall.git import mirror
from recall.history import backup, rewrite
from recall.history.backup import saved_notes
from recall.history.catalog import Catalog
from recall.history.write import open_catalog
from recall.notes import caches
from recall.resume.correcting import drop_forgotten_words
from recall.store import cache, corrections, exclusions, known_projects, state
from recall.store.exclusions import DAWN
from recall.store.opening import locked
from recall.store.project import CONTEXT, FORGOTTEN, FORGOTTEN_HERE, HISTORY, MIRRORS, PAUSED, Project
from recall.upkeep import note_files
from recall.upkeep.forget_plan import Plan, goes_with
from recall.upkeep.sweep import cut_out, sweep

_MOST_GAPS = 100  # every hook reads these marks


def carry_out(project: Project, plan: Plan, progress: Progress | None = None, *, keep_mirror: str = "") -> None:
    """In an order that lets the same command finish the work, wherever it was cut short."""
    with locked(project, make_store=False):
        if plan.ids and not plan.is_everything:
            rewrite.refuse_conflict(project)
        files.replace(state.path(project, state.FORGETTING), b"")
        if plan.before:  # not among the forgotten, which teammates share
            exclusions.add(project, PAUSED, [exclusions.span(DAWN, plan.before)])
        _delete_mirrors(project, but=keep_mirror)
        catalog = open_catalog(project) if project.exists and not plan.is_everything else None
        lines = {**_turn_lines(catalog, plan), **_remove_notes(project, plan)}
        exclusions.add(project, FORGOTTEN_HERE, [line for line, is_own in lines.items() if not is_own])
        # From here on no reader shows the turns.
        exclusions.add(project, FORGOTTEN, [*sorted(plan.arrived), *lines])
        corrections.rewrite(project, lambda each: _what_stays(each, plan))
        if catalog:
            cut_out(catalog, plan.ids, plan.sessions | plan.summarized)
        if plan.is_everything:
            _remove_histories(project)
        if project.exists:
            caches.keep_copy(project)
    finish(project, progress, is_cut=bool(catalog))


def _delete_mirrors(project: Project, but: str) -> None:
    """They hold what was forgotten. The next sync fetches them again."""
    for folder in files.paths_in(project.kept(MIRRORS)) if project.backup else ():
        if folder != but:
            mirror.delete(folder)


def was_cut_short(project: Project) -> bool:
    return os.path.exists(state.path(project, state.FORGETTING))


def finish(project: Project, progress: Progress | None = None, *, is_cut: bool = False) -> None:
    sweep(project, progress, is_cut=is_cut)
    drop_forgotten_words(project)
    files.remove(state.path(project, state.FORGETTING))


def _turn_lines(catalog: Catalog | None, plan: Plan) -> dict[str, bool]:
    """The lines that keep the plan's turns and titles out, each with whether it is about the user's own."""
    subjects = {id: id for id in sorted(plan.ids)}
    subjects.update((exclusions.summaries_key(each), each) for each in sorted(plan.sessions | plan.summarized))
    if plan.session:
        subjects[exclusions.span(DAWN, clock.now(), plan.session)] = plan.session
    elif catalog and not plan.before:  # a mark where each stood, so that a handoff does not join the turns around it
        turns = sorted((place.header.turn for place in catalog.places_of(plan.ids)), key=lambda turn: turn.time)
        subjects.update((exclusions.gap(turn), turn.id) for turn in turns[-_MOST_GAPS:])
    return {line: subject not in plan.teammates for line, subject in subjects.items()}


def _what_stays(correction: corrections.Correction, plan: Plan) -> corrections.Correction | None:
    if not goes_with(correction, plan):
        return correction
    return None if plan.is_everything else corrections.without_words(correction)


def _remove_notes(project: Project, plan: Plan) -> dict[str, bool]:
    """Remove the plan's notes and the links to them.

    Returns the keys that keep them from coming back, each with whether its note was the user's.
    """
    spared = note_files.left_to_git(project)
    for path in set(plan.citing) - spared:
        note_files.drop_sources(path, plan.ids)
    for path in note_files.suggestions(project):
        is_doomed = plan.is_everything or (plan.matching and note_files.says(path, plan.matching))
        if is_doomed or note_files.came_from(path, plan.ids):
            files.remove(path)
    own, users = note_files.of_project(project), note_files.of_user()
    if any(path in plan.paths for path in users):
        exclusions.note_user_wide_forgetting()
    staying = [path for path in (*own, *users) if path not in plan.paths and path not in spared]
    renamed = note_files.replacement_ids(staying, plan.matching) if plan.matching else {}
    gone = set(map(note_files.id_of, plan.paths)) - set(map(note_files.id_of, staying))
    if any(note_files.id_of(path) in gone or note_files.id_of(path) in renamed for path in users):
        staying += [path for other in known_projects.with_others(project)[1:] for path in note_files.of_project(other)]
    if gone or plan.matching:
        for path in staying:
            note_files.relink(path, {**dict.fromkeys(gone, ""), **renamed}, plan.matching)
    leaving = [path for path in own if path in plan.paths or note_files.id_of(path) in renamed]
    contents = {path: files.read(path) for path in leaving if project.checkout}
    keys = {
        key: note_files.is_own(project, data)
        for path, data in contents.items()
        for key in (saved_notes.note_key(path, data), saved_notes.text_key(data))
    }
    for path in {*own, *users} - spared:
        if path in plan.paths:
            files.remove(path)
        elif note_files.id_of(path) in renamed:
            note_files.rename(path, renamed[note_files.id_of(path)])
    return keys


def _remove_histories(project: Project) -> None:
    """Whole, with whatever was written between their turns."""
    for each in (project, *backup.others(project)):
        if each.backup:
            files.remove(backup.path(each, HISTORY))
            files.remove_tree(backup.path(each, backup.SET_ASIDE))
        for name in (CONTEXT, HISTORY):
            files.remove(each.path(name))
        cache.remove(each, cache.INDEX)
