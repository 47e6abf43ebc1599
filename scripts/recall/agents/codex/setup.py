"""The instruction files that Codex reads, the files that connect it, and its user's approval of those."""

from __future__ import annotations

import os

from recall.agents import launch_command
from recall.agents.client import MCP_PURPOSE, Client, Site, mcp_server
from recall.agents.codex import HOW_TO_RECONNECT, approval, codex_home
from recall.agents.config_files import JsonEntries, Part, Setting, TomlTable
from recall.agents.instruction_files import AGENTS, Instructions, load

_OVERRIDE = "AGENTS.override.md"
_LIMIT = 32 * 1024  # bytes of AGENTS.md that it reads, by default
_TIMEOUT = 30  # seconds
_HOOKS: dict[str, tuple[dict[str, str], int]] = {
    "SessionStart": ({}, _TIMEOUT),
    "UserPromptSubmit": ({}, _TIMEOUT),
    "SubagentStart": ({}, _TIMEOUT),
    "PreToolUse": ({"matcher": "apply_patch|Bash"}, _TIMEOUT),
    "Stop": ({}, _TIMEOUT),
    "PreCompact": ({}, _TIMEOUT),
    "SessionEnd": ({}, 3),  # any more, and Codex warns at every run
}


def instructions(top: str) -> Instructions:
    rules = [rule._replace(is_override=True) for rule in load(top, _OVERRIDE)] + load(top, AGENTS)
    personal = tuple(f"{os.environ.get('CODEX_HOME') or '~/.codex'}/{name}" for name in (_OVERRIDE, AGENTS))
    path, warning = os.path.join(top, AGENTS), ""
    if os.path.isfile(path) and os.path.isfile(os.path.join(top, _OVERRIDE)):
        warning = f"Codex reads {_OVERRIDE} in place of {AGENTS}."
    elif os.path.isfile(path) and os.path.getsize(path) > _LIMIT:
        warning = f"Codex reads only the first {_LIMIT // 1024} KB of {AGENTS}, as set by project_doc_max_bytes."
    return Instructions([rule for rule in rules if rule.text or rule.imports][:1], personal, warning)


def _parts(site: Site) -> list[Part]:
    hook = {"type": "command", "command": launch_command.FOR_SH, "commandWindows": launch_command.FOR_POWERSHELL_OR_CMD}
    hooks = [
        Setting(("hooks", event), {**matcher, "hooks": [{**hook, "timeout": timeout}]}, is_item=True)
        for event, (matcher, timeout) in _HOOKS.items()
    ]
    server = {**mcp_server(), "env_vars": ["RECALL_HOME", "XDG_DATA_HOME"]}  # Codex passes on only what is named
    return [
        JsonEntries(os.path.join(site.root, ".codex", "hooks.json"), "hooks", hooks),
        TomlTable(os.path.join(site.root, ".codex", "config.toml"), MCP_PURPOSE, ("mcp_servers", "recall"), server),
    ]


def _is_approved(site: Site) -> bool:
    sources = filter(None, [approval.enabled_plugin(codex_home()), _parts(site)[0].path])
    return any(approval.is_approved(codex_home(), source, ["session_start", "stop"]) for source in sources)


CLIENT = Client(
    "codex",
    "Codex",
    _parts,
    ("codex",),
    codex_home,
    f"{HOW_TO_RECONNECT} Until then it skips the hooks.",
    has_plugin=lambda: bool(approval.enabled_plugin(codex_home())),
    is_approved=_is_approved,
    how_to_approve=HOW_TO_RECONNECT,
)
