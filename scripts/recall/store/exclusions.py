"""What must never be recorded: lists of ids and times, never text.

A line is a turn's id, or a span of time: "START END", then a session's key if it concerns that session alone.
Each list is kept in the project's safe folder, which git leaves alone, and in the store, where teammates and a
sandboxed command reach it. What was paused, forgotten or dismissed is in the user's folder too, since the agents'
transcripts outlast a repository that is deleted and cloned again. A line counts wherever it stands.
"""

import os
import re
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from recall.base import clock, files
from recall.base.file_lock import FileLock
from recall.base.ids import short_session, stable_id
from recall.base.turn import Turn
from recall.base.user_folder import user_folder
from recall.store.project import DECIDED, FORGOTTEN, FORGOTTEN_HERE, FROM_HOOKS, LOCK, PAUSED, Project, user_safe_folder

DAWN = "0000-01-01T00:00:00.000Z"
END_OF_TIME = "9999-12-31T23:59:59.999Z"
_USERS_FORGETTINGS = "forgettings"  # in the user's folder: an empty line for each
# A turn may have begun this long before Recall next runs. The turns that `forget` saw stay out by their ids.
_MARGIN_SECONDS = 3600
_SESSION_SPAN = rf"{DAWN} (\S+) \w"
# Among the pauses, a span that names a session is none of `forget`'s, and has no ids to fall back on.
_FORGETS_SPANS = {PAUSED: rf"{DAWN} (\S+)(?![ \S])", FORGOTTEN: _SESSION_SPAN, FORGOTTEN_HERE: _SESSION_SPAN}


class Exclusions(NamedTuple):
    ids: frozenset[str]
    spans: tuple[tuple[str, ...], ...]

    def covers(self, turn: Turn) -> bool:
        """A handoff goes with any turn that it covers."""
        is_named = not self.ids.isdisjoint((turn.id, *turn.covers))
        return is_named or any(start <= turn.time <= end for start, end in self._spans_of(turn.session))

    def lies_between(self, before: Turn, turn: Turn) -> bool:
        """Whether something may have been kept out between two turns of a session."""
        return any(start < turn.time and before.time < end for start, end in self._spans_of(turn.session))

    def _spans_of(self, session: str) -> Iterator[tuple[str, ...]]:
        wanted = ((), (_key(session),))
        return (span[:2] for span in self.spans if span[2:] in wanted)


def load(project: Project, *names: str) -> Exclusions:
    return parse(line for name in names for path in list_paths(project, name) for line in read_list(path))


def list_paths(project: Project, name: str) -> list[str]:
    """Every place where the list of this name may be kept."""
    outside = (os.path.join(folder, name) for folder in (project.safe_folder, _users_folder(project)))
    return list(dict.fromkeys([project.path(name), *outside]))


def of_all_projects() -> Exclusions:
    """The turns and sessions that any project of this user keeps out, whether or not that project still exists."""
    folders = files.paths_in(os.path.dirname(user_safe_folder("")))
    paths = (os.path.join(folder, name) for folder in folders for name in (PAUSED, FORGOTTEN))
    found = parse(line for path in paths for line in read_list(path))
    return found._replace(spans=tuple(span for span in found.spans if span[2:]))


def parse(lines: Iterable[str]) -> Exclusions:
    split = [line.split() for line in dict.fromkeys(lines)]
    ids = frozenset(words[0] for words in split if len(words) == 1)
    spans = dict.fromkeys(tuple(words) for words in split if len(words) > 1 and words[0][0].isdigit())
    return Exclusions(ids, tuple(spans))


def span(start: str, end: str, session: str = "") -> str:
    return f"{start} {end} {_key(session)}" if session else f"{start} {end}"


def gap(turn: Turn) -> str:
    """A span that marks where a turn stood. It starts after it ends, so it covers no other turn of that time."""
    return span(f"{turn.time}+", turn.time, turn.session)


def add(project: Project, name: str, lines: list[str]) -> None:
    """Call with the store locked, if there is one. It makes none."""
    if lines and project.exists:
        extend_list(project.path(name), lines)
    secure(project, name, lines)


def secure(project: Project, name: str, lines: list[str]) -> None:
    """Add to the lists outside the store."""
    if lines and project.has_safe_folder:
        extend_locked(project.safe_folder, name, lines)
        if project.checkout and name in (FORGOTTEN, FORGOTTEN_HERE, PAUSED, DECIDED):
            with suppress(OSError):  # a user folder that cannot be written must not stop a pause
                extend_locked(_users_folder(project), name, lines)


def secure_lists(project: Project) -> None:
    """Bring to the safe folder what others have added to the store's lists."""
    for name in (FORGOTTEN_HERE, FORGOTTEN, PAUSED, FROM_HOOKS):
        own, kept = project.path(name), os.path.join(project.safe_folder, name)
        if os.path.exists(own) and not (os.path.exists(kept) and os.path.getmtime(kept) > os.path.getmtime(own)):
            secure(project, name, read_list(own))


def read_list(path: str) -> list[str]:
    return [line for line in files.skim(files.read(path)).split("\n") if line.strip()]


def write_list(path: str, lines: Iterable[str]) -> None:
    files.replace(path, (f"{line}\n".encode() for line in lines), durable=True)


def extend_list(path: str, lines: Iterable[str]) -> None:
    """Of the spans that differ only in their end the longest stays, so a long pause takes one line."""
    old = read_list(path)
    longest: dict[tuple[str, ...], str] = {}
    for line in (*old, *lines):
        first, *rest = line.split()
        key = (first, *rest[1:])
        longest[key] = max(line, longest.get(key, ""))
    if list(longest.values()) != old:
        write_list(path, longest.values())


def cut_back_spans(project: Project) -> None:
    """Mend the spans that `forget` wrote while the clock was ahead, which would keep out all that is said till then."""
    for name, pattern in _FORGETS_SPANS.items():
        for path in list_paths(project, name):
            text, folder = files.skim(files.read(path)), os.path.dirname(path)
            is_ahead = DAWN in text and max(re.findall(pattern, text), default="") > clock.now()
            if is_ahead and os.access(folder, os.W_OK):
                with FileLock(os.path.join(folder, LOCK)):
                    write_list(path, (re.sub(pattern, _cut_back, line) for line in read_list(path)))


def _cut_back(found: re.Match[str]) -> str:
    end = found[1] if found[1] <= clock.now() else clock.from_epoch(time.time() - _MARGIN_SECONDS)
    return found[0].replace(found[1], end)


def summaries_key(session: str) -> str:
    """The line that keeps out a session's titles and recaps."""
    return stable_id("summaries", session)


def _users_folder(project: Project) -> str:
    return user_safe_folder(project.checkout.main_top if project.checkout else project.root)


def extend_locked(folder: str, name: str, lines: list[str]) -> None:
    files.make_folder(folder)
    with FileLock(os.path.join(folder, LOCK)):  # worktrees may each have a store, and so a lock
        extend_list(os.path.join(folder, name), lines)


def _key(session: str) -> str:
    return stable_id(short_session(session))  # the earlier plugin's history knows a session by its short id alone


def count_forgotten(project: Project) -> int:
    """It grows with each forgetting in the project, or of a user-wide note."""
    return len(load(project, FORGOTTEN).ids) + files.size(os.path.join(user_folder(), _USERS_FORGETTINGS))


def note_user_wide_forgetting() -> None:
    files.append(os.path.join(user_folder(), _USERS_FORGETTINGS), b"\n")
