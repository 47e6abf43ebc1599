"""Starts whichever copy of Recall this user has. Recall writes this file, and projects' hooks name it.

    launch.py hook        answer an agent's hook
    launch.py COMMAND...  the `recall` command

It may be run by `python -c`, which puts the project's folder on the path. So it imports nothing that is not loaded
already, not even `__future__`, until that is undone.
"""

import os
import sys


def read_copies(home: str) -> "list[tuple[str, str]]":
    """Each folder that has held the package, latest first, with the interpreter that it was installed for, if any."""
    import json

    try:
        with open(os.path.join(home, "copies.json"), "rb") as stream:
            return [(str(folder), str(python)) for folder, python in json.load(stream)]
    except (OSError, ValueError, TypeError):
        return []


def find_copy(home: str) -> "tuple[str, str]":
    for folder, python in read_copies(home):
        found = folder if holds_recall(folder) else updated_plugin(folder)
        if found:
            return found, python
    return "", ""


def holds_recall(folder: str) -> bool:
    return os.path.isfile(os.path.join(folder, "recall", "__init__.py"))


def updated_plugin(folder: str) -> str:
    """A plugin lives in a folder named for its version, and an update replaces that with another beside it."""
    plugin, scripts = os.path.split(folder)
    parent, name = os.path.split(plugin)
    if not version_of(name) or not os.path.isdir(parent):
        return ""
    versions = sorted(filter(version_of, os.listdir(parent)), key=version_of, reverse=True)
    return next(filter(holds_recall, (os.path.join(parent, version, scripts) for version in versions)), "")


def version_of(name: str) -> "list[int]":
    numbers = name.partition("-")[0].split(".")
    return [int(number) for number in numbers] if len(numbers) == 3 and all(map(str.isdecimal, numbers)) else []


def launch() -> int:
    sys.path[:] = filter(None, sys.path)
    is_hook = sys.argv[1:] == ["hook"]
    folder, python = find_copy(os.path.dirname(__file__))
    if not folder:
        if not is_hook:
            sys.exit("Recall has been moved or removed. Run `recall install` from where it is now.")
        return 0
    if not os.environ.pop("RECALL_RELAUNCHED", "") and python != sys.executable and os.path.isfile(python):
        return relaunch(python)
    if sys.version_info < (3, 9):  # noqa: UP036 - failing here lets a hook try the next interpreter
        sys.exit("Recall needs Python 3.9 or later.")
    if folder not in sys.path:
        sys.path.insert(0, folder)
    return int(__import__("recall.hooks.main" if is_hook else "recall.cli.main", fromlist=["main"]).main())


def relaunch(python: str) -> int:
    os.environ["RECALL_RELAUNCHED"] = "1"  # an interpreter may know itself by another path
    command = [python, __file__, *sys.argv[1:]]
    if sys.platform != "win32":
        os.execv(python, command)
    import subprocess

    return subprocess.call(command)


if __name__ == "__main__":
    sys.exit(launch())
