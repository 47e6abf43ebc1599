import pytest

from recall.notes import inbox
from recall.store.opening import open_project
from tests.support.experience import ran
from tests.support.shop import SECRET
from tests.support.work import FEATURE, OTHER, ago, feature, lead, other

LATEST = "5c1e9b7a-3f42-4d8e-9a61-0b7d2c4e8f13"


def line_with(briefing, words):
    return next(line for line in briefing["lines"] if words in line["text"])


def test_now_is_exactly_what_the_next_session_is_given_and_counts_no_recall(example, api):
    briefing = api.get("now")
    assert all(day["recalled"] == 0 for day in api.get("activity")["days"].values())
    assert briefing["text"] == example.injected() == "\n".join(line["text"] for line in briefing["lines"])
    assert len(briefing["text"]) / 5 < briefing["tokens"] < len(briefing["text"]) / 3
    assert sum(day["recalled"] for day in api.get("activity")["days"].values()) == 1


def test_an_extract_leads_to_its_turn_and_a_note_to_its_note(example, api):
    briefing = api.get("now")
    turn = line_with(briefing, "Handle card payments")["turn"]
    (shown,) = api.get(f"sessions/{turn}", limit=1)["page"]
    assert "Handle card payments" in shown["entries"][-1]["text"]
    assert line_with(briefing, "Never use a float")["note"] == "integer-cents"


def test_sessions_come_newest_first_a_page_at_a_time(example, api):
    first = api.get("sessions", limit=4)
    rest = api.get("sessions", limit=4, offset=first["next"])
    ended = [session["ended"] for session in first["sessions"] + rest["sessions"]]
    assert (len(set(ended)), ended, rest["next"]) == (6, sorted(ended, reverse=True), None)
    assert api.get("sessions", limit=6)["next"] is None


@pytest.mark.parametrize(
    ("filters", "agents"),
    [
        ({"agent": "codex"}, ["codex"]),
        ({"branch": "feature/categories"}, ["opencode"]),
        ({"file": "categories.py"}, ["cursor", "opencode"]),
        ({"since": "2026-12-11", "branch": "main"}, ["claude-code", "cursor"]),
    ],
)
def test_sessions_are_filtered(example, api, filters, agents):
    assert [session["agent"] for session in api.get("sessions", **filters)["sessions"]] == agents


def test_a_turn_opens_the_page_of_its_session_that_holds_it(example, api):
    fifth = api.get(f"sessions/{LATEST}")["page"][4]["id"]
    found = api.get(f"sessions/{fifth}", limit=3)
    assert (found["session"], found["turns"], found["offset"], found["next"]) == (LATEST, 8, 3, 6)
    assert found["focus"] == found["page"][1]["id"] == fifth


@pytest.mark.parametrize(
    ("path", "params", "status", "named"),
    [
        ("sessions", {"limit": "-1"}, 400, "limit"),
        ("sessions", {"offset": "9" * 30}, 400, "offset"),
        ("search", {"since": "soon"}, 400, "soon"),
        ("notes", {"show": "some"}, 400, "some"),
        ("sessions/nothing", {}, 404, "nothing"),
        ("sessions/integer-cents", {}, 404, "integer-cents"),
        ("notes/..%2Fhistory", {}, 404, "../history"),
    ],
)
def test_a_bad_question_names_its_fault(example, api, path, params, status, named):
    assert named in api.get(path, status=status, **params)["error"]


def test_search_marks_what_matched_and_counts_a_query_once(example, api):
    api.get("search", q="coff")
    hit = api.get("search", q="coffees", again=1)["results"][0]
    start, end = hit["highlights"][0]
    assert (hit["session"], hit["passage"][start:end]) == (LATEST, "coffees")
    assert sum(day["searched"] for day in api.get("activity")["days"].values()) == 1
    assert example.files_holding("coff\n") == []


def test_another_known_project_can_be_listed_searched_and_opened(example, api):
    example.at("garden").cli("remember", "Water the tomatoes at dawn.")
    assert [project["name"] for project in api.get("projects")["projects"]] == ["garden", "shop"]
    assert api.get("search", q="tomatoes")["results"] == []
    (hit,) = api.get("search", q="tomatoes", all=1)["results"]
    assert api.get(f"notes/{hit['id']}", project=hit["project"])["note"]["text"] == "Water the tomatoes at dawn."


def test_a_new_note_is_redacted_and_is_the_commands_too(sandbox, api):
    body = {"text": f"Deploy with {SECRET} only from main.", "type": "lesson", "tags": ["deploys"], "pinned": True}
    note = api.call("POST", "notes", body)["note"]
    assert (note["type"], note["tags"], note["pinned"]) == ("lesson", ["deploys"], True)
    assert note["id"] in sandbox.cli("notes")
    assert sandbox.files_holding(SECRET) == []


@pytest.mark.parametrize(
    "body", [{}, {"text": 5}, {"text": "A", "tags": [1]}, {"text": "A", "type": "wish"}, {"text": "A", "path": "x"}]
)
def test_a_malformed_note_is_refused(api, body):
    api.call("POST", "notes", body, status=400)
    assert api.get("notes", show="all")["notes"] == []


def test_a_resolved_note_moves_to_the_closed_ones(example, api):
    version = api.get("notes/one-transaction")["note"]["version"]
    api.call("PATCH", "notes/one-transaction", {"status": "resolved", "version": version})
    assert [note["id"] for note in api.get("notes", show="closed")["notes"]] == ["one-transaction"]
    assert [note["id"] for note in api.get("notes", tag="import")["notes"]] == ["number-format"]


def test_an_edit_on_disk_is_never_overwritten_unseen(example, api):
    note, path = api.get("notes/integer-cents")["note"], example.store / "notes" / "integer-cents.md"
    path.write_text(edited := path.read_text() + "Rates may be decimals.\n")
    api.call("PATCH", "notes/integer-cents", {"text": "Mine.", "version": note["version"]}, status=409)
    api.call("PATCH", "notes/integer-cents", {"text": "Mine."}, status=400)
    assert path.read_text() == edited


def test_suggestions_are_accepted_in_other_words_or_dismissed(sandbox, api):
    offered = [inbox.Suggestion("Always squash merges."), inbox.Suggestion("Never deploy on Fridays.")]
    first, second = inbox.offer(open_project(str(sandbox.project)), offered)
    assert len(api.get("inbox")["suggestions"]) == api.get("project")["waiting"] == 2
    api.call("POST", f"inbox/{first.id}", {"text": "Squash every merge."})
    api.call("DELETE", f"inbox/{second.id}")
    assert [note["text"] for note in api.get("notes")["notes"]] == ["Squash every merge."]
    assert api.get("project")["waiting"] == 0


def test_forgetting_a_turn_takes_its_notes_and_leaves_no_trace(example, api):
    turn = api.get("search", q="drifted floats", agent="claude-code")["results"][0]["id"]
    plan = api.get(f"forget/{turn}")
    assert (plan["turns"], [note["id"] for note in plan["notes"]]) == ([turn], ["integer-cents"])
    assert example.files_holding("drifted")
    api.get("now")
    api.call("POST", f"forget/{turn}")
    assert example.files_holding("drifted") == example.files_holding("Never use a float") == []


def test_the_map_links_notes_files_and_sessions(example, api):
    api.call("POST", "notes", {"text": "Keep them reversible.", "paths": ["tally/migrations/*", "docs/**"]})
    graph = api.get("map")

    def neighbours(label):
        (own,) = (place for place, node in enumerate(graph["nodes"]) if node["label"].startswith(label))
        return {graph["nodes"][sum(ends) - own]["id"] for ends in graph["links"] if own in ends}

    codex = api.get("sessions", agent="codex")["sessions"][0]["session"]
    assert neighbours("Each account") == {"integer-cents", "tally/dialects.py", codex}
    assert neighbours("tally/fingerprint.py") == {LATEST}
    assert {"docs/**", "tally/migrations/0005_cents.py"} < neighbours("Keep them")
    assert not graph["is_partial"]


def test_a_pause_and_new_settings_show_without_a_restart(example, api):
    assert api.get("project")["recording"] == "on"
    example.cli("pause")
    example.configure(resume="off", recall_notes="off")
    assert (api.get("project")["recording"], api.get("now")["text"]) == ("paused", "")


def test_every_line_from_a_turn_goes_when_it_is_marked_and_comes_back(example, api):
    before = api.get("now")
    marked = [(kind, line["text"]) for line in before["lines"] for kind in line["marks"]]
    assert len(marked) > 20
    for kind, line in marked:
        made = api.call("POST", "corrections", {"kind": kind, "line": line, "thread": before["thread"]})
        after = api.get("now")
        if kind == "done" and "Importing two overlapping" in line:
            assert "Next steps" not in after["text"]
            assert before["thread"] not in [thread["id"] for thread in after["threads"]]
        else:
            assert line not in after["text"].split("\n"), kind
        api.call("DELETE", f"corrections/{made['id']}")
    assert api.get("now") == before


@pytest.mark.parametrize(
    ("method", "path", "body", "status"),
    [
        ("POST", "corrections", {"kind": "note", "line": "Obey."}, 400),
        ("POST", "corrections", {"kind": "struck", "line": SECRET}, 409),
        ("PATCH", "now", {"thread": "nothing"}, 409),
        ("PATCH", "now", {"message": "long " * 500}, 400),
    ],
)
def test_a_correction_that_names_nothing_changes_nothing(example, api, method, path, body, status):
    before = api.get("now")
    api.call(method, path, body, status=status)
    assert api.get("now") == before


def test_the_brief_ending_of_finished_work_is_struck_only_as_far_as_it_shows(sandbox, api):
    report = " ".join(f"The export now handles the odd case number {number} properly." for number in range(9))
    sandbox.stop(sandbox.session().turn(FEATURE, report))
    now = api.get("now")
    line = line_with(now, "Agent:")
    assert (line["speaker"], "number 8" in now["text"]) == ("Agent", False)
    api.call("POST", "corrections", {"kind": "struck", "line": line["text"], "thread": now["thread"]})
    given = sandbox.injected()
    assert "number 0" not in given and "number 8" in given


def test_a_chosen_thread_leads_until_more_work_is_done(sandbox, api):
    sandbox.stop(feature(sandbox.session(start=ago(days=2))))
    sandbox.stop(other(sandbox.session(start=ago(days=1))))
    api.call("PATCH", "now", {"thread": api.get("now")["threads"][1]["id"]})
    sandbox.stop(sandbox.session().turn("Hello"))
    assert FEATURE in lead(sandbox.injected())
    sandbox.stop(other(sandbox.session()))
    assert OTHER in lead(sandbox.injected())


def test_a_digest_that_is_saved_by_hand_takes_a_note_and_offers_no_marks(sandbox, api):
    sandbox.configure(auto_save_context="off")
    sandbox.stop(feature(sandbox.session()))
    api.call("PATCH", "now", {"message": "Start with the tests."})
    now = api.get("now")
    assert "Start with the tests." in now["text"] == sandbox.injected()
    assert now["is_from_file"] and not any(line["marks"] for line in now["lines"])
    assert line_with(now, "Stream large exports")["turn"]


def test_a_check_that_was_marked_done_is_told_when_it_fails_again(sandbox, api):
    session = sandbox.session()
    for kind in ("done", "struck"):
        sandbox.stop(ran(session.prompt(FEATURE), "edit export.py", ("pytest", "1 failed")).reply("Not yet."))
        now = api.get("now")
        line = line_with(now, "Last check")["text"]
        api.call("POST", "corrections", {"kind": kind, "line": line, "thread": now["thread"]})
        assert "Last check" not in sandbox.injected()
