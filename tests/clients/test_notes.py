"""Notes in the real Claude Code."""

import json

import pytest

from tests.support.model import call, say
from tests.support.notes import listed, waiting, write_note

pytestmark = pytest.mark.client

WISH = """Don't say "done" before $TESTS pass; it's `rude`"""


def test_notes_reach_the_model_at_the_start_at_a_prompt_and_at_an_edit(repo, claude, model, plugin):
    claude.install(plugin)
    assert "Saved as" in claude.run(f"/recall:remember {WISH}").stdout
    assert ([note["text"] for note in listed(repo)], model.requests) == ([WISH], [])
    write_note(repo, "hooks", "Stripe webhooks need the raw body.", paths="hooks.py")
    write_note(repo, "cents", "Amounts are integer cents.", paths="src/*.py")

    model.will(*(call("Write", file_path=str(repo.project / "src" / name), content="") for name in ("a.py", "b.py")))
    claude.run("Fix the stripe webhook")

    counts = [[request.text.count(text) for text in (WISH, "raw body", "integer cents")] for request in model.requests]
    assert counts == [[1, 1, 0], [1, 1, 1], [1, 1, 1]]
    assert (repo.project / "src" / "b.py").exists()
    assert "integer cents" not in repo.history


def test_learn_can_ask_claude_code_and_keeps_that_out_of_the_history(repo, claude, model, plugin):
    claude.install(plugin)
    reason = "We chose SQLite because the shop has no server"
    claude.run(f"Set up the database. {reason}.")
    before = repo.history
    repo.configure(user=True, learn_command=f'"{claude.program}" -p')
    answer = {"notes": [{"type": "decision", "text": "The shop uses SQLite.", "quote": reason}]}
    model.will(say("Let me think."), say(json.dumps(answer)))

    assert "read 1 session in 2 calls" in repo.cli("learn", env=claude.env)
    assert reason in model.requests[-1].text
    assert [each["text"] for each in waiting(repo)] == ["The shop uses SQLite."]
    repo.cli("import", env=claude.env)
    assert repo.history == before
    assert len(list((repo.user_folder / "projects").iterdir())) == 1
