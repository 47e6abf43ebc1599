"""Which commits a file's lines come from, and what git knows of those commits."""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Sequence

from recall.base import files
from recall.base.errors import RecallError
from recall.git import commands
from recall.git.checkout import Checkout
from recall.git.log import FORMAT, LOCAL, ORIGIN, read_commits
from recall.git.log import Commit as Commit

UNCOMMITTED = ""  # in place of a commit's id


def blame(top: str, path: str, lines: str) -> Counter[tuple[str, str]]:
    """How many lines come from each commit, with the path that the file had there. `lines` is "3,7", or empty."""
    span = ["-L", lines] if lines else []
    rows = commands.run_on_work_tree(top, "blame", "--incremental", "-w", "--no-textconv", *span, "--", path)
    if rows is None and last_change(top, [path], "HEAD"):
        raise RecallError(f"Git cannot tell where the lines of {path} come from", "`git blame` on it says why.")
    found: Counter[tuple[str, str]] = Counter({(UNCOMMITTED, path): 0} if rows is None else {})
    opening: list[str] = []
    for row in rows or ():  # each run of lines opens with "COMMIT FROM TO COUNT" and ends with "filename PATH"
        opening = opening or row.split()
        if row.startswith("filename "):
            commit = opening[0] if opening[0].strip("0") else UNCOMMITTED
            found[commit, _unquoted(row.removeprefix("filename "))] += int(opening[3])
            opening = []
    return found


def commits(top: str, revisions: Sequence[str]) -> list[Commit]:
    """None at all if one of the revisions names no commit."""
    named = [f"{revision}^{{commit}}" for revision in revisions if ".." not in revision]  # a range is no commit
    return _log(top, "--no-walk=unsorted", "--end-of-options", *named, "--") if named else []


def brought_in(top: str, merge: Commit) -> list[Commit]:
    """Newest first; none unless it is a merge."""
    return _log(top, "--no-merges", f"{merge.id}^1..{merge.id}^2", "--")


def last_change(top: str, paths: Sequence[str], revision: str) -> Commit | None:
    """The latest commit up to `revision` that changed any of these files."""
    return next(iter(_log(top, "-1", revision, "--", *(f":(literal){path}" for path in paths))), None)


def since(top: str, time: str, *revisions: str) -> list[Commit]:
    """Newest first. Revisions that do not exist are passed over."""
    return _log(top, f"--since={time[:19]}Z", "--ignore-missing", *revisions, "--")


def saying(top: str, words: str, time: str, *revisions: str) -> list[Commit]:
    """Like `since`, for those whose message holds these words."""
    return since(top, time, "--fixed-strings", f"--grep={words}", *revisions)


def branches(top: str) -> dict[str, str]:
    """The ref of each by its name: the local one, or else that of `origin`."""
    refs = commands.run(top, "for-each-ref", "--format=%(refname)", LOCAL, ORIGIN) or ()
    return {ref.removeprefix(LOCAL).removeprefix(ORIGIN): ref for ref in reversed(refs)}


def of_branch(top: str, name: str, tip: str, numbers: Sequence[str], bases: Sequence[str]) -> list[Commit]:
    """Oldest first: those that the `bases` took in by merging it or its pull requests, and those that they lack."""
    refs = [folder + base for base in bases for folder in (LOCAL, ORIGIN)]
    named, requests = re.escape(name), [f"pull request #{number} " for number in numbers]
    forms = [rf"pull request #\d+ from [^/]+/{named}$", rf"[a-z -]*branch '(origin/)?{named}'(?! of )", f"in {named} "]
    pattern = re.compile(f"Merged? ({'|'.join([*forms, *map(re.escape, requests)])})")
    wanted = (f"--grep={words}" for words in (name, *requests))
    merges = _log(top, "--merges", "--fixed-strings", *wanted, "--ignore-missing", *refs, "--")
    own = _log(top, "--no-merges", "--ignore-missing", tip, "--not", *refs, "--") if tip else []
    own += [each for merge in merges if pattern.match(merge.message[0]) for each in brought_in(top, merge)]
    return own[::-1]


def lines_changed(top: str, commit: Commit) -> set[str]:
    """Those with a word in them, each after its plus or minus."""
    rows = commands.run(top, "show", "--format=", "-U0", "--no-ext-diff", "--no-textconv", commit.id, "--") or ()
    return {row for row in rows if row[0] in "+-" and re.search(r"\w", row) and row[:4] not in ("+++ ", "--- ")}


def changed_by(top: str, commit: Commit) -> set[str]:
    """The paths; for a merge, those that it brought in."""
    options = ("-m", "--first-parent", "--root", "--name-only", "--no-renames", "--format=")
    return set(map(_unquoted, commands.run(top, "show", *options, commit.id, "--") or ()))


def ending_in(top: str, name: str) -> list[str]:
    """The tracked files whose path ends with `name`."""
    return [path for path in map(_unquoted, commands.run(top, "ls-files") or ()) if path.endswith(f"/{name}")]


def oldest_of_shallow_clone(checkout: Checkout) -> list[str]:
    """Git blames these for every line that is older."""
    return files.read(os.path.join(checkout.common_dir, "shallow")).decode(errors="replace").split()


def _log(top: str, *words: str) -> list[Commit]:
    return read_commits(commands.run(top, "log", FORMAT, *words) or ())


def _unquoted(path: str) -> str:
    """Git quotes a path that holds a quote, a backslash or a control character, as C does."""
    if not path.startswith('"'):
        return path
    return path[1:-1].encode().decode("unicode_escape").encode("latin-1").decode(errors="replace")
