"""What happened, in the order in which it did."""

import pytest

from recall.base.turn import ANSWER, ASIDE, FAILED, PULL_REQUEST, PUSH, REJECTION, REVERT, Entry
from tests.digest.conversation import commit, digest, edit, run, session

ASK, REPORT = "Add a cache to the price lookup", "Added a cache in front of the price lookup."
PADDING = "\n\n".join(f"Detail number {n} of module m{n} concerns part p{n} and q{n}." for n in range(40))


def timeline(*exchanges, **settings):
    return digest(session(*exchanges), **settings).section("What happened").splitlines()[1:]


def test_a_wrong_turn_stands_before_what_overruled_it():
    assert timeline(
        ("Why are orders booked twice?", edit(), commit("Convert to UTC", "1111111"), "Time zones cause it."),
        (
            "That is wrong, the dates agree.",
            *("The conversion moves every date, so it has to go.", Entry(REVERT, "1111111"), edit()),
            *(commit("Hash without the memo", "2222222"), "The bank rewrites the memo."),
        ),
        summary_sentences=1,
    ) == [
        "- User: Why are orders booked twice?",
        "  - Committed `1111111`: Convert to UTC",
        "  - Agent: Time zones cause it.",
        "- User: That is wrong, the dates agree.",
        "  - Agent: The conversion moves every date, so it has to go.",
        "  - Reverted 1111111; Committed `2222222`: Hash without the memo",
        "  - Agent: The bank rewrites the memo.",
    ]


def test_every_way_in_which_the_user_speaks_is_given():
    said = [Entry(ASIDE, "and no Redis"), Entry(ANSWER, "An hour", detail="How long?")]
    assert timeline((ASK, *said, Entry(REJECTION, "It is generated", detail="Edit a.py"), "Done."))[1:4] == [
        "- User, mid-turn: and no Redis",
        "- User, asked “How long?”: An hour",
        "- User, refusing Edit a.py: It is generated",
    ]


@pytest.mark.parametrize(
    ("answer", "options", "meant"),
    [
        ("B. Go ahead.", "- Option A: keep it in memory\n- Option B: write it to disk", "write it to disk"),
        ("do 2", "1. Keep it in memory\n2. Write it to disk", "2. Write it to disk"),
        ("b", "### A) In memory\n\nIt is quick.\n\n### B) On disk\n\nIt lasts.", "B) On disk: It lasts."),
        ("sí", "¿Guardo la caché en el disco?", "¿Guardo la caché en el disco?"),
        ("2번으로 해줘", "1. 메모리에 보관\n2. 디스크에 저장", "디스크에 저장"),
    ],
)
def test_a_short_answer_comes_with_what_it_answers(answer, options, meant):
    rows = timeline((ASK, f"{PADDING}\n\n{options}"), (answer, edit(), "Done."), summary_sentences=0)
    assert meant in rows[1]
    assert "memory" not in rows[1]
    assert rows[2] == f"- User: {answer}"


def test_a_run_of_chores_is_one_turn_and_an_amended_commit_is_told_once():
    rows = timeline(
        (ASK, edit(), REPORT),
        ("commit", commit("Cache prices", "1111111"), Entry(PUSH), "Ok."),
        ("amend and push", commit("Cache prices", "2222222"), Entry(PUSH), "Ok."),
        ("open a PR", Entry(PULL_REQUEST, "https://example.com/pull/7"), "It is open."),
    )
    assert rows[2:] == [
        "- User: commit … amend and push … open a PR",
        "  - Committed `2222222`: Cache prices; Pushed; Opened https://example.com/pull/7",
        "  - Agent: It is open.",
    ]


@pytest.mark.parametrize(
    "line", ["12:00:{:02} worker started", "npm notice packing the file number {}", "src/a{}.c ok"]
)
def test_a_paste_is_cut_to_its_first_line_and_its_error(line):
    log = "\n".join(["$ make release", *map(line.format, range(50)), "ERROR: the pool is exhausted", "exit status 1"])
    assert timeline((f"The import dies halfway:\n{log}\nKeep the pool small, please", "Fixed."))[0] == (
        "- User: The import dies halfway: [pasted: `$ make release` … `ERROR: the pool is exhausted`] "
        "Keep the pool small, please"
    )


def test_a_failed_command_comes_with_the_form_that_worked_and_the_sentence_between():
    calls = (
        *(run("grep -r x --include=*.py", FAILED, "no matches found"), run("grep -r x")),
        *(run("alembic upgrade head", FAILED, "error: no such host db"), "It must run outside Docker here."),
        run("HOST=localhost alembic upgrade head"),
    )
    assert timeline((ASK, *calls, REPORT), ("Thanks", "Welcome."), summary_sentences=0)[1:3] == [
        "  - `alembic upgrade head` failed: error: no such host db; then `HOST=localhost alembic upgrade head` worked",
        "  - Agent: It must run outside Docker here.",
    ]


@pytest.mark.parametrize(
    "then", [(edit(), run("pytest -q a.py")), (run("pytest -q b.py"),)], ids=["edit", "other test"]
)
def test_a_test_that_passes_for_another_reason_is_no_remedy(then):
    assert "worked" not in "".join(timeline((ASK, run("pytest -q", FAILED, "1 failed"), *then[:1], *then[1:], REPORT)))


def test_a_check_of_another_kind_is_no_remedy():
    calls = run("mise run lint", FAILED, "6 issues"), run("mise run test:ci")
    assert "worked" not in "".join(timeline((ASK, *calls, REPORT)))


def test_code_that_is_left_out_does_not_join_a_colon_to_the_next_sentence():
    block = "\n\n```python\nif stale:\n    load()\n```\n\n"
    report = f"The handler is simple:{block}Shall I go on?\n\nIt is called like this:{block}The end:{block}Done."
    assert timeline((ASK, edit(), report))[1] == (
        "  - Agent: The handler is simple: … Shall I go on? It is called like this: … The end: … Done."
    )


def test_in_a_long_thread_the_agents_words_go_first_and_what_is_missing_is_said():
    turns = [
        (f"Never let worker w{n} write to the table t{n}.", edit(), f"Worker w{n} only reads.") for n in range(400)
    ]
    few, many = (digest(session(*turns[:count]), max_context_chars=6000) for count in (50, 400))
    assert (few.count("- User: "), few.count("- Agent: ") < 45, "left out" in few) == (50, True, False)
    assert ("worker w0 write" in many, "worker w399 write" in many, "worker w200 write" in many) == (True, True, False)
    assert f" {400 - many.count('- User: ')} turns left out. In full: `recall read session1`." in many


def test_the_last_report_keeps_what_explains_its_lists_rows_and_code():
    report = (
        "Two caches were compared:\n- `lru_cache` cannot expire\n- A dict can\n\n"
        "| Case | Time |\n|---|---|\n| Cold | 90 ms |\n\nClear stale prices with:\n```sh\napp cache clear\n```"
    )
    assert timeline((ASK, report))[1:] == [
        "  - Agent: Two caches were compared: `lru_cache` cannot expire; A dict can; (Case — Time) Cold — 90 ms",
        "  - Agent: Clear stale prices with: `app cache clear`",
    ]


def test_a_table_of_words_needs_no_headings_and_one_of_figures_has_them_once():
    words = "| File | Change |\n|---|---|\n| a.py | Rounds once |"
    figures = "| Case | Before | After |\n|---|---|---|\n| Cold | 90 ms | 9 ms |\n| Warm | 8 ms | 7 ms |"
    assert timeline((ASK, f"{words}\n\n{figures}"))[1:] == [
        "  - Agent: a.py — Rounds once; (Case — Before — After) Cold — 90 ms — 9 ms; Warm — 8 ms — 7 ms"
    ]


def test_the_items_below_another_stay_with_it():
    report = "How it works:\n1. The page loads\n2. These are rewritten:\n   - styles\n   - scripts"
    assert timeline((ASK, report))[1:] == [
        "  - Agent: How it works: 1. The page loads; 2. These are rewritten: styles; scripts"
    ]


@pytest.mark.parametrize("after", ["\n", " "])
def test_words_typed_on_the_line_of_a_fence_are_not_part_of_the_paste(after):
    log = "\n".join(["$ make release", *(f"12:00:{n:02} worker started" for n in range(9))])
    assert timeline((f"didn't ```\n{log}\n```{after}this one succeed?", "It did."))[0] == (
        "- User: didn't; [pasted: `$ make release`] this one succeed?"
    )


def test_a_remark_on_background_work_does_not_replace_the_report():
    first, late = session((ASK, edit(), REPORT), ("", "That was the watcher."))
    assert REPORT in digest([first, late._replace(entries=late.entries[1:])], summary_sentences=0)
