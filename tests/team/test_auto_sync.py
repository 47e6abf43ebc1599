"""The setting "auto_sync", between two real clones and through the real hooks."""

import json
import shutil
import socket
import time

import pytest

from recall.base import clock
from recall.git import mirror
from recall.store import state
from recall.store.opening import open_project
from recall.team.sync import automatic
from tests.hooks.test_background import on_linux, wait_until, workers
from tests.support.git_server import asking_for_a_password
from tests.support.team import hook_at_remote, program, prompts, remember, sync, work
from tests.support.work import FEATURE, OTHER, feature, other

TOKEN = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"


@pytest.fixture
def agreed(machines):
    """Each has synced once by hand, before there was anything to send."""
    for box in machines:
        sync(box)
        box.configure(user=True, auto_sync=True)
    return machines


def end(box, *prompts):
    box.hook("SessionEnd", work(box, *prompts))


def told(box):
    return box.hook("Stop").get("systemMessage", "")


def given_with(box, session, prompt="Go on"):
    answer = box.hook("UserPromptSubmit", session, prompt=prompt)
    return answer.get("hookSpecificOutput", {}).get("additionalContext", "")


def test_work_follows_the_user_to_the_other_machine_and_back(agreed):
    desk, laptop = agreed
    desk.cli("remember", "--pin", "Prices are in cents")
    desk.hook("SessionEnd", feature(desk.session()))
    session = laptop.session()
    assert laptop.injected(session) == ""
    answer = laptop.hook("UserPromptSubmit", session, prompt="Where were we?")
    given = answer["hookSpecificOutput"]["additionalContext"]
    assert all(text in given for text in (FEATURE, "Backfill the legacy", "in cents", "</recalled-memory>"))
    assert FEATURE in answer["systemMessage"] and FEATURE in laptop.context
    assert given_with(laptop, session) == ""
    laptop.hook("SessionEnd", other(session))
    desk.injected(session := desk.session())
    given = given_with(desk, session)
    assert ("Retry bounced mail" in given, "in cents" in given) == (True, False)
    assert (told(desk), told(laptop)) == ("", "")


def test_a_teammates_work_arrives_as_a_line_and_a_correction_as_the_handoff_that_it_changes(team, agreed):
    desk, laptop = agreed
    desk.hook("SessionEnd", feature(desk.session()))
    sync(laptop)
    (bob := team.clone("bob")).stop(other(bob.session()))
    sync(bob)
    session = desk.session()
    assert FEATURE in desk.injected(session)
    given = given_with(desk, session)
    assert [text in given for text in (OTHER, "Bob Dev", "Backfill")] == [True, True, False]
    laptop.cli("done", "Backfill")
    sync(laptop, desk)
    given = given_with(desk, session)
    assert ("Stream large exports" in given, "Backfill" in given) == (True, False)


def test_nothing_is_sent_without_the_users_own_setting_and_agreement(team, machines):
    desk, laptop = machines
    desk.configure(user=True, auto_sync=True)
    end(desk, "Build the export")
    desk.cli("sync", stdin="n\n")
    end(desk, "Build the import")
    assert (team.ref, told(desk)) == ("", "")
    sync(laptop)
    laptop.configure(auto_sync=True)
    end(laptop, "Paint the fence")
    assert team.ref == ""
    remember(desk, "Prices are in cents")
    desk.cli("sync", "--notes", "--yes")
    remember(desk, "Use pnpm")
    end(desk, "Ask for a raise")
    assert ["pnpm" in team.text, "raise" in team.text] == [True, False]


def test_a_clone_that_has_only_read_goes_on_reading_until_the_user_allows_more(team, machines):
    desk, laptop = machines
    work(desk, "Build the export")
    sync(desk)
    laptop.configure(user=True, auto_sync=True)
    assert "Allow that?" in laptop.cli("sync", stdin="n\n")
    work(desk, "Build the import")
    sync(desk)
    end(laptop, "Paint the fence")
    assert ("Build the import" in prompts(laptop), "fence" in team.text) == (True, False)
    assert "Nothing of yours is sent yet" in told(laptop)
    end(laptop, "Mend the fence")
    assert told(laptop) == ""
    (new := team.clone("new", user="one")).configure(user=True, auto_sync=True)
    new.cli("sync", stdin="y\n")
    end(new, "Oil the gate")
    assert "Oil the gate" in team.text


@pytest.mark.parametrize("change", ["deleted", "moved"])
def test_another_remote_or_a_deleted_ref_is_not_pushed_to(team, agreed, change):
    desk, _ = agreed
    end(desk, "Build the export")
    team.git("update-ref", "-d", team.ref)
    if change == "moved":
        desk.git("remote", "set-url", "origin", team.remote.with_suffix(""))
    said = []
    for prompt in ("Build the import", "Paint the fence"):
        end(desk, prompt)
        said.append("no longer the one that you agreed to" in told(desk))
    assert (said, team.ref) == ([True, False], "")


def test_a_likely_secret_stops_it_and_is_told_once(team, agreed):
    desk, _ = agreed
    note = remember(desk, "Deploy on Fridays")
    note.write_text(f"{note.read_text()}Use {TOKEN}\n")
    end(desk, "Build the export")
    said = told(desk)
    assert ("likely secret" in said, note.name in said, TOKEN in said) == (True, True, False)
    end(desk, "Build the import")
    assert (told(desk), team.ref) == ("", "")


def test_a_failure_is_told_once_and_again_only_after_a_success(team, agreed):
    desk, _ = agreed
    for _ in range(2):
        hook = hook_at_remote(team, "pre-receive", 'echo "quota exceeded, request $$" >&2; exit 1')
        end(desk, "Build the export")
        assert "quota exceeded" in told(desk)
        end(desk, "Build the import")
        assert told(desk) == ""
        hook.unlink()
        desk.injected()
        assert "None in the last week" in desk.script("cli.py", "doctor").stdout


def through(box, url):
    """The remote keeps its address, and is reached at `url`."""
    box.git("config", "remote.origin.vcs", "relay")
    program(box.home / "bin/git-remote-relay", f'exec git remote-http "$1" {url}')
    box.env["PATH"] += f":{box.home / 'bin'}"


def test_being_offline_is_no_failure(team, agreed):
    desk, laptop = agreed
    team.remote.rename(team.top / "away")
    end(desk, "Build the export")
    (team.top / "away").rename(team.remote)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        through(laptop, f"http://127.0.0.1:{deaf.getsockname()[1]}/shop.git")
        end(laptop, "Paint the fence")
        assert "onnect" in laptop.cli("sync", status=1)
    assert (told(desk), told(laptop), team.ref) == ("", "", "")
    desk.injected()
    assert "Build the export" in team.text


def test_it_asks_nobody_for_a_password(agreed):
    desk, _ = agreed
    dialog = program(desk.home / "dialog", "touch ~/asked")
    desk.env.update(GIT_ASKPASS=str(dialog), SSH_ASKPASS=str(dialog))
    desk.git("config", "core.askPass", dialog)
    with asking_for_a_password() as (url, _):
        through(desk, url)
        end(desk, "Build the export")
        assert ("automatic sync failed" in told(desk), (desk.home / "asked").exists()) == (True, False)
        desk.slash("sync")
    assert (desk.home / "asked").exists()


def stall(box):
    """The remote answers only once `go` is in the home folder."""
    script = 'touch ~/waiting; while [ -d ~ ] && [ ! -e ~/go ]; do sleep 0.05; done; exec git upload-pack "$@"'
    box.git("config", "remote.origin.uploadpack", program(box.home / "slow", script))


def test_no_hook_and_no_local_work_waits_for_the_network(team, agreed):
    desk, _ = agreed
    end(desk, "Build the export")
    stall(desk)
    desk.waits = False
    try:
        desk.injected(session := desk.session())
        wait_until((desk.home / "waiting").exists)
        given_with(desk, session)
        desk.hook("SessionEnd", other(session))
        wait_until(lambda: not (desk.cache / "work-wanted").exists())
        assert (OTHER in desk.context, OTHER in team.text) == (True, False)
    finally:
        (desk.home / "go").touch()
    desk.wait_for_background()
    assert OTHER in team.text


@on_linux
@pytest.mark.parametrize("doomed", ["", ".recall"])
def test_it_does_not_bring_back_what_is_deleted_meanwhile(agreed, doomed):
    desk, laptop = agreed
    end(laptop, "Build the export")
    stall(desk)
    desk.waits = False
    desk.injected()
    wait_until(lambda: (desk.home / "waiting").exists() and not (desk.cache / "work-wanted").exists())
    shutil.rmtree(desk.project / doomed)
    (desk.home / "go").touch()
    wait_until(lambda: not workers(desk))
    assert not (desk.project / doomed).exists()
    assert not (desk.user_folder / "logs").exists()


def test_a_connection_that_hangs_is_given_up_as_offline(agreed, monkeypatch):
    desk, _ = agreed
    stall(desk)
    monkeypatch.setattr(mirror, "_UNWATCHED_SECONDS", 0.5)
    monkeypatch.setenv("HOME", str(desk.home))
    automatic.run(open_project(str(desk.project)))
    assert told(desk) == ""


def test_a_handoff_that_is_written_at_the_end_follows_the_turns(team, agreed):
    desk, laptop = agreed
    reply = "## Goal\\n- Export the invoices\\n## State\\n- The quokka column is missing\\n## Decisions\\n## Next steps"
    model = program(desk.home / "model", f"cat > /dev/null; until [ -e ~/go ]; do sleep 0.05; done; printf '{reply}'")
    desk.configure(user=True, auto_sync=True, auto_handoff=True, learn_command=str(model))
    desk.waits = False
    try:
        desk.hook("SessionEnd", feature(desk.session()))
        wait_until(lambda: not (desk.cache / "sync-wanted").exists())
        assert FEATURE in team.text
    finally:
        (desk.home / "go").touch()
    desk.wait_for_background()
    laptop.injected(session := laptop.session())
    assert "quokka" in given_with(laptop, session)


def test_without_the_setting_a_start_says_how_old_the_last_sync_is_once_that_is_over_a_day(machines):
    desk, _ = machines

    def said_after(hours):
        state.save(str(desk.state / state.LAST_SYNC), clock.from_epoch(time.time() - hours * 3600))
        return desk.hook("SessionStart", source="startup").get("systemMessage", "")

    work(desk, "Build the export")
    sync(desk)
    assert "synced" not in said_after(23)
    assert "Recall: last synced 3 days ago." in said_after(72)
    assert "Up to date" in sync(desk)
    assert "synced" not in json.dumps(desk.hook("SessionStart", source="startup"))
    desk.configure(user=True, auto_sync=True)
    assert "synced" not in said_after(72)
    assert "last synced" in said_after(24 * 30)


def test_another_failure_is_told_in_its_own_words(team, agreed):
    desk, _ = agreed
    for reason in ("The disk is full", "You may not push here"):
        hook_at_remote(team, "pre-receive", f"echo {reason}; exit 1")
        end(desk, f"Try again: {reason}")
        assert reason in told(desk)


def test_an_address_counts_as_what_git_would_push_to(team, agreed):
    desk, _ = agreed
    desk.git("config", f"url.{team.remote}.pushInsteadOf", "mine:shop")
    work(desk, "Build the export")
    desk.cli("sync", "mine:shop", "--yes")
    assert "Build the export" in team.text
    shutil.copytree(team.remote, other_remote := team.top / "other.git")
    desk.git("config", "--rename-section", f"url.{team.remote}", f"url.{other_remote}")

    end(desk, "Plan the merger")

    assert "no longer the one" in told(desk)
    assert "merger" not in desk.git(f"--git-dir={other_remote}", "log", "-p", "--text", team.ref)


def test_forget_names_every_remote_that_has_a_copy(team, machines):
    desk, _ = machines
    work(desk, "Plan the merger")
    desk.git("init", "--bare", private := team.top / "private.git")
    for remote in ("origin", private):
        desk.cli("sync", remote, "--yes")

    assert "private.git and" in desk.cli("forget", "--matching", "merger", "--yes")
    work(desk, "A later secret")
    desk.cli("sync", "--notes", "origin")
    assert "merger" not in team.text and "later secret" not in team.text


def test_it_goes_on_when_the_mirrors_are_deleted(team, agreed):
    desk, _ = agreed
    shutil.rmtree(desk.safe_folder / "mirrors")

    end(desk, "Build the export")

    assert "Build the export" in team.text
