"""A hook never gets in the way, on any platform, and never fails in silence."""

import json
import os
import shutil
import sys

import pytest

from tests.support.tools import CHECKOUT

posix_only = pytest.mark.skipif(os.name != "posix", reason="runs hooks.json through sh")
HOOK_LINE = json.loads((CHECKOUT / "hooks/hooks.json").read_text())["hooks"]["Stop"][0]["hooks"][0]["command"]


def patched_hook(sandbox, patch, stdin):
    """Run the real hook in a Python that `patch` has changed."""
    scripts = str(CHECKOUT / "scripts")
    program = (
        f"import runpy, sys; sys.path.insert(0, {scripts!r}); {patch}; runpy.run_module('hook', run_name='__main__')"
    )
    done = sandbox.run(sys.executable, "-c", program, stdin=stdin)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


@pytest.mark.parametrize(
    "stdin", ["", "{broken", "null", "[" * 100_000, "{}", '{"hook_event_name": "Stop", "cwd": 7}'], ids=len
)
def test_bad_input_and_a_bad_argument_never_block(sandbox, stdin):
    done = sandbox.script("hook.py", "--no-such-flag", stdin=stdin)
    assert (done.returncode, done.stdout, "Traceback" in done.stderr) == (0, "", False)


def test_a_missing_transcript_is_no_fault(sandbox):
    assert (
        sandbox.hook("SessionEnd") == sandbox.hook("Stop", transcript_path=None) == sandbox.hook("SessionStart") == {}
    )


@pytest.mark.parametrize("blocked", [".recall", ".recall/history.md"])
def test_an_unwritable_store_is_told_once_and_named_by_doctor(sandbox, blocked):
    if blocked == ".recall":
        sandbox.store.touch()
    else:
        (sandbox.project / blocked).mkdir(parents=True)
    session = sandbox.session().turn("One")
    assert sandbox.hook("SessionEnd", session) == {}
    notice = sandbox.hook("SessionStart", session)["systemMessage"]
    assert (notice.count("Recall:"), ".recall" in notice) == (1, True)
    assert sandbox.hook("Stop", session) == sandbox.hook("SessionStart") == {}
    assert str(sandbox.project / blocked) in sandbox.cli("doctor", status=1)


def test_a_fault_that_comes_with_an_api_error_waits_for_a_hook_whose_answer_is_shown(sandbox):
    sandbox.store.touch()
    session = sandbox.session().prompt("One")
    assert sandbox.hook("StopFailure", session) == {}
    assert ".recall" in sandbox.hook("Stop", session)["systemMessage"]


def test_a_crash_at_session_end_is_told_at_the_next_start_once(sandbox):
    session = sandbox.session().turn("Tidy the README headings")
    crash = "import recall.digest.compose as c; c.handoff_of = lambda *_: 1 / 0"
    assert patched_hook(sandbox, crash, sandbox.payload("SessionEnd", session)) == ""
    assert "ZeroDivisionError" in sandbox.hook("SessionStart")["systemMessage"]
    assert "ZeroDivisionError" not in sandbox.hook("SessionStart")["systemMessage"]
    assert "ZeroDivisionError" in sandbox.cli("doctor", status=1)
    assert "in prepare" in (sandbox.cache / "log").read_text()


def test_a_crash_in_a_slash_command_is_logged_where_its_answer_says(sandbox):
    crash = "import recall.resume.lookup as c; c.thread_named = lambda *_: 1 / 0"
    stdin = sandbox.payload(
        "UserPromptExpansion", sandbox.session(), command_name="recall:resume", command_args="the cart"
    )
    assert "names its log" in patched_hook(sandbox, crash, stdin)
    assert "ZeroDivisionError" in sandbox.cli("doctor", status=1)


@posix_only
def test_the_plugin_works_from_a_read_only_folder_with_spaces(sandbox):
    plugin = sandbox.home / "my plugins" / "0.1.0"
    for folder in ("scripts", "vendor"):
        shutil.copytree(CHECKOUT / folder, plugin / folder, ignore=shutil.ignore_patterns("__pycache__"))
    before = sorted(plugin.rglob("*"))
    for path in [plugin, *before]:
        path.chmod(0o555)
    stdin = sandbox.payload("SessionEnd", sandbox.session().turn("Tidy the README headings"))
    done = sandbox.run("/bin/sh", "-c", HOOK_LINE, stdin=stdin, env={"CLAUDE_PLUGIN_ROOT": str(plugin)})
    assert (done.returncode, done.stderr, "README headings" in sandbox.context) == (0, "", True)
    assert [path for path in sorted(plugin.rglob("*")) if "__pycache__" not in path.parts] == before
    for path in [plugin, *before]:
        path.chmod(0o755)


@pytest.mark.parametrize("encoding", ["ascii", "cp1252"])
def test_text_survives_narrow_streams_and_a_byte_order_mark(sandbox, encoding):
    env = {"PYTHONIOENCODING": encoding, "LANG": "C", "LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    session = sandbox.session().prompt("Translate the 注文 page for München")
    payload = json.loads(sandbox.payload("Stop", session, last_assistant_message="注文ページを翻訳しました。"))
    assert sandbox.script("hook.py", stdin="\ufeff" + json.dumps(payload, ensure_ascii=False), env=env).returncode == 0
    for text in (sandbox.injected(env=env), sandbox.cli("show", env=env)):
        assert "注文 page for München" in text
        assert "注文ページを翻訳しました。" in text


def test_capture_and_digest_need_neither_fcntl_nor_sqlite(sandbox):
    stdin = sandbox.payload("SessionEnd", sandbox.session().turn("Tidy the README headings"))
    patched_hook(sandbox, "sys.modules.update(fcntl=None, sqlite3=None, _sqlite3=None, numpy=None)", stdin)
    assert "README headings" in sandbox.context
