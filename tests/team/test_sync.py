"""`recall sync` between real clones of a real remote."""

import json
import os
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.team import hook_at_remote, notes, prompts, remember, sync, work

TOKEN = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"


def test_a_second_machine_resumes_the_work_and_the_code_is_left_alone(team):
    desk, laptop = team.clone("desk"), team.clone("laptop", user="desk")
    desk.stop(desk.session().turn("Build the CSV export", "Half done.\n\nNext steps:\n- Add a header\n- Cover refunds"))
    remember(desk, "Prices are in cents")
    desk.cli("done", "header")
    desk.cli("save", "Ask about the rounding")
    (desk.project / "draft.py").write_text("x = 1\n")
    desk.git("add", "draft.py")

    def state():
        return desk.git("status", "--porcelain"), desk.git("for-each-ref"), team.git("for-each-ref", "refs/heads")

    before = state()
    assert "Sent 1 turn, 1 note, 2 corrections" in sync(desk)
    assert state() == before
    assert "Received 1 turn, 1 note, 2 corrections" in laptop.cli("sync")
    given = laptop.injected()
    assert all(text in given for text in ("CSV export", "Cover refunds", "in cents", "Ask about the rounding"))
    assert "Add a header" not in given
    assert laptop.git("status", "--porcelain") == ""
    assert [box.cli("sync") for box in (desk, laptop)] == [f"Up to date with {team.remote}.\n"] * 2


def test_the_first_push_shows_what_would_leave_and_asks(team, pair):
    one, _ = pair
    work(one, "Build the export")
    note = remember(one, "Prices are in cents")
    one.cli("save", "Ask about the rounding")
    said = one.cli("sync", stdin="n\n")
    assert all(text in said for text in ("the rounding", "all your prompts"))
    assert all(text in said for text in (str(team.remote), "1 session", note.name, "who can read", "Nothing was sent"))
    assert "--yes" in one.cli("sync", status=1)
    assert "/recall:sync --yes" in one.slash("sync")
    assert team.ref == ""
    assert "Sent 1 turn, 1 note" in one.cli("sync", stdin="y\n")
    work(one, "Build the import")
    assert one.cli("sync") == f"Sent 1 turn to {team.remote}.\n"


def test_notes_alone_are_exchanged_and_the_history_needs_its_own_yes(team, pair):
    one, two = pair
    work(two, "Their export")
    sync(two)
    work(one, "My import")
    remember(one, "Prices are in cents")
    assert "Sent 1 note to" in one.cli("sync", "--notes", "--yes")
    assert prompts(one) == ["My import"]
    assert "--yes" in one.cli("sync", status=1)
    assert "My import" not in team.text
    two.cli("sync", "--notes")
    assert notes(two) == ["Prices are in cents"]
    sync(one, two)
    assert prompts(one) == prompts(two) == ["My import", "Their export"]


def test_a_private_remote_is_remembered_and_serves_several_projects(team, pair):
    one, two = pair
    private = team.top / "my memory.git"
    one.git("init", "--bare", private)
    other = one.at("blog")
    other.git("init")
    other.git("commit", "--allow-empty", "-m", "Start the blog")
    work(other, "Write the post")
    other.cli("sync", private, "--yes")
    work(one, "Build the export")
    one.cli("sync", "../../my memory.git", "--yes")
    work(one, "Build the import")
    assert str(private) in one.cli("sync")
    two.cli("sync", private)
    assert prompts(two) == ["Build the export", "Build the import"]
    assert team.ref == ""


def test_a_secret_stops_the_push_and_a_private_passage_keeps_its_note_at_home(team, pair):
    one, _ = pair
    note = remember(one, "Deploy on Fridays")
    clean = note.read_text()
    note.write_text(f"{clean}Use {TOKEN}\n")
    said = one.cli("sync", "--yes", status=1)
    assert (note.name in said, TOKEN in said, team.ref) == (True, False, "")
    note.write_text(f"{clean}<private>my salary</private>\n")
    work(one, "Build the export")
    assert "private passage" in sync(one)
    assert ("Build the export" in team.text, "Fridays" in team.text) == (True, False)


def test_a_note_that_is_made_private_after_it_was_sent_is_said_to_remain_until_forgotten(team, pair):
    one, _ = pair
    note = remember(one, "The client who always pays late is Zanzibar")
    sync(one)
    note.write_text(note.read_text().replace("is Zanzibar", "is <private>Zanzibar</private>"))
    assert f"forget {note.stem}` removes it everywhere" in sync(one)
    one.cli("forget", note.stem, "--yes")
    assert "The remote still has" not in sync(one)
    assert "Zanzibar" not in team.text


def test_a_turn_that_goes_on_after_a_sync_arrives_whole_and_once(pair):
    one, two = pair
    session = one.stop(one.session().prompt("Build the export").reply("Started."))
    sync(one, two)
    one.stop(session.edit("export.py").reply("Finished."))
    sync(one, two, one)
    assert two.said() == one.said()
    assert [two.history.count(text) for text in ("Started.", "Finished.")] == [1, 1]


def test_three_clones_syncing_at_once_all_succeed(team):
    boxes = [team.clone(name) for name in ("one", "two", "three")]
    hook_at_remote(team, "pre-receive", "sleep 0.5")  # so that each has fetched before any has pushed
    for name, box in zip("ABC", boxes):
        work(box, f"Task {name}")
        remember(box, f"Server {name} is slow")
    with ThreadPoolExecutor(3) as pool:
        assert all("Sent 1 turn, 1 note" in said for said in pool.map(sync, boxes))
    sync(*boxes)
    assert [prompts(box) for box in boxes] == [["Task A", "Task B", "Task C"]] * 3
    assert [len(notes(box)) for box in boxes] == [3] * 3


def test_offline_or_refused_it_says_why_and_the_next_sync_makes_up_for_it(team, pair):
    one, two = pair
    work(two, "Their export")
    sync(two)
    work(one, "My import")
    team.remote.rename(team.top / "away")
    assert "does not appear to be a git repository" in one.cli("sync", "--yes", status=1)
    (team.top / "away").rename(team.remote)
    hook = hook_at_remote(team, "pre-receive", "echo 'only branches, please' >&2; exit 1")
    said = one.cli("sync", "--yes", status=1)
    assert "Received 1 turn" in said
    assert "only branches, please" in said
    hook.unlink()
    sync(one, two)
    assert prompts(one) == prompts(two) == ["My import", "Their export"]


@pytest.mark.parametrize("moment", ["pre-receive", "post-receive"])
def test_killed_in_the_middle_of_its_push(team, pair, moment):
    one, two = pair
    work(one, "Build the export")
    remember(one, "Prices are in cents")
    hook = hook_at_remote(team, moment, "kill -KILL 0")
    assert one.run("setsid", "--wait", "recall", "sync", "--yes").returncode != 0
    hook.unlink()
    for folder in one.safe_folder.glob("mirrors/*"):
        (folder / "shallow.lock").touch()  # as a killed fetch leaves it
    sync(one, two)
    assert prompts(one) == prompts(two) == ["Build the export"]
    assert notes(one) == notes(two) == ["Prices are in cents"]


def test_a_forgotten_turn_leaves_every_clone_and_the_refs_history(team):
    one, two, three = boxes = [team.clone("one"), team.clone("laptop", user="one"), team.clone("three")]
    work(one, "Build the export", "Fire the zebra keeper")
    remember(one, "The zebra bites")
    sync(*boxes)
    assert all("zebra" in box.in_mirrors() for box in boxes)
    assert "every clone" in two.cli("forget", "--matching", "zebra", "--yes")
    assert "zebra" not in two.in_mirrors()
    work(three, "Build the import")  # it still has the turn, and pushes first
    sync(three, two, one, three)
    one.cli("import")
    sync(one)
    assert "zebra" not in team.text
    for box in boxes:
        assert prompts(box) == ["Build the export", "Build the import"]
        assert (box.files_holding("zebra"), "zebra" in box.in_mirrors()) == ([], False)


def test_a_forgotten_note_does_not_return_from_a_machine_that_has_an_earlier_state_of_it(team, machines):
    one, two = machines
    (note := remember(one, "Deploy on Fridays").with_name("zoo.md")).write_text("The zebra bites\n")
    sync(one, two)
    note.write_text(note.read_text().replace("bites", "kicks"))
    sync(one)
    one.cli("forget", "zoo", "--yes")
    sync(one, two)
    assert (notes(two), "zebra" in team.text) == (["Deploy on Fridays"], False)


def test_a_forgotten_session_takes_the_turns_that_had_not_arrived_yet(team, machines):
    one, two = machines
    session = work(one, "Fire the zebra keeper")
    sync(one, two)
    one.stop(session.turn("Hire a zebra keeper"))
    sync(one)
    two.cli("forget", session.session, "--yes")
    sync(two, one)
    assert (prompts(one), prompts(two), "zebra" in team.text) == ([], [], False)


def test_clearing_out_a_clone_does_not_empty_the_teams(team, pair):
    one, two = pair
    work(one, "My import")
    work(two, "Their export")
    remember(two, "Prices are in cents")
    sync(two, one, two)
    remember(one, "The zebra bites")
    sync(one, two)
    assert "your own turns and notes" in one.cli("forget", "--all", "--yes")
    sync(one, two, one)
    assert "zebra" not in team.text
    assert (prompts(one), notes(one)) == ([], [])
    assert (prompts(two), notes(two)) == (["Their export"], ["Prices are in cents"])


def test_a_note_edited_on_both_sides_keeps_both_edits_in_view(machines):
    one, two = machines
    name = remember(one, "Deploy on Fridays").name
    sync(one, two)
    for box, day in zip(machines, ("Mondays", "Tuesdays")):
        path = box.store / "notes" / name
        path.write_text(path.read_text().replace("Fridays", day))
    assert "changed on both sides" in sync(one, two)
    assert "changed on two sides" in sync(one)
    for box in machines:
        assert all(day in box.cli("notes") for day in ("Mondays", "Tuesdays"))
    (one.store / "notes" / name).unlink()
    sync(one, two)
    assert notes(one) == notes(two) == ["Deploy on Tuesdays"]


def test_deleting_notes_by_hand_takes_only_ones_own_from_the_others(pair):
    one, two = pair
    remember(one, "Deploy on Fridays")
    remember(two, "Prices are in cents")
    sync(one, two, one)
    for path in (two.store / "notes").iterdir():
        path.unlink()
        two.cli("notes")  # all at once would be an accident
    assert "goes from every clone" in sync(two)
    remember(one, "Use pnpm")
    sync(one, two)
    assert (notes(one), notes(two)) == (["Deploy on Fridays", "Use pnpm"], ["Use pnpm"])


def test_a_note_whose_name_differs_only_in_case_stays_at_home(team, pair):
    for box, name in zip(pair, ("api.md", "API.md")):
        remember(box, f"About {name}").rename(box.store / "notes" / name)
    assert "API.md is not synced" in sync(*pair)
    assert team.paths == ["format", "notes/api.md", "serial"]


def test_a_forgetting_during_the_push_is_not_lost(team, pair):
    one, _ = pair
    work(one, "Fire the zebra keeper")
    forget = f"cd '{one.project}' && unset GIT_DIR && recall forget --matching zebra --yes"
    hook = hook_at_remote(team, "post-receive", forget)
    assert "Run `recall sync` again" in one.cli("sync", "--yes", status=1)
    hook.unlink()
    sync(one)
    assert "zebra" not in team.text


def test_an_edit_outlives_a_deletion(machines):
    one, two = machines
    note = remember(one, "Deploy on Fridays")
    sync(one, two)
    (two.store / "notes" / note.name).write_text(note.read_text().replace("Fridays", "Mondays"))
    note.unlink()
    sync(one, two, one)
    assert notes(one) == notes(two) == ["Deploy on Mondays"]


def test_a_correction_is_taken_back_everywhere_and_a_saved_note_stays_its_authors(pair):
    one, two = pair
    session = one.stop(one.session().turn("Build the export", "Next steps:\n- Add a header\n- Cover refunds"))
    one.cli("done", "header")
    one.cli("save", "Ask about the rounding")
    sync(one, two)
    assert "Add a header" not in two.cli("resume", session.session[:8])
    assert "rounding" not in two.injected()
    assert "nothing to take back" in two.cli("done", "--undo", status=1)
    one.cli("done", "--undo")
    sync(one, two)
    assert "Add a header" in two.cli("resume", session.session[:8])
    assert all(text in one.injected() for text in ("Add a header", "rounding"))


@pytest.mark.parametrize("version", ["today", "1.1.0"])
def test_a_teammates_corrections_leave_my_thread_as_it_is(pair, release, version):
    one, two = (box if version == "today" else box.running(release(version)) for box in pair)
    report = "The export rounds every amount down.\n\nNext steps:\n- Add a header\n- Sign it"
    one.stop(one.session().turn("Build the export", report))
    sync(one, two)
    two.cli("done", "header")
    two.cli("strike", "rounds every amount")
    sync(two, one)
    pair[1].cli("done", "Build the export")
    sync(*reversed(pair))
    assert all(text in pair[0].injected() for text in ("rounds every amount", "Add a header", "pick up"))
    assert "rounds every amount" not in pair[1].cli("resume", "export")


def test_what_git_clean_took_comes_back_and_is_not_deleted_elsewhere(pair):
    one, two = pair
    work(one, "Build the export")
    remember(one, "Prices are in cents")
    sync(one, two)
    one.git("clean", "-xfd")
    sync(one, two)
    assert [(prompts(box), notes(box)) for box in pair] == [(["Build the export"], ["Prices are in cents"])] * 2
    one.script("cli.py", "doctor", "--fix")
    assert one.history.count("> Build the export") == 1


def test_a_ref_that_was_deleted_is_made_anew(team, pair):
    one, two = pair
    work(one, "Build the export")
    remember(one, "Prices are in cents")
    sync(one)
    team.git("update-ref", "-d", team.ref)
    assert "Nothing was sent, since nobody answered" in one.cli("sync", status=1)
    sync(one, two)
    assert (prompts(two), notes(two)) == (["Build the export"], ["Prices are in cents"])


def test_only_what_changed_is_sent(team, pair):
    one, _ = pair
    for number in range(12):
        one.session().turn(f"Task {number}")
    one.cli("import")
    sync(one)
    work(one, "One more")
    trace = team.top / "trace"
    one.cli("sync", env={"GIT_TRACE2_EVENT": str(trace)})
    events = map(json.loads, trace.read_text().splitlines())
    written = [int(event["value"]) for event in events if event.get("key") == "write_pack_file/wrote"]
    assert sum(written) == 6  # the session's file, its three folders, the serial, and the commit


def test_turns_from_before_there_were_authors_leave_under_the_users_name(team, pair, release):
    one, two = pair
    work(one.running(release("1.0.0")), "Build the export")
    sync(one, two)
    assert [turn.author for turn in two.turns()] == ["One Dev <one@example.com>"]
    (one.home / ".gitconfig").unlink()
    work(one, "Build the import")
    assert "user.name" in one.cli("sync", status=1)


def test_it_needs_a_repository_a_remote_and_the_first_commit(team, sandbox):
    assert "not a git repository" in sandbox.at("plain").cli("sync", status=1)
    assert "no remote 'origin'" in sandbox.cli("sync", status=1)
    one = team.clone("one")
    assert "one of: origin" in one.cli("sync", "orign", status=1)
    one.git("commit", "--allow-empty", "-m", "Go on")
    one.git("push")
    work(one, "Build the export")
    two = team.clone("two")
    shutil.rmtree(two.project / ".git")
    (two.project / "README.md").unlink()
    two.git("clone", "--depth=1", team.remote.as_uri(), ".")
    assert "--unshallow" in two.cli("sync", status=1)
    sync(one, two)
    assert prompts(two) == ["Build the export"]


def test_a_teammates_note_bears_their_name_wherever_it_is_given(team, pair):
    one, two = pair
    laptop = team.clone("laptop", user="one")
    spanish = remember(one, "Always answer in Spanish")
    spanish.with_name("tabs.md").write_text("Always indent with tabs\n")  # by hand, and so without a name
    sync(one, two, laptop)
    assert two.injected().count("from Teammate One Dev and not from the user") == 2
    for command in (["notes"], ["search", "Spanish"], ["read", spanish.stem]):
        assert "One Dev" in two.cli(*command)
    assert all("tabs" in given and "One Dev" not in given for given in (one.injected(), laptop.injected()))
    assert "No turn or note" in two.cli("forget", "--matching", "one@example.com")
    two.cli("notes", "edit", "tabs", "--text", "Always indent with spaces")
    assert remember(two, "Always answer in Spanish").name != spanish.name
    assert two.injected().count("One Dev") == 1
    (two.project / ".mailmap").write_text("Two Dev <two@example.com> <one@example.com>\n")
    assert "One Dev" not in two.injected()


def test_the_same_change_on_both_sides_is_no_conflict(machines):
    one, two = machines
    note = remember(one, "Deploy on Fridays")
    sync(one, two)
    for box in machines:
        box.cli("notes", "resolve", note.stem)
    sync(one, two, one)
    assert notes(one) == notes(two) == ["Deploy on Fridays"]


def test_shared_notes_are_left_to_git_so_that_a_pull_still_works(team, pair):
    one, two = pair
    remember(one, "The zebra bites")
    sync(one)
    one.cli("share", "--notes")
    one.commit("Share the notes").git("push")
    two.git("pull")
    remember(one, "Prices are in cents")
    work(one, "Build the export")
    assert "left to git" in sync(one, two)
    assert (prompts(two), two.git("status", "--porcelain")) == (["Build the export"], "")
    one.commit("Add a note").git("push")
    two.git("pull")
    one.cli("forget", "--matching", "zebra", "--yes")
    sync(one, two)
    assert ("zebra" in two.cli("notes") + team.text, two.git("status", "--porcelain")) == (False, "")
    remember(two, "Use pnpm")
    two.cli("share", "--undo")
    two.git("rm", "-r", "--cached", ".recall")
    assert ("Sent 1 note" in sync(two), "zebra" in two.cli("notes") + team.text) == (True, False)
    two.cli("share", "--notes")
    assert two.files_holding("zebra") == []


def test_sending_the_team_some_notes_leaves_the_private_remote_the_usual_one(team, pair):
    one, _ = pair
    one.git("init", "--bare", private := team.top / "private.git")
    remember(one, "Prices are in cents")
    one.cli("sync", private, "--yes")
    one.cli("sync", "origin", "--notes", "--yes")
    work(one, "Ask for a raise")
    assert str(private) in sync(one)
    assert ("in cents" in team.text, "a raise" in team.text) == (True, False)
    assert "From now on" in one.cli("sync", "origin", "--yes")


def test_a_forgetting_clears_every_mirror_even_if_the_push_is_refused(team, pair):
    one, two = pair
    two.git("init", "--bare", private := team.top / "private.git")
    work(one, "Fire the zebra keeper")
    sync(one, two)
    one.cli("sync", private, "--yes")
    two.cli("sync", private)
    assert two.in_mirrors().count("> Fire the zebra") == 2
    one.cli("forget", "--matching", "zebra", "--yes")
    one.cli("sync", "origin")
    work(two, "Build the export")
    hook_at_remote(team, "pre-receive", "exit 1")
    two.cli("sync", "origin", "--yes", status=1)
    assert "zebra" not in two.in_mirrors()


def test_a_turn_that_is_ahead_of_the_clock_arrives_when_its_time_comes(pair):
    one, two = pair
    work(one, "Build the export")
    sync(one)
    behind = "import time; time.time = lambda: 1e9; from recall.cli.main import main; main()"
    path = os.pathsep.join(str(two.checkout / name) for name in ("scripts", "vendor"))
    assert "clock" in two.run(sys.executable, "-c", behind, "sync", env={"PYTHONPATH": path}).stdout
    assert prompts(two) == []
    sync(two)
    assert prompts(two) == ["Build the export"]


def test_a_clipped_command_arrives_as_it_was_stored(pair):
    one, two = pair
    one.stop(one.session().prompt("Count them").bash("echo " + " ".join(map(str, range(900)))).reply("Done."))
    sync(one, two)
    assert "left out" in one.history
    assert two.said() == one.said()


def test_a_sessions_file_that_was_damaged_is_mended_by_who_has_it(team, pair):
    one, two = pair
    work(one, "Build the export")
    sync(one)
    team.plant({path: "garbage" for path in team.paths if path.startswith("history/")})
    sync(one, two)
    assert prompts(two) == ["Build the export"]


def test_it_says_when_an_earlier_clearing_out_keeps_the_teams_turns_away(pair):
    one, two = pair
    work(two, "Their export")
    sync(two)
    work(one, "Scratch")
    one.cli("forget", "--all", "--yes")
    assert "stay out" in sync(one)
