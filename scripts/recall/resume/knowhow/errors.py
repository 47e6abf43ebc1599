"""Reading a failed command's error: whose fault it was, and whether it is one that was met before."""

from __future__ import annotations

import re

# Where it was met, or which shell says so: `cart/sum.go:9:4: `, `zsh:1: `, `/bin/bash: line 1: `.
_PLACE = r"^(?:vet: )?(?:\S+?(?::\d+)+|\S+\(\d+,\d+\)|(?:\S*/)?(?:ba|z|da)?sh(?:: (?:line )?\d+)?): "
_MISSING = (
    r"command not found: ([\w.+-]+)|(?<![\w./-])([\w.+-]+): command not found|^([\w.+-]+): not found$"
    r"|'([\w.+-]+)' is not recognized as"
)
_MISUSE = r"""(?ix) (?:unrecognized|unknown|invalid|illegal|unexpected|unsupported|no\ such)\ (?:\w+\ )?
    (?:sub)?(?:command|option|flag|argument|task|json\ field) | no\ matches\ found | ^usage: | bad\ substitution"""
_NO_TASK = r"""(?ix) missing\ script | no\ rule\ to\ make | (?:script|command|task|recipe)\ (?:\S+\ )?not\ found
    | no\ task\ \S+\ found | does\ not\ contain\ recipe | no\ such\ (?:sub)?command | failed\ to\ spawn"""
_CANNOT_START = r"""(?ix) no\ module\ named | cannot\ find\ (?:module|package) | permission\ denied
    | externally.managed | could\ not\ find\ \S+\.(?:toml|json)"""
_PASSING = r"""(?ix) time[d\ ]*out | connection\ (?:reset|refused|closed) | \bE(?:CONN|AI_AGAIN|NOTFOUND|ADDRINUSE)
    | could\ not\ resolve\ host | name\ resolution | no\ such\ host | network | tls\ handshake
    | \b(?:429|50[234])\b | rate\ limit | temporar | try\ again | \.lock\b | already\ in\ use
    | interrupted | ^killed | ^terminated"""
_FINDINGS = r"""(?x) \b[1-9]\d*\ (?:\w+\ )?(?:fail|issue|problem) | \bFAIL | [Aa]ssert | \bexpect\(
    | [Tt]ests?\ failed | Found\ \d+\ error | could\ not\ compile"""
_NO_CAUSE = r"(?i)exit(?:ed with)? (?:code|status)|task failed|ELIFECYCLE|^\W*\d+ errors?\b|complete log|\*\*\* \["
_COMPLAINT = r"""(?ix) error | fail | fatal | \bnot?\b | cannot | n't\b | \bun(?:defined|able|resolved) | missing
    | \b40[134]\b | denied | require | refus | \bmust\b | invalid | [^\0-\u024f\u2000-\u2bff]{4}"""
# A value of a long option, or an argument with a slash, such as `owner/repository`.
_GIVEN_NAME = r"""\s--[\w-]+[ =]["']?(\w[\w./-]{2,200})|\s["']?(\w[\w.-]{0,100}/[\w./-]{1,200})"""


def signature(text: str, command: str = "") -> str:
    """What is left of an error, or of a whole output, without what differs from one run to the next.

    That includes the names which `command` gave and the error only repeats: another wrong name is the same mistake.
    """
    for name in sorted(filter(None, map("".join, re.findall(_GIVEN_NAME, command))), key=len, reverse=True):
        text = re.sub(rf"(?<![\w-]){re.escape(name)}(?![\w-])", "…", text)
    return " ".join(re.sub(r"\x1b\[[\d;]*m|\b(40[134])\b|\d+|`", r"\1", text).lower().split())


def causes(detail: str) -> list[str]:
    """The lines that say why a command itself failed. A failing test, a linter's count or a passing fault has none."""
    lines = [re.sub(_PLACE, "", line).strip("= ") for line in detail.split("\n")]
    # A program that has findings to report was there and took its arguments, whatever the code under test says.
    has_run = any(re.search(_FINDINGS, line) and not re.search(_NO_CAUSE, line) for line in lines)
    if own := [line for line in lines if cannot_run(line) and not (has_run and is_misuse(line))]:
        return own[:1]
    if re.search(_FINDINGS, detail) or re.search(_PASSING, detail):
        return []
    telling = (line for line in lines if " " in line and re.search(_COMPLAINT, line))
    return list(dict.fromkeys(line for line in telling if not re.search(_NO_CAUSE, line)))


def missing_program(cause: str) -> str:
    found = re.search(_MISSING, cause)
    return "".join(found.groups("")) if found else ""


def is_misuse(cause: str) -> bool:
    """Whether the program is not there, or refused its arguments."""
    return bool(missing_program(cause) or re.search(_MISUSE, cause))


def is_absent(cause: str) -> bool:
    """Whether the program, or the script or target that it was asked for, is not there."""
    return bool(missing_program(cause) or re.search(_NO_TASK, cause))


def cannot_run(cause: str) -> bool:
    return is_misuse(cause) or is_absent(cause) or bool(re.search(_CANNOT_START, cause))
