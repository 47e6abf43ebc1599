"""Nothing leaves the machine: the hooks and commands run under an audit hook that sees every socket."""

import json
import sys

import pytest

from recall.cli.main import COMMANDS
from tests.support.tools import CHECKOUT

AUDITED = """
import os, runpy, sys
def audit(event, arguments):
    if event.startswith(("socket.", "urllib.", "http.client.")):
        print("NETWORK", event, file=sys.stderr, flush=True)
        raise PermissionError(event)
    if event == "subprocess.Popen":
        print("STARTS", os.path.basename(arguments[1][0]), file=sys.stderr, flush=True)
sys.addaudithook(audit)
del sys.argv[0]
sys.path.insert(0, os.path.dirname(sys.argv[0]))
runpy.run_path(sys.argv[0], run_name="__main__")
"""
SEARCH = {
    "jsonrpc": "2.0",
    "id": 1,
    "method": "tools/call",
    "params": {"name": "search", "arguments": {"query": "tax"}},
}


def audited(sandbox, script, *words, stdin=""):
    done = sandbox.run(sys.executable, "-c", AUDITED, script, *words, stdin=stdin)
    started = {line.split()[1].removesuffix(".exe") for line in done.stderr.splitlines() if line.startswith("STARTS")}
    assert "NETWORK" not in done.stderr
    assert started <= {"git", "python3", "python"}
    assert done.returncode == 0, done.stdout + done.stderr


def test_the_audit_would_notice(sandbox):
    (sandbox.home / "opens.py").write_text("import socket\nsocket.socket()")
    with pytest.raises(AssertionError, match="NETWORK"):
        audited(sandbox, sandbox.home / "opens.py")


def test_no_hook_or_command_opens_a_socket(repo):
    session = repo.session().prompt("From now on always round the tax down").edit("tax.py").reply("Rounded down.")
    for event in json.loads((CHECKOUT / "hooks/hooks.json").read_text())["hooks"]:
        stdin = repo.payload(event, session, prompt="the tax", command_name="recall:show")
        audited(repo, CHECKOUT / "scripts/hook.py", stdin=stdin)
    repo.stop(repo.session().turn("Round the tax", "Next steps:\n- Cover refunds"))
    repo.git("init", "--bare", repo.home / "memory.git")
    repo.git("config", "user.name", "Test")
    repo.git("config", "user.email", "test@example.com")
    arguments = {
        "digest": [session.path],
        "handoff": ["--dry-run"],
        "search": ["tax"],
        "why": ["README.md"],
        "done": ["refunds"],
        "strike": ["round", "the", "tax"],
        "read": [session.session],
        "embed": ["--off"],
        "remember": ["Tax is rounded down"],
        "forget": ["--matching", "absent", "--yes"],
        "sync": [repo.home / "memory.git", "--yes"],
        "install": ["--cursor", "--yes"],
        "uninstall": ["--yes"],
    }
    for name in (name for group in COMMANDS.values() for name in group):
        if name != "serve":  # it listens on the loopback address, which its own tests hold it to
            stdin = json.dumps(SEARCH) + "\n" if name == "mcp" else ""
            audited(repo, CHECKOUT / "scripts/cli.py", name, *arguments.get(name, []), stdin=stdin)
