"""What the user keeps asking for: how it is found, mentioned, accepted and forgotten; and what an import shows."""

import os
import shutil

import pytest

from tests.support.experience import NO_BUN, live, ran
from tests.support.notes import listed, waiting

HABIT = "does it need tests?"
WARNING = "Do not use document.write() in a script that is loaded asynchronously."
THINGS = "cart coupon invoice banner footer basket receipt sitemap avatar wishlist tooltip".split()
TASKS = [f"{verb} the {thing}{number}" for number, verb in enumerate(("Move", "Drop", "Hide")) for thing in THINGS]


def work(box, *follow_ups, among=0, report="Done.", steps=("edit app.py",)):
    """A session for each follow-up, each with a task of its own, and others without one up to `among`."""
    done = len({turn.session for turn in box.turns()})
    for number, text in enumerate([*follow_ups, *[""] * (among - len(follow_ups))], done):
        session = box.session(start=f"2026-03-01T10:{number:02}:00").prompt(TASKS[number]).edit("app.py").reply(report)
        if text:
            ran(session.prompt(text), *steps).reply("Done.")
    return box.cli("import")


def habits(box):
    box.cli("learn")
    return [(each["quote"], each["origin"]) for each in waiting(box) if each["origin"].startswith("asked")]


def notice(box, **options):
    return box.hook("SessionStart", source="startup", **options).get("systemMessage", "")


def test_a_question_asked_in_13_of_31_sessions_is_suggested_and_a_pasted_warning_is_not(sandbox):
    asked = [HABIT] * 10 + ["Does this need a test?", "ok. does it need any tests", "Tests?  Does it need tests?"]
    work(sandbox, *asked, *[WARNING] * 5, *["yes please, go ahead"] * 6, among=31)
    printed = sandbox.cli("learn")
    (suggestion,) = waiting(sandbox)
    assert "asked in 13 of 31 sessions" in printed and f"“{HABIT}”" in printed
    turns = [turn.id for turn in sandbox.turns() if turn.entries[0].text in asked]
    assert sorted(suggestion["sources"]) == sorted(turns) and all(id in printed for id in turns)


@pytest.mark.parametrize(
    "asked",
    [
        ["Braucht das noch Tests?"] * 3,
        ["Обнови документацию", "обнови документацию, пожалуйста", "Обнови документацию!"],
        ["変更履歴も更新して", "変更履歴も更新して。", "変更履歴を更新しておいて"],
        ["请更新文档"] * 3,
        ["añade pruebas por favor"] * 3,
        ["테스트 추가해줘"] * 3,
        ["Please update the changelog and bump the version in package.json"] * 3,
        ["add tests", "don't forget to add tests", "no, add tests"],
        ["Päivitä myös muutosloki"] * 3,
        ["update the changelog", "please update the changelog too", "did you update the changelog?"],
        ["Don't add comments to the code.", "no, stop adding code comments"],
    ],
)
def test_it_is_found_in_any_language_and_a_correction_the_second_time(sandbox, asked):
    work(sandbox, *asked[:-1], among=4)
    assert habits(sandbox) == []
    work(sandbox, asked[-1])
    ((quote, origin),) = habits(sandbox)
    assert quote in " ".join(asked) and origin == f"asked in {len(asked)} of 5 sessions"


def test_what_is_tacked_on_to_requests_or_to_an_assent_is_quoted_without_them(sandbox):
    work(sandbox, *(f"Rename the {thing}, write conventional commits and open a PR" for thing in THINGS[:3]))
    work(sandbox, *(f"{assent}, make meaningful commits" for assent in ("yes", "ok", "do 2")), report="Shall I?")
    assert "write conventional commits" in dict(habits(sandbox))
    assert len(waiting(sandbox)) == 2 and "make meaningful commits" in sandbox.cli("learn")


@pytest.mark.parametrize(
    ("texts", "circumstances"),
    [
        (["sounds good, go ahead", "Ja, mach das bitte so", "続けてください", "it still doesn't work"], {}),
        (["commit and push this", "open a draft PR", "コミットして", "deploy it", "rebase on master"], {}),
        (["kyllä, jatka vain"], {"report": "Jatkanko?"}),
        (["tallenna muutokset"], {"steps": ['git commit -am "Save"']}),
        (["/review the diff", "Fix the red pipeline. I have attached the logs of the jobs that broke."], {}),
        (["Each child in a list should have a unique key prop, see the render method.", "Failed to fetch"], {}),
        (["Segmentation fault (core dumped)", "npm ERR! code ELIFECYCLE", "code ELIFECYCLE", "502 Bad Gateway"], {}),
        (["No space left on device", "Service Unavailable", "Worker exited with 137", "Too many open files"], {}),
        pytest.param(["Address already in use"], {}, marks=pytest.mark.skipif(os.name == "nt", reason="POSIX's words")),
        (["lockfile out of date"], {"steps": [("make", "lockfile out of date")]}),
        (["muchas gracias", "sorry, my mistake", "merci beaucoup", "vielen Dank", "oops, my typo"], {}),
        (["kiitos paljon", "good morning"], {"steps": []}),
        (["Maximum update depth exceeded.", "Connection refused"], {}),
        (["TypeError: total is undefined", "[vite] hot reload lost", "```\nrestart the worker\n```"], {}),
        (["I get this:\nAvoid inline styles", "> Avoid nested ternaries", "<pasted_content>\nLock the table"], {}),
    ],
)
def test_assents_chores_and_machine_text_are_no_habits(sandbox, texts, circumstances):
    work(sandbox, *texts * 3, **circumstances)
    assert habits(sandbox) == []


@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        ("add comments to this", "don't add comments"),
        ("don't add comments", "add comments to this"),
        ("add comments", "remove the comments"),
        ("use tabs, not spaces", "use spaces, not tabs"),
        ("Kommentare hinzufügen", "keine Kommentare hinzufügen"),
        ("añade comentarios", "no añadas comentarios"),
        ("コメントを追加して", "コメントを追加しないで"),
    ],
)
def test_a_habit_that_is_reversed_is_withdrawn_and_does_not_count_for_its_opposite(sandbox, earlier, later):
    work(sandbox, *[earlier] * 4)
    assert habits(sandbox) == [(earlier, "asked in 4 of 4 sessions")]
    work(sandbox, later)
    assert waiting(sandbox) == habits(sandbox) == []
    work(sandbox, later, later)
    assert habits(sandbox) == [(later, "asked in 3 of 7 sessions")]


def test_a_complaint_reverses_nothing(sandbox):
    work(sandbox, *["add tests"] * 3, "the tests don't pass", "you did not add tests", "there are no tests")
    assert list(dict(habits(sandbox))) == ["add tests"]


def test_a_sentence_that_is_repeated_whole_is_quoted_whole(sandbox):
    work(sandbox, *[asked := "update the changelog and bump the version in package.json"] * 3)
    assert list(dict(habits(sandbox))) == [asked]


@pytest.mark.parametrize("asked", ["check it against the Zebracorp contract", "ask Zebracorp"])
def test_a_struck_habit_is_not_shown_until_the_strike_is_taken_back(repo, asked):
    work(repo, *[asked] * 5)
    repo.cli("strike", asked)
    assert "Zebracorp" not in notice(repo) + repo.cli("review", "--list") + repo.cli("learn")
    repo.cli("strike", "--undo")
    assert list(dict(habits(repo))) == [asked]


def test_an_undone_turn_does_not_count(sandbox):
    work(sandbox, HABIT, HABIT)
    sandbox.stop(session := sandbox.session().turn(TASKS[5]).turn(HABIT))
    assert habits(sandbox)
    sandbox.stop(session.rewind().turn(TASKS[6]))
    assert waiting(sandbox) == habits(sandbox) == []


def test_one_session_and_scripts_make_no_habit(sandbox):
    session = sandbox.session()
    for _ in range(4):
        session.turn(HABIT)
        sandbox.session(entrypoint="sdk-cli").turn(HABIT)
    sandbox.cli("import")
    assert sum(turn.scripted for turn in sandbox.turns()) == 4 and habits(sandbox) == []


def test_a_start_mentions_it_once_and_only_to_the_user(repo):
    live(repo, "edit app.py", asked=HABIT, times=3)
    repo.wait_for_background()
    assert "habit" not in notice(repo, env={"CLAUDE_CODE_SESSION_ATTENDED": "0"})
    repo.configure(hints=False)
    assert "habit" not in notice(repo)
    repo.configure()
    answer = repo.hook("SessionStart", source="startup")
    assert f"habit — “{HABIT}” (asked in 3 of 3 sessions)" in answer["systemMessage"]
    assert "keep asking" not in answer["hookSpecificOutput"]["additionalContext"]
    assert len(waiting(repo)) == 1

    live(repo, "edit app.py", asked="Does this need a test?", times=4)
    shutil.rmtree(repo.cache)
    assert "habit" not in notice(repo)


def test_a_waiting_habit_keeps_its_id_as_its_count_grows_and_a_dismissed_one_stays_away(sandbox):
    work(sandbox, *[HABIT] * 3)
    (first,) = waiting(sandbox)
    work(sandbox, *["Does this need a test?"] * 4)
    (later,) = waiting(sandbox)
    assert (later["id"], later["text"], later["origin"]) == (first["id"], first["text"], "asked in 7 of 7 sessions")

    sandbox.cli("review", "--dismiss", first["id"])
    assert "Habits" not in work(sandbox, "Does this need a test?")
    assert habits(sandbox) == [] and "habit" not in notice(sandbox)


def test_once_accepted_it_is_given_to_sessions_however_many_notes_there_are(sandbox):
    work(sandbox, *[HABIT] * 3, among=4)
    sandbox.cli("review", "--accept", "all")
    for thing in THINGS:
        sandbox.cli("remember", f"Always cache the {thing}.")
    assert f"- “{HABIT}”: I keep asking this, so see to it before I have to." in sandbox.injected()
    assert habits(sandbox) == []


@pytest.mark.parametrize("is_accepted", [False, True])
def test_forgetting_its_turns_removes_it(repo, is_accepted):
    work(repo, *["update the changelog"] * 3)
    assert "changelog" in notice(repo)
    if is_accepted:
        repo.cli("review", "--accept", "all")
    for turn in [turn for turn in repo.turns() if "changelog" in turn.entries[0].text]:
        repo.cli("forget", turn.id, "--yes")
    assert repo.files_holding("changelog") == habits(repo) == listed(repo) == []


def test_forgetting_one_of_its_turns_lowers_the_count(sandbox):
    work(sandbox, *[HABIT] * 4)
    sandbox.cli("forget", waiting(sandbox)[0]["sources"][0], "--yes")
    assert habits(sandbox) == [(HABIT, "asked in 3 of 4 sessions")]


def test_an_import_ends_with_what_it_learned(repo):
    for task in TASKS[:3]:
        session = ran(repo.session().prompt(task), ("rtk bun run test", NO_BUN), "bun run test").reply("Done.")
        session.turn(HABIT)
    repo.session().prompt("Translate the invoice into Dutch").edit("a.py").reply("Next steps:\n- Translate the footer")
    assert "Habits" not in repo.cli("import", "--dry-run")

    threads, *rest = repo.cli("import").strip().split("\n\n")[1:]
    assert threads.startswith("Open threads (`recall resume`):\n- Translate the invoice into Dutch (")
    assert rest == [
        "Commands that work (`recall how`):\n- Test: `bun run test`",
        f"Pitfalls (`recall how`):\n- `rtk bun run test` fails with `{NO_BUN}`; `bun run test` worked.",
        f"Habits (`recall review` makes them notes):\n- “{HABIT}” (asked in 3 of 4 sessions)",
    ]
    assert "Habits" not in repo.cli("import")
