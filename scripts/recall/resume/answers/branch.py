"""What a pull request's description needs: the requests, decisions, commits, reverts and checks of one branch."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache, partial
from typing import NamedTuple

from recall.agents.outcome import is_check
from recall.agents.shell.bare import bare
from recall.base import turn as kinds
from recall.base.turn import Statement, Turn, entries
from recall.digest.requests import asked_in, is_refused
from recall.digest.state import outcome_of_command
from recall.digest.timeline import deed_of, is_chore
from recall.digest.work import Work, did_work
from recall.git import blame, log
from recall.git.blame import Commit
from recall.git.checkout import TRUNKS, is_feature_branch
from recall.resume.answers import quotes
from recall.resume.answers.origins import HASH, Origin, origins_of
from recall.resume.answers.parts import commits_in, is_among, keys_in, parts_of, pull_requests_in, standing_parts
from recall.resume.answers.quotes import AGENT, Quote
from recall.resume.answers.record import Record, stands
from recall.search.index.deeds import END_OF_TIME, branch_key
from recall.text.lines import code, inert, one_line
from recall.text.similarity import telling_terms

_ASKING = (kinds.PROMPT, kinds.ASIDE)
_MOST_CHECKS = 4
_AGENTS_CHARS = 220


class Branch(NamedTuple):
    name: str
    requests: list[Quote]  # those that changed anything, each followed by what the agent said
    decisions: list[Quote]  # the user's answers and refusals, and the plans that they did not refuse
    commits: list[dict[str, str]]
    reverts: list[str]
    checks: list[str]  # how each ended when it was last run
    pull_requests: list[str]


def gathered(record: Record, name: str, since: str, until: str) -> tuple[Branch, list[Turn]]:
    """With the parts of turns that served it. Git says which commits are its own; where it cannot, the record does."""
    renamed = log.renamed(record.project.top) if record.project.checkout else {}
    names = {name, *(old for old, new in renamed.items() if new == name)}
    turns = {turn.id: (work, turn) for each in names for work, turn in record.turns(branch_key(each), since, until)}
    filed = [part for _, turn in turns.values() for part in parts_of(turn) if part.branch in names]
    commits = [each for each in _commits(record, name, filed) if since <= each.committed and each.written < until]
    record.look_up(own := keys_in(commits))
    origins, listed = _traced(record, commits)
    if not commits and is_feature_branch(name):
        recorded = (Origin(*turns[part.id], entry, HASH) for entry, part in entries(filed, kinds.COMMIT))
        origins = [(origin, origin.files) for origin in recorded]
    taken = set()
    for origin, paths in origins:  # work often gets its branch only when it is to be committed
        for entry, turn in (*origin.changes_to(paths), (origin.deed, origin.turn)):
            taken.add(id(entry))
            turns |= {turn.id: (origin.work, turn)} if since <= turn.time < until else {}
    shares: dict[str, list[Turn]] = {}
    for part in standing_parts(record, sorted((turn for _, turn in turns.values()), key=lambda turn: turn.time)):
        is_anothers = commits and not all(is_among(own, entry) for entry, _ in entries([part], kinds.COMMIT))
        if not is_anothers and (part.branch in names or not taken.isdisjoint(map(id, part.entries))):
            shares.setdefault(part.id, []).append(part._replace(branch=name))
    parts = [part for share in shares.values() for part in share]
    return Branch(
        name,
        requests=list(dict.fromkeys(quote for id, share in shares.items() for quote in _request(*turns[id], share))),
        decisions=[quote for id, share in shares.items() for quote in _decisions(*turns[id], share)],
        commits=listed if commits else commits_in(parts),
        reverts=list(dict.fromkeys(deed_of(entry) for entry, _ in entries(parts, kinds.REVERT))),
        checks=_checks([(turns[part.id][0], part) for part in parts]),
        pull_requests=pull_requests_in(parts),
    ), parts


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


def _commits(record: Record, name: str, filed: list[Turn]) -> list[Commit]:
    """It may be stacked on any branch that was worked on before it."""
    top = record.project.top
    branches = blame.branches(top) if record.project.checkout and is_feature_branch(name) else {}
    if branches.keys().isdisjoint(TRUNKS):
        return []
    record.look_up(map(branch_key, branches))
    began = min((part.time for part in filed), default=END_OF_TIME)
    older = (each for each in branches.keys() - {name} if any(d.time < began for d in record.deeds(branch_key(each))))
    numbers = [each.text.rpartition("/")[2] for each, _ in entries(filed, kinds.PULL_REQUEST) if not each.status]
    tip = branches.get(name) or log.last_tips(top).get(name, "")
    return blame.of_branch(top, name, tip, numbers, [*TRUNKS, *older])


def _traced(record: Record, commits: list[Commit]) -> tuple[list[tuple[Origin, set[str]]], list[dict[str, str]]]:
    """Where they were made, with their files; and each that was not struck, fit to quote."""
    from recall.capture.outside_turns import known_now  # slow to import, and a week's report needs neither
    from recall.capture.sanitize import scrub

    project, known = record.project, known_now(record.project)
    origins, hashes = [], {}
    for commit in commits:
        changed = cache(partial(blame.changed_by, project.top, commit))
        made = origins_of(record, commit, changed)
        origins += [(origin, changed()) for origin in made]
        if all(stands(each.work, each.turn, each.deed) for each in made):
            hashes[scrub("".join(commit.message[:1]), project.settings, known=known)] = commit.id[:7]
    return origins, [{"hash": id, "subject": subject} for subject, id in hashes.items()]


def _request(work: Work, turn: Turn, share: list[Turn]) -> Iterator[Quote]:
    """Chores are left out, as is talk after which nothing changed."""
    if (did_work(share) or any(entries(share, kinds.UNNAMED_CHANGES))) and not is_chore(turn):
        committed = telling_terms(" ".join(entry.text for entry, _ in entries(share, kinds.COMMIT)))
        for each in quotes.request_behind(work, turn, committed):
            yield from quotes.asked(work, each, _ASKING, without_logs=True)
        focus = asked_in(turn) | committed
        yield from quotes.told(work, turn, [entry for part in share for entry in part.entries], focus, _AGENTS_CHARS)


def _decisions(work: Work, turn: Turn, share: list[Turn]) -> Iterator[Quote]:
    for proposed in quotes.proposal(work, turn) if not is_chore(turn) else ():
        for quote in quotes.asked(work, turn, [kinds.PROMPT]):
            yield quote._replace(speaker=f"{quote.speaker}, to “{one_line(proposed.text, 140)}”")
    yield from (quote for part in share for quote in quotes.asked(work, part, (kinds.ANSWER, kinds.REJECTION)))
    for plan, _ in entries(share, kinds.PLAN):
        yield from () if is_refused(plan, turn) else quotes.plan_of(work, turn, plan)


def _checks(pairs: list[tuple[Work, Turn]]) -> list[str]:
    """Oldest first. The user may have struck one as a handoff told it."""
    steps = [(work, turn, entry) for work, turn in pairs for entry, _ in entries([turn], kinds.COMMAND, kinds.FILE)]
    latest: dict[str, str] = {}
    is_outdated = False
    for work, turn, entry in reversed(steps):
        is_outdated = is_outdated or (entry.kind == kinds.FILE and not kinds.is_outside(entry.text))
        if entry.kind == kinds.COMMAND and entry.status and len(latest) < _MOST_CHECKS and is_check(entry.text):
            text = outcome_of_command(entry)
            is_told = work.stands(Statement(f"Last check: {text}.", turn.id, True))
            latest.setdefault(bare(entry.text), f"{text}{' (before later changes)' * is_outdated}" if is_told else "")
    return list(filter(None, reversed(latest.values())))
