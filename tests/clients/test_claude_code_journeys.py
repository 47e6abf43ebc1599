"""A user's first day with the plugin alone, and the day of an update, in a terminal."""

import shutil

import pytest

from recall import __version__
from tests.clients.test_claude_code_interactive import converse, session
from tests.search.test_meaning import usable_model
from tests.support import shop
from tests.support.git_server import served
from tests.support.model import call, say
from tests.support.team import Team, prompts

pytestmark = pytest.mark.client

REPORT = (
    "The export writes one row an order. Totals are rounded up.\n\nNext steps:\n- Add a header row\n- Cover refunds"
)


@pytest.fixture(autouse=True)
def without_the_command(repo, claude):
    claude.env["PATH"] = repo.without_the_command().env["PATH"]


def answer(terminal, command, text):
    terminal.submit(command)
    terminal.wait_for(text)


def test_install_import_work_come_back_correct_and_search(claude, model, plugin):
    model.will(say("Invoices are numbered per year, because the tax office asks for that."))
    claude.run("How should invoices be numbered?")
    claude.install(plugin)

    with session(claude) as terminal:
        terminal.wait_for("/recall:import")
        answer(terminal, "/recall:import", "Added 1 turn from 1 session")
        model.will(say(REPORT))
        converse(terminal, "Build the CSV export of the orders.", "Cover refunds")

    with session(claude) as terminal:
        terminal.wait_for("Recall: open")
        answer(terminal, "/recall:done header", "Done: Add a header row")
        answer(terminal, "/recall:strike rounded up", "Totals are rounded up")
        answer(terminal, "/recall:search invoice numbers", "tax office")

    claude.run("Where were we?")
    (memory,) = shop.memories(model.requests[-1])
    assert all(text in memory for text in ("CSV export", "one row an order", "Cover refunds"))
    assert not any(text in memory for text in ("header row", "rounded up"))


def publish(repo, plugin, folder):
    upstream = repo.at(shutil.copytree(folder, plugin.with_name("upstream")))
    upstream.git("init")
    return upstream.commit("Release")


def update(claude, upstream, plugin):
    upstream.git("rm", "-qr", ".")
    shutil.copytree(plugin, upstream.project, dirs_exist_ok=True)
    upstream.commit("Release again")
    claude.command("plugin", "marketplace", "update", "recall")
    assert __version__ in claude.command("plugin", "update", "recall@recall").stdout


@pytest.mark.parametrize("source", ["git", "folder"])
def test_an_update_from_the_first_release_while_a_session_is_open(repo, claude, model, plugin, release, source):
    upstream = publish(repo, plugin, release("1.0.0"))
    with served(upstream.project, claude.env) as url:
        claude.install(url if source == "git" else upstream.project)
        with session(claude) as terminal:
            shop.script_the_work(model, claude.project)
            converse(terminal, shop.PROMPT, shop.REPORT)
            update(claude, upstream, plugin)

    claude.run("Where were we?")
    shop.assert_remembers_the_work(model.requests[-1])
    with session(claude) as terminal:
        terminal.wait_for("Recall: open")
        answer(terminal, "/recall:doctor", "No faults found")
        assert f"Recall {__version__}" in terminal.screen()
    assert [repo.history.count(text) for text in (shop.REPORT, "Where were we?")] == [1, 1]
    assert repo.files_holding(shop.SECRET) == []


def test_threads_corrections_notes_vectors_and_a_remote_survive_an_update(repo, claude, model, plugin, release):
    (repo.home / ".gitconfig").write_text("[user]\nname = One Dev\nemail = one@example.com\n")
    team, upstream = Team(repo), publish(repo, plugin, release("1.1.0"))
    repo.git("remote", "add", "origin", team.remote)
    with served(upstream.project, claude.env) as url:
        claude.install(url)
        with session(claude) as terminal:
            model.will(call("Write", file_path=str(repo.project / "export.py"), content="ROWS = []\n"), say(REPORT))
            converse(terminal, "Build the CSV export of the orders.", "Cover refunds")
            answer(terminal, "/recall:done header", "Done: Add a header row")
            answer(terminal, "/recall:strike rounded up", "Struck")
            answer(terminal, "/recall:remember Amounts are integer cents.", "Saved as")
            old = repo.running(upstream.project)
            old.cli("embed", "--model", usable_model(repo.home / "model"))
            old.cli("sync", "--yes")

            update(claude, upstream, plugin)
            assert "Every passage is embedded already" in repo.cli("embed")
            claude.run("What is a CSV file?")  # with the new release, while the open session has the old one
            model.will(say("The export quotes every field."))
            converse(terminal, "Quote every field of the export.", "The export quotes every field.")

    with session(claude) as terminal:
        terminal.wait_for("Recall: open")
        answer(terminal, "/recall:doctor", "No faults found")
        assert f"Recall {__version__}" in terminal.screen()
        answer(terminal, "/recall:sync", "Sent")
        model.will(say("We were exporting orders."))
        converse(terminal, "Where were we?", "We were exporting orders.")

    given = "".join(shop.memories(model.requests[-1]))
    assert all(text in given for text in ("CSV export", "Cover refunds", "quotes every field", "integer cents"))
    assert not any(text in given for text in ("header row", "rounded up"))
    second = team.clone("laptop", user="one")
    second.cli("sync", "--yes")
    assert [prompt.split()[0] for prompt in prompts(second)] == ["Build", "Quote", "What"]
    assert "header row" not in second.injected()
