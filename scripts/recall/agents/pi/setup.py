"""The instruction files that pi reads, and the extension that connects it."""

from __future__ import annotations

import json
import os

from recall.agents.client import Client, Site
from recall.agents.config_files import OwnFile, Part
from recall.agents.instruction_files import AGENTS, Instructions, load
from recall.agents.launch_command import BOOTSTRAP
from recall.agents.pi import HOW_TO_RECONNECT, NAME, TITLE, extension_file, pi_home

_OVERRIDE = "AGENTS.override.md"
_NAMES = (_OVERRIDE, AGENTS, "CLAUDE.md")  # it reads the first that exists


def instructions(top: str) -> Instructions:
    rules = [rule._replace(is_override=rule.path == _OVERRIDE) for rule in load(top, *_NAMES)[:1]]
    return Instructions(rules, tuple(f"{pi_home()}/{name}" for name in _NAMES))


def _parts(site: Site) -> list[Part]:
    with open(os.path.join(os.path.dirname(__file__), "extension.js"), encoding="utf-8") as stream:
        extension = stream.read().replace('"{{bootstrap}}"', json.dumps(BOOTSTRAP))
    return [OwnFile(extension_file(site.root), "the extension, with search", extension)]


CLIENT = Client(NAME, TITLE, _parts, ("pi",), pi_home, HOW_TO_RECONNECT)
