"""The digest: a handoff made of verbatim extracts and of facts from tool calls and git. See docs/digest.md."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from recall.digest import budget, layout, sections
from recall.digest.activity import activity_lines
from recall.digest.extracts import Extracts, whence
from recall.digest.layout import AFTER_PROSE, ESSENTIAL, NEXT, SESSIONS, TITLE, URGENT, Line
from recall.digest.messages import PLANNED, read_entry
from recall.digest.open_items import OpenItems
from recall.digest.prose import Prose
from recall.digest.requests import goals
from recall.digest.sessions import GREETING, by_session, leading, substance, untried_plans
from recall.digest.superseded import superseded
from recall.digest.text import code, one_line
from recall.digest.title import session_title, title_of
from recall.digest.worth import weigh
from recall.ids import short_session
from recall.turn import IN_PROGRESS, Turn

TYPE_CHECKING = False
if TYPE_CHECKING:
    from recall.git import RepoState
    from recall.settings import Settings

_MOST_SESSIONS = 8
_LONGEST_TASK = 200


def compose(turns: Sequence[Turn], repo: RepoState | None, settings: Settings) -> str:
    """The Markdown of `context.md`, most useful part first; empty if there are no turns. `turns` are oldest first."""
    return "".join(f"{row}\n" for row, _ in sourced_lines(turns, repo, settings))


def sourced_lines(turns: Sequence[Turn], repo: RepoState | None, settings: Settings) -> list[tuple[str, str]]:
    """Each line of the digest, with the id of the turn that it came from, if any."""
    if not turns:
        return []
    sessions = by_session(turns)
    lead = leading(sessions, repo.branch if repo else "")
    others = _session_lines([session for session in sessions if session is not lead], lead[-1].agent)
    prose = Prose(turns, lead, settings.max_input_chars)
    worth, ranks = weigh(prose)
    open_items = OpenItems(prose, turns)

    extracts = Extracts(prose, worth, superseded(prose, lead), settings.max_context_chars)
    sections.offer_goals(extracts, goals(lead))
    sections.offer_next_steps(extracts, open_items.sentences())
    sections.offer_wishes(extracts)
    sections.offer_ending(extracts)
    sections.offer_summary(extracts, ranks, settings.summary_sentences)
    sections.offer_outcomes(extracts, others)
    captions = sections.offer_findings(extracts)

    offers = [
        Line(TITLE, f"Handoff from session {_describe(lead)}", ESSENTIAL + 1, lead[-1].id, prefix="# "),
        *captions,
        *extracts.lines.values(),
        *_planned_lines(open_items, sessions, lead),
        *activity_lines(lead, repo),
        *others.values(),
    ]
    return layout.write(budget.choose(offers, prose.vectors, settings.max_context_chars))


def headline(turns: Sequence[Turn], repo: RepoState | None) -> str:
    """The current goal in a few words; empty if there was no real work."""
    if not turns:
        return ""
    lead = leading(by_session(turns), repo.branch if repo else "")
    if substance(lead) == GREETING:
        return ""
    found = goals(lead)
    return title_of(found[0]) if found else session_title(lead)


def _describe(turns: list[Turn], with_agent: bool = True) -> str:
    last = turns[-1]
    details = [last.time[:10], last.agent * with_agent, last.branch and code(last.branch, 80)]
    return one_line(f"{short_session(last.session)} ({', '.join(filter(None, details))})", 160)


def _planned_lines(open_items: OpenItems, sessions: list[list[Turn]], lead: list[Turn]) -> Iterator[Line]:
    _, waiting = untried_plans(lead)
    if waiting and (plan := read_entry(*waiting, PLANNED)):
        yield Line(NEXT, f"Planned, and no file changed since: {title_of(plan)}", URGENT, plan.turn.id, AFTER_PROSE)
    for session in sessions:
        for task, turn in open_items.tasks(session):
            text = "In progress: " * (task.status == IN_PROGRESS) + one_line(task.text, _LONGEST_TASK)
            if session is lead:
                yield Line(NEXT, text, URGENT, turn.id, AFTER_PROSE)
            else:
                yield Line(NEXT, text + whence(turn), URGENT / 4, turn.id, AFTER_PROSE)


def _session_lines(sessions: list[list[Turn]], agent: str) -> dict[str, Line]:
    lines = {}
    for place, turns in enumerate([turns for turns in sessions if substance(turns) != GREETING][:_MOST_SESSIONS]):
        text = f"{_describe(turns, turns[-1].agent != agent)}: {session_title(turns)}"
        lines[turns[0].session] = Line(SESSIONS, text, 3 / (3 + place), turns[0].id, (place,))
    return lines
