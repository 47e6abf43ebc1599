"""Subagents, rewinds, titles and the other things that concern a Claude Code session as a whole."""

from unittest.mock import Mock

import pytest

from recall.capture import titles
from recall.capture.live import catch_up
from recall.store.opening import open_project
from tests.support.transcripts import Transcript


def entries(sandbox, session):
    sandbox.stop(session)
    return [tuple(filter(None, entry)) for turn in sandbox.turns() for entry in turn.entries]


def undone(sandbox):
    return [turn.entries[0].text for turn in sandbox.turns() if turn.undone]


def subagent(session, name):
    own = Transcript(session.path.with_suffix("") / f"subagents/agent-{name}.jsonl", session.cwd)
    return own.prompt("The brief")


def notify(session, name, report):
    text = f"<task-notification>\n<task-id>{name}</task-id>\n<result>{report}</result>\n</task-notification>"
    return session.queue("enqueue", text).queue("dequeue").user(text, origin={"kind": "task-notification"})


def title(session, text):
    return session.write({"type": "ai-title", "aiTitle": text})


def recap(session, text):
    return session.chained("system", subtype="away_summary", content=f"{text} (disable recaps in /config)")


def test_a_subagents_changes_follow_the_check_and_its_report_is_not_the_reply(sandbox):
    session = sandbox.session().prompt("Add VAT").bash("pytest")
    subagent(session, "a1").bash("ls").edit("billing/levy.py").reply("Malta is missing.")
    session.tool("Agent", {"prompt": "The brief"}, "Malta is missing.", details={"agentId": "a1"})
    assert entries(sandbox, session)[1:] == [
        ("command", "pytest", "ok"),
        ("file", "billing/levy.py"),
        ("report", "Malta is missing."),
    ]
    assert "Malta" in sandbox.cli("search", "malta")


def test_a_background_subagent_that_is_given_more_to_do(sandbox):
    session = sandbox.session().prompt("Go")
    session.tool("Agent", {}, "Async agent launched", details={"agentId": "a1", "isAsync": True})
    own = subagent(session, "a1").edit("a.py").reply("First")
    sandbox.stop(notify(session, "a1", "First"))
    own.prompt("More").edit("b.py").edit("c.py").reply("Second")
    said = [entry[1] for entry in entries(sandbox, notify(session, "a1", "Second"))]
    assert said == ["Go", "a.py", "First", "b.py", "c.py", "Second"]


def test_a_subagents_rows_that_are_in_the_transcript_too_count_once(sandbox):
    session = sandbox.session().prompt("Go")
    for row in subagent(session, "a1").bash("git commit -qm One").rows:
        session.chained("progress", data={"type": "agent_progress", "agentId": "a1", "message": row})
    session.tool("Task", {}, "Done", details={"agentId": "a1"})
    assert entries(sandbox, session)[1:] == [("commit", "One"), ("report", "Done")]


def test_the_report_of_a_subagent_that_was_started_under_a_pause_stays_out(sandbox):
    session = sandbox.stop(sandbox.session().turn("One"))
    sandbox.cli("pause")
    sandbox.stop(session.turn("Look into Osprey"))
    sandbox.cli("unpause")
    sandbox.stop(notify(session.turn("Two"), "a1", "Osprey is fine"))
    assert sandbox.said() == [["One", "Done."], ["Two", "Done."]]


@pytest.mark.parametrize(
    "path",
    ["/private/tmp/claude-501/-shop/s/scratchpad/pr.md", "/home/dev/.claude/projects/-shop/memory/MEMORY.md"],
)
def test_the_clients_own_files_are_not_the_work(sandbox, path):
    session = sandbox.stop(sandbox.session().prompt("Go").tool("Write", {"file_path": path}))
    sandbox.stop(session.edit("memory/scratchpad/a.py").bash(f"echo 1 > {path}"))
    assert [entry[1] for entry in entries(sandbox, session.reply("Done.")) if entry[0] != "command"] == [
        "Go",
        "memory/scratchpad/a.py",
        "Done.",
    ]


@pytest.mark.parametrize(("back", "gone"), [(1, ["Three"]), (2, ["Two", "Three"]), (3, ["One", "Two", "Three"])])
@pytest.mark.parametrize("way", ["live", "import", "import twice"])
def test_rewound_turns_stay_and_are_marked(sandbox, back, gone, way):
    session = sandbox.session(start="2026-08-03T09:00:00")
    for prompt in ("One", "Two", "Three"):
        session.turn(prompt)
        if way == "live":
            sandbox.stop(session)
    if way == "import twice":
        sandbox.cli("import")
    before = sandbox.history
    session.rewind(back).turn("Four")
    sandbox.stop(session) if way == "live" else sandbox.cli("import")
    sandbox.stop(session.turn("Five"))
    assert undone(sandbox) == gone
    assert sandbox.history.startswith(before)
    assert [len(said) for said in sandbox.said()] == [2] * 5


def test_parallel_calls_a_compaction_and_a_missing_row_are_no_rewind(sandbox):
    session = sandbox.session().turn("One").prompt("Two").edit("a.py")
    early = session.rows[-2]["uuid"]
    sandbox.stop(session.edit("b.py").reply("Done.", parentUuid=early).turn("Three"))
    kept = session.rows[-1]["uuid"]
    session.chained("system", subtype="compact_boundary", parentUuid=None).reply("Going on.")
    sandbox.stop(session.prompt("Four", parentUuid=kept).prompt("Five", parentUuid="lost"))
    assert undone(sandbox) == []


def test_a_rewind_far_back_in_a_large_transcript(sandbox):
    session = sandbox.stop(sandbox.session().turn("One").turn("Two").tool("Read", {}, "x" * 2_000_000).reply("Read."))
    sandbox.stop(session.turn("Three"))
    sandbox.stop(session.rewind(2).turn("Four"))
    assert undone(sandbox) == ["Two", "Three"]


def test_rows_that_name_no_parents_are_no_rewind(sandbox):
    session = sandbox.session()
    for prompt in ("One", "Two"):
        sandbox.stop(session.prompt(prompt, parentUuid=None).reply("Done.", parentUuid=None))
    assert undone(sandbox) == []


def test_a_context_that_is_cleared_to_carry_out_a_plan_is_no_rewind(sandbox):
    session = sandbox.stop(sandbox.session().turn("Plan it"))
    sandbox.stop(session.prompt("Implement the following plan:\n\n1. Add VAT", parentUuid=None))
    assert undone(sandbox) == []


def test_a_rewind_in_a_fork_leaves_the_original_alone(sandbox):
    original = sandbox.stop(sandbox.session().turn("One").turn("Two"))
    fork = sandbox.session().write({"type": "custom-title", "customTitle": "Fork"}, *original.rows)
    sandbox.stop(fork.rewind().turn("Other"))
    assert undone(sandbox) == []
    assert sandbox.said() == [["One", "Done."], ["Two", "Done."], ["Other", "Done."]]


def test_a_session_that_goes_on_in_two_terminals_has_nothing_undone(sandbox):
    session = sandbox.stop(sandbox.session().turn("One").turn("Left"))
    left = session.rows[-1]["uuid"]
    sandbox.stop(session.rewind().turn("Right"))
    sandbox.stop(session.prompt("Left again", parentUuid=left))
    assert undone(sandbox) == []


def test_titles_and_recaps_are_recorded_once(sandbox):
    session = title(sandbox.session(), "Rounding").turn("One")
    sandbox.stop(title(session, "Rounding"))
    sandbox.stop(title(recap(session, "Nearly there.").turn("Two"), "Rounding"))
    sandbox.stop(session.write({"type": "custom-title", "customTitle": "pelican-release"}))
    sandbox.cli("import")
    assert [entry for entry in entries(sandbox, session) if entry[0] != "reply"] == [
        ("prompt", "One"),
        ("title", "Rounding"),
        ("recap", "Nearly there."),
        ("prompt", "Two"),
        ("title", "pelican-release", "renamed"),
    ]


def test_many_titled_turns_in_one_capture_record_each_change_and_look_up_the_session_once(sandbox, monkeypatch):
    session = title(sandbox.session().turn("One"), "Rounding")
    sandbox.stop(session)
    for number, name in enumerate(["Rounding", "VAT", "VAT", "Rounding", "Rounding"]):
        title(session.turn(f"Turn {number}"), name)
    look_up = Mock(wraps=titles.titled_turns)
    monkeypatch.setattr(titles, "titled_turns", look_up)
    catch_up(open_project(str(session.cwd)))
    assert look_up.call_count == 1
    assert [entry[1] for entry in entries(sandbox, session) if entry[0] == "title"] == ["Rounding", "VAT", "Rounding"]


@pytest.mark.parametrize("how", ["private", "paused", "forgotten"])
def test_no_title_or_recap_is_kept_once_anything_was_withheld(sandbox, how):
    session = sandbox.stop(sandbox.session().turn("One"))
    if how == "paused":
        sandbox.cli("pause")
    sandbox.stop(session.turn("Call it <private>Osprey</private>" if how == "private" else "Call it Osprey"))
    if how == "paused":
        sandbox.cli("unpause")
    sandbox.stop(session.turn("Two").turn("Three"))
    if how == "forgotten":
        sandbox.cli("forget", "--yes", "--matching", "osprey")
    sandbox.stop(recap(title(session.turn("Four"), "Naming Osprey"), "It is Osprey."))
    sandbox.cli("import")
    assert sandbox.said()[-1] == ["Four", "Done."]
    assert sandbox.files_holding("Osprey") == []


def test_a_prompt_from_a_channel_is_the_users(sandbox):
    text = '<channel source="telegram" user="dev">\nNever deploy on Fridays.\n</channel>'
    session = sandbox.session().turn("One").prompt(text, isMeta=True, origin={"kind": "channel"}).reply("Noted.")
    assert entries(sandbox, session)[2:] == [("prompt", "Never deploy on Fridays."), ("reply", "Noted.")]


@pytest.mark.parametrize(
    ("fields", "scripted"),
    [
        ({"entrypoint": "sdk-py"}, True),
        ({"entrypoint": "sdk-ts"}, True),
        ({"teamName": "shop", "agentName": "tester"}, True),
        ({"teamName": "shop"}, False),
        ({"entrypoint": "claude-vscode"}, False),
    ],
)
def test_a_session_that_a_program_drives_is_scripted(sandbox, fields, scripted):
    sandbox.stop(sandbox.session().prompt("Go", **fields))
    assert sandbox.turns()[0].scripted is scripted


def test_the_launch_folder_stays_when_the_shell_moves(repo):
    inner = repo.at(repo.project / "packages/cart")
    session = inner.stop(inner.session().turn("One"))
    session.cwd = repo.project
    inner.stop(session.turn("Two"))
    repo.stop(repo.session().turn("Three"))
    assert [turn.folder for turn in repo.turns()] == ["packages/cart", "packages/cart", ""]


def test_an_answer_holds_what_the_chosen_option_said(sandbox):
    options = [{"label": "A", "description": "One table"}, {"label": "B", "description": "A table each"}]
    asked = {"questions": [{"question": "Which?", "options": options}]}
    session = sandbox.session().prompt("Go").tool("AskUserQuestion", asked, details={"answers": {"Which?": "B"}})
    assert entries(sandbox, session)[1] == ("answer", "B: A table each", "Which?")


def test_import_finds_a_project_folder_that_the_user_named(sandbox):
    Transcript(sandbox.home / ".claude/projects/work/s1.jsonl", sandbox.project).turn("Ours")
    Transcript(sandbox.home / ".claude/projects/work/s2.jsonl", sandbox.home).turn("Another's")
    sandbox.cli("import")
    assert sandbox.said() == [["Ours", "Done."]]


def test_lists_and_search_use_the_title_and_show_what_was_undone(sandbox):
    session = title(sandbox.session(), "Faster prices").turn("Speed up the lookup").turn("Use Redis")
    sandbox.stop(session.rewind().turn("Use a cache"))
    assert "Faster prices" in sandbox.cli("log")
    sandbox.stop(session.write({"type": "custom-title", "customTitle": "pelican-release"}))
    assert sandbox.cli("search", "pelican").startswith("pelican-release\n")
    assert "undone" in sandbox.cli("search", "redis")
    assert "undone" not in sandbox.cli("search", "cache")
    assert sandbox.cli("log").count("(undone)") == sandbox.cli("read", session.session).count("undone by") == 1
    assert "Redis" not in sandbox.injected()


@pytest.mark.parametrize("what", ["a turn", "words of the title"])
def test_forget_removes_titles_and_recaps_and_no_other_turn(repo, what):
    session = repo.stop(recap(title(repo.session(), "Naming Osprey").turn("One"), "Osprey it is.").turn("Two"))
    assert "Osprey" in repo.cli("search", "osprey")
    repo.cli("forget", "--yes", *([repo.turns()[1].id] if what == "a turn" else ["--matching", "osprey"]))
    repo.stop(title(session.turn("Three"), "Naming Osprey"))
    repo.cli("import")
    assert [said[0] for said in repo.said()] == (["One", "Three"] if what == "a turn" else ["One", "Two", "Three"])
    assert repo.files_holding("Osprey") == []
