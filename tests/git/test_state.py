"""What a handoff is told of the working tree."""

from recall.git.commands import ask_state
from recall.store.opening import open_project


def state(box):
    project = open_project(str(box.project))
    return ask_state(project.checkout, project.store)()


def test_unpushed_uncommitted_and_untracked_work_but_not_the_store(repo):
    clone = repo.at("clone")
    clone.git("clone", "-q", repo.project, ".")
    clone.stop(clone.session().turn("One"))
    clone.cli("share")
    clone.commit("Share the memory").stop(clone.session().turn("Two"))
    (clone.project / "README.md").write_text("# Shoe\n")
    (clone.project / "new ä.py").touch()
    found = state(clone)
    assert (found.branch, found.unpushed, found.untracked) == ("main", 1, ("new ä.py",))
    assert [line.partition(" ")[2] for line in found.commits] == ["Share the memory", "Start the shop"]
    assert [line.split()[0] for line in found.diff_stat] == ["README.md", "1"]


def test_a_detached_head_and_a_repository_with_no_commit(repo):
    repo.git("checkout", "-q", "--detach")
    assert (state(repo).branch, len(state(repo).commits)) == ("", 1)
    empty = repo.at("empty")
    empty.git("init", "-q", "-b", "trunk")
    assert state(empty) == ("trunk", (), (), (), 0)
