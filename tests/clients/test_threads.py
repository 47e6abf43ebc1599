"""Two terminals on two tasks, in the real Claude Code."""

import pytest

from recall.store import sessions
from recall.store.opening import open_project
from tests.clients.test_claude_code_interactive import converse, session
from tests.support import shop
from tests.support.model import call, say
from tests.support.work import FEATURE, FEATURE_REPORT, OTHER, OTHER_REPORT, backdate, feature, lead, section

pytestmark = pytest.mark.client


def do(terminal, model, prompt, command, report):
    model.title = prompt.partition(".")[0]
    model.will(call("Bash", command=command), say(report))
    converse(terminal, prompt, report.splitlines()[0])


def given(terminal, model, prompt, reply):
    """What the latest fence in the request holds."""
    model.title = prompt
    model.will(say(reply))
    converse(terminal, prompt, reply)
    return shop.memories(model.requests[-1])[-1]


def test_each_terminal_comes_back_to_the_right_work(repo, claude, model, plugin):
    backdate(repo)
    claude.env["PATH"] = repo.without_the_command().env["PATH"]
    claude.install(plugin)
    with session(claude) as one, session(claude) as two:
        do(one, model, f"{FEATURE}. Never round the amounts.", "echo 1 > export.py; echo 1 > bills.py", FEATURE_REPORT)
        do(two, model, f"{OTHER}. Do not touch the templates.", "echo 1 > mail.py; echo 1 > worker.py", OTHER_REPORT)
        for terminal, title, rule, foreign in (
            (one, FEATURE, "Never round", "templates"),
            (two, OTHER, "templates", "Never round"),
        ):
            terminal.submit("/clear")
            assert terminal.wait_for(f"Recall: open — {title}").count("Recall") == 1
            memory = lead(given(terminal, model, "Where were we?", "I know where."))
            assert (title in memory, rule in memory, foreign in memory) == (True, True, False)

    repo.commit("Begin the export and the worker").git("checkout", "-q", "-b", "vat")
    with session(claude) as terminal:
        report = "Totals include VAT.\n\nNext steps:\n- Cover Malta"
        do(terminal, model, "Charge VAT on the basket totals", "echo 21 > vat.py; echo 1 > basket.py", report)
    repo.commit("Charge VAT").git("checkout", "-q", "main")
    repo.git("merge", "-q", "--squash", "vat")
    repo.commit("VAT on totals")
    with session(claude) as terminal:
        do(terminal, model, "Fix the typo in the readme heading", "echo '# Shop!' > README.md", "Fixed the typo.")

    with session(claude) as terminal:
        assert terminal.wait_for(f"Recall: open — {OTHER}").count("Recall") == 1
        memory = given(terminal, model, "Hello", "Shall we go on with the worker?")
        assert FEATURE in section(memory, "Other open threads")
        assert ("Malta" in memory, "typo" in lead(memory)) == (False, False)

        asked = len(model.requests)
        terminal.submit("/recall:resume")
        terminal.wait_for("/recall:resume ID gives")
        terminal.submit("/recall:done backfill")
        terminal.wait_for("Done: Backfill the legacy invoices")
        assert len(model.requests) == asked
        memory = given(terminal, model, "/recall:resume csv export", "The export needs streaming.")
        assert ("Never round" in memory, "Stream large" in memory, "Backfill" in memory) == (True, True, False)
        do(terminal, model, "Use a generator for the rows", "echo 1 > rows.py", "Rows come from a generator.")

        terminal.submit("/clear")
        terminal.wait_until(
            lambda: "generator." not in terminal.screen() and "Recall: open" in terminal.screen(), "the start"
        )
        memory = lead(given(terminal, model, "Where were we?", "At the streaming."))
        assert ("Never round" in memory, "generator" in memory, "templates" in memory) == (True, True, False)
        assert "has been merged" in given(terminal, model, "/recall:resume vat", "That is merged.")


def test_a_clear_finds_its_own_work_though_the_last_hook_was_killed(repo, claude, model, plugin):
    claude.env["CLAUDE_CODE_SESSIONEND_HOOKS_TIMEOUT_MS"] = "1"
    claude.install(plugin)
    with session(claude) as one, session(claude) as two:
        do(one, model, FEATURE, "echo 1 > export.py; echo 1 > bills.py", FEATURE_REPORT)
        do(two, model, OTHER, "echo 1 > mail.py; echo 1 > worker.py", OTHER_REPORT)
        one.submit("/clear")
        assert FEATURE in one.wait_for("Recall: open")
    assert not any(record.was_cleared for record in sessions.latest(open_project(str(repo.project)), 100))


def test_the_prompt_after_an_import_has_the_memory(repo, claude, model, plugin):
    feature(repo.session())
    claude.install(plugin)
    with session(claude) as terminal:
        terminal.wait_for("30 days")
        terminal.submit("/recall:import")
        terminal.wait_for("Added 1 turn")
        assert FEATURE in given(terminal, model, "Where were we?", "At the export.")
