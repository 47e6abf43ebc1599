"""`why` and `report` in the real Claude Code: typed by the user, and called by the model."""

import pytest

from tests.support.model import call, say
from tests.support.story import retries

pytestmark = pytest.mark.client

TOOL = "mcp__plugin_recall_recall__"


def test_the_user_and_the_model_ask_why_and_for_a_report(repo, claude, model, plugin):
    repo.configure(resume="off")
    retries(repo, branch="uploads").end()
    claude.install(plugin)
    with claude.open("--allowedTools", "mcp__plugin_recall_recall") as terminal:
        terminal.wait_for("for shortcuts")
        terminal.submit("/recall:why upload.py:1")
        terminal.wait_for("provider bans")
        terminal.submit("/recall:report --branch uploads")
        terminal.wait_for("Commits")
        model.will(
            call(f"{TOOL}why", target="upload.py:2"), call(f"{TOOL}report", branch="HEAD"), say("A ban, it seems.")
        )
        terminal.submit("Explain the backoff")
        terminal.wait_for("A ban, it seems.")
    assert "Give `read` a turn's id" in model.requests[-1].text and "# Work on `uploads`" in model.requests[-1].text
