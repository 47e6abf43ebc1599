"""Someone who has only the plugin has no `recall` command."""

import ast
import os
import re
import signal

import pytest

from tests.support.mcp_client import Server
from tests.support.tools import CHECKOUT
from tests.support.web import Client
from tests.support.work import FEATURE, feature


@pytest.fixture
def alone(repo):
    return repo.without_the_command()


def as_written(box, text, name):
    """Run, in a shell, the command of this name that `text` suggests."""
    command = re.search(rf"`([^`]* {name})\b[^`]*`", text)[1]
    return lambda arguments: box.run("sh", "-c", f"{command} {arguments}").stdout


@pytest.mark.skipif(os.name == "nt", reason="needs a POSIX shell")
def test_what_a_model_or_a_terminal_is_told_to_run_works_as_written(alone, plugin):
    box = alone.running(plugin).without_the_command()  # its path has a space
    session = box.stop(feature(box.session()))
    found = as_written(box, box.injected(), "search")("invoices")
    assert FEATURE in as_written(box, found, "read")(session.session)
    assert FEATURE in as_written(box, box.cli("read", "nothing", status=1), "log")("")
    with Server(box) as server:
        assert "Open again" in as_written(box, server.call("correct", action="done", words="backfill"), "done")(
            "--undo"
        )


def test_in_claude_code_a_slash_command_is_suggested_where_there_is_one(alone):
    session = alone.stop(alone.session().turn("Why does `recall read` fail on invoices?", "It is not installed."))
    found = alone.slash("search", "invoices")
    assert "/recall:read ID shows more" in found
    assert "Why does `recall read` fail" in found
    assert "It is not installed." in alone.slash("read", session.session[:8])
    assert "/recall:search, /recall:log and /recall:notes show ids" in alone.slash("read", "nothing")
    assert "`recall " not in alone.slash("doctor")
    alone.slash("pause")
    assert "/recall:unpause turns it back on" in alone.hook("SessionStart", source="startup")["systemMessage"]


def test_no_command_prints_a_suggestion_without_spelling_it():
    def suggests(node):
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "suggesting":
            return False
        return (
            "`recall " in str(node.value)
            if isinstance(node, ast.Constant)
            else any(map(suggests, ast.iter_child_nodes(node)))
        )

    assert suggests(ast.parse('print(f"{1} `recall log`")'))
    assert [
        f"{path.name}:{node.lineno}"
        for path in (CHECKOUT / "scripts/recall/cli").rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "print" and suggests(node)
    ] == []


def confirmed(box, answer):
    name, arguments = re.search(r"To go ahead: /recall:(\w+) (.*)", answer).groups()
    return box.slash(name, arguments)


def test_a_command_that_asks_says_how_to_confirm(alone):
    alone.stop(feature(alone.session()))
    answer = alone.slash("forget", '--matching "CSV export"')
    assert (FEATURE in answer, "[y/N]" in answer, FEATURE in alone.history) == (True, False, True)
    assert "Forgot 1 turn" in confirmed(alone, answer)
    assert alone.files_holding("CSV export") == []

    (alone.home / ".cursor").mkdir()
    answer = alone.slash("install")
    assert not (alone.project / ".cursor").exists()
    confirmed(alone, answer)
    assert (alone.project / ".cursor/hooks.json").exists()


def test_share_and_its_undoing(alone):
    alone.stop(alone.session().turn("Round the totals"))
    assert "even after /recall:forget" in alone.slash("share")
    assert ".recall" in alone.git("status", "--short")
    alone.slash("share", "--undo")
    assert alone.git("status", "--short") == ""


def test_serve_outlives_its_hook_and_stops_when_idle(alone):
    alone.stop(feature(alone.session()))
    answer = alone.slash("serve", "--no-open")
    try:
        page = Client(re.search(r"http://\S+", answer)[0])
        assert FEATURE in str(page.get("sessions"))
    finally:
        os.kill(int(re.search(r"process (\d+)", answer)[1]), signal.SIGTERM)
    assert "Cannot listen on port" in alone.slash("serve", "--port 99999")
    assert alone.cli("serve", "--no-open", "--stop-when-idle", "1").startswith("http://127.0.0.1:")


def test_the_prompt_after_an_import_has_the_memory_once(alone):
    feature(alone.session())
    session, elsewhere = alone.session(), alone.session()
    offer = alone.hook("SessionStart", session, source="startup")["systemMessage"]
    assert ("/recall:import" in offer, "30 days" in offer, "Gemini" in offer) == (True, True, False)
    alone.slash("import", transcript=session)

    assert alone.hook("UserPromptSubmit", elsewhere, prompt="Where were we?") == {}
    answer = alone.hook("UserPromptSubmit", session, prompt="Where were we?")
    assert FEATURE in answer["hookSpecificOutput"]["additionalContext"].partition("<recalled-memory>")[2]
    assert "## Goal" not in str(alone.hook("UserPromptSubmit", session, prompt="Go on"))


def test_forget_takes_bare_words_and_says_what_the_session_still_knows(repo):
    repo.stop(repo.session().turn("Plan the Globex merger").turn("Globex pays in euros"))
    said = repo.slash("forget", "--matching Globex merger --yes")
    assert "Forgot 1 turn" in said and "This session's model keeps" in said


def test_an_error_does_not_name_the_plugin_again(repo):
    assert "recall: " not in repo.slash("strike", "nonsense")
