"""Joining the parts of sessions into threads, by what ties them."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from itertools import islice

from recall.git.checkout import is_feature_branch
from recall.resume.parts import Part
from recall.store.corrections import Correction
from recall.store.sessions import Record

_NEAR = 16  # threads; an earlier one is joined only for its branch, plan or pull request, or if it was handed on


class _Joined:
    """The parts of a thread so far, and all that they are about."""

    def __init__(self, teammate: str) -> None:
        self.parts: list[Part] = []
        self.teammate, self.end = teammate, ""
        self.terms: set[str] = set()
        self.files: set[str] = set()
        self.marks: set[str] = set()

    def add(self, part: Part) -> None:
        self.parts.append(part)
        self.teammate, self.end = min(self.teammate, part.teammate), max(self.end, part.end)
        self.terms.update(part.terms)
        self.files.update(part.files)
        self.marks.update(part.marks)


def grouped(parts: Iterable[Part], records: Mapping[str, Record], apart: Iterable[Correction]) -> list[list[Part]]:
    """The parts of each thread, oldest first.

    A part joins the thread that its session chose, or else the first that it is tied to. That which the session was
    handed is tried first, and then the latest. Two people's work joins only by choice. A session that the user
    set `apart` leaves its thread at that moment, so the others stay together, and later work may join either.
    """
    threads: dict[_Joined, None] = {}  # in the order in which they were last joined
    by_session: dict[str, dict[str, _Joined]] = {}  # and by the start of its part
    by_mark: dict[str, _Joined] = {}  # and by branch

    def thread_of(session: str, until: str = "") -> _Joined | None:
        """That of its latest part, of those that had begun by then."""
        own = by_session.get(session, {})
        return own.get(max((start for start in own if not until or start <= until), default=""))

    def separate(session: str) -> None:
        for old in dict.fromkeys(by_session.get(session, {}).values()):
            del threads[old]
            halves: dict[bool, _Joined] = {}
            for part in sorted(old.parts, key=lambda each: each.session != session):
                enter(part, halves.setdefault(part.session == session, _Joined(part.teammate)))

    def enter(part: Part, thread: _Joined) -> None:
        thread.add(part)
        threads[thread] = threads.pop(thread, None)
        by_session.setdefault(part.session, {})[part.start] = thread
        by_mark.update(dict.fromkeys(_marks(part), thread))

    events = [*((part.start, part.session, part) for part in parts), *((each.time, each.text, None) for each in apart)]
    for _, session, part in sorted(events, key=lambda event: event[:2]):
        if not part:
            separate(session)
            continue
        choice = records[part.session].chosen_at(part.start)
        chosen, own = thread_of(choice.session, choice.until), thread_of(part.session)
        if chosen and own and own.files.intersection(part.files) and chosen.files.isdisjoint(part.files):
            chosen = own  # it only had a look at the other
        if chosen and chosen.teammate != part.teammate and not part.did_work:
            chosen = own  # to ask about a teammate's work does not make it the user's
        if not chosen or _is_other_branch(part, chosen):
            # No number of greetings or teammates pushes the user's last work out of reach.
            theirs = (each for each in reversed(threads) if each.teammate == part.teammate)
            near = (each for each in theirs if each.files or len(each.terms) > 1)
            marked = filter(None, map(by_mark.get, _marks(part)))
            others = sorted([*islice(near, _NEAR), *marked], key=lambda each: each.end)
            likeliest = filter(None, (thread_of(records[part.session].handed), *reversed(others)))
            chosen = next((each for each in likeliest if _is_tied(part, each)), None) or _Joined(part.teammate)
        enter(part, chosen)
    return [sorted(thread.parts, key=lambda each: each.end) for thread in threads]


def teammate_of(parts: list[Part]) -> str:
    """Whose thread it is. Empty once the user has worked on it."""
    return min(each.teammate for each in parts)


def _marks(part: Part) -> list[str]:
    return [*part.marks, *([f"{part.teammate} {part.branch}"] if is_feature_branch(part.branch) else ())]


def _is_other_branch(part: Part, thread: _Joined) -> bool:
    branch = thread.parts[-1].branch
    return is_feature_branch(branch) and part.branch not in ("", branch)


def _is_tied(part: Part, thread: _Joined) -> bool:
    """When in doubt it is not: two threads cost the reader a line, and a wrong tie gives them the wrong goal."""
    last = thread.parts[-1]
    if part.teammate != thread.teammate:
        return False
    if thread.marks.intersection(part.marks):
        return True
    is_other_package = last.folder and part.folder and last.folder != part.folder
    if is_other_package or part.is_scripted != last.is_scripted:
        return False
    is_later = thread.end <= part.start  # or else it ran beside it, in another terminal
    terms, files = thread.terms, thread.files.intersection(part.files)
    is_same_place = bool(files) and len(files) * 2 >= len(part.files)
    if _is_other_branch(part, thread):  # other work, unless it goes on under another name
        return is_later and part.opens_briefly and is_same_place and is_feature_branch(part.branch)
    if is_later and is_feature_branch(part.branch) and part.branch == last.branch:
        return True
    if is_later and last.is_committed and not is_feature_branch(last.branch) and not part.opens_briefly:
        # That work is finished, and much other work touches the same files.
        begins_anew = is_feature_branch(part.branch) and part.files and not files
        return not begins_anew and _shares(part.asked, terms, 2, 2)
    said = {*part.asked, *part.answered}
    if part.files and thread.files:  # then words alone are not enough, and nor is one file
        if not files:
            return part.opens_briefly and _shares(part.answered, terms, 2, 2)
        is_borne_out = part.opens_briefly or _shares(part.asked, terms, 1, 4) or _shares(said, terms, 2, 3)
        return is_borne_out or (is_same_place and is_later and len(files) > 1)
    if part.opens_briefly and not part.files and len(part.asked) < 2:
        return _shares(part.answered, terms, 1, 4)
    return _shares(part.asked, terms, 2, 2) or _shares(said, terms, 2, 2)


def _shares(own: Collection[str], terms: set[str], least: int, one_in: int) -> bool:
    shared = len(terms.intersection(own))
    return shared >= least and shared * one_in >= len(own)
