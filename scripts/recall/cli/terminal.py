"""Talking to a person at a terminal. Stored text goes through here, so that its control characters never do."""

from __future__ import annotations

import argparse
import json
import os
import sys
import time
from contextvars import ContextVar
from functools import partial

from recall.agents.suggestions import spelled
from recall.base import clock, files
from recall.base.drives import native
from recall.base.errors import RecallError
from recall.base.printable import printable as printable

MAX_TEXT_CHARS = 256 * 1024  # no note can hold more, and nothing else takes as much
_WIDEST = 100
_STYLES = {"bold": "1", "dim": "2", "red": "31", "green": "32", "yellow": "33", "match": "1;33"}


# The slash command that is being answered, as it was typed; empty in a terminal.
slash_command = ContextVar("slash_command", default="")


def suggesting(message: str) -> str:
    """`message`, with each `recall NAME` spelled as the user can type it here."""
    return spelled(message, "/recall:" if slash_command.get() else "")


def advise(message: str) -> None:
    print(suggesting(message))


def warn(message: str) -> None:
    """A client says by itself whose slash command is speaking."""
    print(suggesting(message if slash_command.get() else f"recall: {message}"), file=sys.stderr)


def one_line(text: str, width: int) -> str:
    """`text` on one printable line of at most `width` characters. A redaction marker is never cut in two."""
    line = printable(" ".join(text.split()))
    if len(line) <= width:
        return line
    marker = line.rfind("[redacted: ", 0, width + 9)
    is_in_marker = 0 <= marker < width - 1 <= line.find("]", marker)
    return f"{line[: marker if is_in_marker else width - 1].rstrip()}…"


def styled(text: str, style: str) -> str:
    wanted = sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    return f"\x1b[{_STYLES[style]}m{text}\x1b[0m" if wanted else text


def columns() -> int:
    """How wide a line may be."""
    try:
        return min(max(os.get_terminal_size().columns or _WIDEST, 20), _WIDEST)
    except OSError:
        return _WIDEST


def day_range(first: str, last: str) -> str:
    """Such as "2026-08-01 to 2026-08-03", or one day if both times fall on it."""
    return " to ".join(dict.fromkeys(map(clock.local_day, (first, last))))


def print_json(value: object) -> None:
    print(json.dumps(value, indent=2))


def whole_number(word: str, least: int = 0) -> int:
    if not word.isdecimal() or len(word) > 9 or int(word) < least:
        raise argparse.ArgumentTypeError(f"{word!r} is not a whole number{' above 0' if least else ''}")
    return int(word)


positive_number = partial(whole_number, least=1)


def project_folder(current: str, given: str) -> str:
    """The folder that `--project` names."""
    folder = os.path.abspath(os.path.join(current, os.path.expanduser(native(given))))
    if not os.path.isdir(folder):
        raise RecallError(f"{folder} is not a folder", "Give --project the folder of a project, or leave it out.")
    return folder


def check_length(text: str) -> str:
    """Call before any work is done on a text: redacting or searching a huge one takes minutes."""
    if len(text) > MAX_TEXT_CHARS:
        raise RecallError(f"That text is larger than {MAX_TEXT_CHARS // 1024} KB", "Nothing was done. Shorten it.")
    return text


def read_text() -> str:
    """Read standard input, but no further than it takes to see that it is too long."""
    most_bytes = 4 * (MAX_TEXT_CHARS + 2)  # enough in any encoding, with a byte-order mark
    data = sys.stdin.buffer.read(most_bytes)
    return check_length(files.decode(data, "standard input") if len(data) < most_bytes else data.decode("latin-1"))


def read_answer() -> str:
    """Read a line from standard input; empty at its end."""
    return check_length(sys.stdin.readline(MAX_TEXT_CHARS + 1)) if sys.stdin else ""


def confirm(question: str, *, yes: bool, done: str = "changed") -> bool:
    """Ask a yes-or-no question, unless `yes`, the command's --yes flag, is set."""
    if yes:
        return True
    if typed := slash_command.get():
        raise RecallError(f"{question} Nothing has been {done} yet", f"To go ahead: {typed} --yes")
    print(f"{question} [y/N] ", end="", flush=True)
    answer = read_answer()
    if not answer:
        print()
        raise RecallError(f"Nothing was {done}, since nobody answered", "Add --yes to go ahead without being asked.")
    return answer.strip().lower() in ("y", "yes")


class ProgressLine:
    """A count on standard error, once the work has proved slow: redrawn on a terminal, else a line now and then."""

    def __init__(self, label: str) -> None:
        self._label = label
        self._is_live = sys.stderr.isatty()
        self._next_report = time.monotonic() + (0.3 if self._is_live else 2)

    def __enter__(self) -> ProgressLine:
        return self

    def __call__(self, done: int, total: int) -> None:
        if time.monotonic() >= self._next_report:
            line = f"{self._label}: {done:,} of {total:,}"
            print(f"\r{line}\x1b[K" if self._is_live else f"{line}\n", end="", file=sys.stderr, flush=True)
            self._next_report = time.monotonic() + (0.1 if self._is_live else 5)

    def __exit__(self, *_: object) -> None:
        self.clear()

    def clear(self) -> None:
        if self._is_live:
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)
