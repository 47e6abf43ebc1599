"""The instruction files that opencode reads, and the files that connect it."""

from __future__ import annotations

import json
import os

from recall import RESOURCES
from recall.agents.client import Client, Site
from recall.agents.config_files import JsonEntries, OwnFile, Part, Setting
from recall.agents.instruction_files import AGENTS, MAX_FILE_BYTES, Instructions, load, matching
from recall.agents.opencode import plugin_file
from recall.base import files, jsonc

_COMMANDS = ("recall-save", "recall-handoff")
_CONFIG_FILES = ("opencode.json", "opencode.jsonc")


def instructions(top: str) -> Instructions:
    listed = [path for pattern in _listed_patterns(top) for path in matching(top, pattern)]
    personal = (f"{os.environ.get('XDG_CONFIG_HOME') or '~/.config'}/opencode/{AGENTS}", "~/.claude/CLAUDE.md")
    return Instructions((load(top, AGENTS) or load(top, "CLAUDE.md")) + load(top, *listed), personal)


def _listed_patterns(top: str) -> list[str]:
    patterns = []
    for path in (os.path.join(top, name) for name in _CONFIG_FILES):
        try:
            config = jsonc.loads(files.skim(files.read(path, MAX_FILE_BYTES))) if os.path.isfile(path) else None
        except ValueError:
            continue  # opencode itself refuses to start, and says why
        listed = config.get("instructions") if isinstance(config, dict) else None
        if isinstance(listed, list):
            patterns += [each for each in listed if isinstance(each, str)]
    return [pattern for pattern in patterns if not os.path.isabs(pattern) and ".." not in pattern]


def _parts(site: Site) -> list[Part]:
    # One file, since opencode takes every file in its folder for a plugin.
    shim = "\n".join(map(_template, ("recall.js", "version1.js", "version2.js")))
    shim = shim.replace('"{{digest_file}}"', json.dumps(site.digest_file))
    plain, commented = (os.path.join(site.root, name) for name in _CONFIG_FILES)
    prefers_commented = os.path.isfile(commented) and (
        not os.path.exists(plain) or json.dumps(site.digest_file).encode() in files.read(commented)
    )
    commands = os.path.join(site.root, ".opencode", "commands")
    return [
        OwnFile(plugin_file(site.root), "the plugin, with search", shim),
        *(OwnFile(os.path.join(commands, f"{name}.md"), f"/{name}", _template(f"{name}.md")) for name in _COMMANDS),
        JsonEntries(
            commented if prefers_commented else plain,
            "the digest, under instructions",
            [Setting(("instructions",), site.digest_file, is_item=True)],
            preamble=[Setting(("$schema",), "https://opencode.ai/config.json")],  # or opencode rewrites the file
        ),
    ]


def _template(name: str) -> str:
    with open(os.path.join(RESOURCES, "opencode", name), encoding="utf-8") as stream:
        return stream.read()


CLIENT = Client(
    "opencode",
    "opencode",
    _parts,
    ("opencode",),
    lambda: os.path.join(os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config"), "opencode"),
    "Restart opencode if it is running.",
)
