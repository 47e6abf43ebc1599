"""Making a store's folders, and the files that keep git, builders and formatters away from it."""

from __future__ import annotations

import os
from contextlib import suppress

from recall.base import files
from recall.base.errors import RecallError
from recall.git import exclude
from recall.store.ignore_files import IgnoreFiles

IGNORE_EVERYTHING = b"# Recall's memory stays on this machine until you run `recall share`.\n*\n"

# Formatters would rewrite recorded words: `__init__.py` is bold text to them. Prettier asks no JSON file for its
# pragma, so it is told that everything here is Markdown.
FORMATTER_SETTINGS = {
    ".prettierrc": b'{ "requirePragma": true, "overrides": [{ "files": "*", "options": { "parser": "markdown" } }] }\n',
    ".markdownlint.json": b'{ "default": false }\n',
}

_UNSEALED = ("import-offered", "index.sqlite", "log", "mark", "notes-shown", "usage", "usage.old")


def make_store(root: str, store: str) -> None:
    if not os.path.isdir(root):
        raise RecallError(f"{root} no longer exists", "Run Recall in a folder that does.")
    files.make_folder(store)
    add_files(store, {".gitignore": IGNORE_EVERYTHING, **FORMATTER_SETTINGS})
    with suppress(OSError, RecallError):  # as in an agent's sandbox; the next hook makes up for it
        IgnoreFiles(root, store).update()


def add_files(folder: str, contents: dict[str, bytes]) -> None:
    for name, content in contents.items():
        if not os.path.exists(os.path.join(folder, name)):
            files.replace(os.path.join(folder, name), content)


def hide_on_every_branch(common_dir: str, relative_store: str) -> None:
    """A shared store's `.gitignore` goes when an older branch is checked out. While it is there, it overrules this."""
    if b"\n" not in (rule := exclude.rule_for(relative_store)):
        exclude.add(exclude.path_in(common_dir), b"# Recall's memory, but for what `recall share` lets through.", rule)


def move_file(name: str, old: str, new: str) -> None:
    """From one folder to another, if it is there."""
    if content := files.read(os.path.join(old, name)):
        add_files(new, {name: content})
        files.remove(os.path.join(old, name))


def move_folder(name: str, old: str, new: str) -> None:
    """Likewise."""
    if os.path.isdir(os.path.join(old, name)):
        import shutil

        shutil.move(os.path.join(old, name), os.path.join(new, name))


def move_sealed(old: str, new: str) -> None:
    """Move the files of a cache or state folder that can be trusted, and delete the rest. Needs the store's lock."""
    if not os.path.isdir(old):
        return
    import shutil

    files.make_folder(new)
    for name in os.listdir(old):
        source, target = os.path.join(old, name), os.path.join(new, name)
        if os.path.isdir(source):
            move_sealed(source, target)
        elif os.path.exists(target) or not os.path.isfile(source):
            continue
        elif name in _UNSEALED:
            shutil.move(source, target)
        elif body := files.read_sealed(source):
            files.write_sealed(target, body)
    shutil.rmtree(old, ignore_errors=True)
