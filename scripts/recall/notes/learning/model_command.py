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
from contextlib import nullcontext
from tempfile import TemporaryDirectory, TemporaryFile

from recall import agents
from recall.agents.protocol import UNRECORDED, ModelCall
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
        self._agent, self._program, self._arguments = _read(command)
        self._most_calls = most_calls
        self._deadline = time.monotonic() + most_seconds

    def ask(self, prompt: str) -> str:
        if self.calls >= self._most_calls or time.monotonic() >= self._deadline:
            raise OutOfBudget
        self.calls += 1
        # In an empty folder, an agent loads none of the project's hooks, and files its transcript under no project.
        with TemporaryDirectory(prefix="recall-model-") as folder:
            try:
                own = agents.load_model(self._agent).call if self._agent else lambda *_: nullcontext(ModelCall([]))
                with own(self._program, folder) as call:
                    return self._run(call, folder, prompt)
            except subprocess.SubprocessError as error:
                raise Failed(str(error)) from error

    def _run(self, call: ModelCall, folder: str, prompt: str) -> str:
        with TemporaryFile() as stdin, TemporaryFile() as stdout, TemporaryFile() as stderr:
            stdin.write(prompt.encode("utf-8", "replace"))
            stdin.seek(0)
            process = subprocess.Popen(
                [self._program, *call.arguments, *self._arguments],
                stdin=stdin,
                stdout=stdout,
                stderr=stderr,
                cwd=folder,
                env={**os.environ, **call.variables, UNRECORDED: "1", "PWD": folder},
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


def _read(command: str) -> tuple[str, str, list[str]]:
    """The agent that "@PROGRAM" names, the program's path, and its arguments. It is split as a shell would, by none."""
    remedy = f'Correct "learn_command" in {user_file()}.'
    try:
        program, *arguments = shlex.split(command.replace("\\", "\\\\") if os.name == "nt" else command)
    except ValueError as error:
        raise RecallError(f"The model command cannot be read: {error}", remedy) from error
    agent = agents.model_programs().get(program[1:], "") if program.startswith("@") else ""
    found = shutil.which(program[1:] if agent else os.path.expanduser(program))
    # A relative path would lead into whichever project this runs in, which may be a stranger's.
    if not found or not os.path.isabs(found):
        raise RecallError(f"The model command {program!r} is neither on PATH nor a full path to a program", remedy)
    return agent, found, [os.path.expanduser(argument) for argument in arguments]
