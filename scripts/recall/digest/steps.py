"""Next steps: only what was listed as such. Whatever else is left to do shows in the timeline."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from recall.base import turn as kinds
from recall.base.turn import Statement, Turn, entries
from recall.digest import written
from recall.digest.requests import asked_in, is_refused, outcome_of, picked, plan_in, proposal_of
from recall.digest.rows import NEXT_STEPS, Row
from recall.digest.work import Work, files_of, prompt_of, report_of
from recall.text.lines import one_line
from recall.text.sentences import items_of, sentences_of
from recall.text.similarity import telling_terms

# What a list of open work is headed. In another language the list is still handed on, in the last report.
_HEADING = r"""(?ix) ^\W* (?: (?:suggested\ |recommended\ )?next\ steps? | next(?:\ up)? | to\ ?dos? | follow-?ups
    | remaining(?:\ work|\ steps|\ tasks|\ items)? | what['’]s\ (?:left|next) | open\ (?:items|work) | still\ open
    | (?!.*no).*(?:still|left)\ to\ do | nächster?\ schritte? | noch\ offen | prochaines?\ étapes? | prossimi\ passi
    | (?:próximos?|siguientes?)\ pass?os? | pasos\ siguientes | pendientes? | queda\ por\ hacer | следующие\ шаги
    | осталось | 次のステップ | 残タスク | 下一步 | 待办 | (?:다음\ ?단계|다음\ ?작업|남은\ ?작업|할\ ?일)
    (?:[은는].*다음과.*)? ) (?:\ \(.*\))? \W*$"""
_SHORTEST_STEP = 14  # bytes after a label; "none" and "nothing else" are no steps
_MOST_STEPS, _LONGEST_STEP = 8, 180

_Lists = Iterator[tuple[str, list[Statement]]]  # each under a line that introduces it


def rows(work: Work) -> Iterator[Row]:
    """A model's handoff has the last word on the turns that it covers."""
    work = work._replace(turns=work.uncovered)
    listed_or_proposed = list(_listed([*filter(None, [work.written]), *work.turns])) or _proposal(work)
    for lead, listed in (*_plan(work), *_tasks(work.turns), *listed_or_proposed):
        steps = list(filter(work.stands, listed))
        if steps and lead:
            yield Row(NEXT_STEPS, lead)
        for step in steps[:_MOST_STEPS]:
            longest = _LONGEST_STEP * (3 if work.written and step.turn == work.written.id else 1)  # it is nowhere else
            yield Row(NEXT_STEPS, one_line(step.text, longest), [step], "it is listed", int(bool(lead)))
        if rest := steps[_MOST_STEPS:]:
            yield Row(NEXT_STEPS, f"{len(rest)} more: `recall read {rest[0].turn}`", depth=int(bool(lead)))


def _plan(work: Work) -> _Lists:
    """The last plan, unless the user refused it, until a turn that changed files after it has come to its end."""
    state = "not begun"
    for entry, turn in reversed(list(entries(work.turns, kinds.PLAN, kinds.PROMPT, kinds.FILE))):
        plan = entry.text if entry.kind == kinds.PLAN else plan_in(entry.text)
        if (entry.kind == kinds.FILE and report_of(turn)) or is_refused(entry, turn):
            return
        if entry.kind == kinds.FILE:
            state = "begun and not finished"
        elif not plan:
            state = state.replace("not begun", "older than the user's last words")
        else:
            name = "The approved plan" if entry.kind == kinds.PROMPT else "The plan"
            steps = [Statement(each, turn.id) for each in _outline(plan)]
            yield f"{name}, {state} (in full: `recall read {turn.id}`):", steps
            return


def _outline(plan: str) -> list[str]:
    """Its last run of numbered headings, or else its numbered items, or else the first sentence of each part."""
    headings = re.findall(r"(?m)^#+ +((?:\w+ )?(\d+)[.:)] .*)", plan)
    start = max((at for at, (_, number) in enumerate(headings) if number == "1"), default=0)
    sentences = sentences_of(plan)
    parts = [next(own).text for lead, own in groupby(sentences, key=lambda each: each.lead) if lead]
    return [text for text, _ in headings[start:]] or _numbered(plan) or parts or [each.text for each in sentences]


def _tasks(turns: Sequence[Turn]) -> _Lists:
    """The agent's own list, in the last session that kept one."""
    tasks: dict[str, tuple[Statement, str]] = {}
    session = caveat = ""
    for entry, turn in entries(turns, kinds.TASK, kinds.TASK_LIST, kinds.FILE):
        caveat = ", which is older than its last edits" if entry.kind == kinds.FILE else ""
        if entry.kind == kinds.TASK_LIST or (entry.kind == kinds.TASK and turn.session != session):
            tasks, session = {}, turn.session
        if entry.kind == kinds.TASK and (entry.text or entry.detail in tasks):
            key = entry.detail or entry.text
            tasks[key] = Statement(entry.text, turn.id) if entry.text else tasks[key][0], entry.status
    left = [step for step, status in tasks.values() if status not in (kinds.DONE, kinds.DROPPED)]
    yield f"Open on the agent's task list{caveat}:", left


def _proposal(work: Work) -> _Lists:
    """After a turn that changed files, a numbered list may be of what was done."""
    if work.turns and (turn := proposal_of(work)) and not files_of([turn]):
        steps = [Statement(text, turn.id) for text in _numbered(report_of(turn))]
        yield "The unfinished turn began with the user's answer to this list:", steps


def _listed(turns: Sequence[Turn]) -> _Lists:
    """The last list that a report headed as open work, less the steps that later work has been about."""
    for place in reversed(range(len(turns))):
        is_models = bool(turns[place].covers)
        steps = written.items_under(written.STEPS, turns[place]) if is_models else _open_items(report_of(turns[place]))
        if steps:
            for turn in (each for each in turns[place + 1 :] if files_of([each]) and report_of(each)):
                picks = " ".join(each.text for each in picked(report_of(turns[place]), prompt_of(turn)))
                if not picks and len(asked_in(turn)) < 2:  # "go on" may have meant all of them
                    return
                said = asked_in(turn) | outcome_of([turn]) | telling_terms(picks)
                steps = [step for step in steps if len(telling_terms(step) & said) * 3 <= len(telling_terms(step))]
            lead = "Listed before the user last spoke:" if any(map(prompt_of, turns[place + 1 :])) else ""
            lead = (lead or "Listed:").replace("Listed", "Listed by a model") if is_models else lead
            yield lead, [Statement(step, turns[place].id) for step in steps]
            return


def _open_items(report: str) -> list[str]:
    items = (each for each in items_of(report) if re.search(_HEADING, each.lead) or each.text.startswith("[ ]"))
    steps = [each.text.removeprefix("[ ] ") for each in items if not each.text.lower().startswith("[x]")]
    for label, _, step in (each.text.partition(": ") for each in sentences_of(report) if not each.marker):
        if len(step.encode(errors="replace")) > _SHORTEST_STEP and re.search(_HEADING, label):
            steps.append(step)
    return steps


def _numbered(message: str) -> list[str]:
    return [each.text for each in items_of(message) if each.marker[0].isdigit()]
