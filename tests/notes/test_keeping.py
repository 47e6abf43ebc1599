"""Making, listing and changing notes, through the command line."""

import json
import os
import sys
import time

import pytest

from recall.base import clock
from recall.base.errors import RecallError
from recall.notes import editing
from recall.notes.loading import find_note, load_notes
from recall.store.opening import open_project
from tests.support.notes import listed, note_of, remember, secret, write_note


def test_words_are_stored_verbatim_in_a_file_that_git_does_not_see(repo):
    text = '---\nIt\'s "$HOME" & `x`: 東京\n\n  - indented'
    note = note_of(repo, remember(repo, "--", text))

    assert note.text == text
    assert (repo.store / "notes" / f"{note.id}.md").read_text(encoding="utf-8").endswith(f"---\n{text}\n")
    assert repo.git("status", "--porcelain") == ""


def test_the_slash_command_takes_quotes_and_dashes_as_text(sandbox):
    text = """-f isn't "safe"; $(touch ran)"""
    assert "Saved as" in sandbox.slash("remember", text)
    assert [note["text"] for note in listed(sandbox)] == [text]
    assert "needs some text" in sandbox.slash("remember")


def test_a_path_is_stored_relative_to_the_project(repo):
    (repo.project / "src").mkdir()
    (repo.project / "src" / "cart.py").touch()
    repo.cli("remember", "Totals are cents.", "--path", "cart.py", "--path", "docs/*.md", cwd=repo.project / "src")

    assert listed(repo, "--path", "docs/a.md")[0]["paths"] == ["src/cart.py", "docs/*.md"]
    assert "outside the project" in repo.cli("remember", "x", "--path", repo.home, status=1)
    assert "outside the project" in repo.cli("remember", "x", "--path", "../elsewhere", status=1)

    repo.cli("remember", "Not written yet.", "--path", "../lib/*.py", "--path", "./new.py", cwd=repo.project / "src")
    assert listed(repo, "--path", "lib/a.py")[0]["paths"] == ["lib/*.py", "src/new.py"]


def test_a_secret_is_in_no_file_and_no_file_name(sandbox):
    said = sandbox.cli("remember", f"{secret()} opens the staging shop", "--tag", secret())

    assert "left out" in said
    assert secret()[4:16].lower() not in said.lower()
    assert sandbox.files_holding(secret()[4:]) == []


@pytest.mark.parametrize("form", ["{}", "GITHUB_TOKEN={}", "Authorization: Bearer {}", "<private>my plan</private>"])
def test_a_note_that_is_nothing_but_a_secret_is_refused(sandbox, form):
    assert "nothing but a secret" in sandbox.cli("remember", form.format(secret()), status=1)
    assert not sandbox.store.exists()


def test_a_global_note_is_seen_from_another_project_and_makes_no_store(sandbox):
    remember(sandbox, "Answer briefly.", "--global")

    assert not sandbox.store.exists()
    assert [note["is_global"] for note in listed(sandbox.at("other"))] == [True]


def test_a_superseded_note_is_kept_but_not_recalled_and_hands_on_its_pin(sandbox):
    old = remember(sandbox, "Use npm.", "--pin", "--tag", "tools")
    new = remember(sandbox, "Use pnpm.", "--supersedes", old)

    assert [(note["id"], note["pinned"], note["tags"]) for note in listed(sandbox)] == [(new, True, ["tools"])]
    assert listed(sandbox, "--status", "superseded")[0]["links"] == [new]
    assert "Use npm." not in sandbox.injected()


def test_what_supersedes_a_note_for_all_projects_is_for_all_of_them(sandbox):
    new = remember(sandbox, "I like spaces.", "--supersedes", remember(sandbox, "I like tabs.", "--global"))
    assert [note["id"] for note in listed(sandbox.at("blog"))] == [new]


def test_superseding_an_unknown_note_saves_nothing(sandbox):
    assert "no note" in sandbox.cli("remember", "Use pnpm.", "--supersedes", "nothing", status=1)
    assert listed(sandbox) == []


def test_a_near_duplicate_is_pointed_out_and_an_exact_one_is_not_kept_twice(sandbox):
    first = remember(sandbox, "Deploys go through make release.")

    assert f"much like {first}" in sandbox.cli("remember", "Deploy through `make release` only.")
    assert "much like" not in sandbox.cli("remember", "Totals are in cents.")
    assert f"Already kept as {first}" in sandbox.cli("remember", "Deploys go through make release.")
    assert len(listed(sandbox)) == 3


def test_an_open_note_lapses_after_fourteen_days_until_it_is_reopened(sandbox):
    for name, days in (("fresh", 13.9), ("stale", 14.1)):
        write_note(
            sandbox, name, f"Ask about {name}.", type="open", created=clock.from_epoch(time.time() - days * 86400)
        )

    assert [note["id"] for note in listed(sandbox, "--status", "lapsed")] == ["stale"]
    assert "stale" not in sandbox.injected()
    sandbox.cli("notes", "reopen", "stale")
    assert "stale" in sandbox.injected()


def test_pin_edit_and_resolve_show_in_the_filters(sandbox):
    cents, _ = remember(sandbox, "Totals are cents."), remember(sandbox, "Never push to main.")
    sandbox.cli("notes", "pin", cents[-4:])
    sandbox.cli("notes", "edit", cents, "--text", "Totals are whole cents.", "--type", "decision", "--tag", "Money")

    for filters in (["--pinned"], ["--type", "decision"], ["list", "--tag", "#money"]):
        assert [note["text"] for note in listed(sandbox, *filters)] == ["Totals are whole cents."]
    sandbox.cli("notes", "resolve", cents)
    assert "1 more no longer recalled" in sandbox.cli("notes")
    assert json.loads(sandbox.cli("notes", "show", cents, "--json"))["status"] == "resolved"


def test_show_names_the_notes_that_link_here(sandbox):
    write_note(sandbox, "cents", "Totals are cents.")
    write_note(sandbox, "rounding", "Round last, see [[cents|why]], not `[[code]]`.")

    assert "Linked: rounding" in sandbox.cli("notes", "show", "cents")
    assert json.loads(sandbox.cli("notes", "show", "rounding", "--json"))["links"] == ["cents"]


def test_a_change_to_a_note_that_was_edited_meanwhile_is_refused(sandbox):
    path = write_note(sandbox, "cents", "Totals are cents.")
    project = open_project(str(sandbox.project))
    read = find_note(project, "cents")
    path.write_text("Totals are euros.")

    with pytest.raises(editing.Conflict):
        editing.update(project, "cents", expected_version=read.version, text="Totals are pence.")
    assert path.read_text() == "Totals are euros."


@pytest.mark.parametrize("id", ["../history", "../../README", "/etc/hostname", "..", ""])
def test_an_id_never_names_a_path(repo, id):
    remember(repo, "Totals are cents.")
    (repo.store / "history.md").write_text("Something said.")
    project = open_project(str(repo.project))

    assert find_note(project, id) is None
    with pytest.raises(RecallError, match="no note"):
        editing.update(project, id, pinned=True)


def test_a_deleted_global_note_leaves_no_word_in_any_projects_cache(sandbox):
    other = sandbox.at("other")
    remember(sandbox, "The zebra server is slow.", "--global")
    assert "zebra" in other.injected()
    project = open_project(str(sandbox.project))

    sandbox.cli("forget", load_notes(project)[0].id, "--yes")
    assert other.files_holding("zebra") == []


@pytest.mark.skipif(os.name == "nt", reason="the stand-in for the clipboard is a script")
def test_copy_puts_on_the_clipboard_what_a_session_is_given(sandbox):
    sandbox.stop(sandbox.session().turn("Round the cart totals to cents", "The totals are rounded."))
    remember(sandbox, "Never push to main → ever.")
    program = sandbox.home / "pbcopy"
    program.write_text(f"#!{sys.executable}\nimport sys; open('copied', 'wb').write(sys.stdin.buffer.read())")
    program.chmod(0o700)

    assert "Copied" in sandbox.cli("show", "--copy", env={"PATH": f"{sandbox.home}:{sandbox.env['PATH']}"})
    copied = (sandbox.project / "copied").read_text(encoding="utf-8")
    assert copied == sandbox.injected()
    assert "Never push to main → ever." in copied
    assert "cart totals" in copied
    assert "No clipboard" in sandbox.cli("show", "--copy", env={"PATH": str(sandbox.project)}, status=1)


@pytest.mark.parametrize(
    ("written", "edited", "kept"),
    [
        (
            "A: <private>1</private>\nB: <private>2</private>",
            "B: [private]\nA: [private]",
            "B: <private>2</private>\nA: <private>1</private>",
        ),
        ("A: <private>1</private>\nB: <private>2</private>", "Only B: [private]", "Only B: <private>2</private>"),
        ("Ask <private>Ann", "Ask [private] first", "Ask <private>Ann</private> first"),
        ("Log in. password=Xk3v9Qz7!w", "Sign in. password=[redacted: password]", "Sign in. password=Xk3v9Qz7!w"),
        ("Log in. password=Xk3v9Qz7!w", "Try [redacted: password] here", "Try <private>Xk3v9Qz7!w</private> here"),
    ],
)
def test_an_edit_keeps_what_its_markers_stand_for(sandbox, written, edited, kept):
    path = write_note(sandbox, "by-hand", written)
    sandbox.cli("notes", "edit", "by-hand", "--text", edited)

    assert path.read_text().endswith(f"---\n{kept}\n")


def test_a_new_path_leaves_a_hidden_one_as_it_was_written(sandbox):
    path = write_note(sandbox, "by-hand", "Mind the rates.", paths="['<private>acme</private>.py']")
    sandbox.cli("remember", "Mind the rates.", "--path", "rates.py")

    assert "<private>acme</private>.py" in path.read_text()
    assert note_of(sandbox, "by-hand").paths == ("[private].py", "rates.py")


def test_a_redaction_pattern_that_fits_every_id_is_named_as_the_trouble(sandbox):
    sandbox.configure(user=True, redact_patterns=[r"[a-z]+-[0-9a-f]{4}"])

    with pytest.raises(RecallError, match="redact_patterns"):
        editing.remember(open_project(str(sandbox.project)), "Tickets are closed by their author.")
