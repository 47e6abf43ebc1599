"""The instruction files that opencode reads, and the files that connect it."""

from __future__ import annotations

import json
import os

from recall import RESOURCES
from recall.agents.client import Client, Site
from recall.agents.config_files import JsonEntries, OwnFile, Part, Setting
from recall.agents.instruction_files import AGENTS, Instructions, load, matching, read_settings
from recall.agents.opencode import NAME, TITLE, plugin_file
from recall.base import files

_COMMANDS = ("recall-save", "recall-handoff")
_CONFIG_FILES = ("opencode.json", "opencode.jsonc")


def instructions(top: str) -> Instructions:
    listed = [path for pattern in _listed_patterns(top) for path in matching(top, pattern)]
    personal = (f"{_user_folder()}/{AGENTS}", "~/.claude/CLAUDE.md")
    return Instructions((load(top, AGENTS) or load(top, "CLAUDE.md")) + load(top, *listed), personal)


def _listed_patterns(top: str) -> list[str]:
    lists = (read_settings(os.path.join(top, name)).get("instructions") for name in _CONFIG_FILES)
    patterns = [each for listed in lists if isinstance(listed, list) for each in listed if isinstance(each, str)]
    return [pattern for pattern in patterns if not os.path.isabs(pattern) and ".." not in pattern]


def _parts(site: Site) -> list[Part]:
    # One file, since opencode takes every file in its folder for a plugin.
    shim = "\n".join(map(_template, ("recall.js", "version1.js", "version2.js")))
    shim = shim.replace('"{{context_file}}"', json.dumps(site.context_file))
    plain, commented = (os.path.join(site.root, name) for name in _CONFIG_FILES)
    prefers_commented = os.path.isfile(commented) and (
        not os.path.exists(plain) or json.dumps(site.context_file).encode() in files.read(commented)
    )
    commands = os.path.join(site.root, ".opencode", "commands")
    return [
        OwnFile(plugin_file(site.root), "the plugin, with search", shim),
        *(OwnFile(os.path.join(commands, f"{name}.md"), f"/{name}", _template(f"{name}.md")) for name in _COMMANDS),
        JsonEntries(
            commented if prefers_commented else plain,
            "the handoff, under instructions",
            [Setting(("instructions",), site.context_file, is_item=True)],
            preamble=[Setting(("$schema",), "https://opencode.ai/config.json")],  # or opencode rewrites the file
        ),
    ]


def _template(name: str) -> str:
    with open(os.path.join(RESOURCES, "opencode", name), encoding="utf-8") as stream:
        return stream.read()


def _user_folder() -> str:
    return f"{os.environ.get('XDG_CONFIG_HOME') or '~/.config'}/opencode"


CLIENT = Client(NAME, TITLE, _parts, ("opencode",), _user_folder, "Restart opencode if it is running.")
