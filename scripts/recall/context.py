"""`context.md`: choosing what the digest is made from, writing it, and knowing when it is out of date."""

from __future__ import annotations

import os

from recall import __version__, files
from recall.checkout import current_branch, head_stamp
from recall.record import Record
from recall.store import cache
from recall.store.project import CONTEXT, Project, history_stamp, locked

TYPE_CHECKING = False
if TYPE_CHECKING:
    from recall.git import RepoState
    from recall.turn import Turn

_STATE = "context.json"
_MAX_FILE_BYTES = 4_000_000

# History holds markup and commands as well as prose, so more bytes are read than the summarizer takes characters.
_BYTES_PER_CHAR = 3
_FULL_SESSIONS = 2  # on the current branch; the others only have to give their last word
_LAST_WORD_BYTES = 12_000


class Digest(Record):
    text: str = ""
    headline: str = ""  # the current goal, in a few words


def current(project: Project) -> Digest:
    """The digest that a session would be given now, rebuilt first if the settings allow and it is out of date."""
    state = (project.exists and cache.load(project, _STATE)) or {}
    path = project.path(CONTEXT)
    is_stale = state.get("sources") != _sources(project) or (state["has_text"] and not os.path.exists(path))
    if is_stale and project.settings.auto_save_context == "on_end" and history_stamp(project).strip():
        return rebuild(project)
    return stored(project)._replace(headline=state.get("headline", ""))


def stored(project: Project) -> Digest:
    return Digest(files.decode(files.read(project.path(CONTEXT), _MAX_FILE_BYTES)))


def rebuild(project: Project) -> Digest:
    from recall.digest.compose import compose, headline

    repo = repo_state(project)
    with locked(project):
        turns = recent_turns(project)
        digest = Digest(compose(turns, repo, project.settings), headline(turns, repo)) if turns else Digest()
        if digest.text:
            files.replace(project.path(CONTEXT), digest.text.encode("utf-8", "replace"))
        else:
            files.remove(project.path(CONTEXT))
        state = {"sources": _sources(project), "headline": digest.headline, "has_text": bool(digest.text)}
        cache.save(project, _STATE, state)
    return digest


def of_session(project: Project, session: str) -> Digest:
    """One session's own digest. Writes nothing."""
    from recall.digest.compose import compose, headline
    from recall.history.read import session_turns

    turns = session_turns(project, session, project.settings.max_input_chars * _BYTES_PER_CHAR)
    if not turns:
        return Digest()
    repo = repo_state(project)
    return Digest(compose(turns, repo, project.settings), headline(turns, repo))


def recent_turns(project: Project) -> list[Turn]:
    """What the digest is made from: a bounded share of the history, however large that is."""
    from recall.history.read import last_places, turns_at
    from recall.history.write import open_catalog

    branch = current_branch(project.checkout) if project.checkout else ""
    with locked(project):
        catalog = open_catalog(project)
        sessions = list(catalog.recent.values())
        candidates = sorted(sessions, key=lambda session: (not session.holds_work, session.branch != branch))
        in_full = {*candidates[:_FULL_SESSIONS], *[session for session in sessions if session.holds_work][:1]}
        places = []
        for session in sessions:
            size = project.settings.max_input_chars * _BYTES_PER_CHAR if session in in_full else 0
            places += last_places(catalog.session_places(session.id), max(size, _LAST_WORD_BYTES))
        return turns_at(project, places)


def repo_state(project: Project) -> RepoState | None:
    from recall import git
    from recall.capture.sanitize import scrub

    repo = (
        git.repo_state(project.checkout, project.store) if project.checkout and project.settings.include_git else None
    )
    if repo is None:
        return None
    commits, diff_stat, untracked = (
        tuple(scrub(line, project.settings) for line in lines)
        for lines in (repo.commits, repo.diff_stat, repo.untracked)
    )
    return git.RepoState(scrub(repo.branch, project.settings), commits, diff_stat, untracked, repo.unpushed)


def _sources(project: Project) -> str:
    head = head_stamp(project.checkout) if project.checkout else ""
    return f"{__version__} {history_stamp(project)} {head} {tuple(project.settings)}"
