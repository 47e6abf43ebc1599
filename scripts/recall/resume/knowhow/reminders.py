"""What solved the error that a command has just met."""

from __future__ import annotations

import re

from recall.agents.protocol import Event
from recall.base.ids import short_session
from recall.resume import prepared
from recall.resume.knowhow import known
from recall.resume.knowhow.errors import signature
from recall.resume.knowhow.fact import Fact
from recall.store.project import Project
from recall.text.lines import inert

_MOST_SOLUTIONS = 2
_OUTPUT_CHARS = 20_000  # at each end
_COMMAND_CHARS = 2000


def solutions_to(project: Project, event: Event) -> list[str]:
    words = set(re.split(r"[\s;(|&`]", event.command))
    facts = [fact for fact in prepared.latest(project).facts if fact.worked and _program(fact) in words]
    if not facts:
        return []
    output = f"{event.text[:_OUTPUT_CHARS]}\n{event.text[_OUTPUT_CHARS:][-_OUTPUT_CHARS:]}"
    as_printed, without_names = signature(output), signature(output, event.command[:_COMMAND_CHARS])
    met = [fact for fact in facts if signature(fact.error) in as_printed or fact.signature in without_names]
    return [
        inert(f"- This error was solved before ({fact.time[:10]}, session {short_session(fact.session)}): {fact.text}")
        for fact in known.unstruck(project, met)[:_MOST_SOLUTIONS]
    ]


def _program(fact: Fact) -> str:
    return next((word for word in fact.about.rpartition("&& ")[2].split() if "=" not in word), "")
