"""What git holds of a folder's files."""

from __future__ import annotations

from collections.abc import Iterator

from recall.git.commands import run, run_on_work_tree

INDEX = "--cached"
STASHED = "refs/stash^3"  # the files that git did not track, in the latest stash


def in_index(folder: str) -> set[str] | None:
    """The tracked files below `folder`, relative to it; None if git does not answer."""
    names = run(folder, "ls-files")
    return None if names is None else set(names)


def in_commit(folder: str, commit: str) -> set[str]:
    return set(run(folder, "ls-tree", "-r", "--name-only", commit) or ())


def lines_in(folder: str, name: str, commit: str, pattern: str = ".") -> tuple[str, ...]:
    """The lines of a file that match, as a commit or the `INDEX` has it."""
    plain = ("-h", "-a", "-G", "--no-line-number", "--no-column", "--no-color")
    return run(folder, "grep", *plain, "-e", pattern, commit, "--", name) or ()


def is_unchanged(folder: str, name: str) -> bool:
    """Whether the index has this very content. `git diff` would run the repository's filters."""
    content = run(folder, "hash-object", "--no-filters", "--", name)
    return bool(content) and content == run(folder, "rev-parse", "--verify", "--quiet", f":./{name}")


def is_as_git_wrote_it(folder: str, name: str) -> bool:
    """Whether nobody has saved a tracked file since. Git forgets a save that changed nothing at its next `status`."""
    return bool(run(folder, "ls-files", "--", name)) and not run_on_work_tree(folder, "diff-files", "--raw", "--", name)


def is_stashed(folder: str, name: str) -> bool:
    """Whether the latest stash has a change to the file."""
    return bool(run(folder, "diff-tree", "-r", "--name-only", "refs/stash^", "refs/stash", "--", name))


def has_held(folder: str, name: str, text: str) -> bool:
    """Whether any commit up to HEAD has had this text in the file."""
    return bool(run(folder, "log", "-1", "-s", "--format=%h", "--no-textconv", f"-S{text}", "HEAD", "--", name))


def restore(folder: str, name: str) -> None:
    """Write the file as the index has it."""
    run_on_work_tree(folder, "checkout-index", "--force", "--index", "--", name)


def knows_content(folder: str, path: str) -> bool:
    """Whether the repository has ever stored what this file holds."""
    content = run(folder, "hash-object", "--no-filters", "--", path)
    return bool(content and run(folder, "rev-parse", "--verify", "--quiet", f"{content[0]}^{{blob}}"))


def changed_by(folder: str, name: str, *options: str) -> dict[str, str]:
    """For each file below `name` that the commits chosen by `options` touch, the author of the latest."""
    listed = _log(folder, "--name-only", "--no-renames", "--relative", *options, "--", name)
    return dict(reversed(list(listed)))


def line_authors(folder: str, name: str) -> dict[str, str]:
    """Each line that was ever committed to a file, with who last added it. `git blame` would go by `.mailmap`."""
    patches = _log(folder, "-U0", "--text", "--no-textconv", "--no-ext-diff", "--no-color", "HEAD", "--", name)
    return {line[1:].strip(): author for line, author in reversed(list(patches)) if line.startswith("+")}


def _log(folder: str, *words: str) -> Iterator[tuple[str, str]]:
    """Each line that git prints below a commit, with that commit's author. Newest first."""
    author = ""
    for line in run(folder, "log", "--format=/%an <%ae>", *words) or ():
        if line.startswith("/"):
            author = line[1:]
        else:
            yield line, author
