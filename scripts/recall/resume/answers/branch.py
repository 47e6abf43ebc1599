"""What a pull request's description needs: the requests, decisions, commits, reverts and checks of one branch."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from recall.agents.outcome import is_check
from recall.agents.shell.bare import bare
from recall.base import turn as kinds
from recall.base.turn import Entry, Statement, Turn, entries
from recall.digest.commands import failure
from recall.digest.requests import asked_in, is_refused
from recall.digest.timeline import deed_of, is_chore
from recall.digest.work import Work, did_work, files_of
from recall.git.checkout import is_feature_branch
from recall.resume.answers import quotes
from recall.resume.answers.quotes import AGENT, Quote
from recall.resume.answers.record import Record, stands
from recall.search.index.deeds import branch_key
from recall.text.lines import code, inert, one_line
from recall.text.sentences import QUESTION_MARKS

_ASKING = (kinds.PROMPT, kinds.ASIDE)
_MOST_CHECKS = 4
_AGENTS_CHARS = 220


class Branch(NamedTuple):
    name: str
    requests: list[Quote]  # each followed by what the agent said, if it changed anything
    decisions: list[Quote]  # the user's answers and refusals, and the plans that they did not refuse
    commits: list[dict[str, str]]
    reverts: list[str]
    checks: list[str]  # how each ended when it was last run
    pull_requests: list[str]


def gathered(record: Record, name: str) -> Branch:
    own = {turn.id: (work, turn) for work, turn in record.turns(branch_key(name))}
    for work in {turn.session: work for work, turn in own.values()}.values():
        own |= {turn.id: (work, turn) for turn in _brought_along(work, name)}
    pairs = sorted(own.values(), key=lambda pair: pair[1].time)
    deeds = [
        entry
        for work, turn in pairs
        for entry, _ in entries([turn], kinds.COMMIT, kinds.REVERT, kinds.PULL_REQUEST)
        if stands(work, turn, entry)
    ]
    return Branch(
        name,
        requests=list(dict.fromkeys(quote for pair in pairs for quote in _request(*pair))),
        decisions=[quote for pair in pairs for quote in _decisions(*pair)],
        commits=commits_in(deeds),
        reverts=list(dict.fromkeys(deed_of(entry) for entry in deeds if entry.kind == kinds.REVERT)),
        checks=_checks(pairs),
        pull_requests=pull_requests_in(deeds),
    )


def commits_in(deeds: Iterable[Entry]) -> list[dict[str, str]]:
    """One that was amended or rebased is made twice, and counts once."""
    latest = {each.text or each.detail: each for each in deeds if each.kind == kinds.COMMIT}
    return [{"hash": each.detail, "subject": each.text} for key, each in latest.items() if key]


def pull_requests_in(deeds: Iterable[Entry]) -> list[str]:
    addresses = dict.fromkeys(each.text for each in deeds if each.kind == kinds.PULL_REQUEST and each.text)
    numbers = {f"#{each.rpartition('/')[2]}" for each in addresses}  # a merge may name only that
    return [each for each in addresses if each not in numbers]


def as_json(branch: Branch) -> dict[str, object]:
    quoted = {key: [quote._asdict() for quote in getattr(branch, key)] for key in ("requests", "decisions")}
    return {**branch._asdict(), **quoted}


def markdown(branch: Branch) -> str:
    sections = {
        "Requests": [f"{'  ' * (each.speaker == AGENT)}- {each.speaker}: {each.text}" for each in branch.requests],
        "Decisions": [f"- {each.speaker}: {each.text}" for each in branch.decisions],
        "Commits": [f"- {one_line(each['subject'] or each['hash'], 120)}" for each in branch.commits],
        "Reverts": [f"- {each}" for each in branch.reverts],
        "Checks": [f"- {each}" for each in branch.checks],
        "Pull requests": [f"- {each}" for each in branch.pull_requests],
    }
    filled = (f"## {title}\n\n" + "\n".join(map(inert, lines)) for title, lines in sections.items() if lines)
    return "\n\n".join([f"# {inert(f'Work on {code(branch.name)}')}", *filled])


def _brought_along(work: Work, name: str) -> list[Turn]:
    """Work often gets its branch, or the branch its name, only when it is to be committed."""
    start = next(at for at, turn in enumerate(work.turns) if turn.branch == name)
    first = next((entry for entry, _ in entries(work.turns[start:], kinds.FILE, kinds.COMMIT)), None)
    if not is_feature_branch(name) or not first or first.kind != kinds.COMMIT:
        return []
    found: list[Turn] = []
    for turn in reversed(work.turns[:start]):
        if any(entries([turn], kinds.COMMIT)):
            break
        found += [turn] if files_of([turn]) else []
    return found


def _request(work: Work, turn: Turn) -> Iterator[Quote]:
    """Chores are left out, as are a word of thanks and a question after which nothing changed."""
    if did_work([turn]) and not is_chore(turn):
        yield from (quote for each in quotes.request_behind(work, turn) for quote in quotes.asked(work, each, _ASKING))
        yield from quotes.told(work, turn, turn.entries, asked_in(turn), _AGENTS_CHARS)
    elif len(asked_in(turn)) > 1 and not is_chore(turn):
        yield from (quote for quote in quotes.asked(work, turn, _ASKING) if not quote.text.endswith(QUESTION_MARKS))


def _decisions(work: Work, turn: Turn) -> Iterator[Quote]:
    for proposed in quotes.proposal(work, turn) if not is_chore(turn) else ():
        for quote in quotes.asked(work, turn, [kinds.PROMPT]):
            yield quote._replace(speaker=f"{quote.speaker}, to “{one_line(proposed.text, 140)}”")
    yield from quotes.asked(work, turn, (kinds.ANSWER, kinds.REJECTION))
    for plan, _ in entries([turn], kinds.PLAN):
        yield from () if is_refused(plan, turn) else quotes.plan_of(work, turn, plan)


def _checks(pairs: list[tuple[Work, Turn]]) -> list[str]:
    """Oldest first. The user may have struck one as a handoff told it."""
    steps = [(work, turn, entry) for work, turn in pairs for entry, _ in entries([turn], kinds.COMMAND, kinds.FILE)]
    latest: dict[str, str] = {}
    is_outdated = False
    for work, turn, entry in reversed(steps):
        is_outdated = is_outdated or (entry.kind == kinds.FILE and not kinds.is_outside(entry.text))
        if entry.kind == kinds.COMMAND and entry.status and len(latest) < _MOST_CHECKS and is_check(entry.text):
            text = failure(entry, 160) if entry.status == kinds.FAILED else f"{code(bare(entry.text), 100)} passed"
            is_told = work.stands(Statement(f"Last check: {text}.", turn.id, True))
            latest.setdefault(bare(entry.text), f"{text}{' (before later changes)' * is_outdated}" if is_told else "")
    return list(filter(None, reversed(latest.values())))
