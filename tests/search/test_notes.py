import time

from recall.notes import caches
from recall.notes.listing import notes_stamp
from recall.store import cache
from tests.search.memory import Memory


def write_note(folder, name, text):
    (folder / "notes").mkdir(parents=True, exist_ok=True)
    (folder / "notes" / f"{name}.md").write_text(text, encoding="utf-8")


def test_a_note_goes_ahead_of_the_history_unless_it_barely_matches(memory):
    memory.say("talk", "Upload retries, upload retries: the backoff for upload retries")
    write_note(memory.box.store, "limit", "Retries stop after three attempts.")
    assert memory.found("what did we decide about retries?") == ["limit", "talk"]
    assert memory.found("backoff for upload retries") == ["talk", "limit"]
    assert memory.found("🎉 the/for") == ["talk"]
    assert memory.found("retries", branch="main") == ["talk"]
    assert "Retries stop after three attempts." in memory.box.cli("read", "limit")


def test_a_superseded_note_is_marked_and_does_not_lead(memory):
    memory.say("talk", "Retries, retries and retries")
    write_note(memory.box.store, "old", "---\nstatus: superseded\n---\nRetries go on for ever.")
    assert [(hit.kind, hit.title[:12]) for hit in memory.hits("retries")][1] == ("note", "(superseded)")


def test_tags_paths_and_hand_edits_are_searched(memory):
    write_note(memory.box.store, "money", "---\ntags: [billing]\npaths: [src/cart]\n---\nRound last.")
    assert memory.found("billing") == memory.found("", file="src/cart/total.py") == ["money"]
    write_note(memory.box.store, "money", "Truncate instead.")
    assert (memory.found("billing"), memory.found("truncate")) == ([], ["money"])


def test_a_user_wide_note_is_one_result_and_leaves_every_project_when_forgotten(memory):
    other = Memory(memory.box.at("other"))
    for each in (memory, other):
        each.box.stop(each.box.session().turn("Hello"))
    write_note(memory.box.user_folder, "tabs", "Prefer zanzibarquux.")
    assert [result["id"] for result in memory.results("--all", "zanzibarquux")] == ["tabs"]
    assert "searchable-notes.json" in other.box.files_holding("zanzibarquux")
    memory.box.cli("forget", "--yes", "tabs")
    assert memory.box.files_holding("zanzibarquux") + other.box.files_holding("zanzibarquux") == []


def test_a_lapsed_note_is_marked_once_its_time_comes(memory, monkeypatch):
    write_note(memory.box.store, "ask", "---\ntype: open\n---\nAsk about retries.")
    assert memory.hits("retries")[0].title == "Ask about retries."
    later = time.time() + 15 * 24 * 3600
    monkeypatch.setattr(time, "time", lambda: later)
    assert memory.hits("retries")[0].title == "(lapsed) Ask about retries."


def test_a_retired_note_keeps_its_place_from_page_to_page(memory):
    write_note(memory.box.store, "old", "---\nstatus: resolved\n---\nUpload retries back off.")
    write_note(memory.box.store, "new", "An upload is logged.")
    assert [memory.found("upload retries back off", limit=1, offset=at) for at in (0, 1)] == [["old"], ["new"]]


def test_a_notes_patterns_fit_the_same_files_as_at_an_edit(memory):
    write_note(memory.box.store, "sql", '---\npaths: ["**/*.sql", "app/*.ts"]\n---\nUpper case.')
    assert [bool(memory.found("", file=file)) for file in ("a.sql", "app/a.ts", "app/b/a.ts")] == [True, True, False]


def test_words_edited_out_or_deleted_by_hand_leave_every_cache(memory):
    write_note(memory.box.store, "edited", "Prefer zanzibarquux.")
    write_note(memory.box.store, "deleted", "Prefer timbuktuquux.")
    assert memory.box.injected() and memory.found("prefer")
    memory.box.cli("notes", "edit", "edited", "--text", "Prefer tabs.")
    assert memory.box.files_holding("zanzibarquux") == []

    assert memory.box.injected() and memory.found("prefer")
    (memory.box.store / "notes" / "deleted.md").unlink()
    memory.box.cli("forget", "--yes", "--matching", "timbuktuquux")
    assert memory.box.files_holding("timbuktuquux") == []


def test_a_note_that_is_forgotten_while_it_is_being_cached_is_not_put_back(memory):
    memory.say("talk", "Hello")
    write_note(memory.box.store, "tabs", "Prefer zanzibarquux.")

    def overtaken(project):
        memory.box.cli("forget", "--yes", "tabs")
        return float("inf"), ["Prefer zanzibarquux."]

    caches.cached(memory.project, cache.NOTES, notes_stamp(memory.project), overtaken)
    assert memory.box.files_holding("zanzibarquux") == []
