"""Asking Codex's model one question."""

from __future__ import annotations

import json
from collections.abc import Iterator
from contextlib import contextmanager

from recall.agents.protocol import ModelCall
from recall.base.programs import output_of

_FEATURES = """hooks plugins apps shell_tool unified_exec multi_agent view_image image_generation goals sleep_tool
tool_suggest browser_use computer_use""".split()


@contextmanager
def call(program: str, folder: str) -> Iterator[ModelCall]:
    """`apply_patch` cannot be taken away, and the sandbox refuses it. MCP servers are turned off one by one."""
    off = [f"--config=features.{name}=false" for name in _FEATURES]  # `--disable` fails on a name that it does not know
    listed = output_of([program, "mcp", "list", "--json", *off], folder)
    off += [f"--config=mcp_servers.{server['name']}.enabled=false" for server in json.loads(listed)]
    once = ["--ephemeral", "--skip-git-repo-check", "--sandbox=read-only", "--config=approval_policy=never"]
    yield ModelCall(["exec", *once, "--config=web_search=disabled", "--config=agents.enabled=false", *off])
