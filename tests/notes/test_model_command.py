"""`learn` with a model command. A script that gives prepared answers stands in for the model."""

import json

import pytest

from tests.support.notes import secret, waiting
from tests.support.written import model_command

REASON = "We chose SQLite because the shop has no server"
NOTHING = '{"notes": []}'


def proposal(*quotes):
    return json.dumps({"notes": [{"type": "decision", "text": f"So: {quote}.", "quote": quote} for quote in quotes]})


@pytest.fixture
def model(sandbox):
    """Call it with the answers; it gives a function that lists the prompts so far."""
    sandbox.stop(sandbox.session().turn(f"Set up the database. {REASON}.", "The database is set up."))
    return lambda *answers: model_command(sandbox, *answers)


def test_only_a_proposal_whose_quote_is_in_the_history_is_kept(sandbox, model):
    prompts = model(f"Thinking {{hard}}…\n```json\n{proposal(REASON, 'We chose Oracle for its price', 'the')}\n```")

    assert "Dropped 2 proposals" in sandbox.cli("learn")
    assert [(each["quote"], each["sources"]) for each in waiting(sandbox)] == [(REASON, [sandbox.turns()[0].id])]
    assert REASON in prompts()[0].partition("<recalled-memory>")[2]


@pytest.mark.parametrize("bad", ["Sure!", '{"notes": [{"text": 1}]}', '{"notes": ["x"]}', "fail"])
def test_a_bad_answer_is_retried_once(sandbox, model, bad):
    prompts = model(bad, bad, bad, proposal(REASON))

    assert "failed twice" in sandbox.cli("learn", status=1)
    assert (len(prompts()), waiting(sandbox)) == (2, [])
    sandbox.cli("learn")
    assert (len(prompts()), len(waiting(sandbox))) == (4, 1)


def test_a_run_stops_at_its_budget_and_the_next_goes_on_from_there(sandbox, model):
    prompts = model(NOTHING)
    latest = sandbox.stop(sandbox.session().turn("Round the cart totals", "They are rounded."))

    assert "1 session left" in sandbox.cli("learn", "--max-calls", "1")
    assert "read 1 session" in sandbox.cli("learn")
    assert "read 0 sessions" in sandbox.cli("learn")
    sandbox.stop(latest.turn("Add tax to the cart totals", "Tax is added."))
    sandbox.cli("learn")
    assert [REASON in prompt for prompt in prompts()] == [False, True, False]


def test_a_model_that_hangs_is_stopped_in_time(sandbox, model):
    model("hang")
    assert "1 session left" in sandbox.cli("learn", "--max-seconds", "1")


def test_the_model_gets_no_secret_even_when_the_history_keeps_them(sandbox, model):
    prompts = model(NOTHING)
    sandbox.configure(redact=False)
    sandbox.stop(sandbox.session().turn(f"Deploy the shop with {secret()} as the token", "It is deployed."))
    sandbox.cli("learn")

    assert secret() in sandbox.history
    assert "Deploy the shop with [redacted" in prompts()[0]


def test_neither_a_hook_nor_a_projects_settings_start_it(sandbox, model):
    prompts = model(NOTHING)
    sandbox.hook("SessionEnd")
    assert "not asked" in sandbox.slash("learn")

    (sandbox.user_folder / "recall.config.json").rename(sandbox.project / "recall.config.json")
    assert "is ignored in a project's file" in sandbox.script("cli.py", "learn").stderr
    assert prompts() == []


def test_a_command_that_does_not_exist_is_named(sandbox):
    sandbox.configure(user=True, learn_command="no-such-model run")
    assert "'no-such-model' is neither on PATH" in sandbox.cli("learn", status=1)
