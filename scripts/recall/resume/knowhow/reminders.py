"""What solved the error that a command has just met."""

from __future__ import annotations

from recall.agents.protocol import Event
from recall.base.ids import short_session
from recall.resume import prepared
from recall.resume.knowhow import known
from recall.resume.knowhow.fact import Fact
from recall.store.project import Project
from recall.text.lines import inert

_MOST_SOLUTIONS = 2
_OUTPUT_CHARS = 20_000  # at each end


def solutions_to(project: Project, event: Event) -> list[str]:
    from recall.resume.knowhow.errors import signature

    facts = [fact for fact in prepared.latest(project).facts if fact.worked]
    output = signature(f"{event.text[:_OUTPUT_CHARS]}\n{event.text[_OUTPUT_CHARS:][-_OUTPUT_CHARS:]}") if facts else ""
    words = set(event.command.replace(";", " ").replace("(", " ").split())
    met = [fact for fact in facts if _program(fact) in words and signature(fact.error) in output]
    return [
        inert(f"- This error was solved before ({_source(fact)}): {fact.text}")
        for fact in known.unstruck(project, met)[:_MOST_SOLUTIONS]
    ]


def _program(fact: Fact) -> str:
    return next((word for word in fact.about.rpartition("&& ")[2].split() if "=" not in word), "")


def _source(fact: Fact) -> str:
    return f"{fact.time[:10]}, session {short_session(fact.session)}"
