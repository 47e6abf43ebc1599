"""Whatever is derived can be deleted, and comes back with the same answers."""

import json
import random
import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from recall.cli.main import run_captured
from recall.history import catalog, memos
from recall.resume import threads
from recall.resume.preparing import prepare
from recall.search.index import indexing
from recall.store import sessions
from recall.store.opening import open_project
from recall.upkeep import forget, forget_plan
from tests.search.memory import Memory
from tests.store.sequences import as_user_of
from tests.support.experience import NO_BUN, ran, told
from tests.support.team import Team
from tests.support.web import Served
from tests.support.work import FEATURE, OTHER, ago, backdate, feature, lead, other, work

SUBJECTS = "coupon invoice webhook basket refund shipping currency warehouse".split()


def finished_work(box, count):
    for number in range(count):
        session = box.session(start=ago(days=2, minutes=-number)).prompt(f"Tidy the report{number} layout{number}")
        session.edit(f"report{number}.py").bash('git commit -am "Tidy"', "[main 1a2b3c4] Tidy")
        Memory(box).record(session.reply(f"The report{number} is tidy. " * 20))


def change_a_setting(box):
    box.configure(summary_sentences=12)


def forget_something(box):
    box.cli("forget", "--matching", "report3 layout3", "--yes")


def delete_the_cache(box):
    shutil.rmtree(box.cache)


@pytest.mark.parametrize("change", [change_a_setting, forget_something, delete_the_cache])
def test_an_open_thread_outlasts_later_work_whatever_happens_to_the_cache(repo, change):
    backdate(repo).hook("SessionEnd", feature(repo.session(start=ago(days=3))))
    finished_work(repo, 40)
    change(repo)
    assert FEATURE in repo.cli("resume") and FEATURE in lead(repo.injected())


def test_uncommitted_work_without_a_list_of_steps_outlasts_later_work_too(repo):
    session = work(backdate(repo).session(start=ago(days=3)), OTHER, "The queue has moved.", "mail.py", "worker.py")
    repo.stop(session)
    finished_work(repo, 20)
    assert OTHER in repo.cli("resume")


def test_an_open_thread_and_a_choice_survive_the_upgrade_and_the_loss_of_the_cache(repo, release):
    old = backdate(repo).running(release("1.1.0"))
    first = feature(old.session(start=ago(days=3)))
    old.hook("SessionEnd", first)
    second = old.session(start=ago(seconds=-5))
    old.hook("UserPromptExpansion", second, command_name="recall:resume", command_args=first.session[:8])
    old.stop(second.turn("Rename the button", "Renamed.\n\nNext steps:\n- Translate the label"))
    finished_work(repo, 14)
    for _ in range(2):
        (thread,) = json.loads(repo.cli("resume", "--json"))["threads"]
        assert thread["sessions"] == [first.session, second.session]
        shutil.rmtree(repo.cache)


def test_a_choice_survives_a_move_to_another_disk_but_no_file_that_a_copy_names_is_read(sandbox):
    first, second = sandbox.stop(feature(sandbox.session(start=ago(days=3)))), sandbox.session(start=ago(seconds=-5))
    sandbox.hook("UserPromptExpansion", second, command_name="recall:resume", command_args=first.session[:8])
    sandbox.stop(second.turn("Rename the button", "Renamed.\n\nNext steps:\n- Translate the label"))
    copy = sandbox.at("copy")
    shutil.copytree(sandbox.project, copy.project, dirs_exist_ok=True)
    second.turn("Paint it green")

    (thread,) = json.loads(copy.cli("resume", "--json"))["threads"]

    assert thread["sessions"] == [first.session, second.session] and "green" not in copy.history


@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE blocks SET end = end + 1500",
        "PRAGMA writable_schema = ON; UPDATE sqlite_master SET sql = CAST(x'c3' AS TEXT) || sql WHERE name = 'blocks'",
    ],
)
def test_a_damaged_index_costs_a_forgetting_no_other_turn(repo, damage):
    session = repo.session()
    for number in range(60):
        session.turn(f"Explain part {number}", "It is explained at length. " * 70)
    repo.hook("SessionEnd", session)
    before = repo.turns()
    with closing(sqlite3.connect(repo.cache / "index.sqlite")) as index:
        index.executescript(damage)

    repo.cli("forget", before[20].id, "--yes")

    assert repo.turns() == before[:20] + before[21:] and repo.files_holding("Explain part 20") == []


def test_a_session_is_not_told_again_what_the_last_release_told_it(repo, release):
    old = repo.running(release("1.1.0"))
    old.cli("remember", "--path", "cart.py", "Keep the totals in cents")
    session, edit = old.stop(old.session().turn("Mend the cart")), {"tool_input": {"file_path": "cart.py"}}
    old.injected(session)
    assert "cents" in told(old, "PreToolUse", session, **edit)
    assert told(repo, "PreToolUse", session, **edit) == ""
    assert {path.name for path in repo.cache.iterdir()}.isdisjoint(["catalog", "links.json", "threads.json"])


def test_without_the_cache_a_killed_session_is_still_followed_and_told_nothing_twice(repo):
    repo.cli("remember", "--path", "cart.py", "Keep the totals in cents")
    session, edit = repo.stop(repo.session().turn("Mend the cart")), {"tool_input": {"file_path": "cart.py"}}
    assert "cents" in told(repo, "PreToolUse", session, **edit)
    session.turn("Round the totals")
    shutil.rmtree(repo.cache)
    assert told(repo, "PreToolUse", session, **edit) == ""
    repo.injected()
    assert "Round the totals" in repo.history


def test_a_session_that_has_ended_is_no_longer_followed_but_keeps_its_ties(repo, monkeypatch):
    repo.hook("SessionEnd", first := feature(repo.session()))
    repo.injected(second := repo.session())
    repo.hook("SessionEnd", other(second))
    monkeypatch.setattr(sessions, "_CLEAR_SECONDS", -1)
    sessions.retire(project := open_project(str(repo.project)))
    assert (sessions.live(project), sessions.load(project, second.session).handed) == ([], first.session)
    repo.stop(second.turn("One more thing"))
    assert [record.id for record in sessions.live(project)] == [second.session]


def test_forgetting_a_turn_works_only_on_its_session(repo, monkeypatch):
    finished_work(repo, 20)
    session = repo.stop(feature(repo.session()).turn("Call it Zanzibar"))
    repo.hook("SessionEnd", session)
    read = []
    for module, name in ((indexing, "passages_of"), (threads, "parts_of")):
        real = getattr(module, name)
        monkeypatch.setattr(
            module, name, lambda turns, *more, real=real: read.append(turns[0].session) or real(turns, *more)
        )
    project = open_project(str(repo.project))
    forget.carry_out(project, forget_plan.for_text(project, "zanzibar"))
    assert (read, repo.files_holding("anzibar")) == ([session.session] * 2, [])


def test_long_work_is_done_in_steps_and_shows_its_progress(repo, monkeypatch):
    finished_work(repo, 3)
    project, reports = open_project(str(repo.project)), []
    at_once = prepare(project)
    shutil.rmtree(repo.cache)
    monkeypatch.setattr(memos, "_STEP_SECONDS", -1)
    assert prepare(project, lambda *report: reports.append(report))[:2] == at_once[:2]
    assert reports[:2] == [(0, 3), (1, 3)]


def test_what_is_forgotten_in_the_middle_of_long_work_does_not_come_back(repo, monkeypatch):
    finished_work(repo, 3)
    monkeypatch.setattr(memos, "_STEP_SECONDS", -1)
    waiting = ["report2 layout2"]

    def forget_once(done, total):
        if done == 2 and waiting:
            repo.cli("forget", "--matching", waiting.pop(), "--yes")

    assert len(prepare(open_project(str(repo.project)), forget_once).threads) == 2
    assert repo.files_holding("layout2") == []


def test_without_sqlite3_turns_threads_and_know_how_are_the_same(repo):
    env = Memory(repo).hiding("sqlite3")
    for _ in range(2):
        session = ran(feature(repo.session()), ("rtk bun run test", NO_BUN), "bun run test")
        for _ in range(5):
            session.reply("The export streams. " * 800)
        repo.hook("SessionEnd", session, env=env)
        repo.hook("Stop", session, env=env)
    without = [repo.cli(command, "--json", env=env) for command in ("resume", "how")]
    assert (len(repo.turns()), (repo.cache / "index.sqlite").exists()) == (2, False)
    assert FEATURE in without[0] and NO_BUN in without[1]
    shutil.rmtree(repo.cache)
    assert [repo.cli(command, "--json") for command in ("resume", "how")] == without


def test_only_sqlite_opens_the_index_so_its_lock_holds(repo):
    repo.hook("SessionEnd", feature(repo.session()))
    path = repo.cache / "index.sqlite"
    write = f"import sqlite3; sqlite3.connect({str(path)!r}, timeout=0).execute('BEGIN EXCLUSIVE')"
    with closing(sqlite3.connect(path)) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM state").fetchall()
        assert Memory(repo).found("invoices")
        assert "locked" in repo.run("python", "-c", write).stderr


def test_searches_at_once_through_the_page_agree(repo):
    finished_work(repo, 6)
    with Served(repo) as page, ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(lambda _: page.get("search?q=tidy"), range(8)))
    assert answers == answers[:1] * 8 and len(answers[0]["results"]) == 6


def answers(box):
    asked = [["resume", "--json"], ["how", "--json"], ["show"], ["search", "--json", "--file", "src"]]
    asked += [["search", "--json", f"{subject} totals"] for subject in SUBJECTS[::3]]
    with as_user_of(box):
        return [run_captured(words, str(box.project)) for words in asked]


@pytest.mark.parametrize("seed", range(3))
def test_after_any_turns_forgets_and_syncs_it_answers_as_a_fresh_one_does(repo, monkeypatch, seed):
    monkeypatch.setattr(catalog, "_SCANNED_BYTES", 1500)  # so that some blocks are listed, and some are not
    chance, team = random.Random(seed), Team(backdate(repo))
    boxes, talks, words = [team.clone("desk", "ann"), team.clone("laptop", "ann"), team.clone("ben")], [], []

    def turn(box, number):
        subject, own = chance.choice(SUBJECTS), [talk for talk in talks if talk.cwd == box.project]
        if not own or chance.random() < 0.6:
            branch = chance.choice(["main", f"fix/{subject}"])
            talks.append(box.session(start=ago(days=9, hours=-number), branch=branch))
            own = talks[-1:]
        words.append(f"zq{number}x")
        talk = chance.choice(own).prompt(f"Mend the {subject} totals for {words[-1]}").edit(f"src/{subject}.py")
        ran(talk, *chance.sample([("rtk bun run test", NO_BUN), "bun run test", "make lint"], 2))
        with as_user_of(box):
            Memory(box).record(talk.reply(f"The {subject} is mended.\n\nNext steps:\n- Check the {words[-1]} totals"))

    for number in range(30):
        box = chance.choice(boxes)
        step = chance.choices(["turn", "forget", "sync", "ask", "edit"], [10, 2, 3, 4, 1])[0] if words else "turn"
        if step == "turn":
            turn(box, number)
        elif step == "ask":
            answers(box)
        elif step == "edit" and "totals" in box.history:
            Memory(box).edit_history("totals", "sums")
        elif step != "edit":
            command = ["sync"] if step == "sync" else ["forget", "--matching", chance.choice(words)]
            with as_user_of(box):
                assert "recall: " not in run_captured([*command, "--yes"], str(box.project))
    for box in filter(lambda box: box.store.exists(), boxes):
        kept_up = answers(box)
        shutil.rmtree(box.cache)
        assert answers(box) == kept_up
    assert any("zq" in answer for box in boxes for answer in answers(box))
