import os
import shutil

import pytest

from tests.support.opencode_data import Session
from tests.support.rollouts import Rollout
from tests.support.transcripts import Transcript


def prompts(box):
    return sorted(words[0] for words in box.said())


def ask_in(box, name):
    box.session().turn(name)
    Rollout(box.home, box.project).turn(name)
    return box


def test_subfolders_and_worktrees_count_and_other_repositories_never_do(repo):
    for name in ("tree", "deleted"):
        repo.git("worktree", "add", "-q", "-b", name, f"../{name}")
    for name in ("shop", "shop/web", "shop/removed", "tree", "deleted", "shop-web", "shopping"):
        ask_in(repo.at(name), name)
    ask_in(repo.at("shop/vendor/lib").init_git(), "nested")
    for name in ("shop/removed", "deleted"):
        shutil.rmtree(repo.project.parent / name)
    repo.at("tree").cli("import")
    assert prompts(repo) == sorted(["shop", "shop/web", "shop/removed", "tree", "deleted"] * 2)


def test_outside_git_a_folder_below_is_another_project_once_it_has_a_repository_or_a_store(sandbox):
    ask_in(sandbox.at("shop/web"), "web")
    ask_in(sandbox.at("shop/lib").init_git(), "lib")
    ask_in(sandbox.at("shop/blog"), "blog").store.mkdir()
    sandbox.cli("import")
    assert prompts(sandbox) == ["web", "web"]


def test_the_home_folder_does_not_swallow_the_projects_below_it(sandbox):
    home = ask_in(sandbox.at(sandbox.home), "home")
    ask_in(sandbox.at(sandbox.home / "blog"), "blog")
    home.cli("import")
    assert prompts(home) == ["home", "home"]


def test_turns_after_a_move_to_another_repository_are_left_out(repo):
    session = repo.session().turn("Here")
    session.cwd = repo.at("shop/submodule").init_git().project
    session.turn("Below")
    session.cwd = repo.at("blog").init_git().project
    session.turn("Away")
    repo.cli("import")
    assert prompts(repo) == ["Below", "Here"]


def test_turns_in_an_excluded_folder_are_imported_once_it_is_off_the_list(repo):
    session = repo.session().turn("Here")
    session.cwd = repo.at("shop/drafts").project
    session.turn("Below")
    repo.configure(user=True, exclude=[str(session.cwd)])
    repo.cli("import")
    assert prompts(repo) == ["Here"]
    repo.configure(user=True, exclude=[])
    repo.cli("import")
    assert prompts(repo) == ["Below", "Here"]


@pytest.mark.skipif(os.name == "nt", reason="needs paths of over 260 characters")
def test_long_and_unusual_paths_are_told_apart_by_the_recorded_folder(sandbox):
    deep = "/".join(["長い 🛒 folder" + "x" * 60] * 3)
    ours, theirs = ask_in(sandbox.at(f"{deep}/店"), "ours"), ask_in(sandbox.at(f"{deep}/庫"), "theirs")
    assert ours.session().path.parent == theirs.session().path.parent
    ours.cli("import")
    assert prompts(ours) == ["ours", "ours"]


def test_the_agents_own_variables_say_where_their_sessions_are(sandbox):
    elsewhere = sandbox.home / "elsewhere"
    named = sandbox.session().path
    Transcript(elsewhere / "projects" / named.parent.name / named.name, sandbox.project).turn("Claude Code")
    Rollout(elsewhere, sandbox.project).turn("Codex")
    Session(sandbox.project).turn("opencode").store(elsewhere)
    places = {"CLAUDE_CONFIG_DIR": "", "CODEX_HOME": ".codex", "XDG_DATA_HOME": ".local/share"}
    sandbox.cli("import", env={name: str(elsewhere / place) for name, place in places.items()})
    assert prompts(sandbox) == ["Claude Code", "Codex", "opencode"]


def test_a_project_that_moved_names_its_old_folder(sandbox):
    ask_in(sandbox.at("before"), "before").project.rmdir()
    assert "--from" in sandbox.cli("import")
    sandbox.cli("import", "--from", "../before")
    assert prompts(sandbox) == ["before", "before"]


def test_all_does_each_project_that_still_exists_and_is_recording(repo):
    ask_in(repo.at("shop/web"), "shop")
    blog, gone, off, broken = (ask_in(repo.at(name), name) for name in ("blog", "gone", "off", "broken"))
    gone.project.rmdir()
    off.configure(capture_history=False)
    (broken.project / "recall.config.json").write_text("{")
    done = blog.script("cli.py", "import", "--all")
    assert (prompts(repo), prompts(blog)) == (["shop", "shop"], ["blog", "blog"])
    assert "Left out 2 sessions whose folder is gone" in done.stdout
    assert f"Recording is off in {off.project}" in done.stderr
    assert str(broken.project / "recall.config.json") in done.stderr
    assert not (gone.project.exists() or off.store.exists() or broken.store.exists())


@pytest.mark.parametrize("fate", ["kept", "deleted", "moved"])
def test_what_an_old_clone_paused_or_forgot_is_not_imported_from_it(repo, fate):
    old = repo.at("old").init_git()
    session = old.stop(old.session().turn("Kept").turn("HUSH forgotten"))
    session.write({"type": "ai-title", "aiTitle": "HUSH title"})
    old.cli("pause")
    old.at("old/web").session().turn("HUSH paused")
    if fate != "kept":  # or else the pause goes on
        old.cli("unpause")
    if fate == "moved":
        old.project.rename(old.project.with_name("moved"))
    old.at("moved" if fate == "moved" else "old").cli("forget", "--matching", "HUSH", "--yes")
    if fate == "deleted":
        shutil.rmtree(old.project)
    repo.cli("import", "--from", "../old")
    repo.cli("import", session.path)
    assert (prompts(repo), repo.files_holding("HUSH")) == (["Kept"], [])
