"""A revert, a goal and another tool's Stop hook, in the real Codex as an editor drives it."""

import json
import subprocess
from contextlib import contextmanager

import pytest

from tests.support.model import say
from tests.support.work import FEATURE, FEATURE_REPORT, section

pytestmark = pytest.mark.client
FORCING = 'if [ ! -e "$HOME/forced" ]; then touch "$HOME/forced"; echo "Changelog?" >&2; exit 2; fi'


@contextmanager
def editor(codex):
    """Gives a function that calls the app server, and waits for its answer and any turn that it starts."""

    def ask(method, starts_turn=False, **params):
        server.stdin.write(json.dumps({"id": method, "method": method, "params": params}).encode() + b"\n")
        server.stdin.flush()
        result = None
        while result is None or starts_turn:
            message = json.loads(server.stdout.readline())
            result = message["result"] if message.get("id") == method else result
            starts_turn = starts_turn and message.get("method") != "turn/completed"
        return result

    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([codex.program, "app-server"], cwd=codex.project, env=codex.env, **pipes) as server:
        try:
            ask("initialize", clientInfo={"name": "editor", "version": "1"}, capabilities={"experimentalApi": True})
            yield ask
        finally:
            server.terminate()


def test_the_hooks_follow_a_thread_through_them(repo, codex, model):
    repo.cli("install", "--codex")
    forcing = {"hooks": {"Stop": [{"hooks": [{"type": "command", "command": FORCING}]}]}}
    codex.config.with_name("hooks.json").write_text(json.dumps(forcing))
    codex.approve_hooks()
    model.will(say(FEATURE_REPORT), say("No entry."))
    with editor(codex) as ask:
        thread = ask("thread/start", cwd=str(repo.project))["thread"]["id"]

        def turn(words):
            return ask("turn/start", True, threadId=thread, input=[{"type": "text", "text": words}])["turn"]["id"]

        turn(FEATURE)
        assert "Backfill the legacy invoices" in section(repo.cli("resume", thread), "Next steps")
        for mistake in ("Use DuckDB", "Use Redis"):
            ask("thread/revert", threadId=thread, beforeTurnId=turn(mistake))
        turn("Use an index")
        ask("thread/goal/set", True, threadId=thread, objective="Port the ledger")
        ask("thread/goal/set", threadId=thread, status="paused")

    for _ in range(2):
        prompts = [(each.entries[0].text, each.undone) for each in repo.turns() if each.entries[0].kind == "prompt"]
        assert prompts == [
            (FEATURE, False),
            ("Use DuckDB", True),
            ("Use Redis", True),
            ("Use an index", False),
            ("Port the ledger", False),
        ]
        repo.cli("import")
