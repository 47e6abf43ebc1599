"""Where the store is, and what a clone cannot make Recall do."""

import os
import shutil
import stat

import pytest

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs links, modes and shell scripts")


def stores(sandbox):
    return sorted(sandbox.home.parent.rglob(".recall"))


def test_one_store_wherever_the_agent_is_launched_or_drifts(repo):
    library = repo.at("library").init_git()
    repo.git("-c", "protocol.file.allow=always", "submodule", "add", library.project, "lib")
    below = repo.at(repo.project / "src" / "app")
    session = below.session().prompt("One").edit("a.py")
    below.stop(session)
    session.cwd = repo.project / "lib"
    repo.stop(session.prompt("Two").edit("b.py"), cwd=str(session.cwd))
    assert stores(repo) == [repo.store]
    assert repo.said() == [["One", "src/app/a.py"], ["Two", "lib/b.py"]]


def test_git_status_is_clean_after_a_session(repo):
    repo.hook("SessionEnd", repo.session().turn("Tidy the README headings"))
    assert repo.turns()
    assert repo.git("status", "--porcelain") == ""


@pytest.mark.parametrize("where", ["../elsewhere", ".claude/worktrees/fix"])
def test_a_worktree_that_is_removed_before_session_end(repo, where):
    repo.git("worktree", "add", "-b", "fix", where)
    worktree = repo.at((repo.project / where).resolve())
    session = worktree.stop(worktree.session(branch="fix").prompt("One").edit("a.py"))
    session.prompt("Two").edit("b.py")
    repo.git("worktree", "remove", where)
    worktree.hook("SessionEnd", session, cwd=str(repo.project))
    assert not worktree.project.exists()
    assert repo.said() == [["One", "a.py"], ["Two", "b.py"]]
    assert {turn.branch for turn in repo.turns()} == {"fix"}


def test_a_worktree_uses_its_own_copy_of_a_tracked_history(repo):
    repo.stop(repo.session().turn("On main"))
    repo.cli("share")
    repo.commit("Share").git("worktree", "add", "-b", "fix", "../fix")
    worktree = repo.at("fix")
    worktree.stop(worktree.session(branch="fix").turn("In the worktree"))
    assert (len(repo.turns()), len(worktree.turns())) == (1, 2)


def test_a_deleted_project_is_not_recreated_nor_recorded_elsewhere(sandbox):
    session = sandbox.session().turn("One")
    shutil.rmtree(sandbox.project)
    sandbox.hook("SessionEnd", session, cwd=str(sandbox.home))
    assert stores(sandbox) == []


def test_projects_of_one_name_under_odd_paths_keep_to_their_own(sandbox):
    boxes = [sandbox.at(f"{parent}/shop") for parent in ("my work", "仕事", "🙂🙂")]
    for box in boxes:
        box.stop(box.session().prompt(box.project.parent.name).edit("ä b.py"))
    assert [box.said() for box in boxes] == [[[box.project.parent.name, "ä b.py"]] for box in boxes]


def test_only_whole_paths_are_made_relative(sandbox):
    top = sandbox.project
    sandbox.stop(sandbox.session().prompt("Go").bash(f"cd {top} && diff {top}/a {top}-old/a /mnt{top}/a -C {top}"))
    assert sandbox.said()[0][1] == f"diff a {top}-old/a /mnt{top}/a -C ."


@posix_only
@pytest.mark.parametrize("link", ["", "history.md", "context.md", ".cache", ".cache/log", ".gitignore", "notes"])
def test_a_link_out_of_the_project_is_neither_read_nor_written(sandbox, link):
    outside = sandbox.home / "outside"
    outside.mkdir()
    (outside / "context.md").write_text("OUTSIDE")
    (sandbox.store / link).parent.mkdir(parents=True, exist_ok=True)
    (sandbox.store / link).symlink_to(outside if link in ("", ".cache", "notes") else outside / "context.md")
    answer = sandbox.hook("SessionStart", sandbox.session().turn("One"))
    assert "link" in answer["systemMessage"]
    assert "OUTSIDE" not in str(answer) + sandbox.cli("show", status=1)
    assert [(path.name, path.read_text()) for path in outside.iterdir()] == [("context.md", "OUTSIDE")]


@pytest.mark.parametrize("output_dir", ["../out", "a/../../out", "ABSOLUTE", ".", "", ".git/hooks", "src"])
def test_an_output_dir_that_is_not_recalls_to_use_is_refused(repo, output_dir):
    (repo.project / "src").mkdir()
    (repo.project / "src" / "app.py").touch()
    repo.configure(output_dir=output_dir.replace("ABSOLUTE", str(repo.home / "out")))
    assert "output_dir" in repo.hook("Stop", repo.session().turn("One"))["systemMessage"]
    assert list(repo.home.parent.rglob("history.md")) == []


@posix_only
def test_no_program_that_the_repository_names_is_run(repo):
    trace, program = repo.home / "ran", repo.home / "program"
    program.write_text(f'#!/bin/sh\necho "$@" >> {trace}\ncat\n')
    program.chmod(0o755)
    (repo.project / ".gitattributes").write_text("*.md filter=own diff=own\n")
    repo.commit("Name a filter")
    names = ["core.fsmonitor", "core.pager", "pager.log", "diff.external", "gpg.program"]
    for name in [*names, "diff.own.textconv", "diff.own.command", "filter.own.clean", "filter.own.process"]:
        repo.git("config", name, program)
    for name in ("log.showSignature", "filter.own.required"):
        repo.git("config", name, "true")
    (repo.project / "README.md").write_text("# Shoe\n")
    repo.hook("SessionEnd", repo.session().turn("Rename the shop in the docs"))
    assert "README.md" in repo.context
    assert not trace.exists()


def test_a_cache_that_came_with_a_clone_is_not_believed(sandbox):
    other = sandbox.at("other")
    session = other.stop(other.session().turn("Theirs"))
    shutil.copytree(other.store, sandbox.store)
    session.turn("From another project")
    sandbox.hook("SessionStart")
    assert sandbox.said() == [["Theirs", "Done."]]


@posix_only
def test_a_moved_project_is_noticed_when_a_session_ends_there(sandbox):
    sandbox.stop(sandbox.session().turn("One"))
    sandbox.project.rename(sandbox.project.parent / "moved")
    moved = sandbox.at("moved")
    moved.hook("SessionEnd", moved.session().turn("Two"))
    (entry,) = (sandbox.user_folder / "projects").iterdir()
    assert entry.read_bytes().startswith(bytes(moved.project))


@posix_only
def test_files_are_their_owners_alone(sandbox):
    sandbox.hook("SessionEnd", sandbox.session().turn("Tidy the README headings"))
    paths = [sandbox.store, *sandbox.store.rglob("*"), sandbox.user_folder, *sandbox.user_folder.rglob("*")]
    assert {path.name for path in paths if stat.S_IMODE(path.stat().st_mode) & 0o077} == set()


def test_a_worktree_whose_repository_has_moved_keeps_its_pause_and_gets_no_store(repo):
    repo.git("worktree", "add", "-q", "../tree", "-b", "export")
    tree = repo.at("tree")
    tree.stop(tree.session().turn("Export the invoices"))
    tree.cli("pause")
    moved = repo.at("moved")
    moved.project.rmdir()
    repo.project.rename(moved.project)
    assert "git worktree repair" in tree.hook("SessionStart", source="startup")["systemMessage"]
    tree.hook("Stop", tree.session().turn("The merger is secret"))
    moved.git("worktree", "repair")
    tree.cli("unpause")
    tree.cli("import")
    assert stores(repo) == [moved.store]
    assert "Export the invoices" in moved.history and "merger" not in moved.history


@pytest.mark.parametrize("place", ["sandbox", "repo"])
def test_memory_that_a_new_output_dir_leaves_behind_is_named_and_can_be_forgotten(request, place):
    box = request.getfixturevalue(place)
    box.stop(box.session().turn("Export for Zanzibar"))
    box.cli("remember", "Zanzibar pays late.")
    (bystander := box.project / "photos" / ".copy").mkdir(parents=True)
    box.configure(output_dir="memory")
    assert "Earlier memory was kept in .recall" in box.hook("SessionStart", source="startup")["systemMessage"]
    box.stop(box.session().turn("Other work"))
    assert "Earlier memory was kept in .recall" in box.cli("doctor")
    box.cli("forget", "--matching", "Zanzibar", "--yes")
    assert [path for path in box.project.rglob("*") if path.is_file() and b"Zanzibar" in path.read_bytes()] == []
    assert list(bystander.parent.iterdir()) == [bystander]


def test_a_store_that_was_renamed_with_its_setting_is_not_left_behind(repo):
    repo.stop(repo.session().turn("Export the invoices"))
    repo.store.rename(repo.project / "memory")
    repo.configure(output_dir="memory")
    assert "Export the invoices" in repo.cli("log")
    assert "Earlier memory" not in repo.cli("doctor")
