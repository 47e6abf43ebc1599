"""A redaction rule: a pattern, and the trigger strings that decide whether it runs.

A pattern is compiled only when its rule is triggered. To stay linear, each one either bounds its repeats, or cannot
start again inside the stretch that it has just failed on.
"""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from recall.redact.characters import Span, contains_any

BASE64 = "[A-Za-z0-9+/=]"


class Rule(NamedTuple):
    """The secret is the last group of `pattern` that matched, or else the whole match.

    The rule runs on a text that holds one of its `triggers`, and one of `also` if that is not empty.
    """

    kind: str
    triggers: tuple[str, ...]
    pattern: str
    accepts: Callable[[str], bool] = bool
    also: tuple[str, ...] = ()


def by_trigger(rules: tuple[Rule, ...]) -> dict[str, list[Rule]]:
    index: dict[str, list[Rule]] = {}
    for rule in rules:
        for trigger in rule.triggers:
            index.setdefault(trigger, []).append(rule)
    return index


def triggered(index: dict[str, list[Rule]], text: str) -> list[Rule]:
    rules = []
    for trigger in filter(text.__contains__, index):
        for rule in index[trigger]:
            if rule not in rules and (not rule.also or contains_any(text, rule.also)):
                rules.append(rule)
    return rules


def matches(rules: list[Rule], text: str) -> Iterator[Span]:
    for rule in rules:
        for match in re.finditer(rule.pattern, text, re.ASCII):
            group = match.lastindex or 0
            if rule.accepts(match[group]):
                yield (rule.kind, *match.span(group))
