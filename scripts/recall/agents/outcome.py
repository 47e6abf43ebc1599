"""A shell command's status and effects, read from its words and its output. The output itself is never kept."""

from __future__ import annotations

from functools import lru_cache

from recall.agents.shell.steps import Step, joined, steps_of
from recall.base import turn
from recall.base.turn import COMMAND, FAILED, FILE, IN_BACKGROUND, OK, Entry
from recall.redact import drop_private

_CHANGES = (FILE, turn.UNNAMED_CHANGES, turn.COMMIT, turn.PUSH, turn.REVERT, turn.PULL_REQUEST)
_READERS = frozenset("cat cd echo find grep head ls nl pwd rg sed sort tail wc".split())
_READERS_WRITING = ("-i", "-Ei", "-ri", "-ni", "--in-place", "-delete", "-exec")
_CHECKS_WRITING = ("fix", "write", "fmt", "format", "gen", "update")
_STOPPED = (130, 137, 143, 144)  # exit codes after a signal to stop, which is how a server ends
_LOOKING = frozenset("status diff log show branch add fetch blame grep rev-parse ls-files remote view list".split())


def command_entries(
    command: str, output: str, failed: bool | None, folder: str = "", *, is_cut: bool = False
) -> list[Entry]:
    """The entry for a command, and those for what it changed, committed or pushed.

    `failed` is None if the client gave no exit status. `folder` is where the command began. Changes made before the
    line's last check come before the command's entry, so the order shows whether the check has seen them.

    `is_cut` is the client's mark on partial output. A command that is still running has neither output nor status.
    """
    steps = steps_of(drop_private(command))
    if not command.strip() or _runs_recall(steps):
        return []
    if failed is False and all(map(_is_read_only, steps)) and "not found" not in output:
        return [Entry(COMMAND, command, OK)]
    # Most turns need one of these at most, and a hook pays for each module.
    from recall.agents.shell.status import status_of

    output = drop_private(output)
    entry = Entry(COMMAND, _with_cd(command, steps, folder), *status_of(steps, output, failed, is_cut))
    if not any(map(_may_change, steps)):
        return [entry]
    from recall.agents.shell.effects import effects_of

    failed = True if entry.status == FAILED else failed
    effects = [effects_of(steps, index, output, failed, folder) for index in range(len(steps))]
    checked = max((index + 1 for index, step in enumerate(steps) if step.is_check), default=0)
    return [*_flattened(effects[:checked]), entry, *_flattened(effects[checked:])]


def background_failure(command: str, exit_code: object, folder: str) -> list[Entry]:
    """The entry for a command that was left running, if it has since failed. A status of 0 alone proves nothing."""
    if exit_code == 0 or exit_code in _STOPPED:
        return []
    detail = f"{IN_BACKGROUND}; exit code {exit_code}" if isinstance(exit_code, int) else IN_BACKGROUND
    ran = command_entries(command, "", True, folder)
    return [entry._replace(detail=detail) for entry in ran if entry.status == FAILED]


def has_failed(exit_code: object) -> bool | None:
    """Whether an exit code means failure; None if the client gave none."""
    return exit_code != 0 if isinstance(exit_code, int) else None


def is_check(command: str) -> bool:
    """Whether a command tests, builds or lints."""
    return any(step.is_check for step in stored_steps(command))


def is_everyday(command: str) -> bool:
    """Whether a command only looks around, moves files or uses git, and so says nothing of how a project is run."""
    return all(step.is_everyday for step in stored_steps(command))


def delegated_work(entries: list[Entry]) -> list[Entry]:
    """Return a subagent's changes and checks. Its messages and its other commands are not kept."""
    return [entry for entry in entries if entry.kind in _CHANGES or (entry.kind == COMMAND and is_check(entry.text))]


def only_reads(command: str) -> bool:
    return all(step.program != "echo" and _is_read_only(step) for step in steps_of(command))


@lru_cache(maxsize=4096)  # the handoff and the know-how ask about the same commands, many times
def stored_steps(command: str) -> list[Step]:
    """The steps of a command as the history has it: on one line, and without its here-documents."""
    return steps_of(command.replace(" ↵ ", "\n").replace("<<", "<"))


def _with_cd(command: str, steps: list[Step], folder: str) -> str:
    """Put `cd folder &&` before a command that depends on its folder. A `cd` to the project's top is dropped later."""
    folder = folder.rstrip("/\\")
    if not folder or all(step.is_everyday or joined(folder, step.folder) == step.folder for step in steps):
        return command
    is_plain = all(each.isalnum() or each in "/._-@" for each in folder)
    return f"cd {folder} && {command}" if is_plain else f'cd "{folder}" && {command}'


def _flattened(effects: list[list[Entry]]) -> list[Entry]:
    """Return the steps' entries as one list, without duplicates other than those of files."""
    entries: list[Entry] = []
    for entry in (entry for own in effects for entry in own):
        if entry not in entries or entry.kind == FILE:
            entries.append(entry)
    return entries


def _is_read_only(step: Step) -> bool:
    has_option = step.program in ("sed", "find") and any(word.startswith(_READERS_WRITING) for word in step.arguments)
    return step.program in _READERS and not has_option and not step.writes


def _may_change(step: Step) -> bool:
    if step.is_check:
        return any(mark in word for word in step.arguments for mark in _CHECKS_WRITING)
    is_look = step.program in ("git", "gh") and not step.writes and not _LOOKING.isdisjoint(step.arguments[:1])
    return not (is_look or _is_read_only(step))


def _runs_recall(steps: list[Step]) -> bool:
    """Whether the line only runs Recall, whose output must not feed back into the history.

    Another project may have a `scripts/cli.py` too, so the path has to name Recall.
    """
    others = [step for step in steps if step.program not in ("cd", "head", "tail")]
    return bool(others) and all(
        step.program == "recall"
        or (step.path.endswith("scripts/cli.py") and "recall" in f"{step.folder}/{step.path}".lower())
        for step in others
    )
