import os
import shutil
import sys

import pytest

from recall.history.catalog import Catalog, count_turns
from recall.history.scan import scan
from recall.store.opening import open_project
from recall.upkeep import forget, forget_plan


@pytest.fixture
def session(sandbox):
    session = sandbox.session().turn("Plan the spring sale", "The sale starts in March.")
    session.prompt("From now on always call the Zanzibar deal a merger")
    sandbox.stop(session, last_assistant_message="Zanzibar is a merger.")
    sandbox.hook("SessionEnd", session.reply("Zanzibar is a merger.").bash("echo Zanzibar"))
    sandbox.cli("search", "Zanzibar")
    sandbox.cli("learn")
    return session


def assert_gone_for_good(sandbox, session):
    assert sandbox.files_holding("anzibar") == []
    shutil.rmtree(sandbox.cache)
    sandbox.hook("SessionEnd", session.reply("A late word on Zanzibar."))
    sandbox.cli("import", sandbox.session().write(*session.rows).path, session.path)
    assert sandbox.files_holding("anzibar") == []


def test_a_turn(sandbox, session):
    printed = sandbox.cli("forget", sandbox.turns()[1].id[:8], stdin="y\n")
    assert "call the Zanzibar deal" in printed
    assert_gone_for_good(sandbox, session)
    assert sandbox.said() == [["Plan the spring sale", "The sale starts in March."]]
    assert "spring sale" in sandbox.context


def test_a_session_but_not_what_it_says_afterwards(sandbox, session):
    assert "Forgot 2 turns" in sandbox.cli("forget", session.session[:8], "--yes")
    assert_gone_for_good(sandbox, session)
    assert not (sandbox.store / "context.md").exists()
    sandbox.stop(session.turn("A fresh start"))
    assert sandbox.said() == [["A fresh start", "Done."]]


def test_matching_text_in_turns_and_notes_even_with_automatic_saving_off(sandbox, session):
    sandbox.cli("remember", "The deal is called Zanzibar")
    sandbox.cli("remember", "Sales start on Mondays")
    sandbox.injected()
    sandbox.configure(auto_save_context="off")
    assert "Forgot 1 turn and 1 note" in sandbox.cli("forget", "--matching", "ZANZIBAR", "--yes")
    assert_gone_for_good(sandbox, session)
    assert "Mondays" in sandbox.cli("notes")


def test_a_note(sandbox):
    sandbox.cli("remember", "The deal is called Zanzibar")
    (note,) = (sandbox.store / "notes").glob("*.md")
    sandbox.cli("forget", note.stem, "--yes")
    assert sandbox.files_holding("anzibar") == []


def test_nothing_goes_without_a_yes(sandbox, session):
    before = sandbox.history
    assert "Nothing was forgotten" in sandbox.cli("forget", session.session, stdin="\n")
    assert "--yes" in sandbox.cli("forget", session.session, status=1)
    assert "No turn, session or note" in sandbox.cli("forget", "../history", "--yes", status=1)
    assert "nearly everything" in sandbox.cli("forget", "--matching", " ", "--yes", status=1)
    assert "No turn or note" in sandbox.cli("forget", "--matching", "absent words", "--yes")
    assert sandbox.history == before


def test_a_note_to_the_next_session_is_listed_and_asked_about(sandbox):
    sandbox.stop(sandbox.session().turn("One"))
    sandbox.cli("save", "Call Zanzibar first")
    assert "Call Zanzibar first" in sandbox.cli("forget", "--matching", "zanzibar", status=1)
    assert sandbox.files_holding("anzibar")
    assert "Forgot 1 message" in sandbox.cli("forget", "--matching", "zanzibar", "--yes")
    assert sandbox.files_holding("anzibar") == []


def test_text_in_a_damaged_turn_is_not_said_to_be_gone(sandbox):
    sandbox.stop(sandbox.session().turn("The codename is\nBlue Heron").turn("Two"))
    (sandbox.store / "history.md").write_text(sandbox.history.replace("<!-- end", "", 1), encoding="utf-8")
    assert "still holds that text" in sandbox.cli("forget", "--matching", "is blue heron", "--yes", status=1)
    assert "No turn or note" in sandbox.cli("forget", "--matching", "project history")


@pytest.mark.parametrize(
    ("stored", "given"),
    [
        ("cafe\u0301 Zanzibar", "CAFÉ"),
        ("café Zanzibar", "cafe\u0301"),
        ("cafe\u0301\n  <!-- Zanzibar", "café <!-- zanzibar"),
        ("Straße Zanzibar", "strasse"),
        ("ЗАНЗИ Zanzibar", "занзи"),
        ("все a\u0308 Zanzibar", "все"),
        ("e\u0301 Zanzibar", "é"),
        ("暗号_名 Zanzibar", "暗号_名"),
    ],
)
def test_matching_is_blind_to_how_letters_are_written(repo, stored, given):
    repo.stop(repo.session().turn(stored).turn("Other"))
    repo.cli("remember", stored)
    assert "Forgot 1 turn and 1 note" in repo.cli("forget", "--matching", given, "--yes")
    assert repo.files_holding("anzibar") == []


def test_matching_finds_the_name_of_a_folder_in_any_script(repo):
    below = repo.at("shop/暗号")
    below.stop(below.session().turn("Zanzibar"))
    assert "Forgot 1 turn" in repo.cli("forget", "--matching", "暗号", "--yes")


def test_matching_finds_a_phrase_across_lines_and_not_one_of_its_words(sandbox):
    session = sandbox.session()
    for number in range(12):
        session.turn(f"Blue\nheron {number}" if number % 3 else "A blue tit")
    sandbox.stop(session)
    plan = forget_plan.for_text(open_project(str(sandbox.project)), "blue heron")
    assert plan.ids == {turn.id for turn in sandbox.turns() if "heron" in turn.entries[0].text}
    assert (len(plan.ids), plan.outside_turns) == (8, ())


def names_and_holders(box, word):
    named = [path.name for top in (box.store, box.safe_folder) for path in top.rglob(f"*{word}*")]
    return named + box.files_holding(word)


@pytest.mark.parametrize("by_id", [True, False])
def test_a_superseded_note_leaves_no_link_and_its_successor_stays(repo, by_id):
    repo.cli("remember", "Zanzibar is the deal")
    (old,) = (repo.store / "notes").iterdir()
    repo.cli("remember", "--supersedes", old.stem, "The deal has no name")
    repo.cli("remember", f"See [[{old.stem}]] for more")
    repo.cli("forget", *([old.stem] if by_id else ["--matching", "zanzibar"]), "--yes")
    assert names_and_holders(repo, "anzibar") == []
    assert all(text in repo.cli("notes") for text in ("has no name", "See [forgotten] for more"))


def test_words_that_were_edited_out_of_a_note_leave_its_name(repo):
    repo.cli("remember", "Our code name here is Blue Heron Seven")
    (note,) = (repo.store / "notes").iterdir()
    repo.cli("remember", f"See [[{note.stem}]]")
    repo.cli("notes", "edit", note.stem, "--text", "The code name is in the vault")
    repo.cli("forget", "--matching", "blue heron seven", "--yes")
    assert names_and_holders(repo, "heron") == []
    (renamed,) = (repo.store / "notes").glob("code-name-vault-*")
    assert f"[[{renamed.stem}]]" in repo.cli("notes")


@pytest.mark.parametrize("is_converted", [False, True])
def test_a_note_that_does_not_decode_is_reached_and_so_is_its_original(repo, is_converted):
    repo.cli("remember", "Other")
    note = repo.store / "notes" / "deal.md"
    note.write_bytes("Café Zanzibar".encode("cp1252"))
    if is_converted:
        repo.cli("doctor", "--fix")
        note.write_text("Nothing now")
    assert "deal.md" in repo.cli("forget", "--matching", "café zanzibar", "--yes")
    assert (repo.files_holding("anzibar"), note.exists()) == ([], is_converted)


def test_before_takes_old_turns_for_good_and_leaves_notes(repo):
    repo.stop(repo.session(start="2026-01-05T09:00:00").turn("Zanzibar one"))
    repo.stop(repo.session(start="2026-03-05T09:00:00").turn("Spring sale"))
    repo.session(start="2026-01-06T09:00:00").turn("Zanzibar, never recorded")
    repo.cli("remember", "Sales start on Mondays")
    assert "not a time" in repo.cli("forget", "--before", "soon", "--yes", status=1)
    assert "Forgot 1 turn." in repo.cli("forget", "--before", "2026-02-01", "--yes")
    assert "Spring sale" in repo.cli("read", repo.turns()[0].id)
    assert "1 turn" in repo.cli("status")
    repo.cli("import")
    assert (repo.said(), repo.files_holding("anzibar")) == ([["Spring sale", "Done."]], [])
    assert "Mondays" in repo.cli("notes")


def test_all_takes_the_projects_memory_and_leaves_the_users(sandbox, session):
    sandbox.cli("remember", "The deal is called Zanzibar")
    sandbox.cli("remember", "--global", "Be brief")
    assert "Forgot 2 turns and 1 note" in sandbox.cli("forget", "--all", "--yes")
    assert_gone_for_good(sandbox, session)
    sandbox.stop(session.turn("A fresh start"))
    assert (sandbox.said(), "Be brief" in sandbox.cli("notes")) == ([["A fresh start", "Done."]], True)


@pytest.mark.parametrize("is_all", [True, False])
def test_forgetting_while_the_clock_is_ahead_does_not_stop_the_recording(repo, is_all):
    session = repo.stop(repo.session().turn("Zanzibar one"))
    if is_all:
        repo.session(start="2026-01-06T09:00:00").turn("Zanzibar, never recorded")
    ahead = "import time; t = time.time; time.time = lambda: t() + 86400; from recall.cli.main import main; main()"
    path = os.pathsep.join(str(repo.checkout / name) for name in ("scripts", "vendor"))
    words = ("forget", "--all" if is_all else session.session, "--yes")
    assert "Forgot 1 turn" in repo.run(sys.executable, "-c", ahead, *words, env={"PYTHONPATH": path}).stdout
    repo.stop(session.turn("A fresh start"))
    assert repo.said() == [["A fresh start", "Done."]]
    repo.cli("import")
    assert repo.files_holding("anzibar") == []


@pytest.mark.parametrize("step", ["cut_out", "sweep"])
def test_a_rerun_finishes_what_was_cut_short(sandbox, session, monkeypatch, step):
    def die(*_, **__):
        raise KeyboardInterrupt

    project, turn = open_project(str(sandbox.project)), sandbox.turns()[1].id
    monkeypatch.setattr(forget, step, die)
    with pytest.raises(KeyboardInterrupt):
        forget.carry_out(project, forget_plan.for_id(project, turn))
    assert "Finished" in sandbox.cli("forget", turn, "--yes")
    assert_gone_for_good(sandbox, session)


def test_the_catalog_follows_turns_that_go_and_blocks_that_lose_a_title(repo):
    first, last = repo.session().turn("Plan the sale"), repo.session()
    repo.stop(first.write({"type": "ai-title", "aiTitle": "Zanzibar sale", "sessionId": first.session}))
    repo.stop(first.turn("Call it Zanzibar").turn("Price it"))
    repo.stop(last.turn("Ship it", "It has shipped. " * 1000))
    for _ in range(8):  # so that the index is asked
        last.reply("It is on its way. " * 1000)
    repo.stop(last)
    assert "Zanzibar sale" in repo.history
    repo.cli("forget", "--matching", "call it", "--yes")
    catalog = Catalog(open_project(str(repo.project)))
    listed = [place[:2] for each in (first, last) for place in catalog.session_places(each.session)]
    assert sorted(listed) == [place[:2] for place in scan(catalog.project)]
    assert (count_turns(catalog.project), repo.files_holding("anzibar")) == (3, [])
