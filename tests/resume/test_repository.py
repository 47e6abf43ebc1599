"""A handoff is checked against the repository when it is given."""

import os

import pytest

from recall.agents.protocol import START, Event
from recall.resume import start
from recall.store.opening import open_project
from tests.support.work import FEATURE, OTHER, ago, feature, lead, other, section, work


def on_a_branch(repo):
    repo.git("checkout", "-q", "-b", "export")
    session = feature(repo.session(branch="export", start=ago(days=3)))
    repo.commit("Export invoices")
    session.prompt("Commit it").bash('git commit -am "Export invoices"', "[export 1a2b3c4] Export invoices")
    repo.hook("SessionEnd", session.reply("Committed; it is not merged yet."))
    return session


def land(repo, how):
    repo.git("checkout", "-q", "main")
    repo.git("commit", "-q", "--allow-empty", "-m", "Something else")
    if how.startswith("squash"):
        repo.git("merge", "-q", "--squash", "export")
        repo.git("commit", "-q", "-m", "A title of the reviewer's own")
    elif how.startswith("merge"):
        repo.git("merge", "-q", "--no-edit", "export")
    elif how.startswith("rebase"):
        repo.git("cherry-pick", "export")
    if how.endswith("delete"):
        repo.git("branch", "-q", "-D", "export")


@pytest.mark.parametrize("how", ["squash", "squash, delete", "merge", "merge, delete", "rebase", "rebase, delete"])
def test_work_on_a_branch_that_has_landed_is_not_offered(repo, how):
    on_a_branch(repo)
    land(repo, how)
    answer = repo.hook("SessionStart", source="startup")
    given = answer["hookSpecificOutput"]["additionalContext"]
    assert "The branch `export` has been merged" in section(given, "Now")
    assert ("do not offer to resume" in given, "not merged" in given, "## Next steps" in given) == (True, False, False)
    assert answer["systemMessage"] == f"Recall: last done — {FEATURE} (3 days ago)"
    assert "No thread is open" in repo.cli("resume")


@pytest.mark.parametrize("how", ["pushed to a fork", "continued under another name"])
def test_a_deleted_branch_is_open_until_its_commits_are_merged_or_the_user_says_so(repo, how):
    on_a_branch(repo)
    if how == "pushed to a fork":
        repo.git("clone", "-q", "--bare", ".", "../fork.git")
    else:
        repo.git("checkout", "-q", "-b", "csv")
    land(repo, "delete")
    assert "which this clone lacks" in section(repo.injected(), "Now")
    repo.cli("done", "CSV export")
    assert "No thread is open" in repo.cli("resume")
    repo.cli("done", "--undo")
    assert FEATURE in repo.cli("resume")

    repo.git("pull", "-q", "--no-rebase", *(["../fork.git", "export"] if "fork" in how else [".", "csv"]))
    assert "No thread is open" in repo.cli("resume")


def test_what_is_pushed_is_told_as_it_is_now(repo):
    repo.git("clone", "-q", "--bare", ".", "../remote.git")
    repo.git("remote", "add", "origin", "../remote.git")
    on_a_branch(repo)
    assert "No remote has 1 commit of this work" in section(repo.injected(), "Now")
    repo.git("push", "-q", "origin", "export")
    now = section(repo.injected(), "Now")
    assert ("Its commits are pushed" in now, "no push" in now) == (True, False)


def test_a_commit_that_was_dropped_is_not_called_pushed(repo):
    on_a_branch(repo)
    repo.git("reset", "-q", "--hard", "HEAD~")
    assert "pushed" not in section(repo.cli("resume", "csv"), "Now")


def test_a_branch_that_has_not_landed_stays_open_from_any_other(repo):
    on_a_branch(repo)
    land(repo, "not at all")
    assert "That was on `export`; `main` is checked out now" in repo.injected()
    assert "steps left, on `export`" in repo.cli("resume")


def test_a_branch_with_nothing_committed_is_not_taken_for_merged(repo):
    repo.git("checkout", "-q", "-b", "export")
    repo.stop(feature(repo.session(branch="export", start=ago(hours=3))))
    given = repo.injected()
    assert ("merged" in given, "Backfill" in given) == (False, True)


def test_open_work_leads_once_a_later_branch_is_merged(repo):
    repo.stop(other(repo.session(start=ago(days=5))))
    repo.commit("Move the mail queue")
    on_a_branch(repo)
    land(repo, "squash, delete")
    given = repo.injected()
    assert (OTHER in lead(given), FEATURE in given) == (True, False)


def test_the_last_work_on_main_is_a_later_branch_that_landed_there(repo):
    repo.stop(work(repo.session(start=ago(days=5)), OTHER, "The mail queue runs in a worker.", "mail.py", "worker.py"))
    repo.commit("Move the mail queue")
    on_a_branch(repo)
    land(repo, "merge, delete")
    assert FEATURE in lead(repo.injected())


def test_new_work_on_a_branch_that_was_merged_before_is_open(repo):
    on_a_branch(repo)
    land(repo, "squash")
    repo.git("checkout", "-q", "export")
    session = repo.session(branch="export", start=ago(seconds=-5))
    repo.stop(work(session, "Carry on", "Half is done.\n\nNext steps:\n- Sign the archives", "export.py"))
    assert "Sign the archives" in section(repo.injected(), "Next steps")


def test_later_commits_and_deleted_files_are_named(repo):
    report = "It exports.\n\nNext steps:\n- Split export.py in two\n- Speed up reexport.py"
    repo.hook("SessionEnd", work(repo.session(start=ago(days=3)), FEATURE, report, "export.py", "invoices.py"))
    repo.commit("Export invoices")
    repo.git("rm", "-q", "export.py")
    for number in range(39):
        repo.git("commit", "-q", "--allow-empty", "-m", f"Change {number}")
    given = repo.injected()
    for fact in ("3 days ago", "40 other commits", "Change 38", "changed `invoices.py`", "Deleted since: `export.py`"):
        assert fact in section(given, "Now")
    assert ("ago" in repo.context, "Deleted since" in repo.context) == (False, False)


def test_what_is_uncommitted_is_told_as_it_is_now_or_not_at_all(repo):
    session = feature(repo.session(start=ago(hours=3)))
    repo.commit("Export invoices").hook("SessionEnd", session)
    given = repo.injected()
    assert ("Nothing is uncommitted now" in given, "no commit of" in given) == (True, False)
    (repo.project / "README.md").write_text("Changed by hand\n")
    assert "Uncommitted now: `README.md`." in repo.injected()
    repo.configure(include_git=False)
    assert "ncommitted" not in repo.injected()


@pytest.mark.skipif(os.name == "nt", reason="needs a shell script")
def test_nothing_is_said_of_a_git_that_does_not_answer(repo):
    on_a_branch(repo)
    land(repo, "squash, delete")
    repo.cli("save")
    (repo.home / "git").write_text("#!/bin/sh\nexec sleep 20\n")
    (repo.home / "git").chmod(0o755)
    given = repo.injected(env={"PATH": f"{repo.home}{os.pathsep}{repo.env['PATH']}"})
    assert FEATURE in given
    assert not any(word in section(given, "Now") for word in ("ncommitted", "merged", "lacks", "commits"))


@pytest.mark.skipif(os.name == "nt", reason="TZ does not set the zone there")
def test_dates_are_local_or_marked_as_utc(repo):
    session = repo.stop(feature(repo.session(start="2025-12-02T02:30:00")))
    west = {"TZ": "PST8"}
    assert repo.cli("log", env=west).startswith("2025-12-01 ")
    assert " 18:30 " in repo.cli("log", env=west)
    assert "2025-12-01" in repo.cli("search", "export", env=west)
    assert "No match" in repo.cli("search", "export", "--since", "2025-12-02", env=west)
    for text in (repo.injected(env=west), repo.cli("read", session.session, env=west)):
        assert all("UTC" in row for row in text.splitlines() if "2025-12-02" in row)


def test_a_merge_finishes_only_the_part_of_a_session_that_was_on_that_branch(repo):
    session = on_a_branch(repo)
    land(repo, "squash, delete")
    session.branch = "main"
    repo.stop(other(session))
    given = repo.injected()
    assert ("Retry bounced mail" in section(given, "Next steps"), "lacks" in given) == (True, False)
    assert FEATURE in repo.cli("resume", f"{session.session[:8]}-2")


def test_a_squash_that_was_only_fetched_counts(repo):
    on_a_branch(repo)
    land(repo, "squash")
    repo.git("update-ref", "refs/remotes/origin/main", "main")
    repo.git("checkout", "-q", "export")
    repo.git("branch", "-f", "main", "main~")
    assert "has been merged" in repo.injected()


def test_a_commit_elsewhere_with_the_same_subject_merges_nothing(repo):
    on_a_branch(repo)
    land(repo, "not at all")
    (repo.project / "README.md").write_text("Other work")
    assert "Backfill" in section(repo.commit("Export invoices").injected(), "Next steps")


def test_a_renamed_branch_is_followed_until_it_is_merged(repo):
    on_a_branch(repo)
    repo.git("branch", "-m", "csv")
    repo.git("branch", "-m", "feature/csv")
    given = repo.injected()
    assert ("lacks" in given, "Backfill" in section(given, "Next steps")) == (False, True)
    repo.git("checkout", "-q", "main")
    repo.git("merge", "-q", "--squash", "feature/csv")
    assert "has been merged" in repo.commit("A title of the reviewer's own").injected()


def test_work_that_is_still_uncommitted_outlives_its_branch(repo):
    repo.git("checkout", "-q", "-b", "export")
    repo.stop(feature(repo.session(branch="export", start=ago(hours=3))))
    repo.git("checkout", "-q", "main")
    repo.git("branch", "-d", "export")
    assert "Backfill" in section(repo.injected(), "Next steps")


def test_work_in_another_worktree_is_not_judged_by_the_files_of_this_one(repo):
    tree = repo.at("tree")
    repo.git("worktree", "add", "-q", "-b", "mail", tree.project)
    tree.stop(work(tree.session(branch="mail", start=ago(hours=3)), OTHER, "It runs.", "mail.py", "worker.py"))
    given = repo.cli("resume", "mail")
    assert f"another worktree: `{tree.project}`" in given
    assert ("Nothing is uncommitted" in given, "no commit of" in given) == (False, True)
    assert "not committed" in repo.cli("resume")


def test_work_that_the_user_committed_stays_finished_on_another_branch(repo):
    repo.stop(work(repo.session(start=ago(hours=3)), OTHER, "It runs.", "mail.py", "worker.py"))
    repo.commit("Move the mail queue").git("checkout", "-q", "-b", "export")
    assert "No thread is open" in repo.cli("resume")


def test_a_merged_branch_is_not_called_unpushed(repo):
    on_a_branch(repo)
    assert "No remote has" in repo.cli("resume", "csv")
    land(repo, "merge")
    assert "No remote has" not in repo.cli("resume", "csv")


def test_committing_the_work_closes_none_of_its_steps(repo):
    on_a_branch(repo)
    assert "Stream large exports" in section(repo.injected(), "Next steps")


def test_work_that_was_stashed_is_not_passed_off_as_saved(repo):
    repo.hook("SessionEnd", feature(repo.session(start=ago(hours=3))))
    repo.git("stash", "-q", "--include-untracked")
    assert "git stash list" in section(repo.injected(), "Now")
    repo.git("stash", "pop", "-q")
    assert "stash" not in repo.injected()


def test_a_file_that_another_process_has_just_prepared_is_not_taken_for_one_written_by_hand(repo, monkeypatch):
    on_a_branch(repo)
    project = open_project(str(repo.project))
    current = start.current

    def overtaken(project):
        monkeypatch.setattr(start, "current", current)
        prepared = current(project)
        repo.cli("save")
        return prepared

    monkeypatch.setattr(start, "current", overtaken)
    assert "Last worked on" in start.overview_for(project, Event(START, "", project.root)).text
