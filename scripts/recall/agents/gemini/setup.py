"""The instruction files that Gemini CLI reads, and the settings that connect it."""

from __future__ import annotations

import os

from recall.agents import launch_command
from recall.agents.client import Client, Site, mcp_server
from recall.agents.config_files import JsonEntries, Part, Setting
from recall.agents.gemini import EDITORS, HOW_TO_RECONNECT, NAME, SHELL, TITLE, gemini_home, settings_file
from recall.agents.instruction_files import AGENTS, Instructions, load, read_settings, with_imports
from recall.agents.json_rows import object_at

_OWN = "GEMINI.md"
_HOOKS = {
    "SessionStart": {},
    "BeforeAgent": {},
    "BeforeTool": {"matcher": f"^{SHELL}$"},
    "AfterTool": {"matcher": f"^({'|'.join([SHELL, *EDITORS, 'read_file'])})$"},
    "AfterAgent": {},
    "PreCompress": {"matcher": "manual"},
    "SessionEnd": {},
}


def instructions(top: str) -> Instructions:
    """It reads AGENTS.md only if its settings name that, or a file of its own imports it."""
    names = _named_in(settings_file(top)) or _named_in(os.path.expanduser(f"{gemini_home()}/settings.json"))
    rules = with_imports(top, load(top, *names, _OWN))
    is_used = bool(rules) or os.path.isfile(settings_file(top)) or CLIENT.is_present()
    return Instructions(rules, (f"{gemini_home()}/{_OWN}",), importer="" if AGENTS in names else _OWN, is_used=is_used)


def _named_in(settings: str) -> list[str]:
    named = object_at(read_settings(settings), "context").get("fileName")
    return [name for name in (named if isinstance(named, list) else [named]) if isinstance(name, str)]


def _parts(site: Site) -> list[Part]:
    hook = {"name": "recall", "type": "command", "command": launch_command.for_powershell_or_sh(), "timeout": 30_000}
    hooks = [Setting(("hooks", event), {**matcher, "hooks": [hook]}, is_item=True) for event, matcher in _HOOKS.items()]
    server = Setting(("mcpServers", "recall"), mcp_server())
    return [JsonEntries(settings_file(site.root), "hooks, and the MCP server for search", [*hooks, server])]


CLIENT = Client(NAME, TITLE, _parts, ("gemini",), gemini_home, HOW_TO_RECONNECT)
