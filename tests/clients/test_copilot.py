"""What is particular to the real Copilot CLI."""

import json

import pytest

from tests.support import shop
from tests.support.model import Silence, call, say

pytestmark = pytest.mark.client


def test_the_plugin_alone_records_gives_the_memory_and_answers_its_commands(repo, copilot, model, plugin):
    copilot.install(plugin)
    model.will(copilot.write("cart.py", "DISCOUNT = 0\n"), copilot.shell(shop.COMMAND), say(shop.REPORT))
    copilot.run(shop.PROMPT)
    assert [(turn.agent, shop.kinds(turn)) for turn in repo.turns()] == [("copilot", shop.ENTRY_KINDS)]
    assert "ok     Copilot CLI  Connected" in repo.cli("doctor")

    model.will(call(copilot.SEARCH, query="discount"))
    copilot.run("Where were we?")
    shop.assert_remembers_the_work(model.requests[3])
    assert "discount" in shop.memories(model.requests[4])[-1]

    assert "paused" in copilot.run("/recall:pause").stdout
    assert (len(model.requests), "paused" in repo.cli("status")) == (5, True)


def test_a_session_with_both_sets_of_hooks_a_refusal_an_interrupt_a_compaction_and_a_rewind(
    repo, copilot, model, plugin
):
    repo.stop(repo.session().turn(shop.GOAL, f"I changed cart.py. {shop.REPORT}"))
    copilot.install(plugin)
    repo.cli("install", "--copilot")
    copilot.OPTIONS = ("--allow-tool=write",)

    def submit(line):
        terminal.wait_until(lambda: "? help" in terminal.screen(), "a pause")
        terminal.submit(line)

    with copilot.open() as terminal:
        terminal.wait_for("1 server connected")
        choices = {"properties": {"way": {"type": "string", "enum": ["Half up", "Half even"]}}}
        model.will(
            call("ask_user", message="Round which way?", requestedSchema=choices),
            copilot.shell("touch totals.lock"),
            call("task", description="Totals", prompt="Write", agent_type="general-purpose", name="t", mode="sync"),
            copilot.write("totals.py", "CENTS = 2\n"),
            say("I wrote the totals."),
            say("The totals are rounded."),
        )
        submit("Round the totals")
        assert terminal.wait_for("Half even").count("Recall: open") == 1
        terminal.press("Enter")
        terminal.wait_for("Do you want to run this command?")
        terminal.press("3")
        terminal.submit("We use no lock files")
        terminal.wait_for("The totals are rounded.")
        shop.assert_remembers_the_work(model.requests[0])
        terminal.wait_until(lambda: repo.said()[-1][-1] == "The totals are rounded.", "the turn to be recorded")

        model.will(Silence())
        submit("Write an essay")
        terminal.wait_until(lambda: len(model.requests) == 7, "the request")
        terminal.press("C-c")
        terminal.wait_for("cancelled")
        terminal.press("C-u")
        submit("/recall:remember Totals are whole cents")
        terminal.wait_for("with no model call")

        submit("/recall:handoff")
        terminal.wait_for("cannot keep a handoff")
        submit("/compact")
        terminal.wait_for("Compaction completed")
        model.will(say("Floats it is."))
        submit("Use floats")
        terminal.wait_for("Floats it is.")
        assert "Round the totals" in shop.memories(model.requests[-1])[-1]

        submit("/rewind")
        terminal.wait_for("Enter Select")
        terminal.press("Enter")
        terminal.wait_for("Conversation only")
        terminal.press("Enter")
        terminal.wait_for("Rewound the conversation")
        terminal.press("C-u")
        submit("/exit")
        terminal.wait_for_exit()

    assert repo.cli("notes").count("Totals are whole cents") == 1
    recorded = repo.turns()
    assert [(turn.entries[0].text, shop.kinds(turn)[1:], turn.undone) for turn in recorded[1:]] == [
        ("Round the totals", ["answer", "rejection", "file", "report", "reply"], False),
        ("Write an essay", ["cut-short"], False),
        ("Use floats", ["reply"], True),
    ]
    assert [entry.text for entry in recorded[1].entries[1:3]] == ["Half up", "We use no lock files"]
    assert not any(turn.scripted for turn in recorded)
    repo.cli("import")
    assert repo.turns() == recorded


@pytest.mark.parametrize("name, key", [(".github/mcp.json", ""), (".mcp.json", "mcpServers")])
def test_the_projects_own_servers_stay_beside_recalls(repo, copilot, name, key):
    servers, path = {"db": {"command": "/bin/cat", "args": []}}, repo.project / name
    path.parent.mkdir(exist_ok=True)
    path.write_text(before := json.dumps({key: servers} if key else servers))

    repo.cli("install", "--copilot")

    assert {"db", "recall"} <= set(copilot.command("mcp", "list").stdout.split())
    repo.cli("uninstall", "--copilot")
    assert path.read_text() == before
