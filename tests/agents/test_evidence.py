"""A preview, cut output or a start in the background proves no pass, and an unknown tool may change a file."""

import pytest

from recall.agents.outcome import command_entries
from recall.agents.unknown_tools import written_by
from tests.support import cursor_data
from tests.support.misread import of_kind, record
from tests.support.opencode_data import Session, Session2, tool, tool2
from tests.support.rollouts import Rollout

ways = pytest.mark.parametrize("way", ["hook", "import"])
PIPED = "cargo test --no-fail-fast 2>&1 | cat"
PASSED = "test result: ok. 4 passed; 0 failed"
FAILURE = ("make test", "failed", "Ran in the background; exit code 2")


def status(command, output, failed=False):
    return command_entries(command, output, failed)[0].status


@ways
def test_a_preview_is_no_pass(repo, way):
    assert of_kind(record(repo, "long-output", way), "command") == [
        ("cargo test --no-fail-fast 2>&1 | grep -v warning",)
    ]


@pytest.mark.parametrize(
    "mark",
    [
        "... [20012 characters truncated] ...",
        "... [40 lines truncated] ...",
        "... command output truncated for persistence ...",
        "Warning: truncated output (original token count: 672224)",
        "42…252152 tokens truncated…43",
        "... 1640319 bytes omitted ...",
        "...output truncated...",
        "[showing lines 38001-40000 of 40000; full output saved to /tmp/a.out]",
    ],
)
def test_cut_output_proves_a_failure_but_only_an_exit_status_proves_a_pass(mark):
    assert status(PIPED, PASSED) == "ok"
    assert status(PIPED, f"{mark}\n{PASSED}") == status(PIPED, f"{PASSED}\n{mark}") == ""
    assert status(PIPED, f"{mark}\ntest result: FAILED. 2 failed") == "failed"
    assert status("cargo test", f"{mark}\n{PASSED}") == "ok"


def test_a_failure_far_above_the_last_lines_is_no_pass_either():
    passing = "test totals::case ... ok\n" * 500 + PASSED
    assert status(PIPED, passing) == "ok"
    assert status(PIPED, f"test result: FAILED. 2 failed\n{passing}") == ""


@pytest.mark.parametrize(
    ("command", "output", "outcome"),
    [
        ("docker compose exec -d web pytest", "", ""),
        ("docker run -itd img pytest -q", "abc", ""),
        ("podman exec --detach web go test ./...", "", ""),
        ("docker exec web sh -c 'pytest &'", "", ""),
        ("setsid -f pytest -q", "", ""),
        ("tmux new -d 'pytest -q'", "", ""),
        ('bash -c "pytest -q &"', "", ""),
        ("(pytest -q) &", "", ""),
        ("(pytest -q &) && echo started", "started", ""),
        ("nohup pytest -q >log 2>&1 & echo $?", "0", ""),
        ("pytest -q & echo $?", "0", ""),
        ("go test ./... & sleep 1", "ok  a 1s", ""),
        ("pytest -q & wait", "3 passed in 1s", "ok"),
        ("docker compose -f dev.yml exec web pytest -d", "", "ok"),
        ("docker run -d postgres && pytest", "", "ok"),
        ("go test ./... | tail -3", "ok  a 1s\nok  b 1s\nok  c 1s", ""),
        ("make test | tail -n 2", "ok  a 1s\nok  b 1s", ""),
        ("go test ./... > t100.log; tail -1 t100.log", "ok  a 1s", ""),
        ("go test ./... | head -c 30", "ok  a 1s", ""),
        ("go test ./... | tail -n +30", "ok  a 1s", ""),
        ("cargo test --no-fail-fast | tail -2", PASSED, ""),
        ("pre-commit run -a | tail -1", "mypy.....Passed", ""),
        ("go test ./... | tail -3", "ok  a 1s\nok  b 1s\n", "ok"),
        ("go test ./... | tail -9; git log | head -1", "ok  a 1s\ncommit abc", "ok"),
        ("go test -v ./cart | tail -2", "PASS\nok  cart 1s", "ok"),
        ("cargo test | tail -20", f"running 4 tests\n{PASSED}", "ok"),
        ("npx jest | tail -2", "PASS a.test.js\nTests: 4 passed, 4 total", "ok"),
    ],
)
def test_a_run_that_is_only_started_or_shown_in_part_is_no_pass(command, output, outcome):
    assert status(command, output) == outcome


def test_a_clients_flag_says_as_much(repo):
    session = (
        repo.session().prompt("Go").tool("Bash", {"command": PIPED}, PASSED, details={"persistedOutputPath": "/a"})
    )
    session.tool("Bash", {"command": "cargo test"}, PASSED, details={"interrupted": True})
    session.tool("Bash", {"command": "cargo test"}, PASSED, details={"backgroundTaskId": "b1"})
    Session(repo.project).turn("Go").step(tool("bash", {"command": PIPED}, PASSED, exit=0, truncated=True)).store(
        repo.home
    )
    cut = tool2("shell", {"command": PIPED}, PASSED, exit=0, truncated=True)
    Session2(repo.project).turn("Go").add("assistant", content=[cut]).store(repo.home)
    started = cursor_data.called("run_terminal_cmd", {"command": "cargo test", "is_background": True}, {"exitCode": 0})
    cursor_data.store_chat(repo.home, repo.project, "c1", cursor_data.asked("Go"), started)
    repo.cli("import")
    assert sorted(of_kind(repo, "command")) == [("cargo test",)] * 3 + [(PIPED,)] * 3


def in_background(session):
    arguments = {"command": "make test", "run_in_background": True}
    return session.prompt("Go").tool("Bash", arguments, "Command running in background with ID: b1")


def notify(session, state="failed", summary="failed with exit code 2"):
    notice = (
        f"<task-notification>\n<task-id>b1</task-id>\n<status>{state}</status>\n"
        f'<summary>Background command "Test" {summary}</summary>\n</task-notification>'
    )
    return session.queue("enqueue", notice).queue("dequeue").user(notice, origin={"kind": "task-notification"})


@ways
def test_a_background_command_that_fails(repo, way):
    assert of_kind(record(repo, "background", way), "command") == [("make test",), FAILURE]
    assert "`make test` failed" in repo.injected()


def test_it_may_fail_in_a_later_turn(sandbox):
    session = sandbox.stop(in_background(sandbox.session()).turn("Meanwhile"))
    sandbox.stop(notify(session))
    assert of_kind(sandbox, "command") == [("make test",), FAILURE]


def test_or_be_asked_for_its_output_first(sandbox):
    output = "<status>completed</status>\n\n<exit_code>2</exit_code>\n\n<output>exit code 0</output>"
    sandbox.stop(notify(in_background(sandbox.session()).tool("TaskOutput", {"task_id": "b1"}, output)))
    assert of_kind(sandbox, "command") == [("make test",), FAILURE]


@pytest.mark.parametrize(
    "end",
    [("completed", "completed (exit code 0)"), ("killed", "was stopped"), ("failed", "failed with exit code 143")],
)
def test_a_status_of_0_or_a_stop_proves_nothing(sandbox, end):
    sandbox.stop(notify(in_background(sandbox.session()), *end))
    assert of_kind(sandbox, "command") == [("make test",)]


def test_a_late_failure_does_not_overrule_a_later_run(sandbox):
    sandbox.stop(notify(in_background(sandbox.session()).bash("make test")))
    assert of_kind(sandbox, "command") == [("make test",), ("make test", "ok")]


@pytest.mark.parametrize("how", ["paused", "forgotten"])
def test_a_late_failure_does_not_bring_its_command_back(sandbox, how):
    session = sandbox.stop(sandbox.session().turn("One"))
    if how == "paused":
        sandbox.cli("pause")
    sandbox.stop(in_background(session).reply("Started."))
    sandbox.cli(*(["unpause"] if how == "paused" else ["forget", "--yes", "--matching", "make test"]))
    sandbox.stop(notify(session.turn("Two")))
    sandbox.cli("import")
    assert sandbox.said() == [["One", "Done."], ["Two", "Done."]]


@pytest.mark.parametrize("code", [0, 2])
def test_a_background_command_in_opencode_2(repo, code):
    started = tool2("shell", {"command": "make test"})
    started["state"]["metadata"] = {"status": "running"}
    session = Session2(repo.project).turn("Go").add("assistant", content=[started])
    ended = {"source": "shell", "jobID": "j1", "state": "completed", "exit": code}
    session.add("synthetic", text="<shell></shell>", description="make test", metadata=ended).store(repo.home)
    repo.cli("import")
    assert of_kind(repo, "command") == [("make test",), FAILURE][: 1 + bool(code)]


@ways
def test_files_that_mcp_tools_change_make_the_check_stale(repo, way):
    assert of_kind(record(repo, "mcp-edits", way), "file") == [("billing/totals.py",), ("billing/levy.py",)]
    assert "passed; `billing/levy.py`, `billing/totals.py` changed after it" in repo.cli("resume", "09-mcp-edits")


def test_a_tool_may_write_several_files(repo):
    files = [{"path": name, "content": "x"} for name in ("a.py", "b.py")]
    repo.stop(repo.session().prompt("Go").tool("mcp__fs__write_multiple_files", {"files": files}))
    assert of_kind(repo, "file") == [("a.py",), ("b.py",)]


def test_in_every_agent_unless_the_call_failed(repo):
    def writing(name):
        return {"path": name, "content": "x"}

    repo.session().prompt("Go").tool("mcp__fs__write_file", writing("no.py"), is_error=True)
    rollout = Rollout(repo.home, repo.project).start().user("Go")
    for name, state in (("a.py", "completed"), ("no.py", "failed")):
        rollout.item("McpToolCall", server="fs", tool="write_file", arguments=writing(name), status=state)
    for name, is_error in (("b.py", False), ("no.py", True)):
        call = {"server": "fs", "tool": "write_file", "arguments": writing(name)}
        rollout.event("mcp_tool_call_end", invocation=call, result={"Ok": {"isError": is_error}})
    calls = tool("fs_write_file", writing("c.py")), tool("fs_write_file", writing("no.py"), status="error")
    Session(repo.project).turn("Go").step(*calls).store(repo.home)
    Session2(repo.project).turn("Go").add("assistant", content=[tool2("fs_write_file", writing("d.py"))]).store(
        repo.home
    )
    call = cursor_data.reply(
        "Done.", CallMcpTool={"server": "fs", "toolName": "write_file", "arguments": writing("e.py")}
    )
    cursor_data.write_transcript(repo.home, repo.project, "c1", cursor_data.prompt("Go"), call)
    repo.cli("import")
    assert sorted(of_kind(repo, "file")) == [(f"{name}.py",) for name in "abcde"]


@pytest.mark.parametrize(
    ("name", "arguments", "is_written"),
    [
        ("mcp__filesystem__edit_file", {"path": "a.py", "edits": [{"oldText": "a"}]}, True),
        ("mcp__jetbrains__replace_text_in_file", {"oldText": "a", "newText": "b", "pathInProject": "a.py"}, True),
        ("mcp__morph__edit_file", {"code_edit": "x", "target_file": "a.py"}, True),
        ("mcp__tools__search_and_replace", {"file_path": "a.py", "replacement": ""}, True),
        ("mcp__editor__apply", {"changes": [{"file": "a.py", "newText": "x"}]}, True),
        ("mcp__editor__write", {"params": {"path": "a.py", "content": "x"}}, True),
        ("mcp__github__push_files", {"repo": "r", "files": [{"path": "a.py", "content": "x"}]}, False),
        ("mcp__mail__create_draft", {"attachments": [{"filename": "a.py", "content": "x"}]}, False),
        ("mcp__filesystem__edit_file", {"path": "a.py", "edits": [], "dryRun": True}, False),
        ("mcp__serena__find_symbol", {"relative_path": "a.py", "include_body": True}, False),
        ("mcp__jetbrains__search_in_files", {"path": "a.py", "searchText": "x"}, False),
        ("mcp__github__create_or_update_file", {"owner": "o", "repo": "r", "path": "a.py", "content": "x"}, False),
        ("mcp__api__request", {"method": "POST", "path": "/users", "body": "{}"}, False),
        ("mcp__plugin_recall_recall__remember", {"text": "Use cents.", "path": "a.py"}, False),
    ],
)
def test_a_tool_that_writes_is_told_from_one_that_does_not(name, arguments, is_written):
    assert written_by(name, arguments) == (["a.py"] if is_written else [])
