"""A session's command lines as single runs of a program, each with what came of it."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from recall import agents
from recall.agents.outcome import stored_steps
from recall.agents.shell.steps import Step
from recall.base.turn import COMMAND, FAILED, FILE, OK, REVERT, Entry, Turn, entries, is_outside
from recall.resume.knowhow import errors

SUSPECT = "suspect"  # its line failed, perhaps through another program

_GLUE = ("", "cd", "echo", "printf", "sleep", "true", "set", "pwd", "for", "done", "fi")
_SHOWING = ("head", "tail", "cat", "tee")  # they pass an error on
_SILENCED = r"(?i)> ?(?:/dev/null|\$null|nul\b)|2>&-"
# These prepare the shell for the rest of their line, which may not work without them.
_SETUP = r"(?:source|\.|export|unset|eval) |(?:nvm|fnm|rvm|sdk) use|(?:conda|mamba|micromamba) activate"
_WORKTREE = "|".join(f"^{re.escape(each.worktrees)}[^/]+/?" for each in agents.all_traits() if each.worktrees)


class Run(NamedTuple):
    words: tuple[str, ...]  # as typed, after any `cd` and setup, and without pipes or redirections
    step: Step
    status: str  # OK, FAILED, SUSPECT, or empty if no error showed
    causes: list[str]  # see `errors.causes`
    is_seen: bool  # had it not been able to run, that would have shown
    turn: str
    line: int  # counts the session's command lines
    edits: int  # counts the changes to files before it

    @property
    def form(self) -> str:
        return " ".join(self.words)

    @property
    def first_word(self) -> str:
        """What the shell had to find as it stands: nothing, if a setup came first."""
        own = self.words[3:] if self.words[0] == "cd" else self.words
        return own[0] if len(own) == len(self.step.typed) else ""


def runs_of(turns: Sequence[Turn]) -> list[Run]:
    runs: list[Run] = []
    line = edits = 0
    for entry, turn in entries(turns, COMMAND, FILE, REVERT):
        if entry.kind == COMMAND:
            line += 1
            runs += [Run(*each, turn.id, line, edits) for each in _outcomes(entry)]
        else:
            edits += 1
    return runs


def _outcomes(entry: Entry) -> Iterator[tuple[tuple[str, ...], Step, str, list[str], bool]]:
    every = stored_steps(entry.text)
    is_fed = [False, *(step.then == "|" for step in every)]
    setups = [step for step in every if re.match(_SETUP, " ".join(step.typed))]
    steps = [step for step, fed in zip(every, is_fed) if step.program not in _GLUE and not fed and step not in setups]
    causes = errors.causes(entry.detail) if entry.detail and (entry.status != OK or "not found" in entry.detail) else []
    culprit = _culprit(steps, causes) if causes or entry.status == FAILED else None
    placed = list(takewhile(lambda step: not _loses_the_way(step), every))
    for step in filter(placed.__contains__, steps):
        words = _words([*(each for each in every[: every.index(step)] if each in setups), step])
        is_seen = _is_seen(entry, every, step, is_alone=len(steps) == 1)
        if step is culprit:
            yield words, step, FAILED, causes, is_seen
        elif culprit or entry.status == FAILED:
            yield words, step, SUSPECT, [], is_seen
        else:
            yield words, step, entry.status if step.then != "||" else "", [], is_seen


def _is_seen(entry: Entry, every: list[Step], step: Step, *, is_alone: bool) -> bool:
    """Whether the line's pass is this step's too, or else an error of its own would have ended the output."""
    place = every.index(step)
    if "||" in [each.then for each in every[max(place - 1, 0) : place + 1]] and not (is_alone and entry.status == OK):
        return False
    joins = list(zip(every[place:], every[place + 1 :]))
    if entry.status == OK and (is_alone or step.is_check or all(each.then == "&&" for each, _ in joins)):
        return True
    is_last = all(
        after.program in _SHOWING if each.then == "|" else each.then == "&&" or after.program in _GLUE
        for each, after in joins
    )
    is_diverted = re.search(_SILENCED, entry.text) or any(each.writes or each.then == "&" for each in every[place:])
    return is_last and not is_diverted and (entry.status != FAILED or bool(entry.detail))


def _loses_the_way(step: Step) -> bool:
    """The history shortens paths to the project's top, so a line's second `cd` may have led from there or from here."""
    return step.program == "cd" and step.folder not in ("", ".") and not is_outside("".join(step.operands[:1]))


def _culprit(steps: list[Step], causes: list[str]) -> Step | None:
    """The step that an error names, or else the only one that does real work."""
    said = {word.strip("'\"`:,.") for cause in causes for word in cause.split()}
    missing = causes and errors.missing_program(causes[0])
    if typed := [step for step in steps if missing in (step.program, *step.typed[:2])]:
        return typed[0]
    if any(cause.startswith(("cd:", "(eval):cd:")) for cause in causes):
        return None
    is_refusal = causes and not missing and errors.is_misuse(causes[0])
    named = [step for step in steps if said.intersection(step.typed)] if is_refusal else []
    suspects = named[:1] or [step for step in steps if not step.is_everyday] or steps
    return suspects[0] if len(suspects) == 1 else None


def _words(chain: list[Step]) -> tuple[str, ...]:
    """The steps as one line that can be run from the project's top."""
    words: list[str] = []
    here = "."
    for step in chain:
        folder = posixpath.normpath(re.sub(_WORKTREE, "", step.folder.replace("\\", "/")))
        if folder != here:
            way = folder if is_outside(folder) else posixpath.relpath(f"/{folder}", f"/{here}")
            words += ["cd", f'"{way}"' if " " in way else way, "&&"]
        words += [*step.typed, "&&"]
        here = folder
    return tuple(words[:-1])
