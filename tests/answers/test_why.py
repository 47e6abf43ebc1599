"""From a file, a line or a commit to the requests behind it."""

import pytest

from tests.search.memory import Memory
from tests.support.mcp_client import Server
from tests.support.story import Story, append, commit, found, git_at, retries, squash, why
from tests.support.team import Team

ASKED = "never retry more than three times"
REASON = "The provider bans an address after five failures."
LATER = "2026-08-06T12:00:00"


def timeouts(box, branch="main", subject="Give up on slow uploads after a minute"):
    story = Story(box, "2026-08-04T09:00:00").switch(branch).ask("Slow uploads hang the worker, so add a timeout")
    return story.write("upload.py", "TIMEOUT = 60").commit(subject).say("An upload now times out after a minute.")


def test_each_line_leads_to_its_own_request_and_not_to_the_order_to_commit(repo):
    first, second = retries(repo).end(), timeouts(repo).end()
    assert found(repo, "upload.py:1") == found(repo, first.id[:7]) == [(first.session, "hash")]
    assert found(repo, "upload.py:3") == found(repo, "HEAD") == [(second.session, "hash")]
    assert len(found(repo, "upload.py:2-3")) == 2
    assert [(each["session"], each["lines"]) for each in why(repo, "upload.py")["reasons"]] == [
        (first.session, 2),
        (second.session, 1),
    ]
    said = repo.cli("why", "upload.py:1")
    assert ASKED in " ".join(said.split()) and REASON in " ".join(said.split())
    assert "commit it" not in said and "timeout" not in said and repo.turns()[0].id in said
    assert why(repo, "upload.py", "--limit", "1")["has_more"]


def test_a_yes_comes_with_the_request_and_the_question_that_it_answers(repo):
    story = Story(repo, "2026-08-03T09:00:00").ask("Totals in the cart are sometimes off by a cent")
    story.say("Floats lose precision. Shall I store amounts as integer cents?")
    story.ask("yes").write("cart.py", "cents = 0").commit("Store cents").say("Amounts are integers now.").end()
    assert [each["text"] for each in why(repo, "cart.py:1")["reasons"][0]["quotes"]] == [
        "Totals in the cart are sometimes off by a cent",
        "Shall I store amounts as integer cents?",
        "yes",
        "Amounts are integers now.",
    ]


@pytest.mark.parametrize(
    ("interjection", "is_quoted"), [("don't touch the lock file", True), ("no, repair the cart instead", False)]
)
def test_an_interrupted_request_is_quoted_unless_the_next_one_explains_the_commit(repo, interjection, is_quoted):
    story = Story(repo, "2026-08-03T09:00:00").switch("audit").ask("Work through the findings of the audit")
    story.write("mail.py", "x = 1").talk.user("[Request interrupted by user]")
    story.ask(interjection).write("cart.py", "x = 1").commit("Repair the cart", "cart.py").say("Repaired.").end()
    for said in (repo.cli("why", "HEAD"), repo.cli("report", "--branch", "audit", "--since", "2026-08-03T09:00:03")):
        assert interjection in said
        assert ("findings of the audit" in said) is is_quoted


def test_a_rebased_commit_is_found_by_its_subject_and_a_renamed_file_is_followed(repo):
    story = retries(repo, branch="retries").end()
    repo.git("checkout", "-q", "main")
    append(repo, "other.py", "x = 1")
    commit(repo, "Add another module", LATER)
    git_at(repo, LATER, "cherry-pick", story.id)
    repo.git("mv", "upload.py", 'sénd "it".py' if repo.project.drive == "" else "sénd.py")
    commit(repo, "Rename the module", LATER)
    (name,) = (path.name for path in repo.project.glob("s*.py"))
    assert found(repo, f"{name}:2") == [(story.session, "subject")]
    assert ASKED in why(repo, f"{name}:2")["reasons"][0]["quotes"][0]["text"]


def test_a_squash_is_found_through_its_message_and_narrowed_to_the_file(repo):
    first = retries(repo, branch="uploads").end()
    second = Story(repo, "2026-08-04T09:00:00", "uploads").ask("Document the limit on retries for operators")
    second.write("docs/uploads.md", "Three attempts.").commit("Describe the retry limit").say("Written.").end()
    message = "Sturdier uploads (#7)\n\n* Retry failed uploads with backoff\n\n* Describe the retry limit"
    squash(repo, "uploads", message, LATER)
    assert found(repo, "HEAD") == [(first.session, "squash"), (second.session, "squash")]
    assert found(repo, "docs/uploads.md:1") == [(second.session, "squash")]


def test_a_squash_has_the_reason_of_a_commit_whose_edits_were_not_recorded(repo):
    story = Story(repo, "2026-08-03T09:00:00").switch("uploads").ask("Save my draft of the upload queue")
    append(repo, "queue.py", "x = 1")
    story.commit("Queue uploads on the disk").say("Saved.").end()
    second = retries(repo, "2026-08-03T10:00:00", "uploads").end()
    message = "Sturdier uploads\n\n* Queue uploads on the disk\n\n* Retry failed uploads with backoff"
    squash(repo, "uploads", message, "2026-08-03T12:00:00")
    assert found(repo, "HEAD") == [(story.session, "squash"), (second.session, "squash")]
    assert "No session recorded this part of commit" in repo.cli("why", "queue.py:1")


def test_a_squash_with_only_a_title_is_found_through_its_pull_request(repo):
    first = retries(repo, branch="uploads").ask("open a PR").open_pull_request(7).say("Opened.").end()
    squash(repo, "uploads", "Sturdier uploads (#7)", LATER)
    assert found(repo, "upload.py:1") == [(first.session, "pull request")]
    second = Story(repo, "2026-08-10T09:00:00").switch("uploads").ask("Log each attempt at an upload")
    second.write("upload.py", "LOG = True").commit("Log attempts").open_pull_request(9).say("Opened.").end()
    squash(repo, "uploads", "Upload logging (#9)", "2026-08-11T09:00:00")
    assert found(repo, "HEAD") == [(second.session, "pull request")]
    append(repo, "other.py", "x = 1")
    commit(repo, "The same number in another tracker (#9)", "2026-08-12T09:00:00")
    assert found(repo, "HEAD") == []


def test_a_merge_has_the_reasons_of_what_it_brought_in(repo):
    story = retries(repo, branch="uploads").end()
    repo.git("checkout", "-q", "main")
    git_at(repo, LATER, "merge", "-q", "--no-ff", "uploads")
    assert found(repo, "HEAD") == [(story.session, "hash")]


@pytest.mark.parametrize(
    ("subject", "branch", "path", "time"),
    [
        ("Fix lint", "main", "upload.py", "2026-08-04T10:00:00"),  # the recorded one has landed already
        ("Address the review's comments", "main", "upload.py", LATER),
        ("Address the review's comments", "unmerged", "other.py", "2026-08-04T10:00:00"),
        ("Address the review's comments", "unmerged", "upload.py", "2026-08-01T10:00:00"),
        ("Fix lint", "unmerged", "upload.py", LATER),
    ],
)
def test_somebody_elses_commit_with_the_same_subject_is_given_to_no_session(repo, subject, branch, path, time):
    timeouts(repo, branch, subject).end()
    repo.git("checkout", "-q", "main")
    append(repo, path, "by_hand = True")
    own = commit(repo, subject, time)
    assert repo.cli("why", "HEAD") == f"No session recorded commit {own[:7]}.\n"


def test_a_line_committed_by_hand_gets_no_reason_but_the_turns_before_it_are_named(repo):
    Story(repo, "2026-08-03T09:00:00").ask("Add a cart to the shop").write("cart.py", "cart = []").say("Added.").end()
    commit(repo, "Add the cart", "2026-08-03T10:00:00")
    append(repo, "cart.py", "by_hand = True")
    commit(repo, "Mine", LATER)
    assert found(repo, "cart.py:1") == found(repo, "cart.py:2") == []
    assert repo.turns()[0].id in repo.cli("why", "cart.py:1")
    assert repo.turns()[0].id not in repo.cli("why", "cart.py:2")
    assert [way for _, way in found(repo, "cart.py")] == ["changed the file"]
    assert repo.cli("why", "README.md") == "No session recorded a change to README.md.\n"


def test_what_was_committed_by_hand_in_mid_session_is_no_reason_for_the_next_commit(repo):
    story = Story(repo, "2026-08-03T09:00:00").ask("Add a cart to the shop").write("cart.py", "cart = []").say("Added.")
    commit(repo, "Add the cart", story.talk.rows[-1]["timestamp"])
    story.ask("Give loyal customers a discount").write("cart.py", "DISCOUNT = 5").commit("Discount").end()
    assert "Add a cart" not in repo.cli("why", "cart.py:2")


def test_one_session_commits_what_another_wrote(repo):
    wrote = Story(repo, "2026-08-03T09:00:00").ask("Add a cart to the shop").write("cart.py", "cart = []").end()
    saved = Story(repo, "2026-08-04T09:00:00").ask("commit").commit("Add the cart").say("Committed.").end()
    assert found(repo, "cart.py:1") == [(saved.session, "hash"), (wrote.session, "changed the file")]


def test_uncommitted_lines_go_by_the_turns_since_the_last_commit(repo):
    story = retries(repo).ask("Add jitter, so that clients do not retry together").write("upload.py", "JITTER = 1")
    story.write("new.py", "x = 1").say("Added.").end()
    for target in ("upload.py:3", "new.py", "new.py:1"):
        assert found(repo, target) == [(story.session, "uncommitted")]
        assert "Add jitter" in repo.cli("why", target)
    story.ask("undo that").run("git checkout -- upload.py").end()
    repo.git("checkout", "--", "upload.py")
    append(repo, "upload.py", "by_hand = True")
    assert repo.cli("why", "upload.py:3") == "No session recorded the changes that are not committed.\n"


def test_what_was_struck_forgotten_or_undone_stays_out(repo):
    story = retries(repo).ask("Add jitter to the retries of uploads").write("upload.py", "JITTER = 1").say("Added.")
    story.talk.rewind()
    story.ask("What time is it in Lisbon?").say("Noon.").end()
    repo.cli("strike", "provider bans")
    said = repo.cli("why", "upload.py", "--json")
    assert ASKED in said and "provider" not in said and "jitter" not in said
    repo.cli("forget", repo.turns()[0].id, "--yes")
    assert "three times" not in repo.cli("why", "upload.py", "--json")
    repo.cli("forget", story.session, "--yes")
    assert why(repo, "upload.py")["reasons"] == [] and "Retry failed" not in repo.cli("why", "upload.py:1")


def test_a_teammates_words_are_labelled_and_explain_none_of_my_uncommitted_lines(repo):
    team = Team(repo)
    ann, bob = team.clone("ann"), team.clone("bob")
    retries(ann).ask("Add jitter to the retries").write("upload.py", "JITTER = 1").say("Added.").end()
    ann.git("push", "-q")
    bob.git("pull", "-q")
    ann.cli("sync", "--yes")
    bob.cli("sync", "--yes")
    append(bob, "upload.py", "by_hand = True")
    assert "Teammate Ann Dev: Make uploads" in bob.cli("why", "upload.py:1")
    assert found(bob, "upload.py:3") == []
    assert "(Teammate Ann Dev, " in bob.cli("report", "--since", "2026-08-01")
    assert "- Teammate Ann Dev: Make uploads" in bob.cli("report", "--branch", "main", "--since", "2026-08-01")


def test_a_shallow_clone_does_not_give_old_lines_to_its_first_commit(repo):
    retries(repo).end()
    story = timeouts(repo).end()
    (repo.project / ".git/shallow").write_text(f"{story.id}\n")
    assert found(repo, "upload.py:1") == []
    assert "shallow" in repo.cli("why", "upload.py:1")


def test_a_path_may_be_given_from_a_folder_in_full_or_by_its_end(repo):
    story = Story(repo, "2026-08-03T09:00:00").ask("Add a cart to the shop").write("src/shop/cart.py", "cart = []")
    story.write("a/same.py", "").write("b/same.py", "").write("gone.py", "").commit("Add the cart").end()
    (repo.project / "gone.py").unlink()
    for target in ("cart.py:1", "shop/cart.py", f"{repo.project}/src/shop/cart.py:1:5", "gone.py"):
        assert "Add a cart" in repo.cli("why", target)
    assert "Add a cart" in repo.cli("why", "../shop/cart.py:1", cwd=repo.project / "src/shop")
    refusals = {
        "same.py": "fits 2 files",
        "cart.py:2": "has 1 line",
        "cart.py:0": "has 1 line",
        "src": "is a folder",
        "../elsewhere.py": "outside this project",
        "nothing.py": "neither a file nor a commit",
        "HEAD~9": "neither a file nor a commit",
        "--output=written": "neither a file nor a commit",
        "HEAD~1..HEAD": "neither a file nor a commit",
    }
    for target, cause in refusals.items():
        assert cause in repo.cli("why", "--", target, status=1)
    assert list(repo.project.glob("written*")) == []


def test_outside_git_and_without_sqlite_the_turns_that_changed_the_file_answer(sandbox):
    (sandbox.project / "README.md").write_text("# Shop\n")
    assert "No session recorded" in sandbox.cli("why", "README.md") and not sandbox.store.exists()
    Story(sandbox, "2026-08-03T09:00:00", "").ask("Add a cart to the shop").write("cart.py", "cart = []").end()
    env = Memory(sandbox).hiding("sqlite3")
    for command in (["why", "cart.py:1"], ["report", "--since", "2026-08-01"]):
        assert "Add a cart" in sandbox.cli(*command) == sandbox.cli(*command, env=env)
    assert "Without git" in sandbox.cli("why", "cart.py:1")


def test_the_tools_and_the_slash_commands_give_the_same_answers(repo):
    retries(repo, branch="uploads").end()
    with Server(repo) as server:
        answers = [server.call("why", target="upload.py:1"), server.call("report", branch="uploads")]
        assert "Do not guess" in server.call("why", target="README.md")
        assert "Retry failed uploads" in server.call("report", since="2026-08-01")
        assert "has 2 lines" in server.call("why", target="upload.py:9", fails=True)
    assert all(answer.startswith("<recall") for answer in answers)
    answers += [repo.slash("why", "upload.py:1"), repo.slash("report", "--branch uploads")]
    assert all(ASKED in " ".join(answer.split()) for answer in answers)


@pytest.mark.parametrize("is_quiet", [False, True])
def test_a_namesake_of_a_commit_that_is_still_on_its_branch_is_given_to_no_session(repo, is_quiet):
    subject = "Address the review's comments"
    story = Story(repo, "2026-08-04T09:00:00").switch("mine").ask("Allow refunds").write("pay.py", "REFUND = 1", "}")
    mine = commit(repo, subject, "2026-08-04T09:10:00")
    story.run(f'git commit -m "{subject}"', "" if is_quiet else f"[mine {mine[:7]}] {subject}").end()
    repo.git("checkout", "-q", "main")
    append(repo, "pay.py", "FEE = 2", "}")
    commit(repo, subject, "2026-08-04T10:00:00")
    assert found(repo, "pay.py:1") == []
    repo.git("reset", "-q", "--hard", "HEAD~1")
    repo.git("merge", "-q", "--squash", "mine")
    commit(repo, subject, "2026-08-04T11:00:00")
    assert found(repo, "pay.py:1") == [(story.session, "subject")]


def test_the_words_of_a_line_choose_among_the_turns_of_one_commit(repo):
    story = Story(repo, "2026-08-03T09:00:00")
    story.ask("Set the timeout").write("conf.py", "TIMEOUT = 30").say("The gateway cuts us off at 35 seconds.")
    story.ask("Add a retry count").write("conf.py", "RETRIES = 3").say("More would get us banned.")
    story.ask("Limit connections").write("conf.py", "POOL_SIZE = 8").say(
        "POOL_SIZE is 8, as Postgres allows ten."
    ).end()
    assert "gateway" in repo.cli("why", "conf.py:1", "--limit", "1")
    story.ask("commit").commit("Tune the client").end()
    said = repo.cli("why", "conf.py:3")
    assert "Postgres" in said and "gateway" not in said and "2 more turns" in said and repo.turns()[0].id in said


def test_uncommitted_lines_are_not_another_worktrees_and_may_be_by_hand(repo):
    repo.git("worktree", "add", "-q", "../wt", "-b", "tax")
    other = repo.at("wt")
    there = Story(other, "2026-08-03T09:00:00", "tax").ask("Round the tax up").write("README.md", "UP").end()
    here = Story(repo, "2026-08-03T10:00:00").ask("Add a badge to the readme").write("README.md", "BADGE").end()
    assert found(other, "README.md:2") == [(there.session, "uncommitted")]
    assert found(repo, "README.md:2") == [(here.session, "uncommitted")]
    assert "by hand" in why(repo, "README.md:2")["remarks"][0]


def test_a_file_may_be_named_as_claude_code_names_it(repo):
    story = Story(repo, "2026-08-03T09:00:00").ask("Add a cart to the shop").write("a.py", "x = 1", "y = 2")
    story.write("my notes.md", "x").write("@types/b.ts", "x").commit("Add the cart").end()
    for target in ("@a.py", "@a.py:1", "@a.py#L1-2", "a.py#L1-L2", '@"my notes.md"', "@types/b.ts", "@", "@~0"):
        assert found(repo, target) == [(story.session, "hash")]
