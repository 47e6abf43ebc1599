"""The same installed files, run by the real opencode 2."""

import pytest

from tests.clients.test_opencode import remember_the_work, system_prompt
from tests.support import reminders, shop
from tests.support.experience import live
from tests.support.model import Failure, Silence, call, say

pytestmark = pytest.mark.client

ERROR = "error: unknown option '--fast'"


@pytest.fixture
def connected(repo, opencode2):
    repo.cli("install", "--opencode")
    return opencode2


def outside_fences(request):
    text = request.text
    for memory in shop.memories(request):
        text = text.replace(memory, "")
    return text


def test_a_run_that_searches_edits_delegates_and_fails_is_one_turn_with_its_notes(repo, connected, model):
    (repo.project / "AGENTS.md").write_text("Feed the heron.")
    folder = repo.project / "src"
    folder.mkdir()
    (folder / "check.sh").write_text(f'touch made.txt; echo "{ERROR}" >&2; exit 2\n')
    live(repo, ("sh check.sh unit --fast", ERROR), "sh check.sh unit", times=2)
    remember_the_work(repo)
    reminders.keep_notes(repo, "src/")
    subagent = say("There are three walruses.")
    model.will(
        call("execute", code='return await tools.recall.search({query: "discount"})'),
        call("write", path=reminders.FILE, content="TOTAL = 0\n"),
        call("subagent", agent="general", description="Look", prompt="Count the walruses."),
        subagent,
        call("shell", command="sh check.sh unit --fast"),
        Failure("The model is resting."),
    )

    connected.run(reminders.PROMPT, cwd=folder, check=False)

    reminders.assert_each_came_once_and_in_time(model.requests)
    assert shop.memories(model.requests[3]) == []
    assert "This error was solved before" in shop.memories(model.requests[5])[-1]
    for request in model.requests:
        assert len(system_prompt(request)) == 1
        assert "Feed the heron." in request.text
        assert shop.NEXT_STEP not in outside_fences(request)
    turn = repo.turns()[-1]
    assert (turn.agent, turn.branch, turn.scripted) == ("opencode", "main", True)
    assert [(entry.text, entry.status) for entry in turn.entries if entry.kind != "title"] == [
        (reminders.PROMPT, ""),
        (f"src/{reminders.FILE}", ""),
        (subagent.text, ""),
        ("cd src && sh check.sh unit --fast", "failed"),
        ("src/made.txt", ""),
        ("The model is resting.", "failed"),
    ]
    assert "nothing new" in repo.cli("import")
    assert reminders.ON_PROMPT not in repo.history


def test_a_session_from_1x_goes_on_with_nothing_doubled_or_brought_back(repo, opencode, connected, model):
    (repo.project / ".opencode" / "commands" / "ask.md").write_text("Tell me all about $ARGUMENTS.")
    model.will(say("A marabou is a stork."))
    opencode.run("storks", "--command", "ask")
    assert repo.said() == [["/ask storks", "A marabou is a stork."]]
    repo.cli("forget", "--yes", "--matching", "marabou")
    model.will(call("write", path="cart.py", content="DISCOUNT = 0\n"), say(shop.REPORT))

    connected.run(shop.PROMPT, "--continue")

    assert "marabou" in model.requests[-1].text
    assert "nothing new" in repo.cli("import")
    ((_, *rest),) = repo.said()
    assert rest == ["cart.py", shop.REPORT]
    assert shop.NEXT_STEP in repo.context
    assert repo.files_holding(shop.SECRET) == []

    opencode.run("Back in the older version", "--continue")
    repo.cli("import")
    assert [turn.undone for turn in repo.turns()] == [False, False]


def test_the_plugin_of_the_first_release_is_refused_and_that_is_told(repo, release, opencode2, model):
    repo.running(release("1.0.0")).cli("install", "--opencode")
    opencode2.run(shop.GOAL)

    assert "opencode may not be recording" in repo.hook("SessionStart", source="startup")["systemMessage"]
    assert "A session here was not recorded" in repo.cli("doctor", status=1)
    repo.cli("install", "--opencode")
    repo.cli("import")
    assert repo.said() == [[shop.GOAL, "OK."]]
    assert "No faults" in repo.cli("doctor")


def test_a_session_at_the_keyboard(repo, connected, model):
    remember_the_work(repo)
    with connected.open() as terminal:
        terminal.wait_for("scripted loopback")
        terminal.wait_for("1 MCP")
        model.will(call("write", path="invoices.py", content="PAGE = 50\n"), say("It reads one page now."))
        terminal.submit("Speed up the invoice list")
        terminal.wait_for("Recall: open")
        terminal.wait_until(lambda: len(repo.turns()) == 2, "the turn to be recorded")

        terminal.submit("/recall-save --fast is slow")
        terminal.wait_for("OK.")
        assert "Saved the handoff" in model.requests[-1].text
        assert "invoices.py" in repo.context
        assert "--fast is slow" in repo.context

        model.will(say("It does."))
        terminal.submit("Use Redis")
        terminal.wait_until(lambda: len(repo.turns()) == 3, "the next turn")
        terminal.wait_for("Instructions updated")
        terminal.press("C-x")
        terminal.press("u")
        terminal.wait_until(lambda: repo.turns()[2].undone, "the mark")

        model.will(call("shell", command="git status"), Silence())
        terminal.submit(" or rather a cache")
        terminal.wait_until(lambda: len(model.requests) == 6, "the last request")
        terminal.kill()
    repo.injected()

    assert "ask whether to pick up" in model.requests[0].text
    for request in model.requests:
        assert system_prompt(request) == system_prompt(model.requests[0])
        assert "context.md" not in outside_fences(request)
        assert "notice" not in request.body["messages"][1]["content"]
    assert [turn.undone for turn in repo.turns()] == [False, False, True, False]
    assert not any(turn.scripted for turn in repo.turns())
    assert repo.said()[-1][:2] == ["Use Redis or rather a cache", "git status"]
