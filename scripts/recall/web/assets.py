"""The page's own files. A request's path is only ever looked up among them, so it cannot lead to another."""

from __future__ import annotations

import json
from pathlib import Path
from typing import NamedTuple

from recall import agents
from recall.agents.suggestions import program

_FOLDER = Path(__file__).with_name("static")
_VIEWS = ("/", "/sessions", "/session", "/search", "/why", "/notes", "/inbox", "/map", "/activity")

# Not from `mimetypes`: on Windows that reads the registry, where ".js" may be plain text.
_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}


class Asset(NamedTuple):
    type: str
    content: bytes


def load_assets() -> dict[str, Asset]:
    """By their paths in an address. They are read at the start, since an update of the plugin removes its folder."""
    assets = {
        f"/{path.relative_to(_FOLDER).as_posix()}": Asset(_TYPES[path.suffix], _content(path))
        for path in _FOLDER.rglob("*")
        if path.suffix in _TYPES
    }
    assets["/styles/agents.css"] = Asset(_TYPES[".css"], "".join(map(_colour_rule, agents.NAMES)).encode())
    return assets | dict.fromkeys(_VIEWS, assets["/index.html"])


def _colour_rule(agent: str) -> str:
    return f'[data-agent="{agent}"] {{ --hue: var(--{agents.load(agent).TRAITS.colour}); }}\n'


def _content(path: Path) -> bytes:
    """The commands that the page suggests stand in its scripts' double-quoted strings."""
    return path.read_bytes().replace(b"`recall ", f"`{json.dumps(program())[1:-1]} ".encode())
