"""What is the user's and waits in git's index without their consent, as after `git add -A` under version 1.1.0."""

from __future__ import annotations

from recall.base import files
from recall.git import tracking
from recall.git.commands import run_on_work_tree
from recall.history import backup, shared
from recall.history.backup.saved_notes import are_shared, writer_of
from recall.history.pieces import pieces_of
from recall.store import authors, exclusions, faults
from recall.store.project import EVERYTHING, FORGOTTEN, HISTORY, NOTES, NOTHING, Project


def names(project: Project) -> list[str]:
    """The files in the store that the next commit would publish it with."""
    if not (project.checkout and project.backup and are_shared(project)) or project.consent == EVERYTHING:
        return []
    found, store = [], project.store
    if turns := shared.turns_in(project, tracking.INDEX) - shared.turns_in(project, "HEAD"):
        own = {piece.id for piece in pieces_of(backup.path(project, HISTORY))}
        found += [HISTORY] if turns & (own | exclusions.load(project, FORGOTTEN).ids) else []
    new = (tracking.in_index(store) or set()) - tracking.in_commit(store, "HEAD")
    if project.consent == NOTHING and (notes := {name for name in new if name.startswith(f"{NOTES}/")}):
        notes -= tracking.changed_by(store, NOTES, "--branches", "--remotes").keys()  # a merge is bringing these
        found += sorted(name for name in notes if authors.is_own(project, writer_of(files.read(project.path(name)))))
    return found


def unstage(project: Project) -> None:
    """Call with the store locked and mended, so that the tracked history is rid of the user's turns."""
    if not (before := names(project)):
        return
    committed = tracking.in_commit(project.store, "HEAD")
    for name in (*before, FORGOTTEN) if HISTORY in before else before:
        is_needed = name in committed or (name == HISTORY and pieces_of(project.shared_path(name)))
        run_on_work_tree(project.store, "update-index", *([] if is_needed else ["--force-remove"]), "--", name)
    message = "Turns or notes of yours were staged for a commit, though you have not run `recall share`. "
    message += "They still are: run `recall doctor --fix` first." if names(project) else "They no longer are."
    faults.tell(project, message)
