"""A handoff from the session's own model, by slash command or MCP, and one written when a session ends."""

import os
import shutil

import pytest

from tests.hooks.test_background import on_linux, wait_until
from tests.support.mcp_client import Server
from tests.support.notes import remember
from tests.support.work import FEATURE, feature, other, section, work
from tests.support.written import HANDOFF, STATE, handoffs, model_command


def ask(box, session, focus=""):
    """What the model is given, after the two hooks that Claude Code runs for a command."""
    assert box.hook("UserPromptExpansion", session, command_name="recall:handoff", command_args=focus) == {}
    answer = box.hook("UserPromptSubmit", session, prompt=f"/recall:handoff {focus}".strip())
    session.prompt("<command-message>recall:handoff</command-message>\n<command-name>/recall:handoff</command-name>")
    return answer["hookSpecificOutput"]["additionalContext"]


def answer(box, session, reply):
    return box.hook("Stop", session.reply(reply), last_assistant_message=reply)["systemMessage"]


@pytest.fixture
def session(repo):
    session = repo.session()
    repo.injected(session)
    return repo.stop(feature(session))


def test_the_reply_is_kept_once_and_the_setting_is_mentioned_the_first_time(repo, session):
    assert "the code review" in ask(repo, session, "the code review").partition("## Gotchas")[2]
    first = answer(repo, session, HANDOFF)
    ask(repo, session)
    second = answer(repo, session, HANDOFF.replace("large", "huge"))
    repo.stop(session.turn("Thanks", "You are welcome."), last_assistant_message="You are welcome.")

    assert "Kept" in first and "auto_handoff" in first
    assert "Kept" in second and "auto_handoff" not in second
    assert repo.history.count(STATE) == len(handoffs(repo)) == 2
    assert "huge accounts" in repo.injected()


def test_the_model_is_also_given_the_threads_earlier_sessions(repo, session):
    later = repo.session()
    repo.injected(later)
    repo.stop(work(later, "Carry on with the CSV export of the invoices", "It has a header.", "export.py"))

    assert FEATURE in ask(repo, later).partition("<recalled-memory>")[2]
    answer(repo, later, HANDOFF)
    assert len(handoffs(repo)[0].covers) == 2


def test_a_refusal_or_an_interrupt_keeps_nothing_and_says_so(repo, session):
    ask(repo, session)
    assert "No handoff was kept" in answer(repo, session, "I would rather not.")
    ask(repo, session)

    assert "no handoff was kept" in repo.hook("UserPromptSubmit", session, prompt="Print a plan")["systemMessage"]
    repo.stop(session.turn("Print a plan", HANDOFF), last_assistant_message=HANDOFF)
    assert handoffs(repo) == []


def paused(box, session):
    box.cli("pause")
    box.hook("Stop", session.turn("The merger is secret"))
    box.cli("unpause")


def private(box, session):
    box.stop(session.turn("Go on. <private>The merger is secret</private>"))


def forgotten(box, session):
    box.stop(session.turn("The merger is secret"))
    box.cli("forget", "--matching", "merger", "--yes")


def forgotten_elsewhere(box, session):
    """The session may have been given it, at its start or by a search."""
    forgotten(box, box.session())


def forgotten_user_wide(box, session):
    box.cli("forget", remember(box, "--global", "The merger is secret"), "--yes")


@pytest.mark.parametrize("withhold", [paused, private, forgotten, forgotten_elsewhere, forgotten_user_wide])
def test_a_model_that_may_have_seen_what_was_withheld_is_not_asked(repo, session, withhold):
    withhold(repo, session)
    prompts = model_command(repo, HANDOFF)

    assert "`recall handoff` in a terminal" in repo.slash("handoff", "", session)
    with Server(repo) as server:
        refusal = server.call("handoff", text=HANDOFF, fails=True, meta={"threadId": session.session})
    assert "paused, private or forgotten" in refusal
    assert handoffs(repo) == []
    repo.cli("handoff")
    assert len(handoffs(repo)) == 1 and "merger" not in prompts()[0]


def test_nor_is_a_fork_of_it_or_one_that_is_given_a_private_focus(repo, session):
    assert "private" in repo.slash("handoff", "<private>the merger</private>", session)
    forgotten_elsewhere(repo, session)
    fork = repo.session()
    repo.injected(fork, source="fork")
    repo.stop(feature(fork))

    assert "forgotten" in repo.slash("handoff", "", fork)


def test_it_is_forgotten_with_the_work_that_its_session_was_handed(repo, session):
    later = repo.session()
    assert FEATURE in repo.injected(later)
    ask(repo, repo.stop(other(later)))
    answer(repo, later, HANDOFF)

    repo.cli("forget", session.session, "--yes")

    assert repo.files_holding(STATE) == []


def test_what_another_terminal_does_meanwhile_follows_it(repo, session):
    second = repo.session()
    repo.hook("UserPromptExpansion", second, command_name="recall:resume", command_args=session.session[:8])
    ask(repo, session)
    repo.stop(work(second, "Never ship the export: legal says no", "It is disabled.", "export.py"))
    answer(repo, session, HANDOFF)

    given = repo.injected()
    assert STATE in given and "legal says no" in section(given, "What happened")


def test_the_model_is_told_what_the_user_has_struck(repo, session):
    repo.cli("strike", "The invoices page exports CSV.")

    assert "struck: The invoices page exports CSV." in ask(repo, session)


def test_mcp_keeps_none_if_it_cannot_tell_the_session(repo, session):
    repo.stop(other(repo.session()))
    with Server(repo) as server:
        assert "which session" in server.call("handoff", text=HANDOFF, fails=True)
        server.call("handoff", text=HANDOFF, meta={"threadId": session.session})

    assert [turn.session for turn in handoffs(repo)] == [session.session]


def test_a_reply_is_not_kept_if_something_was_forgotten_while_it_was_written(repo, session):
    repo.stop(session.turn("The merger is secret"))
    ask(repo, session)
    repo.cli("forget", "--matching", "merger", "--yes")

    assert "no handoff of its is kept" in answer(repo, session, HANDOFF.replace(STATE, "The merger is on"))
    assert repo.files_holding("merger") == []


def test_an_agent_leaves_one_through_mcp_in_mid_turn(repo, session):
    session.prompt("Leave a handoff, then tidy up")
    with Server(repo) as server:
        assert "## Next steps" in server.call("handoff")
        assert "no goal and state" in server.call("handoff", text="All done.", fails=True)
        assert "Kept" in server.call("handoff", text=HANDOFF)
    repo.stop(session.reply("I also removed the old exporter."))

    given = repo.injected()
    assert STATE in given and "removed the old exporter" in given


def test_when_a_session_ends_one_is_written_only_after_work_and_only_once(repo):
    prompts = model_command(repo, HANDOFF, auto_handoff=True)
    repo.hook("SessionEnd", repo.session().turn("What time is it?", "Noon."))
    assert prompts() == []
    session = feature(repo.session())

    repo.hook("SessionEnd", session)
    repo.hook("SessionEnd", session)

    assert len(prompts()) == 1 and STATE in repo.context and STATE in repo.injected()


def test_a_projects_settings_cannot_turn_that_on(repo):
    prompts = model_command(repo, HANDOFF)
    repo.configure(auto_handoff=True)

    repo.hook("SessionEnd", feature(repo.session()))

    assert prompts() == []


def test_a_failure_is_told_once_and_the_timeline_is_given(repo):
    prompts = model_command(repo, "fail", auto_handoff=True)
    repo.hook("SessionEnd", feature(repo.session()))

    first, second = (repo.hook("SessionStart", source="startup") for _ in range(2))

    assert "The server is down" in first["systemMessage"] and "The server is down" not in second["systemMessage"]
    assert FEATURE in first["hookSpecificOutput"]["additionalContext"] and len(prompts()) == 1


def test_calls_stop_at_the_days_limit(repo):
    prompts = model_command(repo, "fail", auto_handoff=True)
    for _ in range(13):
        repo.hook("SessionEnd", feature(repo.session()))

    assert len(prompts()) == 12
    assert "12 calls for today" in repo.hook("SessionStart", source="startup")["systemMessage"]


@on_linux
def test_no_hook_waits_for_the_model_and_it_is_stopped_with_a_deleted_project(repo):
    prompts = model_command(repo, "hang", auto_handoff=True)
    repo.waits = False
    repo.hook("SessionEnd", feature(repo.session()))
    wait_until(prompts)
    assert FEATURE in repo.injected()
    repo.stop(repo.session().turn("Rename the button"))
    assert "Rename the button" in repo.history

    shutil.rmtree(repo.project)

    wait_until(lambda: not os.path.exists(f"/proc/{(repo.home / 'pid').read_text()}"))
    assert not repo.project.exists()
