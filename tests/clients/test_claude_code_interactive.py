"""Claude Code in a terminal, where Stop fires before the reply is on disk, and not at all after Esc."""

import contextlib

import pytest

from tests.support import shop
from tests.support.model import Silence, call, say

pytestmark = pytest.mark.client


@pytest.fixture(autouse=True)
def installed_plugin(claude, plugin):
    claude.install(plugin)


@contextlib.contextmanager
def session(claude, *options):
    with claude.open(*options) as terminal:
        terminal.wait_for("for shortcuts")
        yield terminal
        terminal.submit("/exit")
        terminal.wait_for_exit()
        assert "hook failed" not in terminal.screen()
        assert "hook error" not in terminal.screen()


def converse(terminal, prompt, reply):
    terminal.submit(prompt)
    terminal.wait_for(reply)
    wait_until_idle(terminal)


def wait_until_idle(terminal):
    terminal.wait_until(lambda: "esc to interrupt" not in terminal.screen(), "the turn to end")


def test_each_turn_is_recorded_once_and_the_next_session_starts_with_the_work(repo, claude, model):
    with session(claude) as terminal:
        shop.script_the_work(model, claude.project)
        converse(terminal, shop.PROMPT, shop.REPORT)

        model.will(call("Bash", command="echo rounding"), Silence())
        terminal.submit("Round the totals.")
        terminal.wait_until(lambda: len(model.requests) == 5, "the request that gets no answer")
        terminal.press("Escape")
        terminal.wait_for("Interrupted")

        model.will(say("The totals stay as they are."))
        converse(terminal, "Leave the totals alone.", "The totals stay as they are.")
        assert "Recall" not in terminal.screen()

    work, interrupted, last = repo.turns()
    assert shop.kinds(work) == shop.ENTRY_KINDS
    assert work.entries[-1].text == shop.REPORT
    assert shop.kinds(interrupted) == ["prompt", "command", "cut-short"]
    said = [entry.text for entry in last.entries if entry.kind != "title"]
    assert said == ["Leave the totals alone.", "The totals stay as they are."]
    assert repo.history.count(shop.REPORT) == repo.history.count("echo rounding") == 1
    assert repo.files_holding(shop.SECRET) == []

    with session(claude) as terminal:
        assert terminal.wait_for("Recall: open").count("Recall") == 1
        terminal.submit("/recall:log")
        assert terminal.wait_for("claude-code").count("Round the totals.") == 1
        assert len(model.requests) == 6
        model.will(say("We were adding discounts."))
        converse(terminal, "Where were we?", "We were adding discounts.")

    shop.assert_remembers_the_work(model.requests[-1])
    assert "ask whether to pick up there" in model.requests[-1].text


def test_clear_hands_the_work_to_the_emptied_conversation(claude, model):
    with session(claude) as terminal:
        shop.script_the_work(model, claude.project)
        converse(terminal, shop.PROMPT, shop.REPORT)
        terminal.submit("/clear")
        terminal.wait_for("Recall: open")
        model.will(say("We were adding discounts."))
        converse(terminal, "Where were we?", "We were adding discounts.")

    shop.assert_remembers_the_work(model.requests[-1])


def test_compact_restores_the_digest_of_this_session_and_not_of_a_later_one(repo, claude, model):
    with session(claude) as terminal:
        shop.script_the_work(model, claude.project)
        converse(terminal, shop.PROMPT, shop.REPORT)
        model.will(call("Bash", command="echo invoices"), say("The invoices are now in French."))
        claude.run("Translate the invoices into French.")

        model.will(say("<summary>Something was done.</summary>"), say("We were adding discounts."))
        terminal.submit("/compact")
        terminal.wait_for("Recall: restored")
        wait_until_idle(terminal)
        converse(terminal, "Where were we?", "We were adding discounts.")

    request = model.requests[-1]
    assert "Something was done." in request.text
    shop.assert_remembers_the_work(request)
    assert "invoices" not in request.text
    assert len(repo.turns()) == 3
    assert repo.files_holding("Something was done.") == []


def test_work_in_a_worktree_that_the_client_deletes_on_exit_is_remembered(repo, claude, model):
    with session(claude, "--worktree", "trial") as terminal:
        model.will(call("Bash", command="echo trying"), say(shop.REPORT))
        converse(terminal, shop.GOAL, shop.REPORT)

    assert not (repo.project / ".claude" / "worktrees" / "trial").exists()
    (turn,) = repo.turns()
    assert "trial" in turn.branch
    assert shop.NEXT_STEP in repo.context


def test_a_killed_session_is_caught_up_by_the_next_one(repo, claude, model):
    with claude.open() as terminal:
        terminal.wait_for("for shortcuts")
        shop.script_the_work(model, claude.project)
        converse(terminal, shop.PROMPT, shop.REPORT)
        (transcript,) = claude.home.glob(".claude/projects/*/*.jsonl")
        terminal.wait_until(lambda: b"turn_duration" in transcript.read_bytes(), "the client to write its transcript")
        terminal.kill()

    claude.run("Where were we?")

    shop.assert_remembers_the_work(model.requests[-1])
    assert repo.history.count(shop.REPORT) == 1


def rewind_one_turn(terminal, prompt):
    def is_in_input_box():
        return prompt in terminal.screen().rpartition("❯")[2]

    terminal.submit("/rewind")
    terminal.wait_for("(current)")
    terminal.press("Up")
    terminal.press("Enter")
    terminal.wait_for("Restore conversation")
    terminal.press("Enter")
    terminal.wait_until(lambda: "Restore conversation" not in terminal.screen(), "the conversation to be restored")
    terminal.wait_until(is_in_input_box, "the undone prompt to be put back")
    terminal.wait_until(lambda: terminal.press("C-u") or not is_in_input_box(), "the input box to be emptied")


def test_a_rewound_turn_is_marked_and_not_handed_on(repo, claude, model):
    with session(claude) as terminal:
        model.will(call("Bash", command="echo measuring"), say("Every call reads the table."))
        converse(terminal, "Make the price lookup faster.", "Every call reads the table.")
        model.will(call("Bash", command="echo 'import redis' > redis_prices.py"), say("Prices now live in Redis."))
        converse(terminal, "Put the prices in Redis.", "Prices now live in Redis.")
        rewind_one_turn(terminal, "Put the prices in Redis.")
        model.will(say("The lookup is cached."))
        converse(terminal, "Wrap the lookup in an LRU cache.", "The lookup is cached.")
        assert "Redis" not in model.requests[-1].text
        terminal.submit("/rename pelican-release")
        terminal.wait_for("renamed")
        model.will(say("<summary>Something was done.</summary>"), say("Prices are in euros."))
        terminal.submit("/compact")
        terminal.wait_for("Recall: restored")
        wait_until_idle(terminal)
        converse(terminal, "Drop the dollar prices.", "Prices are in euros.")

    assert [turn.undone for turn in repo.turns()] == [False, True, False, False]
    assert "- Changed: `redis_prices.py`" in repo.history
    assert "- Title (renamed): pelican-release" in repo.history
    claude.run("Where were we?")
    assert "dollar prices" in model.requests[-1].text
    assert "Redis" not in model.requests[-1].text


def test_what_a_subagent_changed_and_reported_is_recorded(repo, claude, model):
    delegate = call("Agent", description="VAT", prompt="Brief: add VAT.", run_in_background=False)
    model.will(delegate, say("VAT is added."))
    model.will_in_subagent(
        "Add VAT to the totals.", call("Bash", command="echo 21 > levy.py"), say("Malta is missing.")
    )
    with session(claude) as terminal:
        converse(terminal, "Add VAT to the totals.", "VAT is added.")
        terminal.wait_until(lambda: "Malta is missing." in repo.history, "the subagent's report")
        wait_until_idle(terminal)

    entries = [entry[:2] for turn in repo.turns() for entry in turn.entries]
    assert entries.count(("file", "levy.py")) == entries.count(("report", "Malta is missing.")) == 1
    assert "Brief" not in repo.history


def test_after_cd_the_work_is_stored_in_the_other_repository(repo, claude, model):
    blog = repo.at("blog").init_git()
    with session(claude) as terminal:
        model.will(say("The shop is open."), say("The post is up."))
        converse(terminal, "Open the shop.", "The shop is open.")
        terminal.submit(f"/cd {blog.project}")
        terminal.wait_for("Yes, move here")
        terminal.wait_until(lambda: terminal.press("Down") or "❯ Yes" in terminal.screen(), "the choice to move")
        terminal.wait_until(lambda: terminal.press("Enter") or "❯ Yes" not in terminal.screen(), "the move")
        converse(terminal, "Publish the post.", "The post is up.")

    assert repo.said() == [["Open the shop.", "The shop is open."]]
    assert blog.said() == [["Publish the post.", "The post is up."]]
