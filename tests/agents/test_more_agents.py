"""The sessions of pi, Gemini CLI and Copilot CLI, through the hook and `import`. tests/clients has the real ones."""

import json
import random

import pytest

from recall import agents
from tests.support.more_sessions import Copilot, Gemini, Pi, now
from tests.support.shop import SECRET

MEMORY = "<hook_context>&lt;recalled-memory&gt;\nOld news\n&lt;/recalled-memory&gt;</hook_context>"


@pytest.fixture(params=[Pi, Gemini, Copilot])
def session(request, sandbox):
    return request.param(sandbox)


def standing(box):
    return [(turn.entries[0].text, not turn.undone) for turn in box.turns()]


def work(session):
    session.prompt("Run the tests").shell("pytest", "1 failed in 0.1s", 1).shell("pytest -x", "2 passed in 0.1s", 0)
    return session.shell("pytest -k slow", "", None).reply("Two pass.").turn("Thanks", "Welcome.")


def test_a_file_that_is_read_at_any_length_gives_each_entry_once(sandbox, session):
    whole = work(session).path.read_bytes()
    for length in [*sorted(random.Random(1).sample(range(len(whole)), 6)), len(whole)]:
        session.path.write_bytes(whole[:length])
        assert session.stop() == {}

    assert "nothing new" in sandbox.cli("import")
    assert sandbox.said() == [
        ["Run the tests", "pytest", "pytest -x", "pytest -k slow", "Two pass."],
        ["Thanks", "Welcome."],
    ]
    first = sandbox.turns()[0]
    assert (first.agent, [entry.status for entry in first.entries[1:4]]) == (session.NAME, ["failed", "ok", ""])


def test_what_was_said_in_a_pause_or_shown_as_a_secret_is_in_no_file(sandbox, session):
    session.prompt("Show it").shell("cat .env", "DB_PASSWORD=tulip-Mango-4417", 0).reply("It is tulip-Mango-4417.")
    session.turn(f"Use {SECRET}").stop()
    sandbox.cli("pause")
    session.turn("HUSH about the merger").stop()
    sandbox.cli("unpause")
    session.turn("Go on").stop()
    sandbox.cli("import")

    assert len(sandbox.turns()) == 3
    assert [sandbox.files_holding(text) for text in ("HUSH", "tulip-Mango", SECRET)] == [[], [], []]


def test_a_programs_words_reasoning_and_cut_output_are_not_believed(sandbox, session):
    session.prompt("Fix it").call("mcp_files_save", {"path": "cart.py", "content": "x"})
    session.shell("pytest | cat", "3 passed in 0.1s\nOutput too large. The rest is in a file.", 0)
    session.reply("<think>Hmm.</think>Fixed.").turn("<timer-fired>Check again</timer-fired>").stop()

    asked, timed = sandbox.turns()
    assert [(entry.text, entry.status) for entry in asked.entries[1:]] == [
        ("cart.py", ""),
        ("pytest | cat", ""),
        ("Fixed.", ""),
    ]
    assert (timed.entries[0].kind, timed.scripted) == ("notice", True)


def test_copilot_learns_how_a_command_ended_that_it_left_running(sandbox):
    session = Copilot(sandbox).prompt("Test it").shell("pytest", "", None)
    session.call("read_bash", {"shellId": "0"}, "1 failed in 99s\n<shellId: 0 completed with exit code 1>").stop()
    assert [(entry.status, entry.detail) for entry in sandbox.turns()[0].entries[1:]] == [
        ("", ""),
        ("failed", "1 failed in 99s"),
    ]


def test_a_field_of_any_type_breaks_no_reader(session):
    rows = [json.loads(line) for line in work(session).path.read_text(encoding="utf-8").splitlines()]
    chance, reader = random.Random(2), agents.load_transcripts(session.NAME)

    def damaged(value):
        if chance.random() < 0.06:
            return chance.choice([None, 7, "", "text", [], [7], {}, [{}], True])
        if isinstance(value, dict):
            return {key: damaged(each) for key, each in value.items()}
        return [damaged(each) for each in value] if isinstance(value, list) else value

    for _ in range(300):
        session.path.write_text("".join(f"{json.dumps(damaged(row))}\n" for row in rows), encoding="utf-8")
        entries = [entry for raw in reader.read_turns(str(session.path)) for entry in raw.turn.entries]
        assert all(isinstance(field, str) for entry in entries for field in entry)


def test_doctor_tells_of_sessions_in_a_form_that_it_does_not_know(sandbox, session):
    sandbox.cli("install", f"--{session.NAME}")
    session.path.write_text('{"form": 9}\n')
    assert "its first line names no session" in sandbox.cli("doctor", status=1)


def test_pi_undoes_a_branch_and_takes_it_up_again(sandbox):
    session = Pi(sandbox).turn("One")
    fork = session.last
    left = session.turn("Two").last
    session.stop()
    session.last = fork
    session.turn("Three").stop()
    assert standing(sandbox) == [("One", True), ("Two", False), ("Three", True)]

    session.last = left
    session.turn("Four").stop()
    assert standing(sandbox) == [("One", True), ("Two", True), ("Three", False), ("Four", True)]


def test_pi_loses_no_turn_to_a_damaged_row_or_doubles_one_in_a_fork(sandbox):
    session = Pi(sandbox).turn("One")
    session.last = "a row that was lost"
    session.turn("Two").stop()
    fork = Pi(sandbox)
    fork.write(*map(json.loads, session.path.read_text(encoding="utf-8").splitlines()[1:])).last = session.last
    fork.turn("Three").stop()
    assert standing(sandbox) == [("One", True), ("Two", True), ("Three", True)]


def test_pi_keeps_neither_a_skills_text_nor_a_hidden_command_and_sees_a_scripts_calls(sandbox):
    session = Pi(sandbox).prompt('<skill name="tidy" location="/s/SKILL.md">\nLong text\n</skill>\n\nthe cart')
    calls = [{"name": "write", "arguments": {"path": name}, "status": name[:-3]} for name in ("ok.py", "error.py")]
    session.call("codemode", {}, nestedCalls={"calls": calls})
    session.message("bashExecution", "", command="make hush", exitCode=0, excludeFromContext=True)
    session.turn('<file name="notes.txt">\n<file name="a">x</file>\n</file>\nLong text\n</file>\nRead this').stop()
    assert sandbox.said() == [["/skill:tidy the cart", "ok.py"], ["@notes.txt Read this", "Done."]]


def test_gemini_records_only_what_was_typed(sandbox):
    pasted = "Why is <hook_context>x</hook_context> in my prompt?"
    session = Gemini(sandbox).prompt(MEMORY).prompt(f"{MEMORY}\n\nOne", MEMORY).reply("Done.")
    session.prompt(pasted, MEMORY, displayContent=[{"text": pasted}]).reply("A hook.")
    session.prompt("Please continue.", displayContent=[{"text": pasted}]).reply("That is all.")
    session.prompt("Review the diff, at length", displayContent=[{"text": "/review"}])
    session.prompt("User steering update:\n<user_input>\nBriefly\n</user_input>\nInternal instruction: plan.")
    result = "This produced the following result:\n```\nx\n```"
    session.prompt(f"I ran the following shell command:\n```sh\nmake\n```\n\n{result}")
    session.stop()
    assert sandbox.said() == [
        ["One", "Done."],
        [pasted, "A hook.", "", "That is all."],
        ["/review", "Briefly"],
        ["make"],
    ]


def test_gemini_doubles_nothing_in_a_compaction_and_rewinds_to_a_copy(sandbox):
    session = Gemini(sandbox).turn("One").turn("Two")
    session.stop()
    session.write({"$set": {"sessionId": session.session}})
    for text in ("A summary", "Two"):
        copy = session.prompt(text).last
        session.row("gemini", content=[{"text": "Got it."}])
    session.stop()  # as another session's hook might, before the client has finished
    session.write({"$patch": {"removeIds": ["the originals"]}}).turn("Three").stop()
    assert sandbox.said() == [["One", "Done."], ["Two", "Done."], ["Three", "Done."]]

    session.write({"$rewindTo": copy}).stop()
    assert standing(sandbox) == [("One", True), ("Two", False), ("Three", False)]


@pytest.mark.parametrize("status, is_undone", [("cancelled", True), ("success", False)])
def test_gemini_rewinds_a_turn_that_was_stopped_in_a_tool_but_not_a_request_that_failed(sandbox, status, is_undone):
    session = Gemini(sandbox).turn("One")
    prompt = session.prompt("Two").last
    call = {"id": "1", "name": "run_shell_command", "args": {"command": "sleep 40"}, "status": status}
    session.row("gemini", content="", toolCalls=[call])
    session.write({"$rewindTo": prompt}).stop()
    assert standing(sandbox) == [("One", True), ("Two", not is_undone)]


def test_copilot_takes_no_program_for_the_user_and_reads_an_older_versions_edits(sandbox):
    session = Copilot(sandbox).prompt("One").prompt("A skill's text", source="skill-pdf")
    session.prompt("Keep going", isAutopilotContinuation=True).prompt("Use tabs", delivery="steering")
    session.call("edit", {"path": "cart.py"}).call("view", {"path": "seen.py"})
    session.call("apply_patch", "*** Begin Patch\n*** Delete File: old.py\n*** End Patch").stop()
    assert [
        (entry.kind, entry.text, entry.status) for entry in sandbox.turns()[0].entries if entry.kind != "notice"
    ] == [
        ("prompt", "One", ""),
        ("aside", "Use tabs", ""),
        ("file", "cart.py", ""),
        ("file", "old.py", "deleted"),
    ]


@pytest.mark.parametrize(
    ("fields", "row"),
    [
        ({"timestamp": now()}, None),  # its rows are like Claude Code's
        ({}, {"type": "session_start", "id": "s", "title": "Another client's"}),
        ({"timestamp": now(), "transcript_path": ""}, None),
        ({"hook_event_name": None, "session_id": None, "sessionId": "s", "prompt": "HUSH"}, None),
    ],
)
def test_input_from_an_unknown_client_is_logged_and_not_read_as_anothers(sandbox, fields, row):
    sandbox.stop(sandbox.session().turn("Earlier work"))
    path = sandbox.session().turn("HUSH").path.rename(sandbox.home / "other.jsonl")
    if row:
        path.write_text(json.dumps(row))
    payload = {"hook_event_name": "SessionStart", "session_id": "s", "transcript_path": str(path), **fields}
    payload = {key: value for key, value in payload.items() if value is not None}

    done = sandbox.script("hook.py", stdin=json.dumps({**payload, "cwd": str(sandbox.project)}))

    assert (done.returncode, done.stdout, sandbox.files_holding("HUSH")) == (0, "", [])
    assert "A client that Recall does not know" in sandbox.cli("doctor", status=1)
    assert "does not know" in sandbox.hook("SessionStart")["systemMessage"]
