"""A command line as the programs that it runs."""

from __future__ import annotations

from collections.abc import Sequence

from recall.agents.shell.programs import EVERYDAY, SHELLS, from_program, name_of, operands_of, runs_check
from recall.agents.shell.words import HERE_DOCUMENT, Scanner

_NO_FILES = ("", "/dev/null", "NUL", "nul", "$null")
_JOINS_LIKE = {"\n": ";", "(": ";", ")": ";", "|&": "|"}
_MAX_CHARS = 200_000
_MAX_STEPS = 200
_MAX_VARIABLE_CHARS = 1000  # or `a=$a$a`, repeated, would fill the memory


class Step:
    """One program of a command line."""

    def __init__(
        self, words: list[str], typed: list[str], folder: str, writes: list[str], here_document: str, then: str
    ) -> None:
        self.typed = typed  # all its words as they were written
        self.path, *self.arguments = from_program(words)
        self.wrappers = words[: -1 - len(self.arguments)]
        self.program = name_of(self.path)
        self.operands = operands_of(self.program, self.arguments)
        self.folder = folder  # where `cd` has led: absolute, or relative to where the line began
        self.writes = writes  # where its output is redirected
        self.here_document = here_document
        self.then = then  # what joins it to the next step: "&&", "||", "|", "&" or ";"
        self.is_check = runs_check(self.program, self.arguments)

    @property
    def is_everyday(self) -> bool:
        return not self.program or self.program in EVERYDAY or "git" in self.arguments[:1]


def steps_of(line: str) -> list[Step]:
    steps: list[Step] = []
    variables: dict[str, str] = {}
    folders = [""]  # one for each subshell that is open
    words: list[str] = []
    typed: list[str] = []
    writes: list[str] = []
    here_document = ""
    scanner = Scanner(f"{line[:_MAX_CHARS]}\n", variables)
    for operator, word in scanner.tokens():
        if not operator:
            words.append(word)
            typed.append(scanner.typed)
        elif operator == HERE_DOCUMENT:
            here_document = word
        elif ">" in operator:
            is_comparison = "[[" in words and "]]" not in words
            if word not in _NO_FILES and operator != ">&" and not is_comparison:
                writes.append(word)
        elif operator != "<":
            then = _JOINS_LIKE.get(operator, operator)
            if words or writes:
                step = Step(words, typed, folders[-1], writes, here_document, then)
                steps += _in_shell(step) or [step]
                folders[-1] = _folder_after(step)
                variables.update(_assigned(step, words))
            elif steps and operator in ("&&", "||", "|", "&") and steps[-1].then != "&":  # after a subshell
                steps[-1].then = then
            if operator == "(":
                folders.append(folders[-1])
            elif operator == ")" and folders[1:]:
                folders.pop()
            words, typed, writes, here_document = [], [], [], ""
        if len(steps) >= _MAX_STEPS:
            break
    return steps


def main_steps(steps: list[Step]) -> list[int]:
    """The indices of the steps that a line is run for: its checks, or else its other real work, or else its last."""
    places = range(len(steps))
    return (
        [index for index in places if steps[index].is_check]
        or [index for index in places if not steps[index].is_everyday or steps[index].program in ("git", "gh")]
        or list(places[-1:])
    )


def joined(folder: str, path: str) -> str:
    """`path` as seen from `folder`. Both may be from another system, so `os.path` cannot join them."""
    if not folder or path.startswith(("/", "\\", "~", "$")) or path[1:2] == ":":
        return path
    separator = "\\" if "\\" in folder else "/"
    parts = folder.rstrip(separator).split(separator)
    for part in path.replace("\\", "/").split("/"):
        if part == ".." and len(parts) > 1 and parts[-1] != "..":
            parts.pop()
        elif part not in ("", "."):
            parts.append(part)
    return separator.join(parts)


def _assigned(step: Step, words: list[str]) -> list[tuple[str, str]]:
    """The name and value of each variable that a step without a program sets."""
    return [] if step.program else [word.partition("=")[::2] for word in words if len(word) < _MAX_VARIABLE_CHARS]


def _folder_after(step: Step) -> str:
    if step.program not in ("cd", "pushd", "popd"):
        return step.folder
    return joined(step.folder, step.operands[0] if step.operands else "$OLDPWD")


def _in_shell(step: Step) -> Sequence[Step]:
    """The steps of `bash -c '…'`."""
    if step.program not in SHELLS or len(step.arguments) < 2 or step.arguments[0] not in ("-c", "-lc"):
        return ()
    inner = steps_of(step.arguments[1])
    for each in inner:
        each.folder = joined(step.folder, each.folder) if each.folder else step.folder
    if inner:
        inner[-1].then = "&" if inner[-1].then == "&" else step.then
        inner[-1].writes += step.writes
    return inner
