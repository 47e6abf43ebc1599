"""The plugin, and what `install --codex` generates, run by the real Codex."""

import json
import shlex

import pytest

from tests.support import reminders, shop
from tests.support.model import Reply, call, say

pytestmark = pytest.mark.client


def install(repo, codex, plugin, way):
    if way != "hooks":
        codex.install(plugin)
    if way != "plugin":
        repo.cli("install", "--codex")


def connect(repo, codex, plugin, way):
    install(repo, codex, plugin, way)
    codex.approve_hooks()


def patch(name):
    return Reply(tool="apply_patch", arguments=f"*** Begin Patch\n*** Add File: {name}\n+TOTAL = 0\n*** End Patch\n")


def complaints(done):
    lines = [line for line in done.stderr.splitlines() if "bubblewrap" not in line]  # that one is about the machine
    return [line for line in lines if "warning:" in line or "Failed" in line or "ERROR" in line]


@pytest.mark.parametrize("way", ["plugin", "hooks", "both"])
def test_once_approved_the_second_session_is_given_the_first_and_its_notes_once(repo, codex, model, plugin, way):
    install(repo, codex, plugin, way)
    assert "Hooks need review" in repo.cli("doctor", status=1)
    codex.approve_hooks()
    assert "Hooks need review" not in repo.cli("doctor")

    model.will(patch("cart.py"), call("exec_command", cmd=shop.COMMAND), say(shop.REPORT))
    first = codex.run(shop.PROMPT)
    subfolder = repo.project / "docs"
    subfolder.mkdir()
    reminders.keep_notes(repo, "docs/")
    model.requests.clear()

    model.will(call("mcp__recall.search", query="discount"), patch(reminders.FILE))
    second = codex.run(reminders.PROMPT, cwd=subfolder)
    shop.assert_remembers_the_work(model.requests[0], fences=2)
    reminders.assert_each_came_once_and_in_time(model.requests)

    codex.command("exec", "resume", "--last", "Go on.", cwd=subfolder)
    assert shop.memories(model.requests[3]) == shop.memories(model.requests[2])

    assert complaints(first) + complaints(second) == []
    assert {hook["trustStatus"] for hook in codex.hooks()} == {"trusted"}  # a new file in the plugin would revoke it
    repo.cli("import")
    later_turns = [["prompt", "file", "reply"], ["prompt", "reply"]]
    assert [shop.kinds(turn) for turn in repo.turns()] == [shop.ENTRY_KINDS, *later_turns]
    assert {turn.agent for turn in repo.turns()} == {"codex"}
    assert repo.files_holding(shop.SECRET) == []


def test_a_compacted_session_is_given_its_own_digest_back_once(repo, codex, model, plugin):
    connect(repo, codex, plugin, "both")
    long_step = call("exec_command", cmd=shop.COMMAND)._replace(tokens=900_000)
    model.will(patch("cart.py"), long_step, say("A summary."), say(shop.REPORT))

    codex.run(shop.GOAL)

    (memory,) = shop.memories(model.requests[-1])
    assert "cart.py" in memory
    assert [shop.kinds(turn) for turn in repo.turns()] == [shop.ENTRY_KINDS]


def test_a_digest_of_50_kb_of_chinese_arrives_uncut_by_codex(repo, codex, model, plugin):
    connect(repo, codex, plugin, "hooks")
    repo.configure(auto_save_context="off")
    repo.store.mkdir()
    (repo.store / "context.md").write_text("".join(f"第{n}步：给购物车加上折扣\n" for n in range(1500)), "utf-8")

    codex.run("Where were we?")

    (memory,) = shop.memories(model.requests[0])
    steps = [line for line in memory.split("\n") if "折扣" in line]
    assert len(steps) > 200
    assert steps == [f"第{n}步：给购物车加上折扣" for n in range(len(steps))]


def test_a_teammate_without_recall_is_not_troubled(repo, codex, model, plugin):
    connect(repo, codex, plugin, "hooks")
    codex.env["RECALL_HOME"] = str(repo.home / "nothing here")

    done = codex.run("Add a footer.")

    assert (done.stdout.strip(), complaints(done)) == ("OK.", [])
    assert not repo.store.exists()


def test_commands_work_in_the_sandbox_and_the_next_hook_secures_what_they_did(repo, codex, model, plugin):
    connect(repo, codex, plugin, "plugin")
    repo.stop(repo.session().turn("Design the refund flow").turn("HUSH about the merger"))
    recall = f"python3 {shlex.quote(str(plugin / 'scripts/cli.py'))}"
    commands = [
        "touch .git/probe || echo GIT-IS-READ-ONLY",
        f"{recall} search refund && {recall} read {repo.turns()[0].id} && {recall} save && echo READ-$?",
        f"{recall} remember 'Refunds take five days' && {recall} forget --yes --matching 'the merge'r >/dev/null",
        f"{recall} pause",
    ]
    model.will(*(call("exec_command", cmd=command) for command in commands), say("Done."))

    codex.run("Tend the memory.")

    heard = json.dumps(model.requests[-1])
    assert all(words in heard for words in ("\\nGIT-IS-READ-ONLY", "READ-0", "Recording is paused in this"))
    repo.wait_for_background()
    assert repo.files_holding("HUSH") == []
    repo.git("clean", "-xfdq")
    repo.cli("doctor", "--fix")
    assert ("paused" in repo.cli("status"), "five days" in repo.cli("notes")) == (True, True)
    assert repo.said()[0][0] == "Design the refund flow"
