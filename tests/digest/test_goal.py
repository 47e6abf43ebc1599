"""One function names the work, in the handoff, the lists and search."""

import pytest

from recall.base.turn import PLAN, RECAP, RENAMED, TITLE, Entry
from recall.digest.title import title_of
from tests.digest.conversation import commit, digest, edit, run, session

ASK = "Add a cache to the price lookup"
WORK = (edit("prices.py"), edit("cache.py"), "Added a cache in front of the price lookup.")
START = (ASK, *WORK)
LOG = "$ pytest -q\n12:00:01 worker started\nERROR tests/test_pool.py::test_size - pool exhausted\n12:00:02 exit=1"
PLAN_TEXT = "# Stream the export\n\n## Context\n\nIt runs out of memory.\n\n1. Open a cursor"


def goal(*exchanges):
    turns = session(*exchanges)
    (bullet,) = digest(turns).section("Goal").splitlines()
    assert bullet.startswith(f"- {title_of(turns)}")
    return bullet[2:]


@pytest.mark.parametrize(
    "other",
    [
        ("What does the GIL mean for threads here?", "Little."),
        ("What is this project?", "A shop. " * 300),
        ("push a new branch, open a PR and wait for the nightly pipeline", "Pushed."),
        ("hi", "Hello."),
    ],
)
def test_talk_before_or_after_the_work_is_not_its_goal(other):
    assert goal(START, other) == goal(other, START) == ASK


@pytest.mark.parametrize(
    "answer", ["yes", "done, note I had to re-auth with the proxy", "hecho, tuve que volver a entrar"]
)
def test_an_answer_gets_no_credit_for_the_work_that_follows_it(answer):
    assert goal((ASK, "I need you to log in first."), (answer, *WORK)) == ASK


def test_it_is_the_request_that_led_to_the_most_work_with_the_latest_beside_it():
    later = "Correct the spelling in the footer"
    assert goal(START, (later, edit("footer.html"), "Corrected.")) == f"{ASK} — latest request: “{later}”"


def test_a_request_is_not_called_the_latest_once_the_user_has_spoken_again():
    later = "Correct the spelling in the footer"
    turns = START, (later, edit("footer.html"), "Corrected."), ("Is it live?", "Not yet.")
    assert goal(*turns) == f"{ASK} — later request: “{later}”"


@pytest.mark.parametrize("request_", [LOG, "https://example.com/shop/issues/63", "/fix"])
def test_work_that_a_log_or_an_address_set_goes_by_its_commit_or_its_report(request_):
    report = "The connection pool grows on demand."
    assert goal((request_, edit(), commit("Grow the pool on demand"), report)) == "Grow the pool on demand"
    assert goal((request_, edit(), f"Done. {report}")) == report


def test_a_remark_beside_a_log_names_the_work():
    assert goal((f"The nightly import dies halfway:\n{LOG}", edit(), "Fixed.")) == "The nightly import dies halfway:"


def test_text_that_a_terminal_wrapped_is_no_log():
    wrapped = "The retry loop of the uploader gives up early, as is seen in src/\n  upload/retry.py, and loses files."
    assert (
        digest(session((wrapped, edit(), "Fixed."))).section("Goal").endswith("src/upload/retry.py, and loses files.\n")
    )


def test_names_go_by_who_gave_them():
    names = {
        "Black Friday": Entry(TITLE, "Black Friday", RENAMED),
        "Price cache": Entry(TITLE, "Price cache"),
        "You are caching prices.": Entry(RECAP, "You are caching prices. Next: expiry."),
        "Cache prices": run('gh pr create --draft --title "Cache prices" --body "See"'),
        "Stream the export": Entry(PLAN, PLAN_TEXT),
    }
    for place, name in enumerate(names):
        assert goal((ASK, *list(names.values())[place:], *WORK)) == f"{name} — “{ASK}”"


def test_a_plan_that_was_handed_over_gives_its_title():
    handed = f"Implement the following plan:\n\n{PLAN_TEXT}"
    assert goal((handed, edit(), "Done.")) == "Stream the export — “It runs out of memory. Open a cursor”"


def test_the_clients_title_does_not_name_greater_work_that_came_after_it():
    files = map(edit, ("pdf.py", "invoices.py", "print.css", "fonts.py"))
    later = ("Export invoices as PDF files", *files, "Invoices export as PDF.", Entry(TITLE, "Price cache"))
    assert goal(START, later) == later[0]


@pytest.mark.parametrize(
    ("exchanges", "title"),
    [
        ([("hi", "Hello."), ("Thanks. The export drops rows. Please look.", "Looking.")], "The export drops rows"),
        ([("commit", run("git commit"), commit("Retry failed webhooks"))], "Retry failed webhooks"),
        ([("/release", "Released.")], "/release"),
        ([("Rewrite the billing " + "pipeline " * 30, "Done.")], f"Rewrite the billing {'pipeline ' * 5}pipeline…"),
        ([], ""),
    ],
)
def test_a_title_is_short(exchanges, title):
    assert title_of(session(*exchanges)) == title
