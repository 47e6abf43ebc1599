"""Sessions that the real clients stored before Recall was there."""

import pytest

from tests.support import shop
from tests.support.model import call, say

pytestmark = pytest.mark.client


def test_each_clients_own_store_is_found_and_read(repo, claude, opencode, codex, model):
    commands = {
        claude: call("Bash", command="git status"),
        opencode: call("bash", command="git status", description="Look"),
        codex: call("exec_command", cmd="git status"),
    }
    for client, command in commands.items():
        model.will(command, say(shop.REPORT))
        client.run(shop.GOAL)

    printed = repo.cli("import", env={**claude.env, **opencode.env, **codex.env})

    assert "3 turns from 3 sessions" in printed
    assert [(turn.agent, turn.branch, turn.scripted) for turn in repo.turns()] == [
        (agent, "main", True) for agent in ("claude-code", "opencode", "codex")
    ]
    assert repo.said() == [[shop.GOAL, "git status", shop.REPORT]] * 3
