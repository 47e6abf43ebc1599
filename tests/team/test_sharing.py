"""A team's memory, through real git."""

import re
import shlex

import pytest

from recall.store.opening import open_project
from recall.team import sharing

COMMON_REPORT = "Done.\n\n- one\n- two\n- three\n- four\n- five\n- six"


def work(box, prompt):
    """Two clones' turns get many lines in common, which is what tempts git to shuffle them."""
    session = box.session().prompt(prompt).bash("pytest", "3 passed").reply(COMMON_REPORT).reply(f"Finished: {prompt}")
    box.hook("SessionEnd", session)
    return box


def whole(*prompts):
    return sorted([prompt, "pytest", COMMON_REPORT, f"Finished: {prompt}"] for prompt in prompts)


def clone(box, name, *command):
    teammate = box.at(name)
    teammate.git("clone", "-q", box.project, ".")
    if command:
        teammate.cli(*command)
    return teammate


@pytest.fixture
def shared(repo):
    work(repo, "Design the refund flow")
    repo.cli("share")
    return repo.commit("Share the memory")


def test_only_the_history_and_notes_become_committable(repo):
    work(repo, "Design the refund flow").cli("remember", "Refunds take five days")
    repo.cli("pause")
    assert "Everyone who can read the repository" in repo.cli("share")
    tracked = repo.commit("Share").git("ls-files", ".recall").split()
    settings = [".gitattributes", ".gitignore", ".markdownlint.json", ".prettierrc"]
    assert [path.split("/")[1] for path in tracked] == [*settings, "history.md", "notes"]


def follow(box, advice):
    for words in re.findall(r"(?m)^  git (.*)", advice):
        box.git(*shlex.split(words))
    box.git("commit", "-q", "--allow-empty", "-m", "Change what is shared")


def tracked(box):
    return {path.split("/")[1] for path in box.git("ls-files", ".recall").split()}


def test_sharing_everything_says_what_it_costs_and_what_else_there_is(repo):
    said = repo.cli("share")
    assert [words for words in ("stash pop", "`recall share --notes`", "`recall sync`") if words not in said] == []


@pytest.mark.parametrize("folder", [".recall", "memory"])
def test_notes_alone_reach_a_teammate_and_turns_leave_the_work_tree_clean(repo, folder):
    repo.configure(output_dir=folder)
    work(repo.commit("Configure"), "Design the refund flow").cli("remember", "Refunds take five days")
    work(repo, "A mistake").cli("forget", "--matching", "mistake", "--yes")
    follow(repo, repo.cli("share", "--notes"))
    names = [path.split("/")[1] for path in repo.git("ls-files", folder).split()]
    assert names == [".gitignore", ".markdownlint.json", ".prettierrc", "notes"]
    teammate = clone(repo, "teammate")
    given = teammate.injected()
    assert ("five days" in given, "refund flow" in given) == (True, False)
    for box in (repo, teammate):
        assert work(box, "Add the ledger").git("status", "--porcelain") == ""
    assert f"{folder}, notes shared" in repo.script("cli.py", "doctor").stdout


def test_a_shared_note_that_a_teammate_deletes_stays_with_its_author(repo):
    repo.cli("remember", "Refunds take five days")
    follow(repo, repo.cli("share", "--notes"))
    teammate = clone(repo, "teammate", "share", "--notes")
    assert "commit the change" in teammate.cli("forget", "--matching", "five days", "--yes")
    repo.git("pull", "-q", teammate.commit("Forget").project)
    assert "five days" in repo.injected()


def test_only_a_secret_in_a_note_stops_the_sharing_of_notes(repo):
    repo.configure(redact=False)
    work(repo.commit("Configure"), "DB_PASSWORD=" + "hunter2" * 2).cli("share", "--notes")
    repo.cli("share", "--undo")
    repo.cli("remember", "DB_PASSWORD=" + "hunter2" * 2)
    assert "notes" in repo.cli("share", "--notes", status=1)
    assert repo.git("status", "--porcelain") == ""


def test_every_switch_between_private_notes_and_all_leaves_both_clones_their_own(repo):
    teammate = clone(repo, "teammate")
    for box in (repo, teammate):
        work(box, f"Work of {box.project.name}").cli("remember", f"A note by {box.project.name}")
    for number, how in enumerate(["--notes", "", "--notes", "--undo", "", "--undo"]):
        follow(repo, repo.cli("share", *how.split()))
        assert ("notes" in tracked(repo), "history.md" in tracked(repo)) == (how != "--undo", not how)
        teammate.git("pull", "-q", "--no-rebase")
        work(teammate, f"Step {number}")
        if how != "--undo":
            teammate.git("add", "-A")
            teammate.git("commit", "-q", "--allow-empty", "-m", "Theirs")
            repo.git("pull", "-q", teammate.project)
        assert {said[0] for said in teammate.said()} >= {"Work of teammate", *(f"Step {n}" for n in range(number + 1))}
        for box in (repo, teammate):
            assert f"A note by {box.project.name}" in box.cli("notes")
            assert [said[0] for said in box.said()].count(f"Work of {box.project.name}") == 1
            assert box.git("status", "--porcelain") == ""


def test_undo_makes_it_private_again(repo):
    work(repo, "Design the refund flow").cli("share")
    repo.cli("share", "--undo")
    assert repo.git("status", "--porcelain") == ""
    repo.cli("share")
    assert "git rm -r --cached" in repo.commit("Share").cli("share", "--undo")


def test_a_secret_stops_the_sharing_and_is_not_printed(repo):
    secret = "hunter2" * 2
    repo.configure(redact=False)
    work(repo.commit("Configure"), f"Use this:\nDB_PASSWORD={secret}")
    line = repo.history.split("\n").index(f"> DB_PASSWORD={secret}") + 1
    printed = repo.cli("share", status=1)
    assert (f"history.md:{line}:" in printed, secret in printed) == (True, False)
    assert repo.git("status", "--porcelain") == ""


def test_sharing_needs_git_and_names_another_ignore_rule(sandbox):
    assert "git init" in sandbox.cli("share", status=1)
    (sandbox.project / ".gitignore").write_text(".recall/\n")
    assert "Another ignore rule" in sandbox.init_git().cli("share")


def test_a_teammate_resumes_from_the_shared_history(shared):
    teammate = clone(shared, "teammate")
    assert "Design the refund flow" in teammate.injected()
    work(shared, "Add partial refunds to the ledger").commit("More")
    teammate.git("pull", "-q")
    assert "Add partial refunds" in teammate.injected()
    assert teammate.git("status", "--porcelain") == ""


@pytest.mark.parametrize("how", ["--no-rebase", "--rebase"])
def test_two_clones_merge_with_no_conflict_and_no_loss(shared, how):
    teammate = clone(shared, "teammate", "share")
    work(work(shared, "Ours one"), "Ours two").commit("Ours")
    work(teammate, "Theirs one").commit("Theirs").git("pull", "-q", "--no-edit", how)
    work(teammate, "Theirs two")
    assert sorted(teammate.said()) == whole(
        "Design the refund flow", "Ours one", "Ours two", "Theirs one", "Theirs two"
    )


def test_two_clones_that_each_began_sharing_merge_too(repo):
    teammate = clone(repo, "teammate")
    for box, prompt in ((repo, "Ours"), (teammate, "Theirs")):
        work(box, prompt).cli("share")
        box.commit(prompt)
    teammate.git("pull", "-q", "--no-edit", "--no-rebase")
    assert sorted(teammate.said()) == whole("Ours", "Theirs")


@pytest.mark.parametrize("style", ["merge", "diff3"])
def test_a_history_left_with_conflict_markers_is_read_whole_and_can_be_mended(repo, style):
    teammate = clone(work(repo, "Base"), "teammate")
    repo.cli("share")
    teammate.git("pull", "-q", repo.commit("Share").project)
    teammate.cli("share")
    (teammate.project / ".git/info/attributes").write_text("history.md merge=text\n")  # as a host's merge does
    work(repo, "Ours: add the refund flow").commit("Ours")
    work(teammate, "Theirs: add the ledger").commit("Theirs")
    teammate.git("-c", f"merge.conflictStyle={style}", "pull", "--no-rebase", status=1)
    expected = whole("Base", "Ours: add the refund flow", "Theirs: add the ledger")
    assert sorted(teammate.said()) == expected
    assert not any(marker in teammate.injected() for marker in ("<<<<", "====", ">>>>", "||||"))
    assert "markers of a merge" in teammate.cli("doctor", status=1)
    teammate.cli("doctor", "--fix")
    assert (sorted(teammate.said()), "=======" in teammate.history) == (expected, False)


def test_a_forgotten_turn_stays_forgotten_through_a_merge(shared):
    work(shared, "HUSH about the merger").commit("Oops")
    teammate = work(clone(shared, "teammate", "share"), "Theirs").commit("Theirs")
    teammate.cli("search", "merger")
    shared.cli("forget", "--matching", "hush", "--yes")
    shared.commit("Forget")
    teammate.git("pull", "-q", "--no-edit", "--no-rebase")
    assert sorted(teammate.said()) == whole("Design the refund flow", "Theirs")
    assert "HUSH" not in teammate.injected() + teammate.cli("search", "merger")
    teammate.cli("doctor", "--fix")
    assert teammate.files_holding("HUSH") == []


@pytest.mark.parametrize("meanwhile", ["Meanwhile", "DB_PASSWORD=" + "hunter2" * 2])
def test_hooks_record_during_the_scan_and_what_they_add_is_scanned_too(repo, monkeypatch, meanwhile):
    def scan_beside_a_hook(*arguments):
        monkeypatch.setattr(sharing, "_scan", scan)
        found = scan(*arguments)
        repo.stop(repo.session().turn(meanwhile))
        return found

    repo.configure(redact=False)
    scan = sharing._scan
    monkeypatch.setattr(sharing, "_scan", scan_beside_a_hook)
    leaks = sharing.share(open_project(str(work(repo, "Before").project)))
    assert [said[0] for said in repo.said()] == ["Before", meanwhile]
    assert [repo.history.split("\n")[leak.line - 1] for leak in leaks] == [f"> {meanwhile}"] * ("=" in meanwhile)
