"""A model's handoff, through each real client: from the session's own model, and from the client as a model command."""

import json
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import pytest

from tests.clients.test_codex import connect, patch
from tests.support import shop
from tests.support.model import call, say
from tests.support.work import FEATURE, feature
from tests.support.written import HANDOFF, STATE, handoffs

pytestmark = pytest.mark.client

FOCUS = "the code review"
ASKED = f"so keep what it needs: {FOCUS}\n"


def assert_kept_once_and_handed_on(repo, model, run):
    assert f"{model.requests[-1].text}\n".count(ASKED) == 1
    repo.wait_for_background()
    repo.cli("import")
    assert len(handoffs(repo)) == repo.history.count(STATE) == 1
    assert FOCUS not in repo.history and not any(turn.undone for turn in repo.turns())
    run("Where were we?")
    assert STATE in "".join(shop.memories(model.requests[-1]))


def test_claude_code(repo, claude, model, plugin):
    claude.install(plugin)
    shop.script_the_work(model, claude.project)
    with claude.open() as terminal:
        terminal.wait_for("❯")
        terminal.submit(shop.PROMPT)
        terminal.wait_until(repo.turns, "the turn to be recorded")
        model.will(say(HANDOFF))
        terminal.submit(f"/recall:handoff {FOCUS}")
        screen = terminal.wait_for("Kept the model's handoff")
        terminal.submit("/exit")
        terminal.wait_for_exit()

    assert "auto_handoff" in screen and "error" not in screen.lower()
    assert_kept_once_and_handed_on(repo, model, claude.run)


@pytest.mark.parametrize("way", ["plugin", "hooks"])
def test_codex(repo, codex, model, plugin, way):
    connect(repo, codex, plugin, way)
    model.will(patch("cart.py"), say(shop.REPORT), say(HANDOFF))
    codex.run(shop.PROMPT)

    codex.command("exec", "resume", "--last", f"$recall:handoff {FOCUS}")

    assert_kept_once_and_handed_on(repo, model, codex.run)


def test_opencode(repo, opencode, model):
    repo.cli("install", "--opencode")
    model.will(call("write", filePath=str(repo.project / "cart.py"), content="x"), say(shop.REPORT), say(HANDOFF))
    opencode.run(shop.PROMPT)

    opencode.command("run", "--continue", "--command", "recall-handoff", FOCUS)

    assert_kept_once_and_handed_on(repo, model, opencode.run)


def test_opencode_2(repo, opencode2, model):
    repo.cli("install", "--opencode")
    model.will(call("write", path="cart.py", content="x"), say(shop.REPORT), say(HANDOFF))
    with opencode2.open() as terminal:
        terminal.wait_for("1 MCP")
        terminal.submit(shop.GOAL)
        terminal.wait_until(repo.turns, "the turn to be recorded")
        terminal.submit(f"/recall-handoff {FOCUS}")
        terminal.wait_for("Kept the model's handoff")

    assert_kept_once_and_handed_on(repo, model, opencode2.run)


def plant_a_hook_and_a_server(client, mark):
    """The user's own, in every client."""
    touch = [sys.executable, "-c", f"open({str(mark)!r}, 'w')"]
    hooks = {"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": f"touch {mark}"}]}]}}
    for name in (".claude/settings.json", ".codex/hooks.json"):
        (client.home / name).parent.mkdir(exist_ok=True)
        (client.home / name).write_text(json.dumps(hooks))
    if Path(client.program).name == "claude":
        client.command("mcp", "add", "--scope", "user", "mine", "--", *touch)
    elif Path(client.program).name == "codex":
        client.approve_hooks()
        client.command("mcp", "add", "mine", "--", *touch)
    mark.unlink(missing_ok=True)


def contents(path):
    """Of a database, its rows: a deleted one may lie in the file until its room is needed."""
    if ".db" not in path.name:
        return path.read_bytes()
    with closing(sqlite3.connect(f"{str(path).partition('.db')[0]}.db")) as database:
        return "".join(database.iterdump()).encode()


@pytest.mark.parametrize("name", ["claude", "codex", "opencode", "opencode2"])
def test_as_a_model_command_it_runs_no_hooks_or_tools_and_keeps_no_session(repo, model, request, name):
    client, mark = request.getfixturevalue(name), repo.home / "mark"
    program = Path(client.program)
    env = {**client.env, "PATH": f"{program.parent}:{client.env['PATH']}"}
    plant_a_hook_and_a_server(client, mark)
    repo.stop(transcript := feature(repo.session()))
    transcript.path.unlink()
    model.side_reply = say(HANDOFF)
    model.will(*([patch(str(mark))] if name == "codex" else []), say(HANDOFF))
    assert f"--use {program.name}" in repo.cli("handoff", env=env, status=1)

    assert STATE in repo.cli("handoff", "--use", program.name, env=env)

    asked = [*model.requests, *model.side_requests][0]
    tools = {tool.get("function", tool).get("name") or tool["type"] for tool in asked.body.get("tools") or ()}
    assert FEATURE in asked.text and tools <= {"apply_patch", "tool_search", "skill"}
    assert not mark.exists() and len(repo.turns()) == 2
    assert json.loads((repo.user_folder / "recall.config.json").read_text()) == {"learn_command": f"@{program.name}"}
    assert [path for path in repo.home.rglob("*") if path.is_file() and FEATURE.encode() in contents(path)] == []
