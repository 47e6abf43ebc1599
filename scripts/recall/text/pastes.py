"""Telling what somebody typed from the output that they pasted, by its shape."""

from __future__ import annotations

import re
from collections import Counter
from functools import cache
from itertools import takewhile

from recall.text.lines import code, one_line, unstyled
from textrank import split_line

PASTED = "[pasted: "

_LONGEST = 320  # sentence
_WRAPPED_WIDTH = 60  # a shorter line was ended on purpose
_SHORTEST_LOG = 100  # characters; less is given whole, since it may be a terse answer
_PREFIXED = 4  # lines that open with the same two words, as those of a log do
_MOST_LINES = 400  # that are looked at, from both ends
_FENCE_BESIDE_TEXT = r"(?m)(?<= )```\w*$|^```(?= )"  # people open and close one in mid-sentence
_ERROR = r"\b(?:FAIL|ERROR|error|fatal|panic|\w*(?:Exception|Error)|[Ff]ailed)\b|❌"
_QUOTED_OUTPUT = (
    rf"{_ERROR}|[:：](?:\s|$)|://|[][<>{{}}]|\w\(|\"\"\""
    r"|(?i:\b(?:cannot|denied|deprecated|exceeded|invalid|not found|refused|timed out|un(?:able|caught|defined))\b)"
    r"|\b(?:ERR|WARN|SIG[A-Z]{3,4})(?:\b|_)|\b(?:code|status|signal) (?:[A-Z]{5}|\d)|^\d{3} [A-Z]"
    r"|^[A-Z]\w+ \w+[^e ]ed(?:\W*$| with\b)|^\w+ \(.*\)$|\bis not an? |^Unexpected |^Out of |^E[A-Z]{5}"
)
_MACHINE_LINE = (
    r"\s*(?:```|[$❯➜{}|⏺]|\[[\w:.-]+]|--- |\d\d:\d\d|\d{4}-\d\d-\d\d|\S+:\d+: "
    r"|at \S+ ?\(|File \"|Traceback|(?:\w*[Ee]rror|ERROR|fatal|warning):|ok\s\s|exit status|FAIL)"
)


def without_pastes(message: str) -> list[str]:
    """Its sentences, with a log cut to its first line and its error.

    What stands between the first and the last line of a log belongs to it, however it reads. But people fence a
    colleague's words too.
    """
    lines = [line for line in re.sub(_FENCE_BESIDE_TEXT, r"\n\g<0>\n", message).split("\n") if line.strip()]
    lines = lines if len(lines) <= _MOST_LINES else lines[: _MOST_LINES // 2] + lines[-_MOST_LINES // 2 :]
    openings = Counter(_opening(line) for line in lines if line[0] not in "-*")
    pasted = [at for at, line in enumerate(lines) if _is_pasted(line) or openings[_opening(line)] >= _PREFIXED]
    log = lines[pasted[0] : pasted[-1] + 1] if pasted and pasted[-1] - pasted[0] > 1 else []
    prose = sum(len(line) for line in log if len(line) > _WRAPPED_WIDTH and not _is_pasted(line))
    is_log = prose * 2 < sum(map(len, log)) if "```" in message else len(pasted) * 3 >= len(log) > 0
    if not is_log or sum(map(len, log)) < _SHORTEST_LOG:
        return _typed(lines)
    return [*_typed(lines[: pasted[0]]), _shortened(log), *_typed(lines[pasted[-1] + 1 :])]


def typed_sentences(message: str) -> list[str]:
    """Its sentences that are surely the user's own: none from its first line or quotation of a program's onwards."""
    lines = (line for line in message.partition("<pasted_content")[0].split("\n") if line.strip())
    typed = _typed(list(takewhile(lambda line: not _is_pasted(line) and line.lstrip()[:1] != ">", lines)))
    return list(takewhile(lambda sentence: not _quotes_output(sentence), typed))


def _quotes_output(sentence: str) -> bool:
    return bool(re.search(_QUOTED_OUTPUT, sentence)) or any(each in sentence.lower() for each in _system_messages())


@cache
def _system_messages() -> list[str]:
    """The system's own words for its errors and signals, and those of HTTP."""
    import errno
    import os
    import signal
    from http import HTTPStatus

    messages = [*map(os.strerror, errno.errorcode), *map(signal.strsignal, signal.valid_signals())]
    messages += [status.phrase for status in HTTPStatus if status >= HTTPStatus.BAD_REQUEST]
    phrases = (each.partition(":")[0].lower() for each in messages if each)
    return [each for each in phrases if " " in each]


def _opening(line: str) -> str:
    return " ".join(line.split()[:2])


def _is_pasted(line: str) -> bool:
    """Whether a program wrote it: it opens as a log's line does, or little of it is words."""
    words = re.sub(r"^\s*(?:[-*>]|\d+[.)]) ", "", line[:400]).split()
    plain = sum(re.sub(r"[.,:;!?¿¡()'’\"`-]", "", word).isalpha() for word in words)
    return bool(re.match(_MACHINE_LINE, line[:400])) or (plain * 2 <= len(words) and max(line) < "\u3040")


def _shortened(log: list[str]) -> str:
    lines = [line for line in (each.strip().strip("`") for each in log) if " " in line] or log
    errors = [line for line in lines if re.search(_ERROR, line[:300])]
    fullest = sorted(errors[:4], key=lambda line: -min(len(line), _WRAPPED_WIDTH))[:1]  # not a bare "FAIL"
    shown = (code(line, 140 if line in errors else 70) for line in dict.fromkeys([lines[0], *fullest]))
    return f"{PASTED}{' … '.join(shown)}]"


def _typed(lines: list[str]) -> list[str]:
    """A terminal breaks text at its margin."""
    text = previous = ""
    for line in (unstyled(each.replace("```", "")).rstrip("\\") for each in lines):
        is_wrapped = len(previous) >= _WRAPPED_WIDTH and previous[-1] not in ".!?:`" and line[:1].isalpha()
        text += (("" if previous.endswith("/") else " ") if is_wrapped else "\n") + line
        previous = line
    text = re.sub(r"(://\S{60})\S{20,}", r"\1…", text)
    return [one_line(each, _LONGEST) for line in text.split("\n") for each in split_line(line.lstrip("#> "))]
