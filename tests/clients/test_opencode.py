"""What `install --opencode` generates, run by the real opencode."""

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


def test_a_headless_run_is_recorded_and_the_next_is_given_it_once(repo, connected, model):
    write = call("write", filePath=str(repo.project / "cart.py"), content="DISCOUNT = 0\n")
    model.will(write, call("bash", command=shop.COMMAND, description="Run"), say(shop.REPORT))
    connected.run(shop.PROMPT)
    (turn,) = repo.turns()
    assert (turn.agent, turn.branch, shop.kinds(turn)) == ("opencode", "main", shop.ENTRY_KINDS)
    assert shop.NEXT_STEP in repo.context
    subfolder = repo.project / "docs"
    subfolder.mkdir()

    connected.command("run", "Where were we?", cwd=subfolder)

    shop.assert_remembers_the_work(model.requests[-1])
    assert "context.md\n" not in model.requests[-1].text.replace(shop.memories(model.requests[-1])[0], "")
    assert [shop.memories(request) for request in model.side_requests] == [[]]
    assert repo.files_holding(shop.SECRET) == []
    repo.cli("import")
    assert len(repo.turns()) == 2


def test_the_digest_stays_the_same_through_a_save_and_when_the_session_is_reopened(repo, connected, model):
    remember_the_work(repo)
    model.will(say("Totals are now rounded to whole cents in totals.py."))
    connected.run("Round the totals to whole cents in every invoice.")

    connected.command("run", "--continue", "--command", "recall-save")

    first, second = model.requests
    shop.assert_remembers_the_work(first)
    assert system_prompt(first) == system_prompt(second)
    assert "ask whether to pick up" not in first.text
    assert "Saved the digest" in second.text
    assert "whole cents" in repo.context
    assert len(repo.turns()) == 2
    assert "recall" not in repo.history.lower().partition("-->")[2]


def test_a_subagent_is_neither_recorded_nor_briefed_and_an_error_is_recorded_once(repo, connected, model):
    remember_the_work(repo)
    task = call("task", description="Look", prompt="Count the walruses.", subagent_type="general")
    model.will(task, say("There are three walruses."), Failure("The model is resting."))

    connected.run("Delegate the counting.", check=False)

    assert [len(shop.memories(request)) for request in model.requests[:3]] == [1, 0, 1]
    assert repo.said()[1:] == [["Delegate the counting.", "The model is resting."]]


def test_the_model_can_search_and_is_reminded_of_notes(repo, connected, model):
    reminders.keep_notes(repo)
    write = call("write", filePath=str(repo.project / reminders.FILE), content="TOTAL = 0\n")
    model.will(call("recall_search", query="discount"), write)

    connected.run(reminders.PROMPT)

    reminders.assert_each_came_once_and_in_time(model.requests)
    assert reminders.ON_PROMPT not in repo.history


def test_a_turn_that_was_killed_is_recorded_when_any_agent_next_starts(repo, connected, model):
    remember_the_work(repo)
    model.will(call("bash", command=shop.COMMAND, description="Run"), Silence())
    with Terminal([connected.program, "--prompt", "Try the cart again."], repo.project, connected.env) as terminal:
        terminal.wait_for("Recall: last time")
        terminal.wait_until(lambda: len(model.requests) == 2, "the second request")
        terminal.kill()
    assert "ask whether to pick up" in model.requests[0].text

    repo.injected()

    assert repo.said()[1:] == [["Try the cart again.", shop.COMMAND]]


def test_the_shim_follows_a_plugin_update_and_is_harmless_without_recall(repo, opencode, model, plugin):
    old = plugin.parent / "cache" / "1.0.0"
    shutil.copytree(plugin, old)
    repo.run(sys.executable, old / "scripts" / "install.py", "--opencode", "--project", repo.project).check_returncode()
    new = old.rename(old.with_name("1.1.0"))
    opencode.run("Add a footer.")
    assert repo.said() == [["Add a footer.", "OK."]]

    shutil.rmtree(new)

    assert opencode.run("Add a header.").stdout.strip() == "OK."
    assert len(repo.turns()) == 1
