"""How subagents, the agent and the user come by the memory, in the real clients."""

import pytest

from tests.clients.test_codex import connect
from tests.support import reminders, shop
from tests.support.experience import learn_of_rtk
from tests.support.model import call, say
from tests.support.work import backdate

pytestmark = pytest.mark.client

PINNED = "Amounts are integer cents."
TOOL = "mcp__plugin_recall_recall__"
ASKS = "Do you want to proceed?"


@pytest.fixture
def known(repo):
    repo.cli("remember", "--pin", PINNED)
    repo.cli("remember", "No floats here.", "--path", reminders.FILE)
    (repo.project / reminders.FILE).write_text("TOTAL = 0\n")
    learn_of_rtk(backdate(repo.commit("Add the ledger")))
    return repo


def assert_briefed(request):
    (memory,) = shop.memories(request)
    assert PINNED in memory and "- Test: `bun run test`" in memory and "Pitfall" in memory and "# Handoff" not in memory


def has_note(request):
    return "No floats here." in request.text


def test_claude_code_briefs_a_subagent_and_gives_a_files_note_before_the_edit(known, claude, model, plugin):
    claude.install(plugin)
    delegate = call("Agent", description="Look", prompt="Count the walruses.", run_in_background=False)
    model.will(delegate, say("Three."), call("Read", file_path=str(known.project / reminders.FILE)), say("Seen."))

    claude.run("Go on")

    assert_briefed(model.requests[1])
    assert list(map(has_note, model.requests)) == [False, False, False, True]


def test_a_subagent_that_claude_code_runs_in_the_background_is_briefed_too(known, claude, model, plugin):
    claude.install(plugin)
    model.will(call("Agent", description="Look", prompt="Count the walruses."), say("It is counting."))
    model.will_in_subagent("Go on", say("Three."))

    with claude.open() as terminal:
        terminal.wait_for("for shortcuts")
        terminal.submit("Go on")
        screen = terminal.wait_for('Agent "Look" finished')

    assert_briefed(next(filter(is_childs, model.requests)))
    assert PINNED not in screen and "hook error" not in screen


@pytest.mark.parametrize("way", ["plugin", "hooks"])
def test_codex_does_too_and_is_offered_no_dead_skill(known, codex, model, plugin, way):
    connect(known, codex, plugin, way)
    spawn = call("multi_agent_v1.spawn_agent", message="Count the walruses.")
    model.will(
        call("exec_command", cmd=f"sed -n 1,20p {reminders.FILE}"), spawn, *[call("exec_command", cmd="sleep 2")] * 6
    )

    codex.run("Go on")

    assert_briefed(next(filter(is_childs, model.requests)))
    assert list(map(has_note, model.requests[:2])) == [False, True]
    assert "source-command" not in model.requests[0].text and "recall:handoff" not in model.requests[0].text


def is_childs(request):
    return "Count the walruses." in request.text and "Go on" not in request.text.split("\n")


def test_reading_this_projects_memory_needs_no_permission_and_anothers_does(repo, claude, model, plugin):
    claude.install(plugin)
    elsewhere = repo.at("ledger")
    elsewhere.stop(elsewhere.session().turn("Plan the merger"))
    repo.stop(repo.session().turn("Pick a queue", "We chose Redis for its streams."))
    own, others = repo.turns()[0].id, elsewhere.turns()[0].id
    with claude.open() as terminal:
        terminal.wait_for("❯")
        reading = call(f"{TOOL}search", query="queue"), call(f"{TOOL}read", id=own)
        model.will(call("Skill", skill="recall:memory"), *reading, say("For its streams."))
        terminal.submit("Why Redis?")
        assert ASKS not in terminal.wait_for("For its streams.")
        assert "you write the answer" in model.requests[1].text and own in shop.memories(model.requests[2])[-1]
        model.will(call(f"{TOOL}read", id=others))
        terminal.submit("And elsewhere?")
        terminal.wait_for(ASKS)

    assert "merger" not in model.requests[-1].text


def test_commands_answer_plainly_and_the_model_sees_only_what_was_looked_up(repo, claude, model, plugin):
    claude.install(plugin)
    repo.stop(repo.session().turn("Pick a queue", "We chose Redis in __init__.py for its streams."))
    repo.stop(repo.session().turn("Plan the zebrafish merger", "It closes in March."))
    repo.configure(resume="off")
    with claude.open() as terminal:
        terminal.wait_for("❯")
        terminal.type("/recall:")
        menu = terminal.wait_for("/recall:search")
        terminal.press("C-u")
        for command, answer in [
            ("search queue", "in __init__.py for its streams"),
            ("forget --matching zebrafish", "--yes"),
            ("pause", "Recording is paused"),
            ("unpause", "Recording again"),
            ("serve --no-open --stop-when-idle 1", "127.0.0.1"),
            ("help", "/recall:doctor"),
        ]:
            terminal.submit(f"/recall:{command}")
            assert "blocked" not in terminal.wait_for(answer)
        assert model.requests == []
        terminal.submit("So which is it?")
        terminal.wait_until(lambda: len(repo.turns()) == 3, "the turn to be recorded")

    (request,) = model.requests
    assert "for its streams" in shop.memories(request)[-1]
    for unseen in ("zebrafish", "Recording is paused", "http://127.0.0.1", "/recall:doctor"):
        assert unseen not in request.text
    assert "/recall:log" not in menu and "/recall:done" not in menu
    assert repo.said()[2] == ["So which is it?", "OK."]
