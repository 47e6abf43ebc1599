"""What a client tells a hook, a command or an MCP server that it starts. Each agent's `TRAITS` say where to look."""

from __future__ import annotations

import os
from collections.abc import Iterable
from typing import Any

from recall.agents import all_traits
from recall.agents.json_rows import first_text, object_at
from recall.base.drives import native
from recall.base.files import holds_home, is_inside
from recall.git.checkout import find_checkout


def launch_folder() -> str:
    """Where the client was launched; empty if it does not say."""
    return native(_first_set(traits.folder_variable for traits in all_traits()))


def launch_session() -> str:
    """The session that the client was in when it started this process; empty if it does not say."""
    return _first_set(traits.session_variable for traits in all_traits())


def terminal() -> str:
    """An id of the running client, which all its sessions share; empty if it does not say."""
    return _first_set(traits.process_variable for traits in all_traits())


def recording_folder(cwd: str) -> str:
    """The folder that the client's hooks go by. Its status line runs in `cwd`, which follows the agent's `cd`."""
    launched_in = launch_folder()
    return cwd if not launched_in or has_moved(launched_in, cwd) else launched_in


def has_moved(launched_in: str, current: str, *, by_user: bool = False) -> bool:
    """Whether a session has gone on to another project. One nested in the first counts only if the user chose it."""
    if current == launched_in or not os.path.isabs(current) or not os.path.isdir(current):
        return False
    here, there = find_checkout(os.path.realpath(current)), find_checkout(os.path.realpath(launched_in))
    if not here or (there and here.common_dir == there.common_dir):
        return False
    top = there.top if there else os.path.realpath(launched_in)
    return by_user if is_inside(os.path.realpath(current), top) else not holds_home(here.top)


def workspaces(meta: dict[str, Any]) -> list[str] | None:
    """The repositories that the `_meta` of an MCP call names; None from a client that never names any."""
    keys = filter(None, (traits.workspaces_key for traits in all_traits()))
    return next((list(object_at(object_at(meta, key), "workspaces")) for key in keys if key in meta), None)


def calling_session(meta: dict[str, Any]) -> str:
    """The session that the `_meta` of an MCP call names; empty if it names none."""
    return first_text(meta, *(traits.session_key for traits in all_traits() if traits.session_key))


def runs_readers_unasked(meta: dict[str, Any]) -> bool:
    """Whether an MCP call comes from a client that never asks its user about a tool that only reads."""
    return any(traits.runs_readers_unasked and traits.workspaces_key in meta for traits in all_traits())


def _first_set(variables: Iterable[str]) -> str:
    return next((os.environ[name] for name in variables if name and os.environ.get(name)), "")
