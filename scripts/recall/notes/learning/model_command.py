"""Running the model command that the user named."""

from __future__ import annotations

import os
import shlex
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Callable
from tempfile import TemporaryDirectory, TemporaryFile

from recall.agents.protocol import UNRECORDED
from recall.base import files
from recall.base.errors import RecallError
from recall.redact import redact
from recall.store.settings import user_file

_MAX_ANSWER_BYTES = 1_000_000


class OutOfBudget(Exception):
    pass


class Failed(Exception):
    """The command ran, but gave no answer."""


class Model:
    """A command that reads a prompt on standard input and prints its answer, within a budget of calls and time."""

    def __init__(
        self, command: str, most_calls: int, most_seconds: float, is_wanted: Callable[[], bool] = lambda: True
    ) -> None:
        """The command is stopped as soon as its answer is no longer wanted."""
        self._is_wanted = is_wanted
        self.calls = 0
        self._words = _words(command)
        self._most_calls = most_calls
        self._deadline = time.monotonic() + most_seconds

    def ask(self, prompt: str) -> str:
        if self.calls >= self._most_calls or time.monotonic() >= self._deadline:
            raise OutOfBudget
        self.calls += 1
        # In an empty folder, an agent loads none of the project's hooks, and files its transcript under no project.
        empty = TemporaryDirectory(prefix="recall-learn-")
        with empty as folder, TemporaryFile() as stdin, TemporaryFile() as stdout, TemporaryFile() as stderr:
            stdin.write(prompt.encode("utf-8", "replace"))
            stdin.seek(0)
            process = subprocess.Popen(
                self._words,
                stdin=stdin,
                stdout=stdout,
                stderr=stderr,
                cwd=folder,
                env={**os.environ, UNRECORDED: "1", "PWD": folder},
                start_new_session=True,
            )
            self._finish(process)
            stdout.seek(0)
            stderr.seek(0)
            printed, errors = (files.skim(each.read(_MAX_ANSWER_BYTES)) for each in (stdout, stderr))
        if process.returncode:
            last_line = redact(errors.strip() or printed.strip()).rpartition("\n")[2][:200]
            raise Failed(f"it exited with status {process.returncode}" + (f" ({last_line})" if last_line else ""))
        return printed

    def _finish(self, process: subprocess.Popen[bytes]) -> None:
        try:
            while process.poll() is None:
                if time.monotonic() > self._deadline or not self._is_wanted():
                    raise OutOfBudget
                time.sleep(0.02)
        finally:
            if process.poll() is None:
                if sys.platform != "win32":
                    os.killpg(process.pid, signal.SIGKILL)  # its children too
                process.kill()
                process.wait()


def _words(command: str) -> list[str]:
    """Split the command as a shell would, and find its program. No shell runs it."""
    remedy = f'Correct "learn_command" in {user_file()}.'
    try:
        program, *arguments = shlex.split(command.replace("\\", "\\\\") if os.name == "nt" else command)
    except ValueError as error:
        raise RecallError(f"The model command cannot be read: {error}", remedy) from error
    found = shutil.which(os.path.expanduser(program))
    # A relative path would lead into whichever project this runs in, which may be a stranger's.
    if not found or not os.path.isabs(found):
        raise RecallError(f"The model command {program!r} is neither on PATH nor a full path to a program", remedy)
    return [found, *(os.path.expanduser(argument) for argument in arguments)]
