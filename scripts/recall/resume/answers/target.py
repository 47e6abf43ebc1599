"""What `why` is asked about: a file, some lines of one, or a commit."""

from __future__ import annotations

import os
import re
from typing import NamedTuple

from recall.base import files
from recall.base.errors import RecallError, Unclear
from recall.git import blame
from recall.git.blame import Commit
from recall.resume.answers.record import Record
from recall.search.index.deeds import file_key
from recall.text.lines import counted

_MOST_BYTES = 20_000_000
_FORMS = "Give FILE, FILE:LINE, FILE:FIRST-LAST or COMMIT."


class Target(NamedTuple):
    path: str = ""  # relative to the top
    lines: str = ""  # such as "3,7"
    text: str = ""  # of those lines
    commit: Commit | None = None


def target_of(record: Record, given: str, folder: str) -> Target:
    """A path is tried from `folder` and from the top, then as a commit, then as the end of one tracked path."""
    top, is_git = record.project.top, bool(record.project.checkout)
    name, first, last = given, "", ""
    span = re.search(r"(?::|#L)(\d{1,9})(?:-L?(\d{1,9})|:\d+)?$", given)  # a compiler adds the column
    if span and not os.path.isfile(os.path.join(folder, given)):
        name, first, last = given[: span.start()], span[1], span[2] or span[1]
    mention = re.fullmatch(r'@"?([^~^{].*?)"?', name)  # as Claude Code names a file; `@~1` is a commit
    if mention and not any(os.path.exists(os.path.join(start, name)) for start in (folder, top)):
        name = mention[1]
    places = [os.path.realpath(os.path.join(start, os.path.expanduser(name))) for start in (folder, top)]
    paths = [os.path.relpath(place, top).replace(os.sep, "/") for place in places if files.is_inside(place, top)]
    if not paths:
        raise RecallError(f"{name[:200]!r} is outside this project", "Ask in the project that holds it.")
    found = [path for path in paths if os.path.isfile(os.path.join(top, path))][:1]
    if not found and is_git and not first and (named := blame.commits(top, [name])):
        return Target(commit=named[0])
    found = found or [path for path in paths if record.deeds(file_key(path))][:1]  # it has been deleted
    found = found or (blame.ending_in(top, name) if is_git else [])
    if found[1:]:
        raise Unclear(f"{name[:200]!r} fits {len(found)} files", "Give more of its path:", found[:10])
    if not found:
        what = "a folder" if os.path.isdir(places[0]) else "neither a file nor a commit here"
        raise RecallError(f"{name[:200]!r} is {what}", _FORMS)
    if not first:
        return Target(found[0])
    if not os.path.isfile(os.path.join(top, found[0])):
        raise RecallError(f"{found[0]} no longer exists, so it has no lines", "Give the file without a line.")
    lines = files.read(os.path.join(top, found[0]), _MOST_BYTES).split(b"\n")
    count = len(lines) - (not lines[-1])
    if not 0 < int(first) <= int(last) <= count:
        raise RecallError(f"{found[0]} has {counted(count, 'line')}", "Give a line among them, or a range such as 3-7.")
    text = b"\n".join(lines[int(first) - 1 : int(last)]).decode(errors="replace")
    return Target(found[0], f"{int(first)},{int(last)}", text)
