"""A thread's handoff as it is given: with its age, and with what has happened in the repository since."""

from collections.abc import Iterator, Sequence

from recall.base import clock
from recall.base.turn import labelled
from recall.digest.rows import DEED, GOAL, LAST_REPORT, NOW, TIMELINE, UNSAVED, Row, markdown_of
from recall.git.log import MOST_COMMITS, Commit
from recall.resume.choice import left_for_next, why_open
from recall.resume.repository import Repository, commits_since, deleted_files, unpushed
from recall.resume.thread import Thread
from recall.store import corrections
from recall.store.project import Project
from recall.text.lines import code, counted, inert, listed, one_line

_BRIEF_CHARS = 300


def as_given(thread: Thread, repository: Repository, *remarks: str, in_brief: bool = False) -> str:
    """Where git can tell what is committed and pushed, it speaks in place of the tool calls."""
    commits = commits_since(repository, thread)
    facts = [*remarks, *_place(thread, repository), *_changes(thread, repository, commits)]
    is_merged = thread.id in repository.merged
    if not is_merged and (count := unpushed(repository, thread)) is not None:
        facts.append(f"No remote has {counted(count, 'commit')} of this work." if count else "Its commits are pushed.")
    is_known = is_merged or repository.can_see(thread)
    rows = [row for row in thread.rows if not (is_known and row.why == UNSAVED)]
    if in_brief:
        rows = [row for row in rows if row.section == GOAL] + ending(thread, is_merged)
        facts.append(f"Its whole handoff: `recall resume {thread.id}`.")
    return markdown_of(thread.heading, [*rows, *(Row(NOW, fact) for fact in facts)])


def ending(thread: Thread, is_merged: bool = False) -> list[Row]:
    """The last commits, and the opening of the last report, which a merge has outdated."""
    told = [row for row in thread.rows if row.section == TIMELINE and row.depth]
    deeds = [row for row in told if row.why == DEED][-1:]
    report = [] if is_merged else [row for row in told if row.why == LAST_REPORT][:1]
    return [_in_brief(row) for row in told if row in deeds + report]


def _in_brief(row: Row) -> Row:
    """It keeps only the statements that still show, since it can be struck."""
    text = one_line(row.text, _BRIEF_CHARS)
    shown = [each for each in row.statements if 0 <= row.text.find(each.text) < len(text) - 1]
    return row._replace(text=text, statements=shown, depth=0)


def with_note(project: Project, handoff: str, threads: Sequence[Thread]) -> str:
    """With the user's message at its top."""
    if not (note := left_for_next(project, corrections.NOTE, threads)):
        return handoff
    title, _, rest = (handoff or "# Handoff\n").partition("\n")
    quoted = "".join(f"> {inert(line)}".rstrip() + "\n" for line in note.split("\n"))
    return f"{title}\n\n## The user's message to this session\n\n{quoted}{rest}"


def headline_of(thread: Thread) -> str:
    return f"{thread.title} ({', '.join(filter(None, (thread.teammate, clock.age(thread.time))))})"


def line_for(thread: Thread, repository: Repository) -> str:
    """Its title, whose it is, and its age, state and id."""
    place = [f"on {code(thread.branch)}"] if thread.branch not in ("", repository.branch) else []
    place += [f"in {code(thread.folder)}"] if thread.folder else []
    facts = [clock.age(thread.time), why_open(thread, repository) or "finished", *place, f"id {thread.id}"]
    return inert(f"{thread.title} ({', '.join(filter(None, [labelled(thread.teammate), *facts]))})")


def _place(thread: Thread, repository: Repository) -> Iterator[str]:
    yield f"Last worked on: {clock.age(thread.time)}."
    branch = code(thread.branch)
    if thread.id in repository.merged:
        yield f"The branch {branch} has been merged."
    elif thread.id in repository.absent:
        yield f"That was on {branch}, which this clone lacks, and which git does not show as merged."
    elif thread.branch in repository.worktrees and not thread.teammate:
        yield f"That was on {branch}, in another worktree: {code(repository.worktrees[thread.branch])}."
    elif repository.branch and thread.branch not in ("", repository.branch):
        yield f"That was on {branch}; {code(repository.branch)} is checked out now."


def _changes(thread: Thread, repository: Repository, commits: list[Commit]) -> Iterator[str]:
    deleted = deleted_files(repository, thread, commits)
    touched = {path for commit in commits for path in commit.blobs}
    changed = [path for path in thread.files if path in touched and path not in deleted]
    if commits:
        most = MOST_COMMITS - len(thread.commits)
        amount = f"Over {most} commits" if len(commits) >= most else counted(len(commits), "other commit")
        yield f"{amount} came after it, the last “{one_line(commits[0].message[0], 100)}”."
    if changed:
        yield f"Of its files, those commits changed {listed(changed)}."
    if deleted:
        yield f"Deleted since: {listed(deleted)}."
    if repository.can_see(thread):
        dirty = repository.uncommitted
        yield f"Uncommitted now: {listed(dirty)}." if dirty else "Nothing is uncommitted now."
        lost = [path for path in thread.unsaved if path not in touched and not repository.holds_uncommitted([path])]
        if lost and repository.has_stash and thread.id not in repository.ended:
            yield f"Its changes to {listed(lost)} are neither here nor in a later commit. See `git stash list`."
