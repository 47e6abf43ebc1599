from __future__ import annotations

import sys
from argparse import ArgumentParser, Namespace
from contextlib import redirect_stdout

from recall.agents.callers import launch_folder
from recall.cli.terminal import project_folder, warn
from recall.mcp.scope import Launch
from recall.mcp.server import serve
from recall.upkeep import projects


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--project", metavar="DIR", help="the project's folder (default: the one the client works in)")


def run_in(folder: str, args: Namespace) -> None:
    named = project_folder(folder, args.project) if args.project else launch_folder()
    if sys.stdin.isatty():
        warn("waiting for an MCP client; `recall install` sets one up. Ctrl-C stops.")
    projects.notice(named or folder)
    replies = sys.stdout.buffer
    with redirect_stdout(sys.stderr):  # a stray print would break the protocol
        serve(Launch(named, folder), sys.stdin.buffer, replies)
