"""A result answers the question: with a report, an ending, and from the time that was asked for."""

import json

from tests.support.mcp_client import Server


def results(box, *words):
    return json.loads(box.cli("search", "--json", *words))["results"]


def test_a_report_is_shown_before_narration_with_how_its_task_ended(sandbox):
    session = (
        sandbox.session().prompt("Speed up the cart page").reply("Now let me check the ledger cache and the ledger.")
    )
    session.edit("cart.py").reply("The ledger cache was rebuilt on every request.")
    session.prompt("commit it").bash("git commit -m 'Keep totals'", "[main 1a2b3c4] Keep totals").reply("Done.")
    sandbox.stop(session)
    (hit,) = results(sandbox, "ledger cache")
    assert (hit["passage"], hit["ending"]) == (
        "The ledger cache was rebuilt on every request.",
        "committed “Keep totals”",
    )
    assert "Outcome: committed “Keep totals”" in sandbox.cli("search", "ledger cache")


def test_a_session_that_is_named_for_the_words_comes_first(sandbox):
    named = sandbox.stop(sandbox.session().turn("Repair the invoice footer", "Tidy the cart page"))
    sandbox.stop(sandbox.session().turn("Tidy the cart page", "Repair the invoice footer"))
    assert results(sandbox, "invoice footer")[0]["session"] == named.session


def test_until_includes_its_day(sandbox):
    days = {day: sandbox.session(start=f"2026-03-{day}T12:00:00").turn("Fix the cart") for day in ("01", "08", "09")}
    sandbox.cli("import")
    assert [hit["session"] for hit in results(sandbox, "--since", "2026-03-02", "--until", "2026-03-08")] == [
        days["08"].session
    ]
    with Server(sandbox) as server:
        listed = server.call("recent", until="2026-03-08")
        assert [each.session in listed for each in days.values()] == [True, True, False]
        assert "is empty" in server.call("recent", since="2026-03-09", until="2026-03-01", fails=True)
    assert "is not a time" in sandbox.cli("search", "--until", "soon", status=1)


def test_a_subagents_report_is_found_but_counts_for_less(sandbox):
    own = sandbox.stop(sandbox.session().turn("Tidy the cart", "The ledger is rebuilt nightly."))
    other = (
        sandbox.session().prompt("Tidy the cart").tool("Agent", {"prompt": "Look"}, "The ledger is rebuilt nightly.")
    )
    sandbox.stop(other)
    assert [hit["session"] for hit in results(sandbox, "ledger nightly")] == [own.session, other.session]
