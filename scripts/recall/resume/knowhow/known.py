"""Which facts are told, and how they are written out."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from recall.base.errors import RecallError
from recall.resume import prepared
from recall.resume.current import current
from recall.resume.knowhow.fact import PITFALL, REMEDY, Fact
from recall.store import corrections
from recall.store.project import Project
from recall.text.lines import inert

START_CHARS = 800
_HEADING = "# How this project is run\n"
_PITFALL_CHARS = 520  # so that some commands always fit
_MOST_OF_A_PURPOSE = 3


def current_facts(project: Project) -> list[Fact]:
    """Commands, pitfalls and remedies. Where nothing can be written, what was known will do."""
    try:
        return unstruck(project, current(project).facts)
    except (OSError, RecallError):
        return unstruck(project, prepared.latest(project).facts)


def unstruck(project: Project, facts: Iterable[Fact]) -> list[Fact]:
    """A pitfall is known by its error, since its examples change."""
    struck = [each for each in corrections.load(project, corrections.STRUCK) if not each.teammate]
    return [fact for fact in facts if not any(_is_struck(fact, each) for each in struck)]


def established(facts: Iterable[Fact]) -> list[Fact]:
    """The most usual commands, and the pitfalls that more than one session met."""
    kinds: dict[str, list[Fact]] = {}
    for fact in facts:
        if fact.sessions > 1 and fact.kind != REMEDY:
            kinds.setdefault(fact.kind, []).append(fact)
    return [fact for kind, own in kinds.items() for fact in (own if kind == PITFALL else own[:_MOST_OF_A_PURPOSE])]


def opening(project: Project) -> str:
    facts = opening_facts(project)
    return _section(facts) if facts else ""


def opening_facts(project: Project) -> list[Fact]:
    """What a session is told at its start."""
    return within_room(current_facts(project)) if project.settings.hints else []


def within_room(facts: list[Fact]) -> list[Fact]:
    """Those that are established and fit in `START_CHARS`: pitfalls first, then the most usual commands."""
    facts = established(facts)
    pitfalls = [fact for fact in facts if fact.kind == PITFALL]
    commands = [fact for fact in facts if fact.kind != PITFALL]
    firsts = {fact.kind: fact for fact in reversed(commands)}.values()
    chosen: list[Fact] = []
    for fact in (*pitfalls, *sorted(commands, key=lambda fact: (fact not in firsts, -fact.sessions))):
        if len(_section([*chosen, fact])) <= (_PITFALL_CHARS if fact.kind == PITFALL else START_CHARS):
            chosen.append(fact)
    return [fact for fact in facts if fact in chosen]


def lines(facts: Sequence[Fact]) -> list[str]:
    return list(rows(facts))


def rows(facts: Sequence[Fact]) -> dict[str, list[Fact]]:
    """A line for the commands of each purpose, and one for each pitfall, with the facts in it."""
    groups: dict[str, list[Fact]] = {}
    for fact in facts:
        groups.setdefault(fact.text if fact.error else fact.kind, []).append(fact)
    return {
        inert(f"- {'Pitfall' if own[0].error else key.capitalize()}: {', '.join(fact.text for fact in own)}"): own
        for key, own in groups.items()
    }


def _section(facts: Sequence[Fact]) -> str:
    return "\n".join([_HEADING, *lines(facts), "", ""])


def _is_struck(fact: Fact, struck: corrections.Correction) -> bool:
    if corrections.key_of(fact.text) == (struck.key or corrections.key_of(struck.text)):
        return True
    from recall.resume.knowhow.errors import signature

    is_pitfall = " fails with " in struck.text or ", and passed after " in struck.text
    if not fact.error or not is_pitfall:
        return False
    without_names = signature(struck.text, struck.text)
    return signature(fact.error[:60]) in signature(struck.text) or fact.signature[:60] in without_names
