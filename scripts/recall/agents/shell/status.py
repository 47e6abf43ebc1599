"""Whether a command passed. That takes evidence: an exit status that nothing hid, or the runner's summary."""

from __future__ import annotations

import re
from itertools import takewhile

from recall.agents.shell.programs import detaches_check
from recall.agents.shell.steps import Step, main_steps
from recall.agents.shell.verdict import ERROR, FAILURE, SUCCESS, verdict
from recall.base.turn import FAILED, OK

_TAIL_CHARS = 4000  # runners sum up at the end
_MAX_LINE = 400  # longer lines are data, not verdicts
_SEARCHES = ("grep", "rg")
_OF_A_PART = r"ok\s(?!\|)|PASS\b|test result:|Passed!|.*\.Passed$"  # one package, file or hook, and not the whole run
# Clients have many ways to say that some output is missing.
_CUT = r"""(?x) <persisted-output> | [\[(]truncated | output\ (?:was\ |is\ )?(?:truncated|too\ large)
    | truncated\ (?:output|\d) | \.\.\.\ ?truncated | full\ output\ saved\ to
    | \d\ (?:more\ )?(?:lines|characters|chars|tokens|bytes)\ (?:truncated|omitted|hidden)"""

_Judged = list[tuple[str, str]]  # pairs of a verdict and its line


def status_of(steps: list[Step], output: str, failed: bool | None, is_cut: bool = False) -> tuple[str, str]:
    """The status, and the lines of output that tell most about it."""
    echoed = {" ".join(step.operands) for step in steps if step.program == "echo"}
    lines = _last_lines(output)
    is_check = any(step.is_check for step in steps)
    judged = [(verdict(line), line) for line in (lines if is_check or failed else lines[-3:]) if line not in echoed]
    last_with = dict(judged)  # each verdict's last line
    last_success = last_with.get(SUCCESS, "")
    if failed and not (steps[1:] and steps[-1].program in _SEARCHES):
        check_passed = is_check and not steps[-1].is_check and last_success and FAILURE not in last_with
        return "" if check_passed else FAILED, _failure_lines(judged)

    shown = {index: _step_status(steps, index, lines, failed) for index in main_steps(steps)}
    hidden = [index for index, status in shown.items() if not status]
    if is_check and (FAILED in shown.values() or (hidden and _has_failed(judged))):
        return FAILED, _failure_lines(judged)
    if unstarted := [line for line in lines if line not in echoed and _did_not_start(line, steps)]:
        return FAILED if hidden or not is_check else OK, unstarted[0]
    if set(shown.values()) == {OK}:
        return OK, last_success if is_check else ""
    if not is_check:
        error = last_with.get(ERROR, "")
        return FAILED if error and FAILED in shown.values() else "", error
    has_passed = _all_runners_passed(steps, hidden, judged, output) and not (is_cut or _may_hide_failure(output))
    return (OK, last_success) if has_passed else ("", "")


def _may_hide_failure(output: str) -> bool:
    """Whether some of the output is missing, or a failure stands before the lines that were judged."""
    earlier = _lines(output[: output.find("\n", -_TAIL_CHARS)]) if len(output) > _TAIL_CHARS else []
    return bool(re.search(_CUT, output.lower())) or any(verdict(line) == FAILURE for line in earlier)


def _step_status(steps: list[Step], index: int, lines: list[str], failed: bool | None) -> str:
    """Return a step's status as the line's exit status or a later `echo` shows it, or an empty string."""
    if "!" in steps[index].wrappers or (index and steps[index - 1].then == "||"):
        return ""  # the status is turned round, or the step may not have run
    if detaches_check(steps[index].program, steps[index].arguments):
        return ""
    has_pipefail = any(step.program == "set" and "pipefail" in step.arguments for step in steps[:index])
    is_passed_on = True
    for step, following in zip(steps[index:], steps[index + 1 :]):
        if step.then != "&" and following.program == "echo" and (text := " ".join(following.operands)):
            before, mark, _ = text.partition("$?" if is_passed_on and "$?" in text else "$PIPESTATUS[0]")
            codes = (line[len(before) :].partition(" ")[0] for line in reversed(lines) if line.startswith(before))
            if mark and (code := next(filter(str.isdecimal, codes), "")):
                return OK if code == "0" else FAILED
            if is_passed_on and step.then in ("&&", "||") and text in lines:
                return OK if step.then == "&&" else FAILED
        if step.then == "|":
            is_passed_on = is_passed_on and has_pipefail
        elif step.then != "&&" or not is_passed_on:
            return ""
    return OK if is_passed_on and failed is False and steps[-1].then != "&" else ""


def _has_failed(judged: _Judged) -> bool:
    """Whether a line reports a failure, or the last verdict is an error. Passing tests may print errors earlier."""
    verdicts = [said for said, _ in judged if said]
    return FAILURE in verdicts or verdicts[-1:] == [ERROR]


def _did_not_start(line: str, steps: list[Step]) -> bool:
    """Whether the line says that one of these steps' programs was not found. One from a log would name another."""
    if not ("command not found" in line or line.endswith(": not found") or "No module named" in line):
        return False
    words = [word.strip(":'") for word in line.split()]
    return any(step.program in words for step in steps)


def _all_runners_passed(steps: list[Step], hidden: list[int], judged: _Judged, output: str) -> bool:
    """Whether each runner has a line of its own that says it passed, and no filter can have dropped a failure."""
    successes = [line for said, line in judged if said == SUCCESS]
    if any(_may_drop_failure(step, output) for index in hidden for step in _piped(steps[index:])):
        successes = [line for line in successes if " passed in " in line]  # pytest counts failures on the same line
    if any(_may_lack_parts(steps[index:], output) for index in hidden):
        successes = [line for line in successes if not re.match(_OF_A_PART, line)]
    # In `build && test`, the test speaks for both.
    ends = (index for index in hidden if not (steps[index].then == "&&" and _chain_end(steps, index) in hidden))
    runners = {_runner(steps[index]) for index in ends}
    wordings = {next(filter(str.isalpha, line.replace(".", " ").split()), "") for line in successes}
    return len(wordings) >= max(len(runners), 1)


def _runner(step: Step) -> tuple[str, ...]:
    """Return the words that identify a runner, such as `go test` or `npm run lint`."""
    return (step.program, *step.operands[: 2 if "run" in step.operands else 1])


def _chain_end(steps: list[Step], index: int) -> int:
    return next((place for place in range(index, len(steps)) if steps[place].then != "&&"), index)


def _may_lack_parts(steps: list[Step], output: str) -> bool:
    """Whether the first step may have been stopped without a word, be running still, or be shown only in part."""
    first = steps[0]
    packages = [word for word in first.operands if re.search(r"[./$]", word)] if first.program == "go" else []
    if len(packages) == 1 and not re.search(r"\.\.\.|[$*{]", packages[0]):
        return False  # there is one part only
    piped = _piped(steps)
    showing = steps if any(step.writes for step in (first, *piped)) else piped
    is_cut = any(step.program in ("head", "tail") and _has_cut(step, output) for step in showing)
    is_detached = any(step.then == "&" for step in steps) or detaches_check(first.program, first.arguments)
    return is_cut or is_detached or "timeout" in first.wrappers


def _has_cut(step: Step, output: str) -> bool:
    """Whether a `head` or `tail` may have left something out. Output that is shorter than its count is whole."""
    arguments = " " + " ".join(step.arguments)
    if re.search(r" (?:-c|--bytes|-n ?-)|\+\d", arguments):
        return True
    count = re.search(r" -(?:n ?|-lines.)?(\d{1,9})", arguments)
    trimmed = 2 if "test result:" in output else 0  # clients trim the blank lines that cargo puts around it
    return len(output.splitlines()) + trimmed >= int(count[1] if count else 10)


def _piped(steps: list[Step]) -> list[Step]:
    """The steps that the first one's output passes through."""
    return [following for _, following in takewhile(lambda pair: pair[0].then == "|", zip(steps, steps[1:]))]


def _may_drop_failure(step: Step, output: str) -> bool:
    if step.program in _SEARCHES:
        return ("fail" in " ".join(step.arguments).lower()) == any(word.startswith("-v") for word in step.arguments)
    return _has_cut(step, output) if step.program == "head" else step.program not in ("tail", "tee", "cat")


def _last_lines(output: str) -> list[str]:
    """Return the end of the output in whole lines: a secret that was cut in two would slip through redaction."""
    if "PRIVATE KEY" in output:
        return []
    return _lines(output[-_TAIL_CHARS:].partition("\n")[2] if len(output) > _TAIL_CHARS else output)


def _lines(text: str) -> list[str]:
    lines = (re.sub(r"\x1b\[[\d;?]*[A-Za-z]", "", text) if "\x1b" in text else text).split("\n")
    return [line.strip() if len(line) <= _MAX_LINE else "" for line in lines]


def _failure_lines(judged: _Judged) -> str:
    """The first and last lines that tell of a failure, or else the last that says anything."""
    failures = [line for said, line in judged if said in (FAILURE, ERROR)]
    others = [line for said, line in judged if not said and " " in line and not line.startswith("Exit code")]
    return "\n".join(list(dict.fromkeys(failures[:1] + failures[-1:])) or others[-1:])
