"""A client that `recall install` can connect: what it needs, and how to tell that the user has it."""

from __future__ import annotations

import os
import shutil
import sys
from collections.abc import Callable
from typing import NamedTuple, Protocol

from recall.agents import launch_command
from recall.agents.config_files import Part
from recall.agents.instruction_files import Instructions

MCP_PURPOSE = "the MCP server, for search"


class Site(NamedTuple):
    """Where Recall is being installed."""

    root: str  # the top of the working tree
    context_file: str  # relative to `root`, with forward slashes

    @property
    def is_home(self) -> bool:
        """In the home folder, a project's configuration files are the user's own, and would connect every project."""
        return self.root == os.path.realpath(os.path.expanduser("~"))


class Client(NamedTuple):
    flag: str
    title: str
    parts: Callable[[Site], list[Part]]  # the first is the one without which nothing happens
    programs: tuple[str, ...]
    user_folder: Callable[[], str]  # it may begin with "~"
    next_step: str
    is_per_project: bool = True
    has_plugin: Callable[[], bool] | None = None  # whether it has Recall as a plugin, for every project
    # For a client that runs only the hooks that its user has approved: whether they are, and else what to do.
    is_approved: Callable[[Site], bool] | None = None
    how_to_approve: str = ""

    def is_present(self) -> bool:
        return any(map(shutil.which, self.programs)) or os.path.isdir(os.path.expanduser(self.user_folder()))


class Setup(Protocol):
    """An agent's `setup` module."""

    CLIENT: Client

    def instructions(self, top: str) -> Instructions: ...


def mcp_server(*options: str) -> dict[str, object]:
    """A client starts a server without a shell, so there is no trying one interpreter after another."""
    names = ("python3", "python", "py")
    # On Windows, `python3` and often `python` only open the Store.
    python = next(filter(shutil.which, reversed(names) if sys.platform == "win32" else names), "python3")
    return {"command": python, "args": ["-c", launch_command.BOOTSTRAP, "mcp", *options]}
