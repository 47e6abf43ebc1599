"""Which program some words run, what it is run on, and what kind of program it is."""

from __future__ import annotations

from itertools import dropwhile, takewhile

_CHECKERS = frozenset(
    """
    pytest unittest tox nox mypy pyright ruff flake8 pylint jest vitest mocha playwright tsc eslint biome rspec
    rubocop phpunit phpstan golangci-lint gotestsum staticcheck ctest shellcheck pre-commit xcodebuild make
    """.split()
)
RUNNERS = frozenset(
    """
    npm pnpm yarn bun deno turbo nx go cargo mise just task rake mix mvn mvnw gradle gradlew dotnet swift bazel
    cmake zig nix stack cabal sbt flutter dart composer hatch node manage.py rails
    """.split()
)
_WRAPPERS = frozenset(
    """
    npx bunx pnpx uv uvx poetry pipenv pdm bundle coverage run exec env time timeout sudo xvfb-run export nice rtk
    if then elif else while do ! {
    """.split()
)
EVERYDAY = frozenset(
    """
    awk cat cd chmod command cp curl cut date diff done du echo fi file find for gh git grep head jq kill ln ls
    mkdir mv nl printf ps pwd rg rm rmdir sed set sleep sort stat tail tee test touch tr tree true uniq wc which xargs
    [ [[ }
    """.split()
)
CONTAINERS = ("docker", "docker-compose", "podman")
# Options whose value is the next word, which is then no program, file or branch.
_WITH_VALUE = frozenset(
    """
    --config --config-path --directory --env-file --exclude --extra --filter --from --group --ignore-path --package
    --project --push-option --python --repo --with
    """.split()
)
_SHORT_WITH_VALUE = {
    "gh": ("-R",),
    "git": ("-o",),
    "glab": ("-R",),
    "make": ("-C", "-f"),
    "touch": ("-d", "-r", "-t"),
    "truncate": ("-r", "-s"),
}
_ONLY_LISTING = frozenset({"--version", "--help", "--collect-only", "--co", "--listTests", "--list"})
_CHECK_WORDS = ("test", "build", "lint", "check", "typecheck", "type-check", "vet", "clippy", "verify", "compile", "ci")
_NO_CHECK_WORDS = frozenset("install i add remove uninstall update ls list why view info fmt format".split())
SHELLS = ("sh", "bash", "zsh")

PYTHON = "python"


def runs_check(program: str, arguments: list[str]) -> bool:
    """Whether it tests, builds or lints."""
    if program.startswith(("test", "build", "lint", "check")) and program.endswith((".sh", ".py")):
        return True
    if program in CONTAINERS and ("run" in arguments or "exec" in arguments):
        inner = list(dropwhile(lambda word: word not in _CHECKERS and word not in RUNNERS, arguments))
        return bool(inner) and runs_check(inner[0], inner[1:])
    if (program not in _CHECKERS and program not in RUNNERS) or not _ONLY_LISTING.isdisjoint(arguments):
        return False
    first, operands = "".join(arguments[:1]), operands_of(program, arguments)
    if first in _NO_CHECK_WORDS or (program, first) == ("npm", "ci"):
        return "--check" in arguments
    if program == "make":
        targets = [word for word in operands if "=" not in word and not word.isdecimal()]
        return not targets or "all" in targets or any(map(_names_check, targets))
    return program in _CHECKERS or "--test" in arguments or any(map(_names_check, operands[:3]))


def detaches_check(program: str, arguments: list[str]) -> bool:
    """Whether it only starts a check, as `docker run -d` does, so that its exit status is not the check's."""
    if program not in (*CONTAINERS, "setsid", "screen", "tmux"):
        return False
    words = " ".join(arguments).split()
    before = list(takewhile(lambda word: name_of(word) not in _CHECKERS and word not in RUNNERS, words))
    options = (word for word in before if word.startswith("-"))
    is_detached = any(word.startswith("--detach") if "--" in word else "d" in word for word in options)
    return before != words and (is_detached or program == "setsid" or words[-1].endswith("&"))


def from_program(words: list[str]) -> list[str]:
    """Return the program and its arguments, without the variables and wrappers, such as `uv run`, before it."""
    for index, word in enumerate(words):
        if index and words[index - 1] in _WITH_VALUE:
            continue
        name, rest = name_of(word), words[index + 1 :]
        if name.rstrip("0123456789.") in (PYTHON, "py"):
            if not rest or rest[0] in ("-", "-c"):
                return [PYTHON, *rest]
        elif name in SHELLS and rest and not rest[0].startswith("-"):
            continue
        elif name and name not in _WRAPPERS and "=" not in word and word[0] not in "-0123456789":
            return [word, *rest]
    return [""]


def operands_of(program: str, arguments: list[str]) -> list[str]:
    short = _SHORT_WITH_VALUE.get(program, ())
    return [
        word
        for before, word in zip(["", *arguments], arguments)
        if not word.startswith("-") and before not in _WITH_VALUE and before not in short
    ]


def name_of(path: str) -> str:
    return path.replace("\\", "/").rpartition("/")[2]


def check_words(words: list[str]) -> set[str]:
    """The kinds of check that they name, such as "test" in `test:ci`."""
    return {part for word in words for part in word.replace("-", ":").replace("_", ":").split(":")} & {*_CHECK_WORDS}


def _names_check(word: str) -> bool:
    return word in _CHECKERS or bool(check_words([word]))
