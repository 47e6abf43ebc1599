import os
import sqlite3
import uuid
from contextlib import closing

import pytest

from recall.base import clock
from recall.base.errors import RecallError
from recall.base.ids import stable_id
from recall.cli.main import run
from recall.importing import importer
from recall.store import exclusions
from recall.store.opening import locked, open_project
from recall.store.project import PAUSED
from tests.support import cursor_data as cursor
from tests.support.opencode_data import Session
from tests.support.rollouts import Rollout


def one_in_each_agent(box):
    box.session(start="2026-08-01T09:00:00").turn("Asked in Claude Code")
    Session(box.project, "2026-08-02T09:00:00").turn("Asked in opencode").store(box.home)
    Rollout(box.home, box.project).turn("Asked in Codex")
    cursor.write_transcript(box.home, box.project, "chat", cursor.prompt("Asked in Cursor"))


def prompts(box):
    return [words[0] for words in box.said()]


def test_sessions_of_all_four_agents_are_added_once_with_their_own_times(repo):
    one_in_each_agent(repo)
    assert repo.cli("import").splitlines() == [
        f"Added 4 turns from 4 sessions to {repo.project}:",
        "  Claude Code  1 turn from 1 session, 2026-08-01",
        "  opencode     1 turn from 1 session, 2026-08-02",
        "  Codex        1 turn from 1 session, 2026-08-03",
        "  Cursor       1 turn from 1 session, 2026-08-03",
        "",
        "No thread is open. Commands, pitfalls and habits are learned once several sessions have had them.",
    ]
    history = repo.history
    assert "Asked in Cursor" in repo.context
    assert repo.cli("import") == "Found 4 sessions, with nothing new to add.\n"
    (repo.cache / "imported.json").unlink()
    assert "nothing new" in repo.slash("import")
    assert repo.history == history
    assert repo.git("status", "--porcelain") == ""


def test_a_dry_run_writes_nothing_anywhere(sandbox):
    one_in_each_agent(sandbox)
    before = sorted(sandbox.home.parent.rglob("*"))
    assert sandbox.cli("import", "--dry-run").startswith("Would add 4 turns from 4 sessions")
    assert sorted(sandbox.home.parent.rglob("*")) == before


def test_with_no_sessions_no_store_is_made(sandbox):
    assert "Found no sessions" in sandbox.cli("import")
    assert not sandbox.store.exists()


def test_since_takes_whole_sessions_that_were_active_then_and_a_later_import_takes_the_rest(sandbox):
    sandbox.session(start="2026-07-01T09:00:00").turn("Long ago")
    sandbox.session(start="2026-07-31T23:59:57").turn("Before midnight").turn("After midnight")
    sandbox.cli("import", "--since", "2026-08-01")
    assert prompts(sandbox) == ["Before midnight", "After midnight"]
    assert "1 turn from 1 session" in sandbox.cli("import")


def test_the_ways_of_saying_since():
    def hours_ago(text):
        return (clock.to_epoch(clock.now()) - clock.to_epoch(clock.parse_since(text))) / 3600

    assert clock.parse_since("2026-08-01") == "2026-08-01T00:00:00.000Z"
    assert clock.parse_since("2026-08-01T10:00+02:00") == "2026-08-01T08:00:00.000Z"
    assert clock.parse_since("99999y") == "1970-01-01T00:00:00.000Z"
    assert [round(hours_ago(text)) for text in ("12h", "7D", " 2w")] == [12, 168, 336]
    assert 23 <= hours_ago("yesterday") <= 49
    for text in ("", "d", "-3d", "soon", "2026-13-01", "2026-02-30T00:00:00.000Z"):
        with pytest.raises(RecallError, match="is not a time"):
            clock.parse_since(text)


def test_what_hooks_recorded_is_not_doubled_and_what_they_missed_is_added(sandbox):
    claude = sandbox.stop(sandbox.session().turn("One"))
    codex = sandbox.stop(Rollout(sandbox.home, sandbox.project).start("t").user("Two"), turn_id="t")
    assert "nothing new" in sandbox.cli("import")
    claude.turn("Three")
    codex.reply("Late.")
    sandbox.cli("import")
    assert sorted(sandbox.said()) == [["One", "Done."], ["Three", "Done."], ["Two", "Late."]]


def test_a_forks_copied_turns_stay_with_the_session_they_came_from(sandbox):
    parent = Session(sandbox.project).turn("Shared")
    fork = parent.fork("2026-08-04T09:00:00").turn("The fork's own")
    fork.store(sandbox.home)
    parent.store(sandbox.home)
    Session(sandbox.project, "2026-08-05T09:00:00", parentID=parent.info["id"]).turn("A subagent's").store(sandbox.home)
    sandbox.cli("import")
    assert [turn.session for turn in sandbox.turns()] == [parent.info["id"], fork.info["id"]]


def test_old_work_does_not_displace_newer_work_in_the_digest(repo):
    repo.stop(repo.session().turn("Move the cart to Redis", "The cart is in Redis now. " * 40))
    for day in range(10, 30):
        Rollout(repo.home, repo.project, start=f"2020-01-{day}T09:00:00").turn("Restyle the footer", "Restyled. " * 90)
    repo.cli("import")
    goal = repo.context.partition("## Goal")[2].partition("##")[0]
    assert "Redis" in goal
    assert "footer" not in goal


def test_the_digest_is_left_alone_when_the_settings_say_so(sandbox):
    sandbox.configure(auto_save_context="off")
    sandbox.session().turn("Move the cart to Redis")
    sandbox.cli("import")
    assert prompts(sandbox) == ["Move the cart to Redis"]
    assert not (sandbox.store / "context.md").exists()


def test_secrets_and_private_text_reach_no_file(sandbox):
    secret = "ghp_" + uuid.uuid4().hex + "aB3d"
    Rollout(sandbox.home, sandbox.project).turn(f"Use {secret} <private>my diary</private> now")
    sandbox.cli("import")
    assert prompts(sandbox)[0].startswith("Use ")
    assert sandbox.files_holding(secret[4:]) == sandbox.files_holding("diary") == []


def test_it_refuses_while_paused_or_off_and_never_brings_back_what_was_paused_or_forgotten(sandbox):
    sandbox.session(start="2020-01-01T09:00:00").turn("Wanted")
    forgotten = sandbox.stop(sandbox.session().turn("Forgotten"))
    sandbox.cli("forget", "--yes", forgotten.session)
    sandbox.cli("pause")
    sandbox.session().turn("Paused")
    assert "paused" in sandbox.cli("import", status=1)
    sandbox.cli("unpause")
    sandbox.configure(capture_history=False)
    assert "capture_history" in sandbox.cli("import", status=1)
    sandbox.configure()
    assert "1 turn from 1 session" in sandbox.cli("import")
    assert prompts(sandbox) == ["Wanted"]


def test_a_pause_holds_in_every_agent_even_one_that_tells_time_by_the_minute(sandbox):
    project = open_project(str(sandbox.project))
    with locked(project):
        exclusions.add(project, PAUSED, [exclusions.span("2026-08-03T09:01:20.000Z", "2026-08-03T09:01:50.000Z")])
    for words, minute in (("Before", 0), ("Paused", 1), ("After", 2)):
        start, when = f"2026-08-03T09:0{minute}:30", f"Monday, Aug 3, 2026, 9:0{minute} AM (UTC)"
        sandbox.session(start=start).turn(words)
        Session(sandbox.project, start).turn(words).store(sandbox.home)
        Rollout(sandbox.home, sandbox.project, start=start).turn(words)
        cursor.write_transcript(sandbox.home, sandbox.project, words, cursor.prompt(words, when))

    sandbox.cli("import")

    assert sorted(prompts(sandbox)) == ["After"] * 4 + ["Before"] * 4


def test_no_agents_forgotten_session_comes_back(sandbox):
    one_in_each_agent(sandbox)
    assert "4 sessions" in sandbox.cli("import")
    for turn in sandbox.turns():
        sandbox.cli("forget", "--yes", turn.session)

    assert "nothing new" in sandbox.cli("import")
    assert sandbox.files_holding("Asked in") == []


def test_sessions_that_the_history_holds_under_other_ids_are_not_doubled(sandbox):
    old, in_pieces = sandbox.session().turn("Kept by the earlier plugin"), sandbox.session().turn("Kept by hooks")
    sandbox.session().turn("New")
    sandbox.store.mkdir()
    legacy = f"## Session {old.session[:8]} — 2026-08-01 09:00\n\n**You:** Kept by the earlier plugin\n"
    (sandbox.store / "history.md").write_text(legacy, encoding="utf-8")
    (sandbox.store / "from-hooks").write_text(stable_id(in_pieces.session))
    assert "1 turn from 1 session" in sandbox.cli("import")
    assert prompts(sandbox) == ["Kept by the earlier plugin", "New"]


@pytest.mark.parametrize("trouble", ["ctrl-c", "pause"])
def test_an_import_that_is_stopped_between_two_writes_goes_on_from_there(sandbox, monkeypatch, trouble):
    for day in "123":
        sandbox.session(start=f"2020-01-0{day}T09:00:00").turn(f"{day}a").turn(f"{day}b")
    take_lock, writes = importer.locked, []

    def locked(project):
        writes.append(project)
        if len(writes) == 4 and trouble == "ctrl-c":
            raise KeyboardInterrupt
        if len(writes) == 4:
            sandbox.cli("pause")  # another process, which needs the lock to be free
        return take_lock(project)

    monkeypatch.setattr(importer, "_BATCH_CHARS", 0)
    monkeypatch.setattr(importer, "locked", locked)
    if trouble == "ctrl-c":
        with pytest.raises(KeyboardInterrupt):
            run(["import"], str(sandbox.project))
    else:
        assert run(["import"], str(sandbox.project)) == 1
        sandbox.cli("unpause")
    assert "3 turns from 2 sessions" in sandbox.cli("import")
    assert prompts(sandbox) == ["1a", "1b", "2a", "2b", "3a", "3b"]


def test_a_deleted_history_can_be_imported_again(sandbox):
    sandbox.session().turn("Again")
    sandbox.cli("import")
    (sandbox.store / "history.md").unlink()
    sandbox.cli("import")
    assert prompts(sandbox) == ["Again"]


def test_rows_that_lack_the_line_break_between_them_are_all_read(sandbox):
    session = sandbox.session().turn("Un café").turn("Deux")
    session.path.write_bytes(session.path.read_bytes().replace(b"\n", b""))
    sandbox.cli("import")
    assert sandbox.said() == [["Un café", "Done."], ["Deux", "Done."]]
    sandbox.stop(session)
    assert "nothing new" in sandbox.cli("import")
    sandbox.stop(session.turn("Trois"))
    assert sandbox.said()[1:] == [["Deux", "Done."], ["Trois", "Done."]]


def test_unreadable_files_are_named_and_skipped(sandbox):
    sandbox.session().turn("Readable")
    database = Session(sandbox.project).turn("Lost").store(sandbox.home)
    damaged = [sandbox.session().path, Rollout(sandbox.home, sandbox.project).path, database]
    for path in damaged:
        path.write_bytes(b"SQLite format 3\0" + bytes(range(256)))
    done = sandbox.script("cli.py", "import")
    assert done.returncode == 0
    assert [path for path in damaged if path.as_posix() not in done.stderr.replace("\\", "/")] == []
    assert prompts(sandbox) == ["Readable"]


def test_without_sqlite3_databases_are_named_and_skipped(sandbox):
    one_in_each_agent(sandbox)
    (sandbox.home / "sqlite3.py").write_text("raise ImportError")
    done = sandbox.script("cli.py", "import", env={"PYTHONPATH": str(sandbox.home)})
    assert "opencode.db: this Python has no sqlite3" in done.stderr
    assert "3 turns from 3 sessions" in done.stdout


def test_a_database_in_use_is_read_with_its_latest_writes_and_not_changed(sandbox):
    session = Session(sandbox.project, permission=[{"permission": "question", "action": "deny"}]).turn("One")
    path = session.store(sandbox.home)
    with closing(sqlite3.connect(path)) as client:
        client.execute("SELECT * FROM session").fetchall()
        session.turn("Only in the log").store(sandbox.home)
        before = path.read_bytes()
        assert b"Only in the log" not in before
        sandbox.cli("import")
        assert path.read_bytes() == before
    assert prompts(sandbox) == ["One", "Only in the log"]
    assert sandbox.turns()[0].scripted


def test_named_files_of_every_kind_are_imported_and_digested_wherever_they_were_recorded(sandbox):
    home = sandbox.home / "a #1? 100%" if os.name != "nt" else sandbox.home
    paths = {
        "Claude": sandbox.at("elsewhere").session().turn("Fix the Claude parser").path,
        "Codex": Rollout(home, "/elsewhere").turn('Fix the Codex parser for "uuid"').path,
        "export": Session("/elsewhere").turn("Fix the export parser").export(home / "export.json", "utf-16"),
        "table": Session("/elsewhere", "2026-08-04T09:00:00").turn("Fix the table parser").store(home),
        "Cursor": cursor.write_transcript(home, "/elsewhere", "one", cursor.prompt("Fix the Cursor parser")),
        "editor": cursor.store_chat(home, "/elsewhere", "two", cursor.asked("Fix the editor parser")),
    }
    for word, path in paths.items():
        assert f"Fix the {word} parser" in sandbox.cli("digest", path)
    assert "6 turns from 6 sessions" in sandbox.cli("import", *paths.values())


def test_a_named_database_of_many_projects_is_not_poured_into_one(sandbox):
    for number, folder in enumerate(("/old/shop", "/old/blog")):
        path = Session(folder, f"2026-08-0{number + 1}T09:00:00").turn(f"In {folder}").store(sandbox.home)
    assert "(/old/blog, /old/shop). Choose among them with --from" in sandbox.cli("import", path, status=1)
    sandbox.cli("import", path, "--from", "/old/shop")
    assert prompts(sandbox) == ["In /old/shop"]


def test_named_files_that_are_no_sessions_say_why(sandbox):
    cut = Session("/shop").turn("Hi").export(sandbox.home / "cut.json")
    cut.write_bytes(cut.read_bytes()[:-40])
    (sandbox.home / "notes.txt").write_text("Hello")
    printed = sandbox.cli("import", cut, sandbox.home / "notes.txt", "absent.jsonl", status=1)
    for cause in ("cut.json is not a whole export", "notes.txt is not a transcript", "absent.jsonl: No such file"):
        assert cause in printed
    assert not sandbox.store.exists()


def test_only_the_first_attended_session_mentions_earlier_ones(sandbox):
    Rollout(sandbox.home, sandbox.project).turn("Earlier")
    assert sandbox.hook("SessionStart", env={"CLAUDE_CODE_SESSION_ATTENDED": "0"}) == {}
    assert "/recall:import" in sandbox.hook("SessionStart")["systemMessage"]
    assert sandbox.hook("SessionStart") == {}


def test_nothing_is_mentioned_when_an_import_would_add_nothing(sandbox):
    sandbox.at("shop-two").session().turn("Another project's")
    sandbox.session().user("<command-name>/clear</command-name>")
    sandbox.stop(sandbox.session().turn("Recorded already"))
    assert "import" not in sandbox.hook("SessionStart").get("systemMessage", "")
