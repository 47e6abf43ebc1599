"""Checking threads against the repository as it is now. Where git cannot tell in time, nothing is said."""

import os
from collections.abc import Sequence, Set
from typing import NamedTuple, Optional

from recall.base import clock, files
from recall.git import commands, log
from recall.git.checkout import TRUNKS, is_feature_branch
from recall.git.refs import current_branch, has_stash, other_worktrees
from recall.resume.thread import Thread
from recall.store.project import Project

TRUNK_REFS = [folder + name for name in TRUNKS for folder in (log.LOCAL, log.ORIGIN)]
_MERGED, _ABSENT = "merged", "absent"
_MOST_UNNAMED = 100  # files


class Repository(NamedTuple):
    top: str = ""
    branch: str = ""
    uncommitted: Optional[tuple[str, ...]] = None
    project: Optional[Project] = None
    worktrees: dict[str, str] = {}  # noqa: RUF012 - the other ones, by their branch; never changed
    has_stash: bool = False
    merged: Set[str] = frozenset()  # the ids of threads whose branch was merged
    absent: Set[str] = frozenset()  # of those whose branch was deleted unmerged, or was never fetched
    ended: Set[str] = frozenset()  # of those that are merged, or absent and old enough to count as given up
    unnamed: Set[str] = frozenset()  # of those during which uncommitted files changed, though unnamed
    last_change: str = ""  # outside git, when the user's work last changed anything

    def can_see(self, thread: Thread) -> bool:
        """Whether `uncommitted` speaks for its files. Changes follow to another branch, not to another worktree."""
        is_elsewhere = thread.teammate or thread.branch in self.worktrees
        return self.uncommitted is not None and not is_elsewhere

    def holds_uncommitted(self, paths: Sequence[str]) -> bool:
        folders = tuple(path for path in self.uncommitted or () if path.endswith("/"))
        return any(path in (self.uncommitted or ()) or path.startswith(folders) for path in paths)


def look_at(project: Project, threads: Sequence[Thread]) -> Repository:
    checkout = project.checkout
    if not checkout:
        return Repository(last_change=max((thread.worked for thread in threads if not thread.teammate), default=""))
    repository = Repository(checkout.top, current_branch(checkout), project=project)
    if not project.settings.include_git or not threads:
        return repository
    uncommitted = commands.ask_uncommitted(checkout, project.store)  # git works on this meanwhile
    on_features = [thread for thread in threads if is_feature_branch(thread.branch)]
    found = _fates(repository, on_features) if on_features else {}
    repository = repository._replace(
        uncommitted=uncommitted(), worktrees=other_worktrees(checkout), has_stash=has_stash(checkout)
    )
    merged, absent = ({id for id, fate in found.items() if fate == wanted} for wanted in (_MERGED, _ABSENT))
    old = (each for each in threads if each.id in absent and not each.is_recent)
    ended = merged | {each.id for each in old if not repository.holds_uncommitted(each.unsaved)}
    return repository._replace(merged=merged, absent=absent, ended=ended, unnamed=_unnamed(repository, threads))


def _unnamed(repository: Repository, threads: Sequence[Thread]) -> set[str]:
    """A script can change files that no tool call names. Each counts for the last thread begun before it changed."""
    named = {path for thread in threads for path in thread.files}
    paths = [path for path in repository.uncommitted or () if path not in named][:_MOST_UNNAMED]
    changed = (files.changed_at(os.path.join(repository.top, path)) for path in paths if not path.endswith("/"))
    times = set(map(clock.from_epoch, changed))
    newest = sorted((thread for thread in threads if not thread.teammate), key=lambda each: each.started, reverse=True)
    during = (next((thread for thread in newest if thread.started <= time), None) for time in times)
    return {thread.id for thread in during if thread and thread.has_run}


def unpushed(repository: Repository, thread: Thread) -> Optional[int]:
    """How many of the commits that it left unpushed no remote has even now. None if git cannot tell."""
    if not thread.unpushed or thread.teammate or repository.uncommitted is None or thread.id in repository.absent:
        return None
    local = log.subjects(repository.top, "--branches", "HEAD", "--not", "--remotes")
    if count := len(local.intersection(thread.unpushed)):
        return count
    return 0 if log.subjects(repository.top, "--remotes").issuperset(thread.unpushed) else None  # a reset drops them


def commits_since(repository: Repository, thread: Thread) -> list[log.Commit]:
    """Those on the branch in use that the thread did not make itself. The first one's subject is fit to quote."""
    is_known = repository.uncommitted is not None
    commits = log.ask_commits(repository.top, thread.time, "HEAD")() if is_known else None
    others = [commit for commit in commits or () if commit.message[0] not in thread.commits]
    if others and (project := repository.project):
        from recall.capture.outside_turns import known_now  # most starts quote no commit
        from recall.capture.sanitize import scrub

        subject = scrub(others[0].message[0], project.settings, known=known_now(project))
        others[0] = others[0]._replace(message=[subject])
    return others


def deleted_files(repository: Repository, thread: Thread, commits: Sequence[log.Commit]) -> list[str]:
    """Those that the thread left in place, and that a later commit or the user has removed."""
    touched = {path for commit in commits for path in commit.blobs}.union(repository.uncommitted or ())
    candidates = (path for path in thread.files if path in touched)
    return [path for path in candidates if not os.path.lexists(os.path.join(repository.top, path))]


def _fates(repository: Repository, threads: Sequence[Thread]) -> dict[str, str]:
    """Of threads on feature branches, by their id. It is empty for one whose branch is here and not merged."""
    top, ask_branches = repository.top, log.ask_branches(repository.top)
    landed = log.ask_commits(top, min(thread.worked or thread.time for thread in threads), *TRUNK_REFS)()
    if (branches := ask_branches()) is None or landed is None:
        return {}
    lost = {thread.branch for thread in threads} - branches
    names = {old: new for old, new in log.renamed(top).items() if old in lost} if lost else {}
    followed = [thread._replace(branch=names.get(thread.branch, thread.branch)) for thread in threads]
    tips = {**(log.last_tips(top) if lost else {}), **{name: log.LOCAL + name for name in branches}}
    fates = {thread.id: _fate(repository, thread, tips.get(thread.branch, ""), landed) for thread in followed}
    committed = [each for each in followed if not fates[each.id] and each.commits and not each.unsaved]
    if committed and (trunk := next((name for name in TRUNKS if name in branches), "")):
        merged = log.merged_into(top, trunk)  # however long ago
        fates.update((each.id, _MERGED) for each in committed if each.branch in merged)
    return fates


def _fate(repository: Repository, thread: Thread, tip: str, landed: Sequence[log.Commit]) -> str:
    """`tip` is its branch, or where that was left. What landed before its last change cannot have finished it."""
    later = [commit for commit in landed if commit.committed[:19] >= (thread.worked or thread.time)[:19]]
    touching = [commit for commit in later if not commit.blobs.keys().isdisjoint(thread.files)]
    if _is_named_in(thread, later) or _is_quoted_in(thread, touching):
        return _MERGED
    is_reached = any(commit.id == tip for commit in later)
    if tip and touching and (is_reached or log.is_squashed(repository.top, tip, thread.files, touching)):
        return _MERGED
    is_here = tip.startswith(log.LOCAL) or thread.branch == repository.branch  # one with no commit yet is not listed
    return "" if is_here else _ABSENT


def _is_named_in(thread: Thread, commits: Sequence[log.Commit]) -> bool:
    """The subject of a squash or a merge names the pull request or the branch."""
    numbers = [address.rpartition("/")[2].lstrip("#") for address in thread.pull_requests]
    marks = [form.format(number) for number in numbers for form in ("(#{})", "request #{} ")]
    marks.append(f"Merge branch '{thread.branch}'")
    return any(mark in commit.message[0] for commit in commits for mark in marks)


def _is_quoted_in(thread: Thread, commits: Sequence[log.Commit]) -> bool:
    """A rebase keeps the subject of the last commit, and a squash lists it."""
    lines = {line.strip("* ") for commit in commits for line in commit.message}
    return any(subject and subject in lines for subject in thread.commits[-1:])
