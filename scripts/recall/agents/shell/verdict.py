"""Classify one line of a command's output as a failure, an error, a success or none of them."""

from __future__ import annotations

FAILURE = "failure"  # it counts failures, names a failed test, or is a compiler's complaint
ERROR = "error"  # an error message, which a run that passes may print too
SUCCESS = "success"  # a runner's summary that all went well

_PUNCTUATION = ".,:;!()[]=|\"'"
_FAILURES = ("fail", "failed", "failing", "failure", "failures", "error", "errors", "issue", "issues")
_SIGNS = ("fail", "error", "err!", "issue", "fatal", "panic")
_COUNTED = ("test", "tests", "spec", "specs")  # as in "2 tests failed"
_COUNT_LABELS = ("Errors", "Failed")  # as in "Failures: 0, Errors: 2"
_ERROR_OPENINGS = ("Error", "error", "ERROR", "fatal", "panic", "ELIFECYCLE")
_CANNOT_RUN = (
    "command not found",
    "No module named",
    "Cannot find module",
    "is not recognized as",
    "No rule to make target",
    "Missing script",
    "No such file or directory",
    "no such file or directory",
    "Permission denied",
    "Segmentation fault",
    "no tests ran",
)
# A run that ends so has not passed, though a line about a part of it may say so.
_FAILED_RUNS = ("BUILD FAILURE", "too many warnings", "Coverage failure", "! KeyboardInterrupt !", "Ran 0 tests")
_SUCCESSES = (
    "all checks passed",
    "all tests passed",
    "build success",
    "build succeeded",
    "compiled successfully",
    "success: no issues",
    "test result: ok",
    "built in",
    "no fixes applied",
    "no offenses",
    "0 remaining",
)


def verdict(line: str) -> str:
    """FAILURE, ERROR, SUCCESS or ""."""
    lowered = line.lower()
    may_fail = any(phrase in lowered for phrase in _SIGNS)
    is_failed_tap = line.startswith("not ok ") and "# TODO" not in line
    if is_failed_tap or _is_diagnostic(line) or any(phrase in line for phrase in _FAILED_RUNS):
        return FAILURE
    if _cannot_run(line):
        return ERROR
    if not (may_fail or "pass" in lowered or "succe" in lowered or lowered.startswith("ok")):
        return SUCCESS if any(phrase in lowered for phrase in _SUCCESSES) else ""
    stripped = (word.strip(_PUNCTUATION) for word in line.replace("...", " ").split())
    words = [word for word in stripped if word not in _COUNTED]
    if not words:
        return ""
    if may_fail and " 0 remaining" not in line and _is_failure(line, words):
        return FAILURE
    if may_fail and _is_error(line, words):
        return ERROR
    return SUCCESS if _is_success(lowered, words) else ""


def _cannot_run(line: str) -> bool:
    """Whether the line says that a program could not be started, or was stopped."""
    return (
        any(phrase in line for phrase in _CANNOT_RUN)
        or line.endswith(": not found")
        or line in ("Terminated", "Killed")
    )


def _is_diagnostic(line: str) -> bool:
    """Whether it is a compiler's error with a place, such as `cart/sum.go:9:4: undefined: rate`."""
    place, found, message = line.removeprefix("vet: ").partition(": ")
    parts = place.split(":")
    is_placed = bool(found) and len(parts) == 3 and "." in parts[0] and (parts[1] + parts[2]).isdecimal()
    return is_placed and " " not in place and not message.lower().startswith(("warn", "note"))


def _is_failure(line: str, words: list[str]) -> bool:
    return (
        line.startswith(("FAIL", "--- FAIL", "Failed!", "ERRORS!"))
        or "FAILED" in words
        or line.endswith("...Failed")
        or any(
            (_is_nonzero(word) and following in _FAILURES)
            or (_is_nonzero(following) and word.lower() in ("fail", "failures"))
            or (_is_nonzero(following) and word in _COUNT_LABELS and f"{word}:" in line)
            for word, following in zip(words, words[1:])
        )
    )


def _is_error(line: str, words: list[str]) -> bool:
    opening = line.partition(":")[0]
    is_exception = opening.endswith("Error") and opening.isidentifier() and ":" in line
    is_compilers = any(mark in line for mark in (" error:", " error TS", "] ERROR ", ": *** "))
    is_compilers = is_compilers or line.startswith(("error[", "npm ERR!", "npm error", "[ERROR]"))
    return (words[0] in _ERROR_OPENINGS and line.startswith(words[0])) or is_exception or is_compilers


def _is_success(lowered: str, words: list[str]) -> bool:
    return (
        words[0] in ("ok", "OK", "PASS")
        or lowered.endswith("...passed")
        or any(phrase in lowered for phrase in _SUCCESSES)
        or any(
            (_is_nonzero(word) and following.startswith(("pass", "successful")))
            or (word.lower() in ("0", "no") and following.lower() in _FAILURES)
            for word, following in zip(words, words[1:])
        )
    )


def _is_nonzero(word: str) -> bool:
    return word.isdecimal() and word[0] != "0"
