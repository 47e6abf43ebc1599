"""GitHub Copilot CLI. It runs a project's own hooks, and those of the Claude Code plugin too."""

from __future__ import annotations

import os
from typing import Any

from recall.agents.protocol import Traits, char_limit
from recall.base import files

NAME = "copilot"
TITLE = "Copilot CLI"
HOW_TO_RECONNECT = "Start Copilot CLI in this project, and trust the folder for good: only then does it run the hooks."
TRAITS = Traits(
    resume="copilot --resume={}",
    colour="olive",
    own_paths=r"/\.copilot/session-state/",
    remove_plugin="copilot plugin uninstall recall",
    session_variable="COPILOT_AGENT_SESSION_ID",
)
OWN_COMMAND = "/recall:"  # with the plugin only
EVENTS = "events.jsonl"
room_after = char_limit(10_000)  # it takes more, but shares a limit that it does not state among all hooks


def is_sender(payload: dict[str, Any]) -> bool:
    """Its editor runs the same hooks, with transcripts of another kind. Its variable is inherited by other clients."""
    if "timestamp" not in payload or not isinstance(session := payload.get("session_id"), str):
        return False
    if "transcript_path" in payload:
        return str(payload["transcript_path"]).endswith(EVENTS)
    return "COPILOT_CLI" in os.environ or os.path.isdir(os.path.dirname(events_file(session)))


def copilot_home() -> str:
    return os.environ.get("COPILOT_HOME") or "~/.copilot"


def events_file(session: str) -> str:
    return os.path.join(os.path.expanduser(copilot_home()), "session-state", os.path.basename(session), EVENTS)


def hooks_file(top: str) -> str:
    return os.path.join(top, ".github", "hooks", "recall.json")


def plugin_installed_at() -> float:
    """0 unless it is installed and enabled."""
    from recall.agents.json_rows import object_at, parse_object

    settings = os.path.expanduser(f"{copilot_home()}/settings.json")
    plugins = object_at(parse_object(files.skim(files.read(settings))), "enabledPlugins")
    return files.changed_at(settings) if any(on for name, on in plugins.items() if name.startswith("recall@")) else 0


def connected_at(top: str) -> float:
    return max(files.changed_at(hooks_file(top)), plugin_installed_at())


def shell_result(result: str) -> tuple[str, int | None]:
    """What a command printed, and its exit code if it has ended. A hook's text may follow both."""
    result = result.partition('\n\nTool "bash" succeeded. ')[0].partition('\n\nTool "powershell" succeeded. ')[0]
    output, _, last = result.rstrip().rpartition("\n")
    code = last.removesuffix(">").rpartition(" with exit code ")[2]
    if last.startswith("<") and code.removeprefix("-").isdecimal():
        return output, int(code)
    return result, None
