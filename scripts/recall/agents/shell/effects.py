"""The file changes and git events of each step of a command line, allowing for steps that failed or never ran."""

from __future__ import annotations

from recall.agents.entries import is_temporary
from recall.agents.shell.files import UNNAMED, changes_of
from recall.agents.shell.steps import Step, joined
from recall.base.turn import Entry

_NOT_LITERAL = frozenset("$*?{\n")
_OUTPUT_SUFFIXES = (".log", ".out", ".err", ".bak", ".orig", ".tmp", ".pyc")
_BUILT = frozenset("__pycache__ node_modules .pytest_cache .mypy_cache .venv .next .turbo dist target coverage".split())


def effects_of(steps: list[Step], index: int, output: str, failed: bool | None, folder: str) -> list[Entry]:
    """Return the entries for the step at `index`."""
    step = _without_git_options(steps[index])
    place = joined(folder, step.folder) if step.folder else folder
    is_certain = failed is False and _decides_status(steps, index)
    has_worked = is_certain or _has_worked(steps, index, output, failed)
    changes = changes_of(step, is_fed_by_check=steps[_chain_start(steps, index, "|")].is_check)
    events: list[Entry] = []
    # A commit in a throwaway folder is an experiment, unless it is pushed.
    if step.program in ("git", "gh", "glab") and (not _is_other_temp_folder(place, folder) or "To " in output):
        from recall.agents.shell.git import GitCall, git_effects

        events, by_git = git_effects(GitCall(step, steps, output, is_certain, bool(has_worked) and failed is not None))
        changes += by_git
    files = list(filter(None, (_resolved(change, place, folder) for change in changes)))
    if has_worked is None and files:
        return [*events, UNNAMED]
    return [*events, *files] if has_worked else events


def _decides_status(steps: list[Step], index: int) -> bool:
    """Whether the line can only have succeeded if this step did."""
    return all(step.then == "&&" for step in steps[index:-1]) and not (index and steps[index - 1].then == "||")


def _has_worked(steps: list[Step], index: int, output: str, failed: bool | None) -> bool | None:
    """Whether a step ran without failing; None if that cannot be told."""
    start = _chain_start(steps, index, "&&", "|")
    if any(_printed_error(step, output) for step in steps[start : index + 1]):
        return False
    if start and steps[start - 1].then == "||":
        return None
    is_last = index == len(steps) - 1
    if failed and is_last and start == index:
        return False
    is_in_doubt = is_last or not all(step.is_everyday for step in steps[start:index])
    return None if failed and is_in_doubt else True


def _printed_error(step: Step, output: str) -> bool:
    """Whether the output has an error of this step's: `rm: cannot remove 'x'`, or `bash: cd: x: No such file`."""
    marks = [f"\n{step.program}: ", f": {step.program}: ", f"\n(eval):{step.program}:"]
    marks += [f"{path}: {why}" for path in step.writes for why in ("No such file", "Permission denied")]
    return any(mark in f"\n{output}" for mark in marks)


def _chain_start(steps: list[Step], index: int, *joins: str) -> int:
    """The first of the steps that lead to the one at `index` through these operators alone."""
    while index and steps[index - 1].then in joins:
        index -= 1
    return index


def _without_git_options(step: Step) -> Step:
    """A git step without the options before its verb, and in the folder that `-C` names."""
    words, folder = step.arguments, step.folder
    if step.program != "git":
        return step
    while words and words[0].startswith("-"):
        if words[0] == "-C" and words[1:]:
            folder = joined(folder, words[1])
        words = words[2 if words[0] in ("-C", "-c") else 1 :]
    return Step(["git", *words], step.typed, folder, step.writes, step.here_document, step.then)


def _is_other_temp_folder(place: str, folder: str) -> bool:
    """Whether `place` is in a temporary folder other than the one that the session works in."""
    is_own = bool(folder) and (f"{place}/".startswith(f"{folder}/") or folder.startswith(f"{place}/"))
    return not is_own and (is_temporary(f"{place}/") or place.startswith("$(mktemp"))


def _resolved(change: Entry, place: str, folder: str) -> Entry | None:
    """Return the change with its full path, UNNAMED if that is not literal, or None for a by-product."""
    path = joined(place, change.text.removeprefix("./"))
    if _is_other_temp_folder(path.rstrip("/"), folder) and (change is UNNAMED or not _NOT_LITERAL.isdisjoint(path)):
        return None
    if change.text.startswith("/dev/") or change.text.endswith(_OUTPUT_SUFFIXES) or _BUILT & {*change.text.split("/")}:
        return None
    if change.text.rpartition("/")[2] in ("", ".", "..", "...") or not _NOT_LITERAL.isdisjoint(path):
        return UNNAMED
    return change._replace(text=path)
