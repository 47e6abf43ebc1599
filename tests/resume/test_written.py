"""`recall handoff`, and what becomes of a handoff that a model wrote."""

import json
import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from recall.resume.written.reply import read_reply
from recall.resume.written.request import REQUEST
from tests.hooks.test_background import wait_until
from tests.support.notes import secret, waiting
from tests.support.team import Team, sync
from tests.support.work import FEATURE, OTHER, feature, other, section, work
from tests.support.written import HANDOFF, RULE, STATE, handoffs, model_command

MARK = "[not in the record]"


@pytest.fixture
def session(repo):
    return repo.stop(feature(repo.session(), RULE))


@pytest.fixture
def written(repo, session):
    prompts = model_command(repo, HANDOFF)
    repo.cli("handoff")
    return prompts


def test_it_stands_in_for_its_turns_below_now_and_later_turns_follow(repo, session, written):
    assert FEATURE in written()[0].partition("<recalled-memory>")[2]
    repo.stop(work(session, "Delimit the columns with semicolons", "Semicolons delimit them.", "export.py"))

    given = repo.injected()

    headings = [line for line in given.splitlines() if line.startswith("## ")]
    assert headings[:5] == ["## Goal", "## Now", "## Next steps", "## Written by a model", "## What happened"]
    assert "Invoice export." in section(given, "Goal") and "a model's words" in section(given, "Goal")
    assert "export.py" in section(given, "Now")
    assert "Send big files in pieces" in section(given, "Next steps")
    assert STATE in section(given, "Written by a model")
    assert "semicolons" in section(given, "What happened") and FEATURE not in given
    assert handoffs(repo)[0].id in repo.cli("search", "accountants download button")


def test_it_is_given_whole_though_it_lists_nothing_open_until_the_user_closes_the_thread(repo, session):
    repo.commit("Export the invoices")
    model_command(repo, HANDOFF.replace("- Fill in the older invoices\n- Send big files in pieces", "- None"))
    repo.cli("handoff")
    assert "Never round the amounts in an export." in repo.injected()
    model_command(repo, HANDOFF)
    repo.cli("handoff")

    repo.cli("done", session.session[:8])

    assert STATE not in repo.injected()


def test_the_next_is_written_from_it_and_the_turns_since(repo, session, written):
    repo.stop(work(session, "Delimit the columns with semicolons", "Semicolons delimit them.", "export.py"))
    model_command(repo, HANDOFF.replace(STATE, "Semicolons part the fields"))

    shown = repo.cli("handoff", "the", "code review")

    assert all(words in written()[1] for words in (STATE, "with semicolons", "the code review"))
    assert FEATURE not in written()[1]
    assert "Semicolons part the fields" in shown and STATE not in shown


def test_a_long_thread_is_sent_within_the_stated_size_with_its_end_and_the_users_rules(repo, session):
    for number in range(60):
        session.turn(f"Export column {number} of the invoices", f"Column {number} is exported. " * 80)
    repo.stop(session)

    sent = repo.cli("handoff", "--dry-run", "--max-chars", "10000")

    assert 7000 < len(sent.partition("<recalled-memory>")[2]) < 10_300
    assert RULE in sent and "Column 59 is exported" in sent
    assert handoffs(repo) == []


def test_what_is_sent_and_what_is_kept_are_redacted(repo):
    repo.configure(redact=False)
    repo.stop(feature(repo.session(), f"The token is {secret()}"))
    assert secret() in repo.history and secret() not in repo.cli("handoff", "--dry-run")
    repo.cli("forget", "--all", "--yes")
    repo.configure(redact=True)
    repo.stop(feature(repo.session()))
    model_command(repo, HANDOFF.replace(STATE, f"It signs in with {secret()}"))

    repo.cli("handoff")

    assert "It signs in with" in repo.history and repo.files_holding(secret()) == []


@pytest.mark.parametrize(
    "reply, cause",
    [
        ("", "empty"),
        ("I'm sorry, but I can't help with that.", "no goal and state"),
        ('API Error: 429 {"type":"rate_limit_error"}', "API Error: 429"),
        ("## Goal\n- None\n## State\n- None\n", "no goal and state"),
        (HANDOFF.partition("button")[0], "breaks off"),
        (f"<think>\n{HANDOFF}", "empty"),
        (REQUEST, "no goal and state"),
        (HANDOFF + "- And another thing\n" * 500, "characters"),
        ("fail", "The server is down"),
        ("hang", "no answer in 2 seconds"),
    ],
    ids=lambda value: value[:12],
)
def test_anything_but_a_handoff_is_refused_with_its_cause(repo, session, reply, cause):
    model_command(repo, reply)

    assert cause in repo.cli("handoff", "--max-seconds", "2" if reply == "hang" else "60", status=1)
    assert handoffs(repo) == [] and FEATURE in repo.injected()


def test_a_command_that_echoes_its_input_writes_no_handoff(repo, session):
    repo.configure(user=True, learn_command="python -c 'print(open(0).read())'")

    assert "repeats its input" in repo.cli("handoff", status=1)


@pytest.mark.parametrize(
    "dress",
    [
        lambda text: f"<think>## Goal\n- A guess\n</think>\nHere it is:\n\n```markdown\n{text}```\n",
        lambda text: text.replace("\n", "\r\n").replace("- ", "* "),
        lambda text: "\n".join(f"**{line[3:]}:**" if line[:1] == "#" else line for line in text.split("\n")),
        lambda text: f"Thinking...\nGoal: a PDF?\nState: no\n...done thinking.\n\n{text}\nI hope this helps!",
        lambda text: text.replace("## Goal", "# Handoff\n ## 1. 🎯 Goal").replace("## State", "### Current State"),
        lambda text: text.replace("steps", "steps (in order)").replace("- None", "- N/A").replace("s\n- N", "s/x\n- N"),
        lambda text: re.sub(r"## (.*)", r"- **\1**:", text.replace("\n- ", "\n  - ")),
    ],
    ids=["thinking and a fence", "CRLF", "bold", "a draft and a farewell", "decorated", "longer", "nested"],
)
def test_other_ways_to_write_it_give_the_same(repo, session, dress):
    model_command(repo, dress(HANDOFF))
    repo.cli("handoff")

    assert [turn.entries[0].text for turn in handoffs(repo)] == [HANDOFF.partition("\n## Decisions")[0]]


@pytest.mark.parametrize(
    "text, items",
    [
        ("- Do not:\n  - round\n  - sort\n- Use tabs", ["Do not: round; sort", "Use tabs"]),
        ("Done:\n- a\n- b\nNot done:\n- c", ["Done: a; b", "Not done: c"]),
        ("- Run:\n```sh\ncd shop\nrules: x\n```\n- Then wait", ["Run: `cd shop`; `rules: x`", "Then wait"]),
        ("| File | Is |\n|---|---|\n| a.py | done |", ["File — Is", "a.py — done"]),
        ("- Half done,\n  and untested.\n- None of it is pushed", ["Half done, and untested.", "None of it is pushed"]),
        ("- Built\n## Open questions\n- Which font?", ["Built", "Open questions: Which font?"]),
    ],
)
def test_nested_lists_code_and_tables_keep_their_meaning(text, items):
    assert read_reply(f"## Goal\nA\n## State\n{text}\n## Rules\n- B") == {"Goal": ["A"], "State": items, "Rules": ["B"]}


def test_a_session_beyond_the_limit_on_input_is_sent_from_its_start_and_covered_whole(repo, session):
    repo.configure(max_input_chars=5000)
    for number in range(12):
        session.turn(f"Export column {number} of the invoices", f"Column {number} is exported. " * 60)
    repo.stop(session)
    prompts = model_command(repo, HANDOFF)
    repo.cli("handoff")
    assert RULE in prompts()[0] and STATE in repo.injected()

    repo.cli("forget", repo.turns()[0].id, "--yes")

    assert repo.files_holding(STATE) == []


def test_with_nothing_new_it_is_written_afresh_and_without_what_is_private(repo, written):
    sent = repo.cli("handoff", "--dry-run", "the <private>merger</private> review")

    assert FEATURE in sent and STATE not in sent and "merger" not in sent


def test_a_commit_path_or_command_that_nothing_bears_out_is_marked(repo, session):
    repo.stop(session.prompt("Test it").bash("pytest -q tests/test_export.py", "3 passed").reply("They pass."))
    known = [repo.git("rev-parse", "--short", "HEAD").strip(), "README.md", "export.py:12", "pytest -q", "row.total"]
    unknown = ["9f8e7d6", "src/billing/pdf.py", "ledger.py", "npm run deploy", "pytest --slow"]
    unknown += ["port.py", "src/billing/", "tests/test_pdf.py::test_x", "rm -rf data", "terraform apply --auto"]
    model_command(repo, HANDOFF.replace(STATE, ", ".join(f"`{each}`" for each in known + unknown)))

    shown = repo.cli("handoff")

    assert [each for each in known + unknown if f"`{each}` {MARK}" in shown] == unknown


def test_rules_and_gotchas_are_suggested_with_the_turn_that_supports_each(repo, session):
    cause = "Excel garbles umlauts unless the file begins with a byte order mark."
    repo.stop(session.turn("The names look wrong", cause))
    gotchas = "## Gotchas\n- Excel garbles umlauts without a byte order mark.\n- The printer catches fire on Fridays.\n"
    model_command(repo, HANDOFF.partition("## Gotchas")[0] + gotchas)

    repo.cli("handoff")

    first, second, _ = repo.turns()
    found = {each["text"]: (each["quote"], each["sources"][0]) for each in waiting(repo)}
    assert found == {
        "Never round the amounts in an export.": (f"{FEATURE}. {RULE}", first.id),
        "Excel garbles umlauts without a byte order mark.": (cause, second.id),
    }


def test_it_is_forgotten_with_any_turn_that_it_or_an_earlier_one_covers(repo, session, written):
    repo.stop(work(session, "Delimit the columns with semicolons", "They do.", "export.py"))
    model_command(repo, HANDOFF.replace("large", "huge"))
    repo.cli("handoff")
    repo.cli("search", "accountants")
    assert len(handoffs(repo)) == 2

    repo.cli("forget", repo.turns()[0].id, "--yes")

    assert repo.files_holding("ccountants") == repo.files_holding("round the amounts") == []
    assert "semicolons" in repo.injected()


def test_forgetting_it_brings_the_timeline_back(repo, written):
    repo.cli("forget", handoffs(repo)[0].id, "--yes")

    assert repo.files_holding(STATE) == [] and FEATURE in repo.injected()


def test_a_turn_that_is_forgotten_while_the_model_writes_stays_forgotten(repo, session):
    prompts = model_command(repo, HANDOFF)
    (repo.home / "hold").touch()
    with ThreadPoolExecutor() as pool:
        writing = pool.submit(repo.cli, "handoff", status=1)
        wait_until(prompts)
        repo.cli("forget", repo.turns()[0].id, "--yes")
        (repo.home / "hold").unlink()

    assert "forgotten" in writing.result() and repo.files_holding(STATE) == []


def test_it_no_longer_holds_once_one_of_its_turns_is_undone(repo, session):
    repo.stop(work(session, "Delimit the columns with semicolons", "They do.", "export.py"))
    model_command(repo, HANDOFF)
    repo.cli("handoff")

    repo.stop(session.rewind().turn("Keep the commas"))

    assert STATE not in repo.injected() and FEATURE in repo.injected()


def test_its_statements_are_struck_and_its_steps_closed_like_any(repo, session, written):
    repo.cli("strike", "tried on large accounts")
    repo.cli("done", "big files in pieces")
    repo.stop(session.turn("Is that all?"))

    for text in (repo.injected(), repo.cli("handoff", "--dry-run")):
        assert STATE in text and "Fill in the older invoices" in text
        assert "large accounts" not in text and "big files" not in text


def test_another_thread_can_be_named(repo, session):
    repo.stop(other(repo.session()))

    assert OTHER in repo.cli("handoff", "--dry-run")
    sent = repo.cli("handoff", "--dry-run", "--thread", session.session[:8])
    assert FEATURE in sent and OTHER not in sent


def test_it_is_synced_and_a_forgetting_takes_it_from_every_clone(repo):
    team = Team(repo)
    desk, laptop, mate = team.clone("ann"), team.clone("laptop", user="ann"), team.clone("bob")
    desk.stop(feature(desk.session()))
    model_command(desk, HANDOFF)
    desk.cli("handoff")
    sync(desk, laptop, mate)
    assert STATE in laptop.injected()
    (thread,) = json.loads(mate.cli("resume", "--json"))["threads"]
    assert "for Teammate Ann Dev" in section(mate.cli("resume", thread["id"]), "Written by a model")

    laptop.cli("forget", laptop.turns()[0].id, "--yes")
    sync(laptop, desk, mate)

    assert STATE not in team.text and [box.files_holding(STATE) for box in (desk, laptop, mate)] == [[], [], []]


def test_without_a_command_it_offers_each_client_that_it_finds(repo, session):
    (repo.home / "bin").mkdir()
    for name in ("codex", "codex.cmd"):
        (repo.home / "bin" / name).touch(0o755)

    offer = repo.cli("handoff", status=1, env={"PATH": str(repo.home / "bin")})

    assert "--use codex" in offer and "--use claude" not in offer and "learn_command" in offer


def test_nothing_is_sent_in_a_pause_or_without_work(repo):
    prompts = model_command(repo, HANDOFF)
    assert "No work" in repo.cli("handoff", status=1)
    repo.stop(feature(repo.session()))
    repo.cli("pause")

    assert "paused" in repo.cli("handoff", status=1) and prompts() == []
