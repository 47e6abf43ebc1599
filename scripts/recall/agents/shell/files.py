"""The files that one step of a command line changes, going by its words."""

from __future__ import annotations

from recall.agents.codex import patched_files
from recall.agents.entries import changed_file
from recall.agents.shell.programs import PYTHON, RUNNERS
from recall.agents.shell.steps import Step
from recall.base.turn import UNNAMED_CHANGES, Entry

UNNAMED = Entry(UNNAMED_CHANGES)

_ALWAYS_FORMAT = ("black", "isort", "rustfmt")
_FIXING = frozenset({"--fix", "--write", "--in-place", "--apply", "--autocorrect"})
_FORMAT_WITH_W = ("gofmt", "goimports", "gofumpt", "prettier", "shfmt")
_ONLY_LOOKING = frozenset({"--check", "--diff", "--dry-run", "--help", "--version"})
_REWRITING = frozenset("fmt format fix gen generate codegen codemod tidy bump rename rewrite update upgrade".split())
_PACKAGING = ("add", "remove", "uninstall", "get")
_EDITING = frozenset({"sed", "perl", "rm", "mv", "-delete", *_ALWAYS_FORMAT, *_FORMAT_WITH_W})
_REGENERATING = frozenset({"makemigrations", "--snapshot-update", "--update-snapshots", "--updateSnapshot", "-update"})
_WRITING_CMDLETS = ("Set-Content", "Add-Content", "Out-File", "Remove-Item", "Move-Item", "Copy-Item", "Rename-Item")
_SCRIPT_SUFFIXES = (".py", ".sh", ".js", ".mjs", ".ts", ".rb")
_WRITING_CALLS = ("write", "unlink", "rename", "remove(", "shutil.", "dump(")


def changes_of(step: Step, *, is_fed_by_check: bool) -> list[Entry]:
    """Return the files that a step changes. A file that only receives a check's output does not count."""
    written = [*step.writes, *(step.operands if step.program == "tee" else ())]
    return [*([] if is_fed_by_check else map(changed_file, written)), *_by_program(step)]


def moved(paths: list[str], *, is_copy: bool = False) -> list[Entry]:
    if len(paths) < 2:
        return []
    *sources, target = paths
    names = [source.rstrip("/").rpartition("/")[2] for source in sources]
    is_folder = target.endswith(("/", ".")) or len(sources) > 1 or (is_file_name(names[0]) and not is_file_name(target))
    targets = [f"{target.rstrip('/')}/{name}" for name in names] if is_folder else [target]
    return [*([] if is_copy else removed(sources)), *map(changed_file, targets)]


def removed(paths: list[str]) -> list[Entry]:
    return [changed_file(path.rstrip("/"), deleted=True) for path in paths]


def is_file_name(word: str) -> bool:
    """Whether a word that may also be a folder, a branch or an option's value ends as a file's name does."""
    _, dot, suffix = word.rpartition("/")[2].rpartition(".")
    return suffix[:1].isalpha() if dot else suffix.endswith("file") or suffix in ("LICENSE", "README")


def _by_program(step: Step) -> list[Entry]:
    program, operands = step.program, step.operands
    if program == "rm":
        return removed(operands)
    if program in ("mv", "cp"):
        return [UNNAMED] if "-t" in step.arguments else moved(operands, is_copy=program == "cp")
    if program in ("touch", "truncate"):
        return list(map(changed_file, operands))
    if program == "curl":
        return [changed_file(path) for option, path in zip(step.arguments, step.arguments[1:]) if _names_output(option)]
    if _writes_unnamed(step):
        return [UNNAMED]
    if program in ("sed", "gsed", "perl"):
        return _edited_in_place(step)
    if program in ("find", "xargs"):
        is_editing = not _EDITING.isdisjoint(step.arguments) and not {"__pycache__", "*.pyc", "-n"} & {*step.arguments}
        return [UNNAMED] if is_editing else []
    if program == "apply_patch":
        patch = "\n".join([step.here_document, *operands])
        return [changed_file(path, deleted=is_deleted) for path, is_deleted in patched_files(patch)]
    if program == PYTHON or (program in ("node", "ruby", "bun") and (step.here_document or "-e" in step.arguments)):
        return _by_script(step)
    return [] if step.is_everyday or not _ONLY_LOOKING.isdisjoint(step.arguments) else _by_tool(step)


def _names_output(option: str) -> bool:
    return option == "--output" or (option[:1] == "-" and option[1:].isalpha() and option.endswith("o"))


def _writes_unnamed(step: Step) -> bool:
    """Whether it unpacks or copies a tree, adds a dependency, or rewrites snapshots or migrations."""
    program, first = step.program, "".join(step.arguments[:1])
    if program == "tar":
        return first == "--extract" or ("x" in first and not first.startswith("--"))
    if program in ("unzip", "rsync"):
        return {"-l", "-p", "-n", "--dry-run"}.isdisjoint(step.arguments)
    if program in ("npm", "pnpm", "bun") and first in ("install", "i"):
        return len(step.operands) > 1 and {"-g", "--global", "--no-save"}.isdisjoint(step.arguments)
    return program in _WRITING_CMDLETS or (not step.is_everyday and not _REGENERATING.isdisjoint(step.arguments))


def _edited_in_place(step: Step) -> list[Entry]:
    is_in_place, has_script, paths = False, False, []
    words = iter(step.arguments)
    for word in words:
        if word.startswith("-"):
            letters = "" if word.startswith(("--", "-M")) else word.partition(".")[0]
            is_in_place = is_in_place or "i" in letters or word.startswith("--in-place")
            if letters.endswith(("e", "f")) or word == "--expression":
                has_script = next(words, None) is not None
        elif word not in ("", ".bak"):  # the backup suffix that BSD's sed asks for
            paths.append(word)
    return list(map(changed_file, paths if has_script else paths[1:])) if is_in_place else []


def _by_script(step: Step) -> list[Entry]:
    source = step.here_document or "".join(step.operands[:1])
    if not any(call in source.replace("stdout.write", "").replace("stderr.write", "") for call in _WRITING_CALLS):
        return []
    if step.program != PYTHON:
        return [UNNAMED]
    from recall.agents.shell.python_script import written_paths

    return list(map(changed_file, written_paths(source)))


def _by_tool(step: Step) -> list[Entry]:
    """Formatters, fixers, generators and package managers."""
    program, operands = step.program, step.operands
    is_formatter = (
        program in _ALWAYS_FORMAT
        or (program in _FORMAT_WITH_W and "-w" in step.arguments)
        or not _FIXING.isdisjoint(step.arguments)
        or (program == "ruff" and operands[:1] == ["format"])
    )
    if is_formatter:
        paths = [word for word in operands if word not in ("check", "format", "run")]
        return [changed_file(path) if is_file_name(path) else UNNAMED for path in paths] or [UNNAMED]
    names = [program] if program.endswith(_SCRIPT_SUFFIXES) else []
    names += operands[:2] if (program in RUNNERS or program in ("make", "prisma", "buf")) else []
    parts = {part for name in names for part in name.translate(str.maketrans(":-_./", "     ")).split()}
    is_packaging = program in _PACKAGING or (program in RUNNERS and any(word in _PACKAGING for word in operands[:1]))
    is_rewriting = not parts.isdisjoint(_REWRITING) and parts.isdisjoint(("check", "test"))
    return [UNNAMED] if is_rewriting or is_packaging or program == "patch" else []
