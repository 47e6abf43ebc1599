"""How the project is tested, linted, built and run: the forms that worked, in several sessions and lately."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from recall.base.turn import OK
from recall.resume.knowhow import errors
from recall.resume.knowhow.fact import Fact
from recall.resume.knowhow.purposes import PURPOSES, purpose_of
from recall.resume.knowhow.runs import SUSPECT, Run
from recall.text.lines import code

_BROKEN = "broken"
_LONGEST = 100  # characters
_MOST_FORMS = 40  # of one session
_WINDOW = 40  # sessions that ran any of these
_LATELY = 15
_LEAST_SHARE = 0.15  # of the sessions that ran the most usual command


class Use(NamedTuple):
    """What one session did with one form."""

    words: Sequence[str]
    stem: str  # its words up to the one that says what it is for: what its variants share
    purpose: str
    status: str  # OK if it passed; _BROKEN if in the end it could not be run; else empty
    turn: str


class _Seen(NamedTuple):
    use: Use
    age: int  # in sessions
    session: str
    time: str


def uses_in(runs: Sequence[Run]) -> list[Use]:
    """The shortest forms first."""
    uses: dict[str, Use] = {}
    for run in runs:
        is_news = run.status != SUSPECT or run.form not in uses
        purpose, naming = purpose_of(run.step)
        if is_news and purpose and "REDACTED" not in run.form and "$(" not in run.form:
            stem = run.words[: len(run.words) - len(run.step.arguments) + naming]
            has_passed = run.status == OK or (run.form in uses and uses[run.form].status == OK)
            status = _BROKEN if _is_broken(run) else OK if has_passed else ""
            uses[run.form] = Use(run.words, " ".join(stem), purpose, status, run.turn)
    return sorted(uses.values(), key=lambda use: len(use.words))[:_MOST_FORMS]


def usual_commands(sessions: Sequence[tuple[str, str, Sequence[Use]]]) -> list[Fact]:
    """`sessions` are ids, times and uses, newest first."""
    stems: dict[str, list[_Seen]] = {}
    for age, (session, time, uses) in enumerate([each for each in sessions if each[2]][:_WINDOW]):
        for use in uses:
            stems.setdefault(use.stem, []).append(_Seen(use, age, session, time))
    facts = sorted(filter(None, map(_usual_form, stems.values())), key=lambda fact: -fact.sessions)
    facts = [fact for fact in facts if fact.sessions >= _LEAST_SHARE * facts[0].sessions]
    facts = [fact for fact in facts if not _is_outdone(fact, facts)]
    return [fact for purpose in PURPOSES for fact in facts if fact.kind == purpose]


def _is_outdone(fact: Fact, facts: list[Fact]) -> bool:
    """A form with a gap is of little use beside a whole one that is as usual."""
    rivals = (each for each in facts if each.kind == fact.kind and not each.about.endswith("…"))
    return fact.about.endswith("…") and any(each.sessions >= fact.sessions for each in rivals)


def _usual_form(variants: list[_Seen]) -> Fact | None:
    """The form that recurs; or, where the arguments differ every time, what they all begin with."""
    forms: dict[tuple[str, ...], list[_Seen]] = {}
    for each in variants:
        forms.setdefault(tuple(each.use.words), []).append(each)
    sessions = len({each.age for each in variants})
    general = [words for words in forms if not _is_narrowed(words, variants[0].use.stem)]
    recurring = [words for words in forms if words in general or len(forms[words]) > max(sessions / 2, 2)]
    for words in sorted(recurring, key=lambda words: (words not in general, -len(forms[words]), len(words))):
        if fact := _fact(" ".join(words), forms[words]):
            return fact
    shared = [column[0] for column in takewhile(lambda column: len(set(column)) == 1, zip(*forms))]
    is_whole = any(each.use.status == OK for each in forms.get(tuple(shared), ()))
    return _fact(" ".join(shared if is_whole else [*shared, "…"]), variants) if len(forms) > 1 else None


def _fact(form: str, seen: list[_Seen]) -> Fact | None:
    """None unless it has passed since it last broke."""
    broke = min((each.age for each in seen if each.use.status == _BROKEN), default=_WINDOW)
    has_recovered = any(each.age < broke and each.use.status == OK for each in seen)
    ages = {each.age for each in seen if each.use.status != _BROKEN}
    if not has_recovered or len(ages) < 2 or min(ages) >= _LATELY or len(form) > _LONGEST:
        return None
    latest = seen[0]
    return Fact(latest.use.purpose, code(form), latest.session, latest.use.turn, latest.time, len(ages), form)


def _is_broken(run: Run) -> bool:
    """Code under test may miss a module or a file, which is no fault of the command's."""
    cause = run.causes[0] if run.causes else ""
    if "module" in cause.lower() or "no such file" in cause.lower():
        return any(word.strip("'\":").endswith(run.step.path.removeprefix("./")) for word in cause.split())
    return errors.cannot_run(cause)


def _is_narrowed(words: Sequence[str], stem: str) -> bool:
    """Whether it names a file, a folder or a test."""
    arguments = words[stem.count(" ") + 1 :]
    return any(not word.startswith("-") and word.strip("./") and not word[0].isdigit() for word in arguments)
