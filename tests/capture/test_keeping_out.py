"""Where and when nothing is to be recorded, and what the user is told of it."""

import errno
import json
import os
import subprocess
import sys

import pytest

from recall.base.errors import RecallError
from recall.capture import sanitize
from recall.capture.live import catch_up
from recall.hooks.main import _answer
from recall.store.opening import open_project
from tests.capture.test_privacy import TOKEN, holders_of_any_part
from tests.support.tools import CHECKOUT


@pytest.fixture(params=["in git", "outside git"])
def box(request, sandbox):
    return sandbox.init_git() if request.param == "in git" else sandbox


def prompts(box):
    return [said[0] for said in box.said()]


@pytest.mark.parametrize("has_store", [False, True])
def test_what_was_said_while_recording_was_off_stays_out(box, has_store):
    if has_store:
        box.cli("remember", "A note")
    box.configure(capture_history=False)
    session = box.stop(box.session().turn("HUSH one"))
    box.hook("UserPromptSubmit", session.prompt("HUSH two"), prompt="HUSH two")
    assert box.store.exists() == has_store
    box.configure()
    box.stop(session.reply("HUSH").turn("After"))
    box.cli("import")
    assert (prompts(box), box.files_holding("HUSH")) == (["After"], [])


def test_a_pause_outlasts_a_change_of_output_dir(box):
    box.cli("pause")
    session = box.stop(box.session().turn("HUSH one"))
    box.configure(output_dir="memory")
    box.store = box.project / "memory"
    box.stop(session.turn("HUSH two"))
    box.cli("unpause")
    box.stop(session.turn("After"))
    assert (prompts(box), box.files_holding("HUSH")) == (["After"], [])
    box.configure()
    assert "recording" in box.cli("status")


def test_a_project_that_overrules_the_users_opt_out_is_recorded_and_says_so(sandbox):
    sandbox.configure(user=True, capture_history=False)
    sandbox.configure(capture_history=True)
    assert '"exclude"' in sandbox.hook("SessionStart", sandbox.session().turn("One"))["systemMessage"]
    assert (prompts(sandbox), "capture_history" in sandbox.cli("doctor")) == (["One"], True)


@pytest.mark.parametrize("pattern", ["{top}", "{top}/", "{parent}/s*", "{parent}", "shop", "~/../shop", "**/shop/**"])
def test_only_a_mark_of_the_time_is_written_for_an_excluded_folder(repo, pattern):
    repo.git("worktree", "add", "-qb", "fix", "../fix")
    repo.cli("remember", "--global", "--pin", "Be brief")
    repo.configure(user=True, exclude=[pattern.format(top=repo.project, parent=repo.project.parent)])
    repo.configure(capture_history=True, exclude=[])
    before = {*repo.user_folder.rglob("*"), repo.user_folder / "excluded", repo.user_folder / ".lock"}
    for box in (repo, repo.at("fix")):
        session = box.session().turn("HUSH")
        assert [box.hook(event, session, prompt="Be brief") for event in ("SessionStart", "Stop")] == [{}, {}]
    assert '"exclude"' in repo.cli("remember", "HUSH", status=1)
    assert ("off" in repo.cli("status"), '"exclude"' in repo.cli("doctor")) == (True, True)
    assert (repo.store.exists(), repo.safe_folder.exists(), set(repo.user_folder.rglob("*"))) == (False, False, before)
    assert "shop" not in (repo.user_folder / "excluded").read_text()


def test_exclude_leaves_other_folders_alone_and_holds_in_imports(repo):
    secret, other = repo.at(repo.project / "secret"), repo.at("shop-two").init_git()
    repo.configure(user=True, exclude=["secret", str(other.project)])
    other.session().turn("HUSH")
    session = repo.session().turn("Open")
    session.cwd = secret.project
    repo.stop(session.turn("HUSH"))
    repo.cli("import", "--all")
    assert (prompts(repo), other.store.exists()) == (["Open"], False)


def test_an_exclude_that_is_no_list_holds_up_the_recording(sandbox):
    sandbox.configure(user=True, exclude={"shop": True})
    assert '"exclude" must be' in sandbox.hook("Stop", sandbox.session().turn("One"))["systemMessage"]
    assert not sandbox.store.exists()


def test_a_home_folder_in_output_dir_is_refused_unless_the_store_is_there(sandbox):
    sandbox.configure(output_dir="~/memory")
    session = sandbox.session().turn("One")
    assert "inside the project" in sandbox.hook("Stop", session)["systemMessage"]
    assert not (sandbox.project / "~").exists()
    (sandbox.project / "~/memory").mkdir(parents=True)
    assert prompts(sandbox.stop(session) and sandbox) == ["One"]


def test_another_terminal_is_told_of_a_pause_once(box):
    one, other = box.stop(box.session().turn("One")), box.stop(box.session().turn("Other"))
    for _ in range(2):
        box.slash("pause", transcript=one)
        told = [box.hook("UserPromptSubmit", each, prompt="Go on") for each in (one, other, other)]
        assert ["paused" in answer.get("systemMessage", "") for answer in told] == [False, True, False]
        box.cli("unpause")


def test_a_session_in_which_nothing_is_said_makes_no_store(box):
    box.cli("remember", "--global", "--pin", "Be brief")
    box.session().turn("From before Recall")
    session = box.session().write({"type": "mode", "mode": "normal"})
    assert "Be brief" in box.injected(session)
    box.slash("log", transcript=session)
    box.hook("SessionEnd", session)
    assert not box.store.exists()


@pytest.mark.parametrize("is_first_paused", [False, True])
def test_after_cd_each_turn_is_stored_where_it_happened(box, is_first_paused):
    other = box.at("blog").init_git()
    session = box.stop(box.session().turn("In the shop"))
    if is_first_paused:
        box.cli("pause")
    session.prompt("Interrupted in the shop")
    session.path, session.cwd = session.path.rename(other.session(session.session).path), other.project
    told = box.hook("Stop", session.prompt("In the blog").edit("post.md"), cwd=str(other.project))
    assert bool(told) == is_first_paused
    assert prompts(box) == ["In the shop", "Interrupted in the shop"][: 2 - is_first_paused]
    assert other.said() == ([] if is_first_paused else [["In the blog", "post.md"]])
    if is_first_paused:  # the pause goes with the session, and with no other
        assert f"it began in {box.project}, which is paused" in told["systemMessage"]
        assert not box.hook("Stop", session.turn("Still paused"), cwd=str(other.project))
        other.stop(other.session().turn("Another session"))
        box.cli("unpause")
        box.stop(session.turn("After"), cwd=str(other.project))
        other.cli("import", session.path)
        assert sorted(prompts(other)) == ["After", "Another session", "In the shop"]


@pytest.mark.skipif(os.name != "posix", reason="needs symbolic links")
def test_a_repository_of_dotfiles_is_no_other_project_when_home_is_a_link(box):
    box.at(box.home).init_git()
    (downloads := box.home / "Downloads").mkdir()
    (link := box.home.with_name("linked-home")).symlink_to(box.home)
    box.env["HOME"] = str(link)
    session = box.stop(box.session().turn("In the shop"))
    session.cwd = downloads
    box.stop(session.turn("Among the downloads"), cwd=str(downloads))
    assert prompts(box) == ["In the shop", "Among the downloads"]
    assert not (box.home / ".recall").exists()


@pytest.mark.skipif(os.name != "posix", reason="needs resource limits")
def test_a_pause_on_a_full_disk_says_what_happened_and_loses_nothing(box):
    import resource

    session = box.stop(box.session().turn("One")).turn("Two " * 2000)
    done = subprocess.run(
        [sys.executable, "-B", CHECKOUT / "scripts/cli.py", "pause"],
        cwd=box.project,
        env=box.env,
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000)),
    )
    assert (done.returncode, "NOT paused" in done.stderr, "disk space" in done.stderr) == (1, True, True)
    assert "recording" in box.cli("status")
    box.cli("pause")
    box.stop(session.turn("HUSH"))
    assert [prompt[:3] for prompt in prompts(box)] == ["One", "Two"]


@pytest.mark.skipif(os.name != "posix", reason="Windows locks in another way")
def test_a_file_system_without_locks_is_named(sandbox, monkeypatch):
    def refuse(*_):
        raise OSError(errno.ENOLCK, os.strerror(errno.ENOLCK))

    sandbox.cli("remember", "A note")
    monkeypatch.setattr(os, "lockf", refuse)
    with pytest.raises(RecallError, match=r"cannot lock files \(No locks available\)"):
        catch_up(open_project(str(sandbox.project)))


def test_only_what_is_kept_of_a_huge_paste_is_redacted(sandbox, monkeypatch):
    sizes, redact = [], sanitize.redact
    monkeypatch.setattr(sanitize, "redact", lambda text, *rest: sizes.append(len(text)) or redact(text, *rest))
    line = f"GET /cart token={TOKEN} 200\n"
    session = sandbox.session().turn(f"Why? <private>{'HUSH ' * 40_000}</private>{line * 50_000}The end")
    assert _answer(sandbox.payload("Stop", session).encode()) == {}
    (prompt,) = prompts(sandbox)
    assert (prompt[:18], prompt[-7:], "characters left out" in prompt) == ("Why? [private]GET ", "The end", True)
    assert sum(sizes) < 2 * sanitize.MAX_PROSE_CHARS
    assert (holders_of_any_part(sandbox), sandbox.files_holding("HUSH")) == (set(), [])


def test_a_notice_shows_control_characters_and_tags_as_text(sandbox):
    sandbox.configure(**{"<textarea>": 1})
    sandbox.hook("SessionEnd", sandbox.session().prompt("Fix the \x1b[2J<textarea> on the form page").edit("form.html"))
    notice = sandbox.hook("SessionStart")["systemMessage"]
    assert ("textarea" in notice, "<textarea" in notice, "\\u001b" in json.dumps(notice)) == (True, False, False)


def test_what_was_said_in_an_excluded_folder_waits_for_an_import(repo):
    repo.configure(user=True, exclude=["secret"])
    session = repo.session().turn("Before")
    session.cwd = repo.at(repo.project / "secret").project
    repo.stop(session.turn("HUSH").write({"type": "ai-title", "aiTitle": "HUSH"}))
    repo.configure(user=True)
    repo.stop(session.turn("After"))
    assert (prompts(repo), repo.files_holding("HUSH")) == (["Before", "After"], [])
    repo.cli("import")
    assert prompts(repo) == ["Before", "HUSH", "After"]


def test_no_hook_catches_up_on_a_project_that_was_taken_off_the_list(box):
    session = box.stop(box.session().turn("Before"))
    box.configure(user=True, exclude=[str(box.project)])
    other = box.session().turn("HUSH unseen")
    box.stop(session.turn("HUSH"))
    box.configure(user=True)
    box.stop(session.turn("After"))
    box.stop(other.turn("Later"))
    assert (prompts(box), box.files_holding("HUSH")) == (["Before", "After", "Later"], [])
    box.cli("import")
    assert sorted(prompts(box)) == ["After", "Before", "HUSH", "HUSH unseen", "Later"]
