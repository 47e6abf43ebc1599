"""The secrets that a tool has shown the agent, which may then repeat them with no name beside them.

Output is most of a transcript, and too much for the rules. So they see only the lines that may set something secret.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from recall.redact.scan import Known, find_secrets, values_to_track
from recall.redact.values import is_odd

_SCANNED_CHARS = 50_000  # of one output; clients cut a command's at about this
_LINE_REACH = 200
_MOST_LINES = 100  # of one output; more is a log, not a file of settings
_STEMS = (b"pass", b"pw", b"secret", b"token", b"key", b"auth", b"cred")
_IS_SET = rb"""[\w.-]{0,30}["'*]{0,2}(?: {0,40}[:=]>?| is|(?<=password) |>)[ *]{0,40}[^\s(]{4}"""
_URL_LOGIN = rb"[^\s/:]*:\S{4,200}@"
_ACCOUNTS = (b"user", b"username", b"_db", b"db_name", b"database")  # a password that is one of these is not tracked


def setting_lines(output: str) -> list[str]:
    """Return the lines of a tool's output that may set a secret, and then those that name an account."""
    lowered = output[:_SCANNED_CHARS].encode("ascii", "replace").lower()  # one byte a character, so offsets hold
    places = sorted([*_starts(lowered, _STEMS, _IS_SET), *_starts(lowered, [b"://"], _URL_LOGIN)])
    places += sorted(_starts(lowered, _ACCOUNTS, rb"=|: ")) if places else []
    return [
        output[max(0, at - _LINE_REACH) : at].rpartition("\n")[2] + output[at : at + _LINE_REACH].partition("\n")[0]
        for at in places[:_MOST_LINES]
    ]


def _starts(text: bytes, words: Sequence[bytes], followed_by: bytes) -> Iterator[int]:
    """Yield where each word stands before a match of `followed_by`. One pattern for it all is many times slower."""
    for word in words:
        end = 0
        while (start := text.find(word, end)) >= 0:
            end = start + len(word)
            if match := re.compile(followed_by).match(text, end):
                yield start
                end = match.end()


def shown_secrets(lines: Sequence[str]) -> Known:
    """Return the secrets in lines from `setting_lines`.

    Source code is full of `token: tokenType`, so plain words count only after a name in capitals or in a URL.
    """
    found = {}
    for line in dict.fromkeys(part for each in lines for part in each.split("\\n")):  # output may be JSON
        for value, kind in values_to_track(line, find_secrets(line)).items():
            is_set = re.search(r"""[A-Z]{2}(?:=["']?|: )$""", line.rpartition(value)[0])
            if is_odd(value) or is_set or f":{value}@" in line:
                found[value] = kind
    if not found:
        return found
    from recall.redact.recurring import trackable

    return trackable(found, "\n".join(lines))
