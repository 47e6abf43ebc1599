"""The instruction files that Copilot CLI reads, and the files that connect it."""

from __future__ import annotations

import os

from recall.agents import launch_command
from recall.agents.client import MCP_PURPOSE, Client, Site, mcp_server
from recall.agents.config_files import JsonEntries, Part, Setting
from recall.agents.copilot import HOW_TO_RECONNECT, NAME, TITLE, copilot_home, hooks_file, plugin_installed_at
from recall.agents.instruction_files import AGENTS, Instructions, load, matching, with_imports
from recall.base import files

_OWN = "copilot-instructions.md"
# Only under Claude Code's names does it tell a hook which event it is.
_HOOKS = {
    "SessionStart": {},
    "UserPromptSubmit": {},
    "PreToolUse": {"matcher": "Read|Edit|Write|Bash"},
    "PostToolUse": {"matcher": "Bash"},
    "Stop": {},
    "PreCompact": {},
    "SessionEnd": {},
}


def instructions(top: str) -> Instructions:
    scoped = [*matching(top, ".github/instructions/**/*.instructions.md"), *matching(top, ".claude/rules/**/*.md")]
    claude = load(top, "CLAUDE.md") or load(top, ".claude/CLAUDE.md")
    rules = load(top, f".github/{_OWN}", AGENTS, *(rule.path for rule in claude), "GEMINI.md", *scoped)
    return Instructions(with_imports(top, rules), (f"{copilot_home()}/{_OWN}",))


def _parts(site: Site) -> list[Part]:
    hook = {"type": "command", "bash": launch_command.FOR_SH, "powershell": launch_command.FOR_POWERSHELL_OR_CMD}
    hooks = [Setting(("hooks", event), {**matcher, **hook}, is_item=True) for event, matcher in _HOOKS.items()]
    # It reads the first of these that exists. Recall makes only the second, since Claude Code reads the first too.
    top, own = os.path.join(site.root, ".mcp.json"), os.path.join(site.root, ".github", "mcp.json")
    paths = [own] if not os.path.isfile(top) else [top, own] if b'"recall"' in files.read(own) else [top]
    return [
        JsonEntries(hooks_file(site.root), "hooks", hooks, required=[Setting(("version",), 1)]),
        *map(_server, paths),
    ]


def _server(path: str) -> Part:
    """Servers may also be listed at the top of the file. They are ignored once it has "mcpServers"."""
    text = files.skim(files.read(path))
    is_flat = '"mcpServers"' not in text and ('"command"' in text or '"url"' in text)
    return JsonEntries(path, MCP_PURPOSE, [Setting(("recall",) if is_flat else ("mcpServers", "recall"), mcp_server())])


CLIENT = Client(
    NAME, TITLE, _parts, ("copilot",), copilot_home, HOW_TO_RECONNECT, has_plugin=lambda: bool(plugin_installed_at())
)
