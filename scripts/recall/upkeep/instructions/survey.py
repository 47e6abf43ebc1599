"""Which instruction files each agent reads when it starts at the top of a project. See docs/notes.md."""

from __future__ import annotations

import os
from typing import NamedTuple

from recall import agents
from recall.agents.instruction_files import AGENTS, Instructions, Rule, load
from recall.git import commands as git
from recall.text.wording import wording


class Reader(NamedTuple):
    agent: str
    reads: tuple[Rule, ...]
    misses: tuple[Rule, ...]  # always-on rules whose text it gets from nowhere
    personal: tuple[str, ...]  # the user's own files, for all projects


def by_agent(top: str) -> dict[str, Instructions]:
    read = {name: agents.load_setup(name).instructions(top) for name in agents.NAMES}
    return {name: own for name, own in read.items() if own.is_used}


def survey(top: str) -> list[Reader]:
    read = by_agent(top)
    every = {rule.path: rule for rules in [*(own.rules for own in read.values()), load(top, AGENTS)] for rule in rules}
    readers = []
    for name, (rules, personal_files, *_) in read.items():
        given = wording("\n".join(rule.text for rule in rules if rule.is_always_on))
        misses = tuple(rule for rule in every.values() if rule.is_always_on and wording(rule.text) not in given)
        personal = tuple(path for path in personal_files if os.path.isfile(os.path.expanduser(path)))[:1]
        readers.append(Reader(agents.load(name).TITLE, tuple(rules), misses, personal))
    return readers


def warnings(top: str) -> list[str]:
    return [own.warning for own in by_agent(top).values() if own.warning]


def committed(top: str, paths: list[str]) -> set[str] | None:
    """Those that git tracks and does not ignore; None if git cannot tell."""
    listing = ["--", *(f":(literal){path}" for path in paths)]
    tracked = git.run(top, "ls-files", *listing)
    ignored = git.run(top, "ls-files", "-ci", "--exclude-standard", *listing)
    return None if tracked is None or ignored is None else set(paths) & set(tracked) - set(ignored)
