import json
import os
import subprocess
import sys

import pytest

from tests.search.memory import Memory
from tests.support.tools import CHECKOUT


def on_a_terminal(box, *words, **env):
    pty = pytest.importorskip("pty")
    ours, theirs = pty.openpty()
    command = [sys.executable, CHECKOUT / "scripts" / "cli.py", *words]
    subprocess.run(command, cwd=box.project, env={**box.env, **env}, stdout=theirs, check=True)
    shown = os.read(ours, 65536).decode()
    os.close(ours)
    os.close(theirs)
    return shown


def test_the_words_around_a_subject_find_nothing_without_it(memory):
    memory.say("one", "Which decimal mark?", "We decided on the comma.")
    memory.box.cli("remember", "We decided on the comma")
    assert memory.results("what did we decide about retries") == []
    assert len(memory.results("what did we decide about the comma")) == len(memory.results("what did we decide")) == 2


def test_a_result_shows_when_where_and_what_and_its_id_can_be_read(memory):
    talk = memory.box.session("abc-123", start="2026-08-03T09:14:00", branch="uploads")
    for number in range(3):
        talk.turn(f"Tidy module number {number} of the uploader")
    talk.prompt("How often?").bash("pytest", "1 failed", is_error=True).reply("Retries stop after three.")
    memory.record(talk.turn("Thanks").turn("Bye"))
    turn = memory.box.turns()[3].id
    assert memory.box.cli("search", "what", "about", "retries?").splitlines()[:3] == [
        "Tidy module number 0 of the uploader",
        f"  {turn}  2026-08-03 · claude-code · uploads",
        "  Retries stop after three.",
    ]
    shown = memory.box.cli("read", turn, "--around", "1")
    assert "Reopen it with: claude --resume abc-123\n\nTurns 3 to 5 of 6." in shown
    assert "User:\n    How often?\nRan (failed): pytest\n    1 failed\nAgent:\n    Retries stop after three." in shown
    assert "number 2" in shown and "number 1" not in shown and "Bye" not in shown
    assert len(json.loads(memory.box.cli("read", "--json", "abc-123"))["turns"]) == 6


def test_a_file_alone_says_which_sessions_changed_it_and_why(memory):
    talk = memory.box.session().turn("Hello").prompt("Totals lose a cent").edit("src/cart.py")
    memory.record(talk.reply("Fixed.\n\n`cart.py` now rounds last.\n\nAll tests pass.").turn("Thanks"))
    memory.say("talk-only", "What is in src/cart.py?")
    (result,) = memory.results("--file", "./src/cart.py")
    assert result["passage"] == "Totals lose a cent · `cart.py` now rounds last."
    assert result["id"] == memory.box.turns()[1].id
    memory.box.init_git()
    (memory.box.project / "src").mkdir(exist_ok=True)
    assert memory.results("--file", ".", cwd=memory.box.project / "src")[0]["id"] == result["id"]


def test_no_match_and_mistakes_say_what_to_do(memory):
    assert "recall import" in memory.box.cli("search", "anything")
    memory.say("one", "Add a coupon")
    assert memory.box.cli("search", "giraffe").startswith("No match.")
    assert memory.box.cli("search", '"').startswith("No match.")
    assert "nothing to search for" in memory.box.cli("search", status=1)
    assert "soon" in memory.box.cli("search", "--since", "soon", "coupon", status=1)
    assert "has the id 'nope'" in memory.box.cli("read", "nope", status=1)


def test_all_searches_every_project_and_its_ids_can_be_read_from_here(memory):
    other = Memory(memory.box.at("zoo"))
    other.box.stop(other.box.session("there").turn("Feed the giraffe a coupon"))
    memory.say("here", "Add a coupon")
    assert memory.results("giraffe") == []
    first, second = memory.results("--all", "giraffe coupon")
    assert (first["session"], first["project"], second["session"]) == ("there", str(other.box.project), "here")
    assert f"From the project in {other.box.project}" in memory.box.cli("read", first["id"])


def test_colour_is_for_terminals_and_stored_control_characters_never_show(memory):
    memory.say("one", "Add a coupon here")
    memory.edit_history("here", "\x1b]0;title\x07\x9b2J\u202e")
    assert "\x1b[1;33mcoupon\x1b[0m" in on_a_terminal(memory.box, "search", "coupon")
    plain = on_a_terminal(memory.box, "search", "coupon", NO_COLOR="1") + memory.box.cli("read", "one")
    assert "title" in plain
    assert not set(plain) & set("\x1b\x07\x9b\u202e")


def test_a_session_id_that_could_pass_for_an_option_gets_no_command(memory):
    memory.say("--dangerous", "Add a coupon")
    assert "Reopen" not in memory.box.cli("read", memory.hits("coupon")[0].id)


def test_the_slash_command_takes_any_text(memory):
    memory.say("one", "Don't round the totals")
    assert "Don't round" in memory.box.slash("search", 'why don\'t we "round the" $(totals)?')


def test_results_fit_one_screen_unless_a_limit_is_given(memory):
    for number in range(12):
        memory.say(
            f"session-{number}", f"Tune uploader {number}", "The retries are spaced further apart than before. " * 9
        )
    shown = memory.box.cli("search", "retries").splitlines()
    results = memory.results("retries")
    assert len(shown) <= 28 and max(map(len, shown)) <= 100 and len(results) == 10
    assert all(hit["id"] in "".join(shown) for hit in results[:6])
    assert memory.box.cli("search", "retries", "--limit", "12").count("Outcome:") == 12
