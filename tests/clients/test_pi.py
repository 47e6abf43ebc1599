"""What is particular to the real pi."""

import pytest

from tests.support import shop
from tests.support.model import Silence, say
from tests.support.written import HANDOFF, STATE

pytestmark = pytest.mark.client


def test_a_session_with_an_aside_an_interrupt_a_compaction_a_step_back_and_a_new_start(repo, pi, model):
    repo.stop(repo.session().turn(shop.GOAL, f"I changed cart.py. {shop.REPORT}"))
    repo.cli("install", "--pi")

    with pi.open() as terminal:
        terminal.wait_for("Recall: ")
        model.will(pi.shell("until [ -e go ]; do sleep 0.1; done"), say("The totals are rounded."))
        terminal.submit("Round the totals")
        terminal.wait_for("sleep 0.1")
        terminal.submit("Half up, please")
        terminal.wait_for("Steering")
        (repo.project / "go").touch()
        terminal.wait_for("The totals are rounded.")
        shop.assert_remembers_the_work(model.requests[0])

        model.will(Silence())
        terminal.submit("Write an essay")
        terminal.wait_until(lambda: len(model.requests) == 3, "the request")
        terminal.press("Escape")
        terminal.wait_for("aborted")

        terminal.submit("/compact")
        terminal.wait_for("Compacted from")
        shop.exchange(terminal, model, "Use floats", "Floats it is.")
        assert "Round the totals" in shop.memories(model.requests[-1])[-1]

        terminal.submit("/tree")
        terminal.wait_for("user: Use floats")
        for key in ("Up", "Enter"):
            terminal.press(key)
        terminal.wait_for("No summary")
        terminal.press("Enter")
        terminal.wait_until(lambda: repo.turns()[-1].undone, "the step back")
        terminal.wait_for("Navigated")
        terminal.press("C-u")
        terminal.submit("!echo mine; false")
        terminal.wait_for("exit 1")

        terminal.submit("/new")
        terminal.wait_for("New session")
        shop.exchange(terminal, model, "Where were we?", "Rounding.")
        (memory,) = shop.memories(model.requests[-1])
        assert ("Round the totals" in memory, "floats" in memory) == (True, False)
        terminal.submit("/quit")
        terminal.wait_for_exit()

    repo.cli("import")
    assert [(shop.kinds(turn), turn.undone, turn.scripted) for turn in repo.turns()[1:]] == [
        (["prompt", "command", "aside", "reply"], False, False),
        (["prompt", "cut-short"], False, False),
        (["prompt", "reply"], True, False),
        (["command"], False, False),
        (["prompt", "reply"], False, False),
    ]


def test_its_model_writes_a_handoff_with_no_tools_and_leaves_no_session(repo, pi, model):
    repo.stop(repo.session().turn(shop.GOAL, f"I changed cart.py. {shop.REPORT}"))
    pi.configure(".pi/agent/extensions/other.js", "an extension that would fail to load")
    model.side_reply = say(HANDOFF)

    assert STATE in repo.cli("handoff", "--use", "pi", env=pi.env)

    (request,) = model.side_requests
    assert (shop.GOAL in request.text, model.requests) == (True, [])
    assert list(repo.home.glob(".pi/agent/sessions/*/*")) == []
