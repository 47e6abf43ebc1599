"""Keeping a store, and Recall's folder in git's, out of builds and deployments.

An ignore file that is missing is made, and hidden from git. One of the user's gains lines, which come back if git takes
them out, but not if the user does. Docker's untracked `Dockerfile.dockerignore` would be no better: only some builders
read it, and they then pass over whatever the user adds to `.dockerignore`.
"""

import os
import re
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple
from zlib import crc32

from recall.base import files
from recall.base.file_lock import FileLock
from recall.git import exclude
from recall.git.checkout import find_checkout, linked_worktrees
from recall.store.builders import Builder, in_use

QUICK, THOROUGH = 100, 3000  # folders to look through for a Dockerfile
_MADE = b"# Recall made this file (%08x). Git does not see it until you change it.\n"
_COMMENT_TEXT = "# Keeps Recall's memory out of builds."
_COMMENT = f"{_COMMENT_TEXT}\n".encode()
_HIDING = b"\n# Made by Recall, and hidden until it is changed.\n/%s\n"
_MOVES_FILES = r"\s*git\s+(?:pull|merge|rebase|checkout|switch)\b(?:[^;&|\n]|2>&1)*"  # and runs nothing else
_GIT_AT_WORK = ("rebase-merge", "rebase-apply", "BISECT_LOG")


class Leak(NamedTuple):
    """A builder that would ship the memory."""

    builder: Builder
    file: str  # that could stop it
    folders: tuple[str, ...]  # what it would ship, as patterns
    by_hand: str = ""  # what the user has to do, if Recall cannot


class IgnoreFiles:
    """Those of one project. `coming` are files that are about to be written, and `command` is about to be run."""

    def __init__(
        self, root: str, store: str, most_folders: int = THOROUGH, coming: Sequence[str] = (), command: str = ""
    ) -> None:
        self._root, self._store, self._command = root, store, command
        self._checkout = find_checkout(root)
        self._is_git_coming = bool(command and re.fullmatch(_MOVES_FILES, command))
        self._in_git = os.path.join(self._checkout.common_dir if self._checkout else f"{root}{os.sep}.git", "recall")
        self._own_folder = self._in_git if self._checkout else store
        self._record = os.path.join(self._own_folder, ".builds")  # a line for each line added and each notice given
        self._used: list[tuple[str, Builder, str]] = []
        folder = store if os.path.isdir(store) or os.path.isdir(self._in_git) else root
        while folder != root and files.is_inside(folder, root):  # each folder above the store can be shipped
            folder = os.path.dirname(folder)
            if os.path.isdir(folder):
                found = in_use(folder, coming, command, 1 if files.holds_home(folder) else most_folders)
                self._used += [(folder, builder, file) for builder, file in found]

    def leaks(self) -> Iterator[Leak]:
        for folder, builder, file in self._used:
            private = [self._store, self._in_git] if builder.takes_git else [self._store]
            names = [_as_pattern(path, folder) for path in private if files.is_inside(path, folder)]
            data = _read(file)
            if shipped := tuple(name for name in names if not _leaves_out(builder, file, data, name)):
                yield Leak(builder, file, shipped, self._by_hand(builder, file, shipped))

    def update(self) -> None:
        """Stop every leak, but for those whose lines the user has taken out, or git has for a while."""
        if self._is_git_coming:
            self._make_way()
            return
        for _, builder, file in self._used:
            if builder.ignore_file and os.path.lexists(file):
                self._renew(builder, file)
        for leak in self.leaks():
            if not leak.by_hand and (not self._was_undone(leak) or self._comes_back(leak)):
                self.stop(leak)

    def stop(self, leak: Leak) -> None:
        files.make_folder(self._own_folder)
        with FileLock(f"{self._record}.lock"):
            if leak not in self.leaks():
                return  # a hook that ran beside this one was first
            lines = "".join(f"{_line(leak.builder, leak.file, folder)}\n" for folder in leak.folders).encode()
            data = _read(leak.file)
            if not os.path.exists(leak.file) or _is_made(data):
                self._hide(leak.file, True)
                _make(leak.builder, leak.file, lines)
                return
            from recall.git import tracking

            name = self._name(leak.file)
            was_clean = self._checkout and tracking.is_unchanged(self._root, name)
            addition = (b"\n" if data.endswith(b"\n") else b"\n\n" if data else b"") + _COMMENT + lines
            files.append(leak.file, addition.replace(b"\n", b"\r\n") if b"\r\n" in data else addition)
            facts = self._facts() - {f"told {name}", f"warned {name}", f"declined {name}"}
            facts |= {_only_change(leak.file, name)} if was_clean else set()
            self._save(facts | {f"changed {name}", *(f"added {name} {folder}" for folder in leak.folders)})

    def take_notices(self) -> list[str]:
        """What the user has yet to be told. Each is given once."""
        if self._is_git_coming:
            return []
        facts, notices, leaks = self._facts(), {}, list(self.leaks())
        for _, builder, file in self._used:
            if f"changed {(name := self._name(file))}" in facts:
                notices[f"told {name}"] = (
                    f"{name} has new lines, which keep the memory out of what {builder.name} ships. "
                    "Commit them, or they will stop a pull or checkout that changes the file."
                )
        for leak in leaks:
            remedy = leak.by_hand or "If you did not mean that, run `recall doctor --fix`."
            notices[f"warned {self._name(leak.file)}"] = f"{self.describe(leak)}. {remedy}"
        untold = {fact: notice for fact, notice in notices.items() if fact not in facts}
        # What has been put right is news again if it goes wrong again.
        mended = {self._name(file) for _, _, file in self._used} - {self._name(leak.file) for leak in leaks}
        past = {f"{fact} {name}" for fact in ("warned", "declined") for name in mended}
        if untold or facts & past:
            self._save(facts - past | untold.keys())
        return list(untold.values())

    def describe(self, leak: Leak) -> str:
        verb = "no longer keeps" if self._was_undone(leak) else "does not keep"
        return f"{self._name(leak.file)} {verb} {' and '.join(leak.folders)} out of what {leak.builder.name} ships"

    def made(self) -> list[str]:
        return [file for _, _, file in self._used if _is_made(_read(file))]

    def _by_hand(self, builder: Builder, file: str, folders: Sequence[str]) -> str:
        lines = [builder.line.format(folder) for folder in folders]
        if not builder.ignore_file:
            return f"In that file, {', and '.join(lines)}."
        real = os.path.realpath(file)
        is_in_project = files.is_inside(real, self._root) and ".git" not in real[len(self._root) :].split(os.sep)
        # A clone can bring a link, and through one Recall would write to any of the user's files.
        if os.path.lexists(file) and not (os.path.isfile(real) and is_in_project and os.access(real, os.W_OK)):
            return f"Recall cannot write to it, so add: {', '.join(lines)}".replace("\n", ", ")
        return "Save it as UTF-8: nothing else is understood." if b"\0" in _read(file) else ""

    def _was_undone(self, leak: Leak) -> bool:
        """Not if the lines are still there, and only overruled by a later one."""
        data, facts = _read(leak.file), self._facts()
        return (os.path.exists(leak.file) and not _is_made(data)) and any(
            f"added {self._name(leak.file)} {folder}" in facts and not _has_line(leak.builder, leak.file, data, folder)
            for folder in leak.folders
        )

    def _comes_back(self, leak: Leak) -> bool:
        """Whether git took the lines out, and is done. Until then they would stop its `stash pop` or its rebase."""
        name = self._name(leak.file)
        if not self._checkout or f"declined {name}" in self._facts():
            return False
        from recall.git import refs, tracking

        real = os.path.realpath(leak.file)
        if not tracking.is_as_git_wrote_it(self._root, real) or tracking.has_held(self._root, real, _COMMENT_TEXT):
            self._save(self._facts() | {f"declined {name}"})  # by an edit, or by a commit
            return False
        if leak.builder.command and re.search(leak.builder.command, self._command):
            return True
        is_at_work = any(os.path.exists(os.path.join(self._checkout.git_dir, each)) for each in _GIT_AT_WORK)
        is_at_work = is_at_work or refs.exists(self._checkout, "MERGE_AUTOSTASH")
        return not is_at_work and not tracking.is_stashed(self._root, real)

    def _make_way(self) -> None:
        """Take out lines that are a file's only change, or they might stop git. The next hook brings them back."""
        for _, _, file in self._used:
            if _only_change(file, self._name(file)) in self._facts():
                from recall.git import tracking

                tracking.restore(self._root, file)

    def _renew(self, builder: Builder, file: str) -> None:
        """Recall's own file follows the project. Once it is the user's, git must see it."""
        data, checkout = _read(file), self._checkout
        tops = linked_worktrees(checkout) if checkout and checkout.main_top == self._root else []
        # What hides it here hides that name in every worktree.
        twins = [path for top in tops if os.path.exists(path := os.path.join(top, self._name(file)))]
        self._hide(file, all(_is_made(_read(path)) for path in (file, *twins)))
        if _is_made(data):
            _make(builder, file)

    def _hide(self, file: str, is_hidden: bool) -> None:
        if self._checkout:
            path = exclude.path_in(self._checkout.common_dir)
            rule, rules = _HIDING % os.fsencode(_as_pattern(file, self._root)), files.read(path)
            if is_hidden != (rule in rules):
                files.make_folder(os.path.dirname(path))
                files.replace(path, rules + rule if is_hidden else rules.replace(rule, b""), mode=0o666)

    def _name(self, file: str) -> str:
        return os.path.relpath(file, self._root).replace(os.sep, "/")

    def _facts(self) -> set[str]:
        return set(files.decode_path(files.read(self._record)).splitlines())

    def _save(self, facts: set[str]) -> None:
        files.make_folder(self._own_folder)
        files.replace(self._record, os.fsencode("\n".join(sorted(facts))))


def _make(builder: Builder, file: str, new_lines: bytes = b"") -> None:
    has_gitignore = builder.reads_gitignore and os.path.isfile(os.path.join(os.path.dirname(file), ".gitignore"))
    defaults = [*builder.defaults, builder.reads_gitignore] if has_gitignore else builder.defaults
    data = _read(file)
    body = "\n".join([*defaults, ""]).encode() + _COMMENT + data.partition(_COMMENT)[2] + new_lines
    if (content := _MADE % crc32(body) + body) != data:
        files.replace(file, content, mode=0o666)


def _only_change(file: str, name: str) -> str:
    """The fact that the file, as it is now, differs from git's by Recall's lines alone."""
    return f"only-change {name} {crc32(_read(file))}"


def _is_made(data: bytes) -> bool:
    """Whether Recall made the file, and nobody has changed it."""
    return data.startswith(_MADE % crc32(data.partition(b"\n")[2]))


def _read(file: str) -> bytes:
    return files.read(file) if os.path.isfile(file) else b""


def _as_pattern(path: str, folder: str) -> str:
    """Each tool has its own way to escape a character, but "?" stands for any in all of them."""
    relative = os.path.relpath(path, folder).replace(os.sep, "/")
    return "".join(each if each.isalnum() or each in "./-_" else "?" for each in relative)


def _line(builder: Builder, file: str, folder: str) -> str:
    """In a `.gitignore` that serves a builder too, the folder itself stays visible, or it could not be shared."""
    return ("/{}/*" if os.path.realpath(file).endswith(".gitignore") else builder.line).format(folder)


def _has_line(builder: Builder, file: str, data: bytes, folder: str) -> bool:
    return _line(builder, file, folder).split("\n")[-1] in map(str.strip, files.skim(data).split("\n"))


def _leaves_out(builder: Builder, file: str, data: bytes, folder: str) -> bool:
    """When in doubt, it does not."""
    if not builder.ignore_file:
        sign, top = r"!\S*" if "!" in builder.line else "", folder.partition("/")[0]
        return bool(re.search(rf"{sign}(?:{re.escape(folder)}|{re.escape(top)}/\*)", files.skim(data)))
    if not builder.has_git_syntax:
        later = files.skim(data).rpartition(_line(builder, file, folder))[2]
        is_overruled = builder.ignore_file in builder.signs and re.search(builder.holding, later, re.MULTILINE)
        return _has_line(builder, file, data, folder) and not is_overruled
    is_out, names = False, folder.split("/")
    for line in map(str.strip, data.decode("utf-8", "replace").splitlines()):
        pattern = line.removeprefix("!").removeprefix("./").strip("/")
        if line.startswith("!"):
            is_anywhere = pattern.startswith("**") or (pattern.startswith("*") and "/" not in pattern)
            is_out &= not (is_anywhere or all(map(fnmatchcase, names, pattern.split("/"))))
        elif pattern and not line.startswith("#"):
            parts = pattern.removeprefix("**/").removesuffix("/**").removesuffix("/*").split("/")
            is_out |= len(parts) <= len(names) and all(map(fnmatchcase, names, parts))
    return is_out
