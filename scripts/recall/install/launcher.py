"""The launcher: one stable address, on every machine, for a Recall that moves with each update.

Generated project files are committed, so they name the launcher and never a copy of Recall. Every session start points
it at the copy that is running. Hooks import this module.
"""

from __future__ import annotations

import json
import os
import sys

from recall import RESOURCES
from recall.agents.launch_command import FILE_NAME, path
from recall.base import files
from recall.install.launch import find_copy, read_copies

_KEPT_COPIES = 4  # a plugin in each of two clients, a package and a checkout


def point_here() -> None:
    package = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
    is_wheel = files.is_inside(RESOURCES, package)  # then it has an environment of its own, perhaps with numpy
    this = (os.path.dirname(package), sys.executable if is_wheel else "")
    copies = [this, *(copy for copy in read_copies(os.path.dirname(path())) if copy[0] != this[0])][:_KEPT_COPIES]
    contents = {
        "copies.json": json.dumps(copies).encode(),
        FILE_NAME: files.read(os.path.join(package, "install", FILE_NAME)),
    }
    for name, content in contents.items():
        if files.read(path(name)) != content:
            files.make_folder(os.path.dirname(path()))
            files.replace(path(name), content)


def leads_somewhere() -> bool:
    return os.path.isfile(path()) and bool(find_copy(os.path.dirname(path()))[0])
