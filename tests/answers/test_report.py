"""What was done, for a standup and for a pull request."""

import json
import re

import pytest

from tests.support.story import Story, append, commit, git_at, retries, squash, why
from tests.support.tools import CHECKOUT
from tests.support.work import ago

SHOP = "https://github.com/example/shop"


def report(box, *options):
    return json.loads(box.cli("report", "--json", *options))


def test_by_default_it_covers_a_week_and_no_greetings(repo):
    retries(repo, ago(days=9)).end()
    Story(repo, ago(days=3)).ask("hello").say("Hello!").end()
    assert repo.cli("report").startswith("No work was recorded")
    mail = Story(repo, ago(days=2)).switch("mail").ask("Move the mail queue into a worker process")
    mail.write("mail.py", "queue = []").commit("Queue mail").open_pull_request(4).say("It runs in a worker.").end()
    assert repo.cli("report").splitlines()[2:] == [
        "- Move the mail queue into a worker process (not merged, `mail`)",
        "  - Committed: Queue mail",
        "  - Pull request: https://github.com/example/shop/pull/4",
    ]
    squash(repo, "mail", "Mail worker (#4)", ago(days=1))
    (thread,) = report(repo)["threads"]
    assert (thread["state"], thread["sessions"]) == ("merged", [mail.session])
    assert thread["commits"] == [{"hash": mail.id[:7], "subject": "Queue mail"}]
    assert len(report(repo, "--since", "2w")["threads"]) == 2
    assert [each["commits"][0]["subject"][:5] for each in report(repo, "--until", "5d")["threads"]] == ["Retry"]


def test_a_thread_that_began_earlier_lists_only_the_commits_of_the_time_asked_for(repo):
    retries(repo, branch="uploads").end()
    later = Story(repo, "2026-08-20T09:00:00", "uploads").ask("Add jitter to the retries of uploads")
    later.write("upload.py", "JITTER = 1").commit("Add jitter").say("Added.").end()
    assert [len(each["commits"]) for each in report(repo, "--since", "2026-08-01")["threads"]] == [2]
    assert [len(each["commits"]) for each in report(repo, "--since", "2026-08-10")["threads"]] == [1]
    assert report(repo, "--since", "2026-08-10", "--until", "2026-08-15")["threads"] == []


def test_a_busy_week_has_every_thread_and_forgetting_leaves_nothing_behind(repo):
    names = [f"zq{letter}{letter}x" for letter in "abcdefghijklmnopqrst"]
    stories = [Story(repo, ago(hours=100 - place)) for place in range(len(names))]
    for story, name in zip(stories, names):
        story.ask(f"Rework {name}one {name}two").write(f"{name}.py", "x = 1").commit(f"Rework {name}").say("It works.")
    repo.cli("import", *(story.talk.path for story in stories))
    assert [each["title"] for each in report(repo)["threads"]] == [f"Rework {name}one {name}two" for name in names]
    repo.cli("forget", stories[0].session, "--yes")
    assert repo.files_holding(f"{names[0]}one") == []
    assert len(report(repo)["threads"]) == len(names) - 1


def uploads(repo):
    """The work that the manual shows."""
    story = Story(repo, "2026-08-03T09:00:00", session="5c1e9b7a-0d3f-4c8e-9a41-7be2f0c6d915").switch("uploads")
    story.ask("Make uploads survive a flaky network").write("upload.py", "MOST_ATTEMPTS = 10")
    story.run("pytest tests/test_upload.py", "FAILED test_upload.py::test_ban\n1 failed", is_error=True)
    story.say("The provider bans an address after five failures. Shall I stop after three attempts?")
    (repo.project / "upload.py").unlink()
    story.ask("yes").write("upload.py", "MOST_ATTEMPTS = 3").run("pytest tests/test_upload.py", "4 passed")
    story.commit("Retry failed uploads").say("Uploads are tried three times, which stays under the provider's ban.")
    story.ask("Try sending the parts in parallel").write("parts.py", "").run("git checkout -- parts.py")
    story.run("pytest", "31 passed").say("The provider refuses parts that arrive out of order, so I took that back.")
    (repo.project / "parts.py").unlink()
    return story.ask("open a PR").open_pull_request(12).say("Opened.").end()


def test_a_branch_has_its_own_work_alone_and_nothing_that_was_struck(repo):
    story = uploads(repo).switch("mail").ask("Move the mail queue into a worker process").write("mail.py", "")
    story.run("ruff check", "All checks passed!").commit("Queue mail").say("It runs in a worker.").end()
    said = repo.cli("report", "--branch", "uploads")
    assert "flaky network" in said and not re.search(
        "mail|worker|ruff", said + str(report(repo, "--branch", "uploads"))
    )
    assert "upload" not in repo.cli("report", "--branch", "HEAD")
    for words in ("arrive out of order", "Retry failed uploads"):
        assert words in said
        repo.cli("strike", words)
        assert words not in repo.cli("report", "--branch", "uploads", "--json")


def test_work_begun_on_the_trunk_belongs_to_the_branch_that_committed_it(repo):
    story = retries(repo).ask("Move the mail queue into a worker process").write("mail.py", "").say("It is moved.")
    story.switch("mail").ask("commit on a branch").commit("Queue mail").say("Committed.").end()
    said = repo.cli("report", "--branch", "mail")
    assert "Move the mail queue" in said and "upload" not in said


def test_a_failed_check_is_not_hidden_by_another_that_passes(repo):
    story = retries(repo, branch="uploads").ask("Check the uploads").run("pytest", "1 failed", is_error=True)
    story.write("upload.py", "").run("ruff check", "All checks passed!").end()
    assert report(repo, "--branch", "uploads")["branch"]["checks"] == [
        "`pytest` failed: 1 failed (before later changes)",
        "`ruff check` passed",
    ]


def test_bad_options_are_refused(repo):
    retries(repo).end()
    assert "is not a time" in repo.cli("report", "--since", "soon", status=1)
    assert "is empty" in repo.cli("report", "--since", "2026-08-05", "--until", "2026-08-01", status=1)
    assert "is empty" in repo.cli("report", "--branch", "", status=1)
    assert "No session recorded work on the branch 'mian'" in repo.cli("report", "--branch", "mian", status=1)


def test_the_manual_shows_what_its_commands_print(repo):
    def without_ids(text):
        return re.sub(r"\b(?:[0-9a-f]{12}|[0-9a-f]{7})\b", "ID", text)

    uploads(repo)
    squash(repo, "uploads", "Sturdier uploads (#12)", "2026-08-04T09:00:00")
    page = (CHECKOUT / "docs/why.md").read_text(encoding="utf-8")
    examples = re.findall(r"```console\n\$ recall (.*?)\n(.*?)```", page, re.DOTALL)
    assert len(examples) > 3
    for command, shown in examples:
        assert without_ids(repo.cli(*command.split(), env={"TZ": "UTC"})) == without_ids(shown)


def pushed(story, branch, number, repository="shop"):
    story.run(f"git push -u origin {branch}", f"To example.com\n * [new branch]  {branch} -> {branch}")
    address = f"https://github.com/example/{repository}/pull/{number}"
    return story.run(f'gh pr create --title "All about {branch}"', address)


def subjects(found):
    return [each["subject"] for each in found["commits"]]


@pytest.mark.parametrize("fate", ["open", "merged", "squashed"])
def test_one_turn_that_serves_several_branches_is_shared_out(repo, fate):
    story = Story(repo, ago(days=2)).ask("Fix each finding of the audit on a branch of its own")
    for number, name in enumerate(("cart", "mail"), 1):
        repo.git("checkout", "-qb", name, "main")
        story.write(f"{name}.py", "x = 1").run(f"pytest {name}", "1 passed").commit(f"Repair the {name} module")
        pushed(story, name, number)
    story.write("mail.py", "y = 1").commit("Tidy the mail module").end()
    for number, name in enumerate(("cart", "mail") if fate != "open" else (), 1):
        if fate == "squashed":
            squash(repo, name, f"All about {name} (#{number})", ago(days=1))
        else:
            repo.git("checkout", "-q", "main")
            git_at(repo, ago(days=1), "merge", "--no-ff", name, "-m", f"Merge pull request #{number} from me/{name}")
            repo.git("branch", "-d", name)
    cart, mail = (report(repo, "--branch", name)["branch"] for name in ("cart", "mail"))
    assert subjects(cart) == ["Repair the cart module"] and "mail" not in str(cart)
    assert subjects(mail) == ["Repair the mail module", "Tidy the mail module"] and "cart" not in str(mail)
    assert (cart["checks"], cart["pull_requests"]) == (["`pytest cart` passed"], [f"{SHOP}/pull/1"])
    assert "audit" in cart["requests"][0]["text"]
    assert why(repo, "mail.py:1")["reasons"][0]["branch"] == "mail"
    assert story.session in repo.cli("search", "--branch", "cart", "--json")
    state = "not merged" if fate == "open" else "merged"
    assert [(each["title"], each["state"], each["pull_requests"]) for each in report(repo)["threads"]] == [
        ("All about cart", state, [f"{SHOP}/pull/1"]),
        ("All about mail", state, [f"{SHOP}/pull/2"]),
    ]
    repo.cli("strike", "All about cart")
    assert "All about cart" not in repo.cli("report")


def test_git_supplies_the_commits_of_a_branch_that_the_turn_only_created(repo):
    story = Story(repo, ago(days=2)).ask("Move the mail queue into a worker process")
    repo.git("checkout", "-qb", "mail")
    story.write("mail.py", "queue = []").commit("Queue mail").say("It is moved.").end()
    append(repo, "mail.py", "by_hand = True")
    commit(repo, "Tune it <private>for Zebracorp</private>", ago(days=1))
    said = repo.cli("report", "--branch")
    assert "Move the mail queue" in said and "- Queue mail\n- Tune it" in said and "Zebracorp" not in said


def test_what_was_amended_reset_or_done_in_another_repository_is_left_out(repo):
    story = Story(repo, ago(days=2)).switch("up").ask("Make uploads retry").write("u.py", "x = 1").commit("WIP uplods")
    repo.git("reset", "-q", "--soft", "HEAD~1")
    story.ask("fix the typo").commit("Retry failed uploads")
    story.ask("Try parallel parts").write("p.py", "y = 1").commit("Send parts in parallel")
    repo.git("reset", "-q", "--hard", "HEAD~1")
    story.ask("Patch the library upstream").run("git commit -am Patch", "[hook 1234abc] Add a hook to the library")
    pushed(story, "hook", 2142, "library").end()
    repo.git("branch", "-m", "feature/uploads")
    whole, branch = report(repo), report(repo, "--branch", "HEAD")["branch"]
    assert [subject for each in whole["threads"] for subject in subjects(each)] == ["Retry failed uploads"]
    assert subjects(branch) == ["Retry failed uploads"] and branch["requests"][0]["text"] == "Make uploads retry"
    assert "library" not in str([branch, [each["pull_requests"] for each in whole["threads"]]])


def test_requests_are_neither_pasted_logs_nor_talk_that_changed_nothing(repo):
    log = "\n".join(f"2026-08-03 09:00:0{n} ERROR worker[{n}]: upload_id={n} status=503 retry=0" for n in range(8))
    story = Story(repo, ago(days=2)).switch("up").ask(f"Stop these failures\n{log}").write("u.py", "x = 1").say("Done.")
    story.ask("Remind me to ask Karen about the holiday plan").say("Noted.").end()
    said = repo.cli("report", "--branch", "up")
    assert "- User: Stop these failures\n" in said and "503" not in said and "Karen" not in said


def test_a_commit_names_the_work_where_the_request_does_not(repo):
    story = Story(repo, ago(days=2)).ask("Look at the review in my notes").write("u.py", "x = 1")
    story.commit("Retry failed uploads with backoff").say("Done.").end()
    assert [each["title"] for each in report(repo)["threads"]] == ["Retry failed uploads with backoff"]
    story.talk.write({"type": "custom-title", "customTitle": "Friday chores"})
    story.end()
    assert [each["title"] for each in report(repo)["threads"]] == ["Friday chores"]


def test_the_time_may_be_given_in_plain_words(repo):
    retries(repo, ago(days=9)).end()
    for words, count in {"last week": 0, "this week": 0, "last 2 weeks": 1, "since 10 days ago": 1, "month": 1}.items():
        assert len(report(repo, *words.split())["threads"]) == count
    assert "is not a time" in repo.cli("report", "last", "summer", status=1)
    assert "twice" in repo.cli("report", "today", "--since", "2w", status=1)
