"""The digest: a handoff made of verbatim extracts and of facts from tool calls and git. See docs/digest.md."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import textrank
from recall.digest import layout
from recall.digest.activity import AFTER_PROSE, activity_lines
from recall.digest.extracts import Extracts, whence
from recall.digest.layout import ESSENTIAL, FINDINGS, NEXT, SESSIONS, SUMMARY, Line
from recall.digest.messages import USER, read_messages
from recall.digest.open_items import Aftermath, open_sentences, open_tasks
from recall.digest.prose import Prose
from recall.digest.requests import add_what_was_answered, gist, goals
from recall.digest.sessions import GREETING, by_session, leading, substance
from recall.digest.superseded import superseded
from recall.digest.text import code, counted, one_line
from recall.digest.title import LONGEST_TITLE, session_title
from recall.digest.worth import weigh
from recall.ids import short_session
from recall.turn import IN_PROGRESS, Turn

TYPE_CHECKING = False
if TYPE_CHECKING:
    from recall.git import RepoState
    from recall.settings import Settings

_HEADLINE_INPUT = 30_000
_MOST_SESSIONS = 8


def compose(turns: Sequence[Turn], repo: RepoState | None, settings: Settings) -> str:
    """The Markdown of `context.md`, most useful part first; empty if there are no turns. `turns` are oldest first."""
    return "".join(f"{row}\n" for row, _ in sourced_lines(turns, repo, settings))


def sourced_lines(turns: Sequence[Turn], repo: RepoState | None, settings: Settings) -> list[tuple[str, str]]:
    """Each line of the digest, with the id of the turn that it came from, if any."""
    if not turns:
        return []
    sessions = by_session(turns)
    lead = leading(sessions, repo.branch if repo else "")
    messages = read_messages(turns, lead[0].session, settings.max_input_chars)
    add_what_was_answered(messages)
    prose = Prose(messages)
    worth, ranks = weigh(prose, lead)
    after = Aftermath(prose, turns)
    extracts = Extracts(prose, worth, lead, superseded(prose))
    extracts.add_all(open_sentences(after, lead[-1]))
    lines = [
        Line("", f"Handoff from {_describe(lead)}", ESSENTIAL + 3, lead[-1].id),
        *extracts.lines.values(),
        *_task_lines(after, sessions, lead),
        *activity_lines(lead, repo),
        *_session_lines([session for session in sessions if session is not lead]),
    ]
    lines[0].prefix = "# "
    room = settings.max_context_chars - len(f"\n## {SUMMARY}\n")
    chosen = layout.choose(lines, prose.vectors.idf, room)
    needed = {other for line in chosen for other in (*line.needs, line.parent)}
    alone = [
        line
        for line in chosen
        if line.section == FINDINGS
        and line not in needed
        and not line.parent
        and prose.origins[line.order[-1]].voice != USER
        and not prose.sentences[line.order[-1]].leans_on
    ]
    for line in sorted(alone, key=lambda line: -ranks[line.order[-1]])[: settings.summary_sentences]:
        line.section, line.group, line.run, line.order = SUMMARY, None, None, line.order[-1:]
    return layout.write(chosen)


def headline(turns: Sequence[Turn], repo: RepoState | None) -> str:
    """The current goal in a few words; empty if there was no real work."""
    if not turns:
        return ""
    lead = leading(by_session(turns), repo.branch if repo else "")
    if substance(lead) == GREETING:
        return ""
    found = goals(read_messages(lead, lead[0].session, _HEADLINE_INPUT))
    return one_line(gist(found[-1]).text, LONGEST_TITLE) if found else session_title(lead)


def _describe(turns: list[Turn]) -> str:
    last = turns[-1]
    details = [last.time[:10], last.agent, *([code(last.branch)] if last.branch else []), counted(len(turns), "turn")]
    return f"session {short_session(last.session)} ({', '.join(details)})"


def _task_lines(after: Aftermath, sessions: list[list[Turn]], lead: list[Turn]) -> Iterator[Line]:
    for task, turn in open_tasks(after, sessions):
        text = "In progress: " * (task.status == IN_PROGRESS) + one_line(task.text, 200)
        is_own = turn.session == lead[0].session
        yield Line(NEXT, text if is_own else text + whence(turn), 3 if is_own else 1, turn.id, AFTER_PROSE)


def _session_lines(sessions: list[list[Turn]]) -> Iterator[Line]:
    for place, turns in enumerate([turns for turns in sessions if substance(turns) != GREETING][:_MOST_SESSIONS]):
        yield Line(SESSIONS, f"{_describe(turns)}: {session_title(turns)}", 3 / (1 + place), turns[0].id)
