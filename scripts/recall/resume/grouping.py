"""Grouping parts of sessions into threads, by what ties them."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from itertools import islice

from recall.git.checkout import is_feature_branch
from recall.resume.parts import Part
from recall.store.sessions import Record

_NEAR = 16  # threads; an earlier one is joined only for its branch, plan or pull request, or if it was handed on


def grouped(parts: Iterable[Part], records: Mapping[str, Record]) -> list[list[Part]]:
    """The parts of each thread, oldest first.

    A part joins the thread that its session chose, or else the first that it is tied to. That which the session was
    handed is tried first, and then the latest. Two people's work joins only by choice.
    """
    groups: dict[int, list[Part]] = {}  # by `id`, in the order in which they were last joined
    by_session: dict[str, dict[str, list[Part]]] = {}  # and by the start of its part
    by_mark: dict[str, list[Part]] = {}  # and by branch

    def group_of(session: str, until: str = "") -> list[Part]:
        """That of its latest part, of those that had begun by then; empty if there is none."""
        own = by_session.get(session, {})
        return own.get(max((start for start in own if not until or start <= until), default=""), [])

    for part in sorted(parts, key=lambda each: (each.start, each.session)):
        choice = records[part.session].chosen_at(part.start)
        chosen, own = group_of(choice.session, choice.until), group_of(part.session)
        if chosen and _shared_files(part, own) and not _shared_files(part, chosen):
            chosen = own  # it only had a look at the other
        if chosen and teammate_of(chosen) != part.teammate and not part.did_work:
            chosen = own  # to ask about a teammate's work does not make it the user's
        marks = [*part.marks, *([f"{part.teammate} {part.branch}"] if is_feature_branch(part.branch) else ())]
        if not chosen or _is_other_branch(part, chosen):
            near = islice((each for each in reversed(groups.values()) if _may_be_joined(part, each)), _NEAR)
            others = sorted([*near, *(by_mark[mark] for mark in marks if mark in by_mark)], key=_end, reverse=True)
            likeliest = (group_of(records[part.session].handed), *others)
            chosen = next((each for each in likeliest if each and _is_tied(part, each)), [])
        chosen.append(part)
        groups[id(chosen)] = groups.pop(id(chosen), chosen)
        by_session.setdefault(part.session, {})[part.start] = chosen
        by_mark.update(dict.fromkeys(marks, chosen))
    return [sorted(group, key=lambda each: each.end) for group in groups.values()]


def teammate_of(group: list[Part]) -> str:
    """Whose it is. Empty once the user has worked on it."""
    return min(each.teammate for each in group)


def _end(group: list[Part]) -> str:
    return group[-1].end


def _may_be_joined(part: Part, group: list[Part]) -> bool:
    """So that no number of greetings or teammates pushes the user's last work out of reach."""
    return part.teammate == teammate_of(group) and any(each.files or len(each.terms) > 2 for each in group)


def _shared_files(part: Part, group: list[Part]) -> set[str]:
    return set(part.files) & {path for each in group for path in each.files}


def _is_other_branch(part: Part, group: list[Part]) -> bool:
    return is_feature_branch(group[-1].branch) and part.branch not in ("", group[-1].branch)


def _is_tied(part: Part, group: list[Part]) -> bool:
    """When in doubt it is not: two threads cost the reader a line, and a wrong tie gives them the wrong goal."""
    last = group[-1]
    if part.teammate != teammate_of(group):
        return False
    if any(set(part.marks) & set(each.marks) for each in group):
        return True
    is_other_package = last.folder and part.folder and last.folder != part.folder
    if is_other_package or part.is_scripted != last.is_scripted:
        return False
    is_later = all(each.end <= part.start for each in group)  # or else it ran beside it, in another terminal
    terms, files = {term for each in group for term in each.terms}, _shared_files(part, group)
    is_same_place = bool(files) and len(files) * 2 >= len(part.files)
    if _is_other_branch(part, group):  # other work, unless it goes on under another name
        return is_later and part.opens_briefly and is_same_place and is_feature_branch(part.branch)
    if is_later and is_feature_branch(part.branch) and part.branch == last.branch:
        return True
    said = {*part.asked, *part.answered}
    if part.files and any(each.files for each in group):  # then words alone are not enough, and nor is one file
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
