"""Know-how in the real clients."""

import pytest

from tests.clients.test_claude_code_interactive import converse, session
from tests.support.experience import live
from tests.support.model import call, say

pytestmark = pytest.mark.client

ERROR = "error: unknown option '--fast'"
SOLVED = "This error was solved before"
RULE = "Never edit schema.sql by hand."


@pytest.fixture
def earlier(repo):
    (repo.project / "check.sh").write_text(f'echo "{ERROR}" >&2; exit 2\n')
    first = live(repo, "edit db/coupons.py", asked=f"Add a coupons table with an expiry date. {RULE}")
    live(repo, ("sh check.sh unit --fast", ERROR), "sh check.sh unit", times=2)
    live(repo, "edit footer.html", "edit footer.css", asked="Translate the invoice footer into Dutch")
    return first.session[:8]


def counts(model, *texts):
    return [[request.text.count(text) for text in texts] for request in model.requests if request.body.get("tools")]


def test_claude_code_is_told_at_the_start_at_a_request_and_after_a_failure(repo, claude, model, plugin, earlier):
    claude.install(plugin)
    failing = [call("Bash", command="sh check.sh unit --fast") for _ in range(2)]
    model.will(*failing, call("Write", file_path=str(repo.project / "schema.sql"), content=""), say("Done."))
    claude.run("Expired coupons are still accepted: check the expiry date")

    assert counts(model, "Pitfall:", f"- {earlier} Add a coupons", SOLVED, f"“{RULE}”") == [
        [1, 1, 0, 0],
        [1, 1, 1, 0],
        [1, 1, 1, 0],
        [1, 1, 1, 0],
    ]
    assert SOLVED not in repo.history


def test_claude_code_shows_the_user_a_habit_and_each_hint_and_does_not_send_those_lines(
    repo, claude, model, plugin, earlier
):
    live(repo, "edit app.py", asked="does it need tests?", times=3)
    repo.cli("remember", "--path", "schema.sql", "Columns are never dropped.")
    claude.install(plugin)
    write = call("Write", file_path=str(repo.project / "schema.sql"), content="")
    model.will(call("Bash", command="sh check.sh unit --fast"), write, say("The expiry is checked."))
    with session(claude) as terminal:
        terminal.wait_for("noticed a habit — “does it need tests?”")
        converse(terminal, "Expired coupons are still accepted: check the expiry date", "The expiry is checked.")
        screen = terminal.screen()
        for line in (f"1 earlier session — {earlier} Add", f"1 hint — {SOLVED}", "1 note — Columns are never dropped."):
            assert screen.count(f"Recall: gave the agent {line}") == 1
        assert not any("gave the agent" in each.text or "noticed a habit" in each.text for each in model.requests)

    repo.cli("review", "--accept", "all")
    claude.run("Add a wishlist")
    assert "“does it need tests?”: I keep asking this" in model.requests[-1].text


def test_opencode_is_told_after_a_failure_and_that_is_not_recorded(repo, opencode, model, earlier):
    repo.cli("install", "--opencode")
    model.will(call("bash", command="sh check.sh unit --fast", description="Check"), say("Done."))
    opencode.run("Expired coupons are still accepted: check the expiry date")

    assert counts(model, "Pitfall:", f"- {earlier} Add a coupons", SOLVED) == [[1, 1, 0], [1, 1, 1]]
    assert [entry.detail for entry in repo.turns()[-1].entries if entry.kind == "command"] == [ERROR]
