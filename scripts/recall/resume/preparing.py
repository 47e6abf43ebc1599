"""Working out the threads and the know-how, and writing `context.md`."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from recall.base import Progress, clock, files
from recall.capture.outside_turns import known_now
from recall.capture.sanitize import scrub
from recall.git import commands
from recall.git.refs import current_branch
from recall.history import catalog
from recall.history.fingerprint import fingerprint
from recall.history.memos import Memos, Outdated
from recall.notes import inbox
from recall.resume import choice, prepared
from recall.resume.handoff import with_note
from recall.resume.knowhow.learning import learn, learn_habits
from recall.resume.prepared import GIT_HEADING, Prepared
from recall.resume.reader import Reader
from recall.resume.repository import Repository
from recall.resume.thread import Thread
from recall.resume.threads import out_of_view, threads_of
from recall.store import cache, corrections
from recall.store.database import Unavailable
from recall.store.opening import locked
from recall.store.project import CONTEXT, Project
from recall.text.lines import code, inert, one_line

_MOST_FILES = 10  # of each kind


def bring_up_to_date(project: Project, progress: Progress | None = None) -> None:
    """Everything that is derived: first what a start needs, then the words for search, then the week's report."""
    from recall.notes.recalling.session_start import opening_notes
    from recall.search.index.indexing import consult_file

    if prepared.is_behind(project):
        prepare(project, progress)
    files.remove(cache.path(project, cache.UNINDEXED))
    opening_notes(project, "")
    with suppress(Unavailable):
        consult_file(project, lambda index: None, progress)
        known = {session for thread in prepared.latest(project).threads for session in thread.sessions}
        since = clock.parse_since("7d")
        out_of_view(project, lambda session: session.time >= since and session.id not in known, progress, tidies=True)


def prepare(project: Project, progress: Progress | None = None, *, is_written: bool | None = None) -> Prepared:
    """`is_written` overrules the setting for `context.md`."""
    if is_written is None:
        is_written = project.settings.auto_save_context == "on_end"
    checkout, head = project.checkout, prepared.head_of(project)
    is_git_told = is_written and project.settings.include_git
    ask_git = commands.ask_state(checkout, project.store) if checkout and is_git_told else lambda: None

    def attempt() -> Prepared:
        with locked(project):
            if checkout:
                corrections.keep_copy(project)
            reader, memos = Reader(project), Memos(project, progress)
            sources, every = prepared.sources_of(project), catalog.sessions(project)
        threads, facts = threads_of(reader, every, memos), learn(reader, every, memos)
        habits = learn_habits(reader, every, memos)
        memos.finish()
        with locked(project):
            if prepared.sources_of(project) != sources:
                raise Outdated
            inbox.drop_habits_except(project, {key for habit in habits for key in habit.keys})
            if is_written:
                _write(project, _leading_handoff(project, threads), ask_git())
            stamp = files.stamp(project.path(CONTEXT)) if is_written else ""
            made = Prepared(threads, facts, habits, sources, fingerprint(project).hidden, head, stamp)
            files.replace(cache.path(project, cache.UNINDEXED), b"")
            cache.save(project, cache.PREPARED, [cache.VERSION, *made])
        return made

    # The first attempt lets hooks record meanwhile. If they do, little is left for a second, which keeps the lock.
    with suppress(Outdated):
        return attempt()
    with locked(project):
        return attempt()


def _leading_handoff(project: Project, threads: list[Thread]) -> str:
    """Nothing that changes with the clock, or with where a session starts, has a say here."""
    repository = Repository(branch=current_branch(project.checkout) if project.checkout else "")
    ranked = choice.ranked(threads, repository, "", ())
    leading = choice.chosen(project, threads, repository) or [each for each in ranked if not each.teammate]
    return with_note(project, leading[0].handoff if leading else "", threads)


def _write(project: Project, handoff: str, state: commands.RepoState | None) -> None:
    """What git says is for someone who reads the file. A session is told how git stands when it starts."""
    if not handoff:
        files.remove(project.path(CONTEXT))
        return
    section, known = "", known_now(project)
    for line in _git_lines(state) if state else ():
        row = f"- {inert(scrub(line, project.settings, known=known))}\n"
        if len(handoff + GIT_HEADING + section + row) < project.settings.max_context_chars:
            section += row
    text = f"{handoff}{GIT_HEADING}\n{section}" if section else handoff
    files.replace(project.path(CONTEXT), text.encode("utf-8", "replace"))


def _git_lines(state: commands.RepoState) -> Iterator[str]:
    if state.branch:
        yield f"On {code(state.branch)}" + (f", with commits not pushed: {state.unpushed}" if state.unpushed else "")
    yield from (f"Uncommitted: {code(row)}" for row in state.diff_stat[:-1][:_MOST_FILES])
    yield from (f"Untracked: {code(path)}" for path in state.untracked[:_MOST_FILES])
    for commit in state.commits:
        short_hash, _, subject = commit.partition(" ")
        yield f"{code(short_hash)} {one_line(subject, 120)}"
