"""How the work stands, as the tool calls show it."""

import pytest

from recall.base.turn import (
    CUT_SHORT,
    DELETED,
    FAILED,
    FILE,
    INTERRUPTED,
    REVERT,
    UNNAMED_CHANGES,
    Entry,
)
from tests.digest.conversation import commit, digest, edit, run, session

ASK = "Add a cache to the price lookup"
REPORT = "Added a cache in front of the price lookup."


def now(*exchanges, **options):
    return digest(session(*exchanges, **options)).section("Now")


def test_a_short_session_gives_a_short_handoff_with_the_facts_first():
    assert digest(session((ASK, "Let me look at the code:", edit(), run("pytest -q"), REPORT))).splitlines() == [
        "# Handoff from session session1 (2026-03-01 UTC, claude-code, `main`)",
        *("", "## Goal", "", f"- {ASK}"),
        *("", "## Now", "", "- Last check: `pytest -q` passed.", "- The session shows no commit of `src/app.py`."),
        *(
            "",
            "## What happened",
            "",
            "- Extracts; later lines overrule earlier ones.",
        ),
        *(f"- User: {ASK}", f"  - Agent: {REPORT}"),
        *("", "## Files changed", "", "- `src/app.py`"),
    ]


def test_an_edit_outside_the_project_does_not_outdate_a_check():
    assert "`pytest -q` passed.\n" in digest(
        session((ASK, edit(), run("pytest -q"), edit("/home/dev/todo.md"), REPORT))
    )


def test_a_failed_check_shows_its_error_and_the_edits_since():
    failure = run("cd /home/dev/app && pytest -q 2>&1 | tail -5", FAILED, "FAILED test_cache.py::test_expiry")
    assert "Last check: `pytest -q` failed: FAILED test_cache.py::test_expiry; `src/app.py` changed after it." in (
        now((ASK, run("pytest -q"), failure, edit(), "Changed it."))
    )
    assert "may have changed files" in now((ASK, run("pytest"), run("./fix.sh"), Entry(UNNAMED_CHANGES), REPORT))
    assert "`pytest` ran, with an unknown result" in now((ASK, run("pytest | tail", ""), REPORT))


def test_work_is_called_unsaved_only_if_no_command_may_have_saved_it():
    assert "no push of its last commit." in now((ASK, edit(), commit("Cache prices"), REPORT))
    assert "shows no" not in now((ASK, edit(), run("git commit -qam Cache && git push -q"), REPORT))
    assert "shows no" not in now((ASK, edit(), REPORT), branch="")


@pytest.mark.parametrize(("command", "standing"), [("git commit --amend", 1), ("git commit", 2)])
def test_an_amended_commit_is_replaced_whatever_its_subject(command, standing):
    text = digest(session((ASK, edit(), commit("Add GIFs"), run(command), commit("Add videos", "def5678"), "Done.")))
    assert ("no push of its last 2 commits" in text) == (standing == 2)


def test_files_are_listed_latest_first_and_commands_are_those_that_last_worked():
    files = [Entry(FILE, "old.py", DELETED), edit("src/a.py"), edit("src/b.py")]
    calls = [
        run("ls src"),
        run("ls src"),
        run("make lint"),
        run("make lint", FAILED),
        run("mypy src | tail"),
        run("pytest"),
    ]
    text = digest(session((ASK, *files, *calls, "Done.")))
    assert text.section("Files changed") == "- `src/b.py`, `src/a.py`, `old.py` (deleted)\n"
    assert text.section("Commands") == "- `mypy src`\n"


def test_a_file_that_git_restored_is_no_change():
    text = digest(session((ASK, edit("a.py"), edit("b.py"), Entry(REVERT, "a.py"), REPORT)))
    assert "a.py" not in text.section("Now") + text.section("Files changed")
    assert "no commit of `b.py`" in text


def test_an_interrupted_turn_says_what_was_under_way():
    text = digest(session((ASK, "Let me add the eviction timer:", edit(), Entry(CUT_SHORT, "", INTERRUPTED))))
    assert "- The last turn was cut short (interrupted), after changing `src/app.py`.\n" in text.section("Now")
    assert text.section("What happened").endswith("  - Agent: Let me add the eviction timer: …\n")
