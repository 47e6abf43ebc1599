"""Commands that failed for a reason of their own, and the changed forms that then worked."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Container, Sequence
from itertools import groupby, takewhile
from typing import NamedTuple

from recall.agents.shell.programs import PYTHON, RUNNERS
from recall.base.ids import stable_id
from recall.base.turn import FAILED, OK
from recall.resume.knowhow import errors
from recall.resume.knowhow.fact import PITFALL, REMEDY, Fact
from recall.resume.knowhow.purposes import purpose_of
from recall.resume.knowhow.runs import Run
from recall.text.lines import code, one_line

_REACH = 8  # command lines within which a retry comes
_LEAST_SIMILARITY = 0.5  # Dice's coefficient of the two forms' arguments
_LONGEST_FORM = 70
_LONGEST_ERROR = 110
_MOST_LESSONS = 10  # of one session
# These get round a safeguard, or throw something away. Whether to do so again is for the user to say.
_DRASTIC = r"""(?ix) skip | (?<![a-z])(?:sudo|force|ignore|no-verify|insecure|unsafe|allow|accept|approve|admin|update
    |unauthorized|trusted|break-system|reset|drop\w*|destroy|delete|flush\w*|prune|down|p?kill\w*)(?![a-z/.])
    | (?<!\S)-[fk](?!\S|\ \S*[./])"""


class Lesson(NamedTuple):
    """One failure in one session."""

    failed: str
    causes: Sequence[str]
    worked: str  # empty if nothing did
    mark: str  # see `passes_in`; empty if the form passed as it was, after the command in `worked`
    turn: str
    signature: str  # of its first cause


def lessons_in(runs: Sequence[Run]) -> list[Lesson]:
    lessons = []
    for place, run in enumerate(runs):
        if not run.causes or not _may_teach(run):
            continue
        missing = _missing(run)
        signature = errors.signature(run.causes[0], run.form)
        later = runs[place + 1 :]
        if any(each.status == OK and (each.words == run.words or each.first_word == missing != "") for each in later):
            if remedy := _remedy(run, later):
                lessons.append(Lesson(_without(run, ()), run.causes, _without(remedy, ()), "", run.turn, signature))
            continue
        retry = _retry(run, later)
        failed, worked = _shortened(run, retry) if retry else (missing or _shortened(run, run)[0], "")
        lessons.append(Lesson(failed, run.causes, worked, stable_id(missing or run.form), run.turn, signature))
    distinct = {(each.mark, *each.causes): each for each in sorted(lessons, key=lambda each: bool(each.worked))}
    return sorted(distinct.values(), key=lambda each: not each.worked)[:_MOST_LESSONS]


def passes_in(runs: Sequence[Run]) -> str:
    """Marks for the forms and programs that worked, by which an earlier failure is known to be over."""
    passed = [run for run in runs if run.status == OK]
    names = {run.first_word for run in passed} | {run.form for run in passed if not _only_looks(run)}
    return " ".join(sorted(map(stable_id, names)))


def known_pitfalls(sessions: Sequence[tuple[str, str, Sequence[Lesson], str]]) -> list[Fact]:
    """Every error that has been solved or is a missing program, the most often met first.

    `sessions` are ids, times, lessons and passes, newest first.
    """
    met: dict[str, list[tuple[str, str, Lesson]]] = {}
    over: set[str] = set()
    passed: set[str] = set()
    for session, time, lessons, passes in sessions:
        for lesson in lessons:
            key = errors.missing_program(lesson.causes[0]) or lesson.signature
            key += "" if lesson.mark else REMEDY
            if lesson.mark in passed:
                over.add(key)
            elif key not in over:
                met.setdefault(key, []).append((session, time, lesson))
        passed.update(passes.split())
    return sorted(filter(None, map(_fact, met.values())), key=lambda fact: -fact.sessions)


def _fact(met: list[tuple[str, str, Lesson]]) -> Fact | None:
    missing = errors.missing_program(met[0][2].causes[0])
    solved = [each for each in met if each[2].worked]
    if not solved and not missing:
        return None
    usual = Counter((lesson.failed, lesson.worked) for _, _, lesson in solved)
    session, time, lesson = max(solved or met, key=lambda each: usual[each[2].failed, each[2].worked])
    error = code("; ".join(lesson.causes), _LONGEST_ERROR)
    count = len({each[0] for each in met})
    text = f"{code(lesson.failed)} fails with {error}" + (f"; {code(lesson.worked)} worked." if lesson.worked else ".")
    if not lesson.mark:
        text = f"{code(lesson.failed)} failed with {error}, and passed after {code(lesson.worked)}."
    fact = Fact(PITFALL if lesson.mark else REMEDY, text, session, lesson.turn, time, count, lesson.failed)
    return fact._replace(error=lesson.causes[0], worked=lesson.worked, signature=lesson.signature)


def _missing(run: Run) -> str:
    """The program that was typed and is not there. One that a script misses may be there for the shell."""
    missing = errors.missing_program(run.causes[0])
    return missing if missing in (run.step.program, *run.step.typed[:2]) else ""


def _may_teach(run: Run) -> bool:
    """A misplaced file, the state of a branch or a slip in a one-off script says nothing of the project."""
    if run.step.program == PYTHON:
        return errors.cannot_run(run.causes[0])
    return errors.is_misuse(run.causes[0]) or not _only_looks(run)


def _only_looks(run: Run) -> bool:
    return run.step.is_everyday and run.step.program != "gh"


def _soon_after(failure: Run, later: Sequence[Run]) -> list[Run]:
    """Up to the first edit, which would explain any change."""
    near = takewhile(lambda run: run.line <= failure.line + _REACH and run.edits == failure.edits, later)
    return [run for run in near if run.line > failure.line]


def _remedy(failure: Run, later: Sequence[Run]) -> Run | None:
    """The one command, such as `npm install`, that stands between a failure and the same form passing."""
    near = _soon_after(failure, later)
    between = list(takewhile(lambda run: run.words != failure.words or run.status != OK, near))
    work = [run for run in between if not (run.step.is_everyday or run.step.is_check or run.step.program == PYTHON)]
    is_cure = len(between) < len(near) and len(work) == 1 and work[0].status in (OK, "")
    return work[0] if is_cure and not re.search(_DRASTIC, work[0].form) else None


def _retry(failure: Run, later: Sequence[Run]) -> Run | None:
    """The first run soon after it that is much the same and got past the error."""
    cannot_run = errors.cannot_run(failure.causes[0])
    for run in _soon_after(failure, later):
        has_worked = run.status == OK or (not run.status and (cannot_run or run.step.is_check))
        has_started = errors.is_misuse(failure.causes[0]) and run.status == FAILED and not run.causes
        if run.is_seen and (has_worked or has_started) and run.words != failure.words and _is_variant(failure, run):
            added = " ".join(word for word in run.words if word not in failure.words)
            return None if re.search(_DRASTIC, added) else run
    return None


def _is_variant(failure: Run, run: Run) -> bool:
    """Whether it tries the same thing in another way."""
    old, new = failure.step, run.step
    if {"--help", "--version"} & set(new.arguments) - set(old.arguments):
        return False
    if errors.is_absent(failure.causes[0]) and _stands_in(failure, run):
        return True
    if missing := _missing(failure):
        is_kin = missing in new.typed[0] or old.program == new.program
        has_arguments = bool(old.arguments) and old.arguments == new.arguments[-len(old.arguments) :]
        return missing != run.first_word and (is_kin or has_arguments)
    if old.arguments == new.arguments:
        return old.program == new.program or {old.program, new.program} <= RUNNERS
    if old.program != new.program or (old.program in ("git", "gh") and _names(failure)[:1] != _names(run)[:1]):
        return False
    # A runner's operands are tasks, unless they are paths.
    inputs = {word for word in (*old.operands, *new.operands) if "/" in word or old.program not in RUNNERS}
    changed = {*old.arguments} ^ {*new.arguments}
    is_run_alike = failure.words[: -len(old.arguments) - 1] == run.words[: -len(new.arguments) - 1]
    if old.program == "gh" and _is_readdressed(changed, failure.causes[0]):
        return True
    if changed and changed <= inputs and is_run_alike and not errors.is_misuse(failure.causes[0]):
        return False  # it only went on to other input, or mended a slip in it
    dropped = [word.partition("=")[0] for word in old.arguments if word[:1] == "-" and word not in new.arguments]
    if old.is_check and not all(option in " ".join(failure.causes) for option in dropped):
        return errors.cannot_run(failure.causes[0]) and not set(old.operands) ^ set(new.operands)  # or it checks less
    one, other = (set(re.split("[ =:]-*", " ".join(("", *each.arguments)))) - {"", "run"} for each in (old, new))
    is_completed = not one or (one <= other and errors.cannot_run(failure.causes[0]))
    return is_completed or 2 * len(one & other) > _LEAST_SIMILARITY * (len(one) + len(other))


def _is_readdressed(changed: set[str], cause: str) -> bool:
    """Whether it asks for the same thing in another repository, or by another route."""
    is_same_thing = len({word.rpartition("/")[2] for word in changed}) == 1 or any(word in cause for word in changed)
    return is_same_thing and all("/" in word for word in changed)


def _stands_in(failure: Run, run: Run) -> bool:
    """Whether the same runner does the job under another name, as `make check` does for `make test`."""
    wanted, done = purpose_of(failure.step)[0], purpose_of(run.step)[0]
    is_same_job = bool(wanted) and (done == wanted or (done == "check" and wanted in ("test", "lint")))
    return is_same_job and (failure.step.program, failure.step.folder) == (run.step.program, run.step.folder)


def _names(run: Run) -> list[str]:
    return [word for word in run.step.operands if word.isalpha()]


def _shortened(failure: Run, retry: Run) -> tuple[str, str]:
    """Long forms lose the folder and the arguments that they share, and any text in quotes."""
    if max(len(failure.form), len(retry.form)) <= _LONGEST_FORM:
        return failure.form, retry.form
    if retry is not failure and failure.words[0] == "cd" and failure.words[:3] == retry.words[:3]:
        return _shortened(failure._replace(words=failure.words[3:]), retry._replace(words=retry.words[3:]))
    shared = set(failure.step.typed[3:]) & set(retry.step.typed[3:]) if retry is not failure else set()
    return _without(failure, shared), _without(retry, shared)


def _without(run: Run, shared: Container[str]) -> str:
    words = ("…" if word in shared or " " in word or "\n" in word else word for word in run.words)
    return one_line(" ".join(word for word, _ in groupby(words)), _LONGEST_FORM)
