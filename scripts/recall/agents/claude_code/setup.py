"""Claude Code's instruction files, and the MCP server for Claude Desktop, which has no hooks.

Claude Code itself needs only the plugin.
"""

from __future__ import annotations

import os
import sys

from recall.agents import launch_command
from recall.agents.client import MCP_PURPOSE, Client, Site
from recall.agents.config_files import JsonEntries, Part, Setting
from recall.agents.instruction_files import AGENTS, Instructions, load, matching, with_imports
from recall.agents.listing import paths_in, settings_folder

CLAUDE = "CLAUDE.md"
_IN_PACKAGE = ("LocalCache", "Roaming", "Claude")


def instructions(top: str) -> Instructions:
    """It falls back on AGENTS.md only if there is no file of its own."""
    rules = load(top, CLAUDE, ".claude/CLAUDE.md", "CLAUDE.local.md") or load(top, AGENTS)
    rules += load(top, *matching(top, ".claude/rules/**/*.md"))
    personal = f"{os.environ.get('CLAUDE_CONFIG_DIR') or '~/.claude'}/{CLAUDE}"
    return Instructions(with_imports(top, rules), (personal,), importer=CLAUDE)


def _parts(site: Site) -> list[Part]:
    """The application has no project, and none of the shell's environment, so it is given full paths."""
    python = getattr(sys, "_base_executable", sys.executable)  # a virtual environment may be gone tomorrow
    server: dict[str, object] = {"command": python, "args": [launch_command.path(), "mcp"]}
    chosen = {name: os.environ[name] for name in ("RECALL_HOME", "XDG_DATA_HOME") if os.environ.get(name)}
    setting = Setting(("mcpServers", "recall"), {**server, "env": chosen} if chosen else server)
    return [JsonEntries(os.path.join(_desktop_folder(), "claude_desktop_config.json"), MCP_PURPOSE, [setting])]


def _desktop_folder() -> str:
    """The build from the Microsoft Store keeps its own copy of the usual folder, and reads that first."""
    local = os.environ.get("LOCALAPPDATA") or os.path.expanduser("~/AppData/Local")
    packages = paths_in(os.path.join(local, "Packages")) if sys.platform == "win32" else []
    own = (os.path.join(path, *_IN_PACKAGE) for path in packages if "Claude_" in os.path.basename(path))
    return next(filter(os.path.isdir, own), os.path.join(settings_folder(), "Claude"))


CLIENT = Client(
    "claude-desktop",
    "Claude Desktop",
    _parts,
    (),
    _desktop_folder,
    "Restart Claude Desktop. It can then search all your projects; its own chats are not recorded.",
    is_per_project=False,
)
