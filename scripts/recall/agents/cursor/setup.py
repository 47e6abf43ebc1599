"""The instruction files that Cursor reads, and the files that connect it."""

from __future__ import annotations

import os

from recall.agents import launch_command
from recall.agents.client import MCP_PURPOSE, Client, Site, mcp_server
from recall.agents.config_files import JsonEntries, Part, Setting
from recall.agents.cursor import NAME, TITLE
from recall.agents.instruction_files import AGENTS, Instructions, load, matching

_HOOKS = """
    sessionStart beforeSubmitPrompt afterFileEdit afterShellExecution afterAgentResponse stop sessionEnd
    """.split()
_NEXT_STEP = (
    "Trust the workspace and enable the recall MCP server. Recall has not yet been tried against the real Cursor."
)


def instructions(top: str) -> Instructions:
    return Instructions(load(top, AGENTS, ".cursorrules", *matching(top, ".cursor/rules/**/*.mdc")))


def _parts(site: Site) -> list[Part]:
    hook = {"command": launch_command.FOR_POWERSHELL_OR_SH}
    hooks = [Setting(("hooks", event), hook, is_item=True) for event in _HOOKS]
    server = Setting(("mcpServers", "recall"), mcp_server("--project", "${workspaceFolder}"))
    folder = os.path.join(site.root, ".cursor")
    return [
        JsonEntries(os.path.join(folder, "hooks.json"), "hooks", hooks, required=[Setting(("version",), 1)]),
        JsonEntries(os.path.join(folder, "mcp.json"), MCP_PURPOSE, [server]),
    ]


CLIENT = Client(NAME, TITLE, _parts, ("cursor", "cursor-agent"), lambda: "~/.cursor", _NEXT_STEP)
