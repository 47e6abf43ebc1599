"""What was done, for a standup and for a pull request."""

import json
import re

from tests.support.story import Story, retries, squash
from tests.support.tools import CHECKOUT
from tests.support.work import ago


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
