"""What is particular to the real Gemini CLI."""

import pytest

from tests.support import shop
from tests.support.model import Failure, Silence, call, say

pytestmark = pytest.mark.client


def submit(terminal, line):
    """A reply shows while the turn's last hook still runs, and until that ends the client takes no command."""
    terminal.wait_until(lambda: "? for shortcuts" in terminal.screen() and "esc to" not in terminal.screen(), "a pause")
    terminal.submit(line)


def test_a_session_with_an_interrupt_an_error_a_compaction_a_rewind_and_a_clear(repo, gemini, model):
    repo.stop(repo.session().turn(shop.GOAL, f"I changed cart.py. {shop.REPORT}"))
    (repo.project / "CLAUDE.md").write_text("Indent with three spaces.\n")
    repo.commit("Add a rule").cli("install", "--gemini")
    repo.cli("rules", "--write", "--yes")

    with gemini.open() as terminal:
        terminal.wait_for("Recall: ")
        model.will(
            call("write_todos", todos=[{"description": "Round the invoices too", "status": "pending"}]),
            call("invoke_agent", agent_name="generalist", prompt="Write the totals"),
            gemini.write("totals.py", "CENTS = 2\n"),
            call("complete_task", result={"response": "I wrote the totals."}),
            say("The totals are rounded."),
        )
        submit(terminal, "Round the totals")
        terminal.wait_for("The totals are rounded.")
        shop.assert_remembers_the_work(model.requests[0])
        assert "Indent with three spaces." in model.requests[0].text

        model.will(gemini.write("essay.txt", "Once"), Silence())
        submit(terminal, "Write an essay")
        terminal.wait_until(lambda: len(model.requests) == 7, "the request")
        terminal.press("Escape")
        terminal.wait_for("Request cancelled.")
        model.will(Failure("The quota is spent."))
        submit(terminal, "Try again")
        terminal.wait_for("This request failed")

        model.will(say("Noted the readme.")._replace(tokens=90_000))
        submit(terminal, "Read @README.md first")
        terminal.wait_for("Noted the readme.")
        submit(terminal, "/compress")
        terminal.wait_for("Chat history compressed")
        model.will(say("Floats it is."))
        submit(terminal, "Use floats")
        terminal.wait_for("Floats it is.")
        assert "Round the totals" in shop.memories(model.requests[-1])[-1]

        submit(terminal, "/rewind")
        terminal.wait_for("Stay at current position")
        terminal.press("Up")
        terminal.wait_for("● Use floats")
        terminal.press("Enter")
        terminal.wait_for("Rewind conversation")
        terminal.press("Enter")
        terminal.wait_for("* Use floats")  # back in the editor
        terminal.press("C-u")
        model.will(say("Decimals it is."))
        submit(terminal, "Use decimals")
        terminal.wait_for("Decimals it is.")

        submit(terminal, "/clear")
        terminal.wait_until(lambda: "Tips for" in terminal.screen().rpartition("Decimals it is.")[2], "the clear")
        model.will(say("Rounding."))
        submit(terminal, "Sum it up")
        terminal.wait_for("Rounding.")
        (memory,) = shop.memories(model.requests[-1])
        assert ("Use decimals" in memory, "floats" in memory) == (True, False)
        submit(terminal, "/quit")
        terminal.wait_for_exit()

    repo.cli("import")
    assert [(turn.entries[0].text, shop.kinds(turn)[1:], turn.undone) for turn in repo.turns()[1:]] == [
        ("Round the totals", ["task-list", "task", "file", "report", "reply"], False),
        ("Write an essay", ["file", "cut-short"], False),
        ("Try again", ["cut-short"], False),
        ("Read @README.md first", ["reply"], False),
        ("Use floats", ["reply"], True),
        ("Use decimals", ["reply"], False),
        ("Sum it up", ["reply"], False),
    ]
    assert not any(turn.scripted for turn in repo.turns())
