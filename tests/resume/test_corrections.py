"""done, strike and save, and searching beside them."""

import json
import shutil

import pytest

from tests.support.mcp_client import Server
from tests.support.shop import SECRET
from tests.support.web import Served
from tests.support.work import FEATURE, ago, feature, other, section, work

CLAIM = "Duplicate orders are prevented by a lock in Redis."
LIKE_IT = "A Redis lock prevents duplicate orders."


@pytest.fixture
def claimed(repo):
    session = repo.session(start=ago(hours=3))
    repo.stop(work(session, "Make the checkout safe to retry", f"The checkout can be retried. {CLAIM}", "a.py", "b.py"))
    later = repo.session(start=ago(hours=2))
    return repo.stop(work(later, "Carry on", f"Refunds work too. {LIKE_IT}", "a.py"))


def test_done_closes_a_step_and_can_be_undone(repo):
    repo.stop(feature(repo.session()))
    history = repo.history
    assert repo.slash("done", "the backfill").endswith("Done: Backfill the legacy invoices")
    assert ("Backfill" in repo.injected(), "Backfill" in repo.context) == (False, False)
    assert repo.cli("done", "--undo") == "Open again: Backfill the legacy invoices\n"
    assert "Backfill" in section(repo.injected(), "Next steps")
    assert repo.history == history
    assert "nothing to take back" in repo.cli("done", "--undo", status=1)


def test_words_that_fit_several_steps_or_none_change_nothing(repo):
    steps = ["Add a covering index to the orders table", "Add a covering index to the users table"]
    repo.stop(work(repo.session(), FEATURE, "It works.\n\nNext steps:\n- " + "\n- ".join(steps), "a.py"))
    for words in ("index", "zebras"):
        said = repo.cli("done", words, status=1)
        assert all(f"\n- {step}" in said for step in steps)
    repo.cli("done", "orders", "index")
    left = section(repo.injected(), "Next steps")
    assert [step in left for step in steps] == [False, True]


def test_a_thread_whose_steps_are_all_done_is_finished(repo):
    repo.stop(other(repo.session(start=ago(hours=1))))
    repo.commit("Move the mail queue").cli("done", "bounced")
    assert "No thread is open" in repo.cli("resume")


def test_a_struck_statement_is_gone_wherever_it_was_repeated_and_search_marks_it(repo, claimed):
    assert "fits 2 lines" in repo.slash("strike", "redis lock")
    said = repo.slash("strike", "prevented by a lock")
    assert said.endswith(f"Struck from every later handoff: {CLAIM}\nThese are like it, and stay:\n- {LIKE_IT}")
    repo.stop(work(claimed, "Log the retries of the checkout", f"Retries are logged. {CLAIM}", "a.py"))
    repo.git("clean", "-xfdq")
    shutil.rmtree(repo.cache)
    repo.cli("doctor", "--fix")

    given = repo.cli("resume", "checkout")
    assert (CLAIM in given, LIKE_IT in given, "Retries are logged" in given) == (False, True, True)
    hits = json.loads(repo.cli("search", "--json", '"lock in Redis"'))["results"]
    assert [hit["struck"] for hit in hits] == [True, True]
    assert "struck" not in repo.cli("search", "safe to retry", "--limit", "1")
    repo.slash("strike", "--undo redis")
    assert (CLAIM in repo.cli("resume", "checkout"), "struck" in repo.cli("search", "redis")) == (True, False)


@pytest.mark.parametrize(
    ("words", "struck", "staying"),
    [
        ("Postgres 14", "Run the migrations against Postgres 14.", "Run the migrations against Postgres 16."),
        ("index users", "Add a covering index for the users", "Add a covering index"),
        ("pull 178", "See https://example.com/shop/pull/178", "See https://example.com/shop/pull/180"),
    ],
)
@pytest.mark.parametrize("kind", ["strike", "done"])
def test_only_the_statement_that_was_named_goes(repo, kind, words, struck, staying):
    repo.stop(work(repo.session(start=ago(hours=2)), FEATURE, f"Next steps:\n- {struck}\n- {staying}", "a.py"))
    assert repo.cli(kind, words).endswith(f": {struck}\nThese are like it, and stay:\n- {staying}\n")
    assert (struck in repo.injected(), section(repo.injected(), "Next steps").strip()) == (False, f"- {staying}")
    repo.stop(work(repo.session(), "Carry on", f"It works.\n\n{staying}", "a.py"))
    assert staying in repo.injected().rpartition("Carry on")[2]
    assert "holds 'pull 999'" in repo.cli(kind, "pull 999", status=1)


@pytest.mark.parametrize("kind", ["strike", "done"])
def test_the_same_step_in_later_work_is_another_step(repo, kind):
    report = "Next steps:\n- Update the changelog for users"
    repo.stop(work(repo.session(start=ago(hours=2)), FEATURE, report, "a.py"))
    repo.cli(kind, "changelog")
    repo.stop(work(repo.session(), "Move the mail queue into a worker", report, "b.py"))
    assert "changelog" in section(repo.injected(), "Next steps")


def test_a_strike_outlasts_the_turn_that_it_named_but_its_words_do_not(repo):
    session = work(repo.session(), "Make the checkout safe to retry", CLAIM, "a.py")
    repo.stop(session)
    repo.cli("strike", "redis")
    repo.stop(work(session, "Log the retries of the checkout", f"Retries are logged. {CLAIM}", "a.py"))
    repo.cli("forget", repo.turns()[0].id, "--yes")
    assert ("Retries are logged" in repo.injected(), "Redis" in repo.injected()) == (True, False)
    repo.cli("forget", repo.turns()[0].id, "--yes")
    assert repo.files_holding("Redis") == []


@pytest.mark.parametrize("version", ["1.1.0", "today"])
def test_a_finished_thread_keeps_no_words_of_a_forgotten_turn(repo, release, version):
    box = repo if version == "today" else repo.running(release(version))
    session = work(box.session(start=ago(hours=1)), "Feed the zebras in the northern paddock", "Fed.", "a.py", "b.py")
    box.stop(feature(session.write({"type": "ai-title", "aiTitle": "Zebra feeding"})))
    with Served(box) as page:
        page.call("POST", "corrections", {"kind": "done", "thread": page.get("now")["thread"]})
    assert "No thread is open" in repo.cli("resume")
    repo.cli("forget", repo.turns()[1].id, "--yes")
    assert repo.files_holding("CSV") + repo.files_holding("Backfill") + repo.files_holding("Zebra") == []


def test_corrections_outlast_gits_folder_but_do_not_come_with_a_copy(repo):
    repo.stop(feature(repo.session()))
    repo.cli("done", "backfill")
    shutil.rmtree(repo.project / ".git")
    assert "Backfill" not in repo.injected()
    other_project = repo.at(shutil.copytree(repo.project, repo.project.with_name("copy")))
    assert "Backfill" in other_project.injected()
    assert "Backfill" not in repo.init_git().injected()


def test_the_agent_corrects_through_mcp(repo, claimed):
    repo.stop(feature(repo.session()))
    with Server(repo) as server:
        assert "Backfill" in server.call("correct", action="done", words="backfill").partition("<recalled-memory>")[2]
        assert "<recalled-memory>" in server.call("correct", action="done", words="zebras", fails=True)
        server.call("correct", action="strike", words="prevented by")
        assert "the user struck" in server.call("search", query="redis")
        assert "Backfill" not in server.call("context")
        assert CLAIM not in server.call("context", thread="checkout")


def test_a_saved_note_leads_until_work_has_moved_on(repo):
    session = repo.stop(feature(repo.session()))
    repo.slash("save", f'Start with Bob\'s "big" file, and --force it. Token {SECRET} <private>a pony</private>')
    repo.stop(work(repo.session(), "Fix the typo in the readme heading", "Fixed the typo.", "README.md"))
    given = repo.injected()
    assert given.index('> Start with Bob\'s "big" file, and --force it.') < given.index("## Goal")
    assert repo.files_holding(SECRET) + repo.files_holding("pony") == []
    repo.stop(work(session, "Carry on", "The big file is exported.", "export.py"))
    assert "Start with" not in repo.injected()


@pytest.mark.parametrize("how", ["session", "--matching", "--all", "--before"])
def test_forgetting_reaches_corrections_and_the_threads(repo, how):
    report = "Zebras are counted twice.\n\nNext steps:\n- Feed the zebras"
    session = repo.stop(work(repo.session(start=ago(days=9)), "Count the zebras", report, "a.py", "b.py"))
    repo.stop(feature(repo.session()))
    repo.cli("done", "feed")
    repo.cli("strike", "counted twice")
    repo.cli("done", "backfill")
    assert {"corrections", "index.sqlite", "prepared.json"} <= set(repo.files_holding("ebras"))

    words = {"session": [session.session], "--matching": [how, "zebras"], "--before": [how, "7d"]}.get(how, [how])
    repo.cli("forget", *words, "--yes")
    assert repo.files_holding("ebras") == []
    assert bool(repo.files_holding("Stream large")) == (how != "--all")
    assert "Backfill" not in repo.injected()


def test_forgetting_reaches_a_saved_note(repo):
    repo.stop(feature(repo.session()))
    repo.cli("save", "Ask about the zebras")
    repo.cli("forget", "--matching", "zebras", "--yes")
    assert repo.files_holding("zebras") == []


def test_corrections_from_before_git_init_still_hold_and_can_be_forgotten(sandbox):
    sandbox.stop(feature(sandbox.session()))
    sandbox.cli("done", "backfill")
    assert "Backfill" not in sandbox.init_git().injected()
    sandbox.cli("forget", "--matching", "backfill", "--yes")
    assert sandbox.files_holding("Backfill") == []


def test_a_damaged_file_of_corrections_is_named(repo):
    repo.stop(feature(repo.session()))
    repo.cli("done", "backfill")
    with next(repo.safe_folder.rglob("corrections")).open("a") as file:
        file.write("{half a line")
    assert "line 2 is damaged" in repo.cli("done", "stream", status=1)


@pytest.mark.parametrize("narration", ["", "Let me search the memory for why webhook retries stop after three."])
def test_an_agent_that_searches_for_its_question_gets_the_answer_first(repo, narration):
    question = "Why do webhook retries stop after three tries?"
    answer = "The provider bans an address after five failures, so retries stop at three."
    repo.stop(repo.session(start=ago(days=30)).turn("Harden the webhook", answer))
    asking = repo.session().turn("Tidy the footer", "It is tidy.").prompt(question)
    repo.hook("PreCompact", asking.reply(narration) if narration else asking)
    with Server(repo) as server:
        assert "provider bans" in server.call("search", query=question, limit=1)
        assert asking.session[:8] in server.call("search", query=question, limit=1, offset=1)


def test_striking_a_claim_leaves_the_request_for_the_same_thing(repo):
    repo.stop(feature(repo.session(start=ago(hours=3))))
    assert "The invoices page exports CSV" in repo.cli("strike", "The invoices page exports CSV")
    given = repo.injected()
    assert ("exports CSV" in given, "Add a CSV export" in section(given, "Goal")) == (False, True)


def test_work_left_with_a_failing_check_can_be_marked_done_until_it_goes_on(repo):
    session = repo.session(start=ago(hours=3)).prompt("Fix the rounding of tax totals")
    session.edit("tax.py").bash("pytest", "1 failed", is_error=True)
    repo.stop(session.reply("One test still fails."))
    assert "a check fails" in repo.cli("resume")
    assert "Done: Fix the rounding of tax totals" in repo.cli("done", "tax")
    assert "No thread is open" in repo.cli("resume")
    repo.cli("done", "--undo")
    assert "a check fails" in repo.cli("resume")
    repo.cli("done", "tax")
    later = repo.session(start=ago(seconds=-5)).prompt("Carry on").edit("tax.py")
    repo.stop(later.bash("pytest", "2 failed", is_error=True).reply("Two tests fail now."))
    assert "a check fails" in repo.cli("resume")


def test_a_thread_that_is_out_of_view_can_be_struck_from_and_opened_again(repo):
    old = repo.stop(feature(repo.session(start=ago(days=20))))
    repo.commit("Export")
    for day in range(14):
        said = f"Rework module m{day} and module n{day}", f"Reworked m{day}. " * 30
        repo.stop(work(repo.session(start=ago(days=15 - day)), *said, f"m{day}.py"))
    repo.cli("done", "CSV export")
    assert "The invoices page exports CSV" in repo.cli("strike", "The invoices page exports CSV.")
    for words in ("CSV export", old.session[:8]):
        assert FEATURE in repo.cli("done", "--undo", words)
        assert FEATURE in repo.cli("done", "CSV export")
