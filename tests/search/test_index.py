import os
import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor

import pytest

from recall.search.engine import search
from recall.search.index import indexing
from recall.search.index.indexing import purge
from recall.search.index.query import Filters
from recall.search.sessions import list_documents, list_sessions, turns_by_day
from recall.store import database
from recall.upkeep import forget, forget_plan


def fill(memory):
    first = memory.box.session("first", start="2026-01-31T23:59:50", branch="cart")
    memory.record(first.prompt("Round the totals, since tax needs it").edit("src/cart.py").reply("Totals round up."))
    memory.say("second", "Explain the totals page", start="2026-02-03T10:00:00")
    third = memory.box.session("third", start="2026-02-04T10:00:00").prompt("Speed up search").edit("src/find.py")
    memory.record(third.turn("Now the docs").edit("docs/cart.py.md"))


def indexed(monkeypatch):
    """The sessions that are indexed from now on."""
    sessions, original = [], indexing.document_of
    monkeypatch.setattr(indexing, "document_of", lambda turns: sessions.append(turns[0].session) or original(turns))
    return sessions


def test_recording_builds_no_index_and_a_search_makes_no_store(memory):
    assert memory.results("anything") == []
    assert not memory.box.store.exists()
    memory.box.stop(memory.box.session().turn("Add a coupon"))
    assert not memory.index.exists()
    assert len(memory.results("coupon")) == 1
    assert os.name == "nt" or memory.index.stat().st_mode & 0o077 == 0


def test_only_the_sessions_that_grew_or_changed_are_indexed_again(memory, monkeypatch):
    fill(memory)
    talk = memory.say("growing", "Add a coupon")
    assert memory.found("voucher") == []
    sessions = indexed(monkeypatch)
    memory.record(talk.turn("Call it a voucher"))
    assert memory.found("voucher") == memory.found("coupon") == ["growing"]
    memory.edit_history("Explain the totals", "Describe the pangolin")
    assert memory.found("pangolin") == ["second"]
    assert memory.found("totals") == ["first"]
    assert sessions == ["growing", "second"]


def test_a_pulled_history_brings_its_sessions_and_a_deleted_one_takes_them(memory):
    fill(memory)
    assert memory.found("wombat") == []
    other = memory.box.at("other")
    other.stop(other.session("theirs").turn("Feed the wombat"))
    (memory.box.store / "history.md").write_bytes((other.history + memory.box.history).encode())
    assert memory.found("wombat") == ["theirs"]
    (memory.box.store / "history.md").unlink()
    assert memory.found("wombat totals") == []
    assert memory.box.files_holding("wombat") == ["history.md"]  # set aside, and no longer in the index


def test_half_a_character_or_a_nul_in_a_pulled_history_hides_nothing(memory):
    fill(memory)
    memory.edit_history("Explain the", "Explain &#55296; &#0; the")
    memory.edit_history('"branch":"cart"', '"branch":"\\ud800"')
    assert sorted(memory.found("totals")) == ["first", "second"]
    assert memory.found("page") == ["second"]


def test_forgotten_text_leaves_the_index_at_once(memory):
    fill(memory)
    talk = memory.say("kept", "The zanzibarquux plan " * 200)
    memory.found("totals")
    memory.record(talk.turn("Carry on with coupons"))
    (hit,) = memory.hits("zanzibarquux")
    assert "index.sqlite" in memory.box.files_holding("anzibarquux")
    memory.box.cli("forget", "--yes", hit.id)
    assert memory.box.files_holding("anzibarquux") == []
    assert memory.found("coupons") == ["kept"]


def test_forgetting_indexes_only_the_session_that_lost_a_turn(memory, monkeypatch):
    fill(memory)
    memory.found("totals")
    memory.say("later", "Feed the wombat", start="2026-02-05T10:00:00")
    sessions = indexed(monkeypatch)
    for text in ("now the docs", "explain the"):
        forget.carry_out(memory.project, forget_plan.for_text(memory.project, text))
    assert sessions == ["third"]
    assert memory.box.files_holding("Now the docs") == memory.box.files_holding("Explain the") == []
    assert memory.found("docs") == []
    assert [memory.found(word) for word in ("totals", "speed", "wombat")] == [["first"], ["third"], ["later"]]
    assert turns_by_day(memory.project) == {"2026-01-31": 1, "2026-02-04": 1, "2026-02-05": 1}


def test_forgetting_also_purges_what_was_deleted_by_hand_before(memory):
    fill(memory)
    memory.found("totals")
    memory.edit_history("Explain the", "Describe the")
    memory.box.cli("forget", "--yes", "--matching", "now the docs")
    assert memory.box.files_holding("Now the docs") == memory.box.files_holding("Explain the") == []


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: b"no database",
        lambda data: data[: len(data) // 2],
        lambda data: data[:4096] + b"\xff" * (len(data) - 4096),
    ],
)
def test_a_damaged_index_is_made_anew(memory, damage):
    fill(memory)
    before = memory.hits("totals")
    memory.index.write_bytes(damage(memory.index.read_bytes()))
    assert memory.hits("totals") == before


@pytest.mark.parametrize(
    "sql", ["DELETE FROM contents", "UPDATE contents SET document = '['", "DROP TABLE vectors", "DELETE FROM state"]
)
def test_an_index_that_makes_no_sense_is_made_anew(memory, sql):
    fill(memory)
    before = memory.hits("totals")
    connection = sqlite3.connect(memory.index, isolation_level=None)
    connection.execute(sql)
    connection.close()
    assert memory.hits("totals") == before


def test_an_index_from_another_copy_of_the_store_is_not_trusted(memory, monkeypatch):
    fill(memory)
    memory.found("totals")
    clone = memory.box.at("clone")
    shutil.copytree(memory.box.store, clone.store)
    sessions = indexed(monkeypatch)
    assert len(search([memory.project._replace(root=str(clone.project), store=str(clone.store))], "totals")) == 2
    assert sessions == ["third", "second", "first"]


def test_an_interrupted_indexing_reports_progress_and_goes_on_where_it_stopped(memory, monkeypatch):
    fill(memory)
    monkeypatch.setattr(indexing, "_STEP_SECONDS", -1)
    sessions, reports = indexed(monkeypatch), []

    def interrupt(done, total):
        reports.append((done, total))
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        search([memory.project], "totals", progress=interrupt)
    assert (reports, sessions) == ([(1, 3)], ["third"])
    assert memory.found("speed") == ["third"]
    assert sessions == ["third", "second", "first"]


def test_purging_reports_progress(memory, monkeypatch):
    fill(memory)
    memory.found("totals")
    memory.edit_history("totals", "sums")
    monkeypatch.setattr(indexing, "_STEP_SECONDS", -1)
    reports = []
    purge(memory.project, lambda done, total: reports.append((done, total)))
    assert reports == [(1, 2)]


def test_several_first_searches_at_once_agree(memory):
    fill(memory)
    with ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(memory.results, ["totals"] * 4))
    assert answers == [memory.results("totals")] * 4
    assert len(answers[0]) == 2


def test_filters_narrow_a_search_and_a_list(memory):
    fill(memory)
    assert memory.found("totals", branch="cart") == memory.found("totals", file="cart.py") == ["first"]
    assert memory.found("totals", since="2026-02-02") == ["second"]
    assert memory.found("totals", agent="codex") == memory.found("", file="art.py") == []
    assert memory.found("", file="src/") == ["third", "first"]
    assert memory.found("", file=str(memory.box.project / "src" / "find.py")) == ["third"]
    (summary,) = list_sessions(memory.project, limit=1)
    assert (summary.session, summary.turns, summary.files) == ("third", 2, ("docs/cart.py.md", "src/find.py"))
    assert [each.session for each in list_sessions(memory.project, limit=5, offset=1)] == ["second", "first"]
    assert turns_by_day(memory.project) == {"2026-01-31": 1, "2026-02-03": 1, "2026-02-04": 2}


def test_without_fts5_every_answer_is_the_same(memory, monkeypatch):
    fill(memory)

    def answers():
        project, filters = memory.project, (Filters(), Filters(branch="cart"), Filters(file="src", since="2026-02"))
        outcomes = [list_documents(project, Filters(branch=name), limit=5, offset=0) for name in ("", "car")]
        assert [each.summary.session for each in outcomes[1]] == ["first"]
        queries = ("totals tax", '"round up"', "spee", "")
        hits = [search([project], query, each) for query in queries for each in filters]
        return (
            hits,
            outcomes,
            list_sessions(project, limit=2, offset=1),
            turns_by_day(project),
        )

    with_index = answers()
    memory.index.unlink()
    monkeypatch.setattr(indexing, "_WORDS", indexing._WORDS.replace("fts5", "left_out"))
    assert answers() == with_index
    assert database.use(memory.project, lambda index: index.execute("SELECT * FROM documents").fetchall()) == []


def test_without_sqlite3_search_works_and_doctor_says_why_it_is_slow(memory):
    fill(memory)
    env = memory.hiding("sqlite3")
    assert memory.results("totals", env=env) == memory.results("totals")
    assert "no sqlite3 module" in memory.box.script("cli.py", "doctor", env=env).stdout
    memory.box.cli("forget", "--yes", "--matching", "tax needs", env=env)
    assert memory.box.files_holding("tax needs") == []


def test_a_passage_from_before_todays_redaction_hides_what_an_earlier_turn_named(memory):
    secret = "kw8Zr2mQx7Lp"
    memory.box.configure(redact=False)
    session = memory.box.session().turn(f"Set DB_PASSWORD={secret}").turn(f"The replica refuses {secret} too")
    memory.record(session)
    memory.box.configure(redact=True)
    (hit,) = memory.hits("replica refuses")
    assert "The replica refuses" in hit.passage and secret not in hit.passage
