"""What `install --opencode` generates, run by the real opencode. Each run of it takes seconds, so they are few."""

import shutil
import sys

import pytest

from tests.support import reminders, shop
from tests.support.model import Failure, Silence, call, say
from tests.support.terminal import Terminal

pytestmark = pytest.mark.client


@pytest.fixture
def connected(repo, opencode):
    repo.cli("install", "--opencode")
    return opencode


def remember_the_work(repo):
    repo.stop(repo.session().turn(shop.GOAL, f"I changed cart.py. {shop.REPORT}"))
    repo.cli("save")


def system_prompt(request):
    return [message for message in request.body["messages"] if message["role"] == "system"]


def install_from(repo, folder, plugin):
    shutil.copytree(plugin, folder)
    done = repo.run(sys.executable, folder / "scripts" / "install.py", "--opencode", "--project", repo.project)
    done.check_returncode()
    return folder


def test_after_a_plugin_update_one_run_is_given_to_the_next_once_and_unchanged(repo, opencode, model, plugin):
    (repo.project / "opencode.json").write_text('{"instructions": ["./.recall/context.md"]}')
    old = install_from(repo, plugin.parent / "cache" / "1.0.0", plugin)
    old.rename(old.with_name("1.1.0"))
    subfolder = repo.project / "src"
    subfolder.mkdir()
    write = call("write", filePath=str(subfolder / "cart.py"), content="DISCOUNT = 0\n")
    model.will(write, call("bash", command=shop.COMMAND, description="Run"), say(shop.REPORT))
    opencode.run(shop.PROMPT, cwd=subfolder)
    (turn,) = repo.turns()
    assert (turn.agent, turn.branch, shop.kinds(turn)) == ("opencode", "main", shop.ENTRY_KINDS)
    assert shop.NEXT_STEP in repo.context

    prompt, reply = "Round the totals to whole cents in every invoice.", "Totals are now rounded in totals.py."
    model.will(call("write", filePath=str(subfolder / "totals.py"), content="PLACES = 2\n"), say(reply))
    opencode.command("run", prompt, cwd=subfolder)
    briefed = model.requests[-1]
    shop.assert_remembers_the_work(briefed)
    assert len(system_prompt(briefed)) == 1
    assert "context.md\n" not in briefed.text.replace(shop.memories(briefed)[0], "")
    assert "ask whether to pick up" not in briefed.text
    assert [shop.memories(request) for request in model.side_requests] == [[]]

    (repo.project / "totals.py").touch()
    opencode.command("run", "--continue", "--command", "recall-save", 'Ask about "$(VAT)" first', cwd=subfolder)
    assert 'Ask about "$(VAT)" first' in repo.context
    assert system_prompt(model.requests[-1]) == system_prompt(briefed)
    assert "Saved the handoff" in model.requests[-1].text
    assert "Untracked: `totals.py`" in repo.context

    repo.cli("import")
    assert repo.said()[1:] == [[prompt, "src/totals.py", reply]]
    assert "recall" not in repo.history.lower().partition("-->")[2]
    assert repo.files_holding(shop.SECRET) == []


def test_a_command_that_searches_edits_delegates_and_fails_is_one_turn_with_its_notes(repo, connected, model):
    remember_the_work(repo)
    reminders.keep_notes(repo)
    (repo.project / ".opencode" / "commands" / "ask.md").write_text(f"{reminders.PROMPT} Be $ARGUMENTS.")
    write = call("write", filePath=str(repo.project / reminders.FILE), content="TOTAL = 0\n")
    task = call("task", description="Look", prompt="Count the walruses.", subagent_type="general")
    subagent = say("There are three walruses.")
    model.will(call("recall_search", query="discount"), write, task, subagent, Failure("The model is resting."))

    connected.run("brief", "--command", "ask", check=False)

    reminders.assert_each_came_once_and_in_time(model.requests)
    after_edit, in_subagent, after_subagent = map(shop.memories, model.requests[2:5])
    assert (in_subagent, after_subagent) == ([], after_edit)
    repo.cli("import")
    assert repo.said()[1:] == [["/ask brief", reminders.FILE, subagent.text, "The model is resting."]]
    assert reminders.ON_PROMPT not in repo.history


def test_a_turn_that_was_killed_is_recorded_when_any_agent_next_starts(repo, connected, model):
    remember_the_work(repo)
    model.will(call("bash", command=shop.COMMAND, description="Run"), Silence())
    with Terminal([connected.program, "--prompt", "Try the cart again."], repo.project, connected.env) as terminal:
        terminal.wait_for("Recall: open")
        terminal.wait_until(lambda: len(model.requests) == 2, "the second request")
        terminal.kill()
    assert "ask whether to pick up" in model.requests[0].text

    repo.injected()

    assert repo.said()[1:] == [["Try the cart again.", shop.COMMAND]]


def test_the_shim_is_harmless_once_recall_is_gone(repo, opencode, plugin):
    shutil.rmtree(install_from(repo, plugin.parent / "cache" / "1.0.0", plugin))

    assert opencode.run("Add a header.").stdout.strip() == "OK."
    assert not repo.store.exists()


def test_undo_marks_the_turn(repo, connected, model):
    with Terminal([connected.program], repo.project, connected.env) as terminal:
        terminal.wait_for("Ask anything")
        for number, (prompt, reply) in enumerate([("Speed it up", "It reads the table."), ("Use Redis", "It does.")]):
            model.will(say(reply))
            terminal.submit(prompt)
            terminal.wait_until(lambda number=number: len(repo.turns()) > number, "the turn to be recorded")
        terminal.press("C-x")
        terminal.press("u")
        terminal.wait_until(lambda: repo.turns()[1].undone, "the mark")
        terminal.submit(" or rather a cache")
        terminal.wait_until(lambda: len(repo.turns()) == 3, "the next turn")

    repo.cli("import")
    assert [turn.undone for turn in repo.turns()] == [False, True, False]
    assert repo.history.count("- Title") == 1
