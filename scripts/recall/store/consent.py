"""What the user has agreed to share through git from this clone. The answer is kept where no pull can change it."""

from __future__ import annotations

import os
from collections.abc import Iterable

from recall.base import files
from recall.git import exclude, tracking
from recall.git.commands import run
from recall.store import authors, state
from recall.store.project import CONSENT, CONTEXT, EVERYTHING, GITIGNORE, HISTORY, NOTES, NOTHING, Project

_OLD_STAMPS = "history-seen"  # version 1.1.0 wrote this
_GUARD_COMMENT = b"# Your own notes stay out of git until you run `recall share`, whatever a teammate shares."


def record(project: Project, scope: str) -> None:
    files.replace(project.kept(CONSENT), f"{scope}\n".encode(), durable=True)
    _guard_notes(project)


def opened_to_git(project: Project) -> str:
    """What the store's `.gitignore` lets through. It may have come with a pull, so it is no consent."""
    return _scope_of(files.skim(files.read(project.path(GITIGNORE))).splitlines())


def establish(project: Project) -> None:
    """See that there is an answer. Versions up to 1.1.0 kept none, so theirs is worked out once."""
    if not project.checkout:
        return
    if not os.path.exists(project.kept(CONSENT)):
        if opened_to_git(project) != NOTHING:
            is_earlier = has_been_used(project) and not project.has_local_history
            record(project, _earlier_answer(project) if is_earlier else NOTHING)
        elif not os.path.exists(os.path.join(project.backup, _OLD_STAMPS)):  # else a branch may predate the sharing
            record(project, NOTHING)
    _guard_notes(project)


def has_been_used(project: Project) -> bool:
    """Whether Recall has worked in this store before. No clone brings these files."""
    traces = (project.path(CONTEXT), state.path(project, state.MARK), os.path.join(project.backup, _OLD_STAMPS))
    return any(map(os.path.exists, traces))


def _earlier_answer(project: Project) -> str:
    """`recall share` wrote the `.gitignore`, so the question is whether that was written here or came with a pull."""
    assert project.checkout
    store, opened = project.store, opened_to_git(project)
    rules, head = project.path(GITIGNORE), os.path.join(project.checkout.git_dir, "HEAD")
    commits = run(store, "log", "--all", "--reflog", "--format=%H %an <%ae>", "--", GITIGNORE)
    staged = _scope_of(tracking.lines_in(store, GITIGNORE, tracking.INDEX))
    if commits == () or staged not in (NOTHING, opened):
        return opened  # it has yet to be committed
    if os.stat(head).st_mode & ~os.stat(rules).st_mode & 0o044:
        return opened  # Recall makes its files private, while git gives them the mode of its own
    made_here = run(store, "log", "--walk-reflogs", "--grep-reflog=^commit", "--format=%H", "HEAD") or ()
    for commit, _, author in (line.partition(" ") for line in commits or ()):
        if commit in made_here or authors.is_own(project, author):
            return _scope_of(tracking.lines_in(store, GITIGNORE, commit))
    return NOTHING


def _scope_of(rules: Iterable[str]) -> str:
    lines = set(rules)
    return EVERYTHING if f"!/{HISTORY}" in lines else NOTES if f"!/{NOTES}/" in lines else NOTHING


def _guard_notes(project: Project) -> None:
    """A teammate's `.gitignore` opens the notes' folder the moment it is pulled, so a rule must be waiting for that.

    The project's own `.gitignore` can overrule that one, but not the file that then joins the notes.
    """
    assert project.checkout
    path, inner = exclude.path_in(project.checkout.common_dir), project.path(NOTES, GITIGNORE)
    rule = exclude.rule_for(os.path.relpath(project.path(NOTES), project.root)).replace(b"\n", b"?")
    if project.consent != NOTHING:
        if rule in (lines := files.read(path).splitlines()):
            files.replace(path, (line + b"\n" for line in lines if line not in (_GUARD_COMMENT, rule)), mode=0o666)
        if files.read(inner).startswith(_GUARD_COMMENT):
            files.remove(inner)
        return
    exclude.add(path, _GUARD_COMMENT, rule)
    if opened_to_git(project) != NOTHING and os.path.isdir(project.path(NOTES)) and not os.path.exists(inner):
        files.replace(inner, _GUARD_COMMENT + b"\n*\n")
