"""What the user's Codex configuration says of Recall. Asking Codex itself would have it go online."""

from __future__ import annotations

import json
import os
import re

from recall.base import files


def enabled_plugin(home: str) -> str:
    """The plugin's name, as "recall@MARKETPLACE"; empty if it is missing or turned off."""
    plugins = _tables(home, "plugins")
    return next((name for name, body in plugins if name.startswith("recall@") and not _is_off(body)), "")


def is_approved(home: str, source: str, events: list[str]) -> bool:
    """Whether hooks from a file or a plugin were ever approved. Only Codex can tell if they have changed since."""
    approved = [name for name, body in _tables(home, "hooks.state") if "trusted_hash" in body and not _is_off(body)]
    own = [name for name in approved if os.path.normcase(name).startswith(os.path.normcase(f"{source}:"))]
    return all(any(f":{event}:" in name for name in own) for event in events)


def _tables(home: str, parent: str) -> list[tuple[str, str]]:
    """The name and the lines of each table below `parent`, written as Codex writes them."""
    text = files.skim(files.read(os.path.join(home, "config.toml")))
    found = re.findall(rf"""(?m)^\[{re.escape(parent)}\.(".*"|'.*')\].*((?:\n(?!\[).*)*)""", text)
    return [(_unquoted(name), body) for name, body in found]


def _unquoted(name: str) -> str:
    try:
        return str(json.loads(name))
    except ValueError:  # single quotes, which escape nothing
        return name[1:-1]


def _is_off(body: str) -> bool:
    return bool(re.search(r"(?m)^\s*enabled\s*=\s*false", body))
