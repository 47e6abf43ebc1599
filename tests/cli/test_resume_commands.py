"""save, show, log and digest, from the terminal and as slash commands."""

import json

import pytest


@pytest.fixture
def worked(sandbox):
    session = sandbox.session(start="2026-03-01T10:00:00").prompt("Add backoff to the webhook").edit("webhook.py")
    sandbox.stop(session.bash("pytest").reply("The webhook backs off.").turn("Now \x1b[2Jdocument the backoff"))
    return session


def test_save_records_what_is_new_and_show_prints_the_digest(sandbox, worked):
    worked.prompt("Never retry card captures")
    assert "Saved the handoff" in sandbox.slash("save", transcript=worked)
    assert "Never retry card captures" in sandbox.context
    assert sandbox.slash("show") == f"Recall answered this itself, with no model call.\n\n{sandbox.cli('show')}".strip()
    assert "\x1b" not in sandbox.cli("show")


def test_log_lists_the_latest_turns_with_their_ids(sandbox, worked):
    first, second = sandbox.turns()
    assert sandbox.cli("log").splitlines() == [
        f"2026-03-01 · claude-code · main · session {worked.session[:8]} · Add backoff to the webhook",
        f"  {first.id} 10:00  Add backoff to the webhook  (1 file, 1 command)",
        f"  {second.id} 10:00  Now \ufffd[2Jdocument the backoff",
    ]
    assert [turn["id"] for turn in json.loads(sandbox.slash("log", "--json --limit 1"))["turns"]] == [second.id]


def test_log_marks_a_turn_that_was_cut_short_and_never_shows_half_a_redaction_marker(sandbox):
    session = sandbox.session().prompt("Stop this").edit("a.py").user("[Request interrupted by user]")
    session.prompt("Overloaded").reply("API Error: 529", isApiErrorMessage=True)
    for length in range(20, 55):
        session.turn(f"{'x' * length} DB_PASSWORD={'hunter2' * 2} and then a good many more words")
    sandbox.stop(session)
    _, interrupted, failed, *clipped = sandbox.cli("log", "--limit", "99").splitlines()
    assert interrupted.endswith("Stop this  (1 file, interrupted)")
    assert failed.endswith("Overloaded  (failed)")
    assert {(line.count("["), line.count("]")) for line in clipped} == {(0, 0), (1, 1)}


def test_a_slash_commands_arguments_meet_no_shell(sandbox, worked):
    assert "unrecognized arguments" in sandbox.slash("log", "it's \"; touch made; $(touch made) `touch made`")
    assert not (sandbox.project / "made").exists()


def test_another_plugins_command_is_left_alone(sandbox):
    assert sandbox.hook("UserPromptExpansion", command_name="other:save") == {}


def test_output_for_a_model_is_fenced(sandbox, worked):
    printed = sandbox.cli("--fenced", "log")
    assert printed.startswith("<recalled-memory>\n")
    assert printed.endswith("backoff\n</recalled-memory>\n")


@pytest.mark.parametrize("command", ["save", "show", "log", "unpause"])
def test_an_empty_project_gets_a_sentence_and_no_store(sandbox, command):
    assert sandbox.cli(command).endswith(".\n")
    assert not sandbox.store.exists()


def test_digest_prints_and_writes_nothing(sandbox):
    secret = "hunter2" * 2
    session = sandbox.at("elsewhere").session().prompt(f"Deploy with DB_PASSWORD={secret} set").edit("deploy.sh")
    before = sorted(sandbox.home.parent.rglob("*"))
    printed = sandbox.cli("digest", session.path)
    assert ("Deploy with" in printed, "deploy.sh" in printed) == (True, True)
    assert (secret in printed, "elsewhere" in printed) == (False, False)
    assert sorted(sandbox.home.parent.rglob("*")) == before


def test_digest_names_what_is_wrong_with_its_file(sandbox):
    (sandbox.project / "notes.txt").write_text("Just some words")
    assert "No such file" in sandbox.cli("digest", "missing.jsonl", status=1)
    assert "not a transcript" in sandbox.cli("digest", "notes.txt", status=1)


def test_the_text_of_a_slash_command_keeps_its_quotes_beside_options(sandbox, worked):
    text = 'Say "it\'s done"  only after --pin works'
    sandbox.slash("remember", f'--pin --path "my docs" {text}')
    (note,) = json.loads(sandbox.cli("notes", "--json"))["notes"]
    assert (note["text"], note["pinned"], note["paths"]) == (text, True, ["my docs"])
    assert json.loads(sandbox.slash("search", '--limit 1 "backs off" --json'))["results"]
    assert not json.loads(sandbox.slash("search", '--limit 1 "off backs" --json'))["results"]
