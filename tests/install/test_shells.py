"""Whatever a client starts runs once, in each shell that the client uses, from a path with spaces."""

import json
import re
import shutil
import sys

import pytest

from tests.support import more_sessions, shells
from tests.support.shells import CMD, POWERSHELL, SH, WINDOWS
from tests.support.tools import CHECKOUT

ROOT = "${CLAUDE_PLUGIN_ROOT}"
PROMPT, REPLY = "Translate the 注文 page", 'It\'s $5 for "München".'
PING = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "ping"}) + "\n"
PONG = {"jsonrpc": "2.0", "id": 1, "result": {}}


def read_json(path):
    return json.loads(path.read_bytes())


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    folder = tmp_path_factory.mktemp("plugins") / "my plugins (new)"
    for name in ("scripts", "vendor"):
        shutil.copytree(CHECKOUT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    return folder


@pytest.fixture
def box(sandbox):
    box = sandbox.at("my shop")
    box.env["RECALL_HOME"] = str(box.home / "my memory")
    return box


@pytest.fixture(params=["python", "py"])
def starts(request, box):
    return shells.only_python(box, request.param)


def stop(box):
    """The reply is in the event alone, so it shows that the event arrived whole."""
    event = json.loads(box.payload("Stop", box.session().prompt(PROMPT), last_assistant_message=REPLY))
    return json.dumps(event, ensure_ascii=False)


def plugin_hook(key):
    events = read_json(CHECKOUT / "hooks/hooks.json")["hooks"].values()
    (command,) = {hook[key] for groups in events for group in groups for hook in group["hooks"]}
    return command


@pytest.mark.parametrize("shell", [SH, POWERSHELL])
def test_the_plugins_hook(box, root, starts, shell):
    command = plugin_hook("command").replace("${", "${env:" if shell == "powershell" else "${")  # as Claude Code does
    assert shells.run(box, shell, command, stop(box), CLAUDE_PLUGIN_ROOT=str(root)) == ""
    assert (starts(), box.said()) == (["-S"], [[PROMPT, REPLY]])


@pytest.mark.parametrize("shell", [pytest.param("bash", marks=SH.marks), POWERSHELL])
def test_a_python3_that_cannot_even_be_started_is_passed_over(box, root, shell):
    starts = shells.only_python(box, "python")
    broken = next(box.home.glob("*/python3*"))
    broken.rename(broken.with_suffix(".exe" if WINDOWS else "")).write_text("#!/gone/python\n")
    script = f'. "{root}/scripts/run.ps1"'
    shells.run(box, shell, script, stop(box), CLAUDE_PLUGIN_ROOT=str(root))
    assert (starts(), box.said()) == (["-S"], [[PROMPT, REPLY]])
    assert "paused" in shells.run(box, shell, f"{script} pause")


@pytest.mark.skipif(WINDOWS, reason="needs sh")
def test_a_hook_that_finds_no_python_says_what_it_needs(box, root):
    done = box.run("/bin/sh", "-c", plugin_hook("command"), env={"PATH": str(root), "CLAUDE_PLUGIN_ROOT": str(root)})
    assert (done.returncode, "Recall needs Python 3.9" in done.stderr) == (1, True)


@pytest.mark.parametrize("name", ["hook.py", "cli.py", "install.py"])
def test_an_old_python_is_told_so(box, root, name):
    code = f"import sys; sys.version_info = (3, 8); exec(open({name!r}).read())"
    done = box.run(sys.executable, "-c", code, cwd=root / "scripts")
    assert (done.returncode, done.stderr) == (1, "Recall needs Python 3.9 or later.\n")


@pytest.mark.parametrize("shell", [CMD, POWERSHELL] if WINDOWS else [CMD])  # PowerShell hands this line to cmd
def test_the_plugins_hook_in_codex_on_windows(box, root, starts, shell):
    assert shells.run(box, shell, plugin_hook("commandWindows").replace(ROOT, str(root)), stop(box)) == ""
    assert (starts(), box.said()) == (["-S"], [[PROMPT, REPLY]])


@pytest.mark.parametrize("shell", [pytest.param("bash", marks=SH.marks), POWERSHELL])
def test_the_body_of_a_slash_command(box, root, starts, shell):
    (command,) = re.findall("!`(.*)`", (CHECKOUT / "commands/pause.md").read_text())
    assert "paused" in shells.run(box, shell, command.replace(ROOT, str(root)))
    assert len(starts()) == 1


def test_every_body_starts_recall_in_that_way_and_is_allowed_to_in_both_shells():
    for path in (CHECKOUT / "commands").glob("*.md"):
        text = path.read_text(encoding="utf-8")
        for command in re.findall("!`(.*)`", text):
            assert command.startswith(f'. "{ROOT}/scripts/run.ps1" --fenced ')
            assert f"allowed-tools: Bash({command}), PowerShell({command})\n" in text


@pytest.mark.parametrize("manifest", [".claude-plugin", ".codex-plugin"])
def test_the_plugins_server(box, root, starts, manifest):
    server = read_json(CHECKOUT / manifest / "plugin.json")["mcpServers"]["recall"]
    program = root / server["command"].replace(ROOT, ".")
    if WINDOWS:  # both clients add the extension, and give the script to cmd
        answer = shells.run(box, "cmd", " ".join([f'"{program}.cmd"', *server["args"]]), PING)
    else:
        answer = box.run(program, *server["args"], stdin=PING).stdout
    assert (json.loads(answer), len(starts())) == (PONG, 1)


def test_the_server_is_started_by_the_python_that_the_user_names(box, root):
    starts = shells.only_python(box, "chosen")
    program = root / "scripts" / ("run.cmd" if WINDOWS else "run")
    answer = shells.run(box, "cmd" if WINDOWS else "sh", f'"{program}" mcp', PING, RECALL_PYTHON="chosen")
    assert (json.loads(answer), len(starts())) == (PONG, 1)


@pytest.mark.parametrize("shell", [SH, CMD, POWERSHELL])
def test_codexs_own_hook(box, starts, shell):
    box.cli("install", "--codex")
    (hook,) = read_json(box.project / ".codex/hooks.json")["hooks"]["Stop"][0]["hooks"]
    assert shells.run(box, shell, hook["command" if shell == "sh" else "commandWindows"], stop(box)) == ""
    assert (starts(), box.said()) == (["-c"], [[PROMPT, REPLY]])


# The ways in which Cursor is reported to hand over an event.
@pytest.mark.parametrize(
    ("shell", "wrapping"),
    [
        pytest.param("sh", "COMMAND", marks=SH.marks, id="input"),
        pytest.param("sh", "COMMAND <<'END'\nEVENT\nEND", marks=SH.marks, id="here-document"),
        pytest.param("powershell", "@'\nEVENT\n'@ | & COMMAND", marks=POWERSHELL.marks, id="here-string"),
        pytest.param("powershell", "cat ../event | & { $input | COMMAND }", marks=POWERSHELL.marks, id="file"),
    ],
)
def test_cursors_hook(box, starts, shell, wrapping):
    box.cli("install", "--cursor")
    (hook,) = read_json(box.project / ".cursor/hooks.json")["hooks"]["beforeSubmitPrompt"]
    place = {"cursor_version": "3", "conversation_id": "c", "generation_id": "g", "workspace_roots": [str(box.project)]}
    event = json.dumps({"hook_event_name": "beforeSubmitPrompt", "prompt": REPLY, **place})
    (box.project.parent / "event").write_text(event)
    command = wrapping.replace("cat", "Get-Content").replace("COMMAND", hook["command"]).replace("EVENT", event)
    answer = shells.run(box, shell, command, event if wrapping == "COMMAND" else "")
    assert (json.loads(answer), starts(), box.said()) == ({"continue": True}, ["-c"], [[REPLY]])


def test_a_projects_server_is_given_a_python_that_is_there(box, starts):
    next(box.home.glob("*/python3*")).unlink()
    box.cli("install", "--cursor")
    server = read_json(box.project / ".cursor/mcp.json")["mcpServers"]["recall"]
    words = [word.replace("${workspaceFolder}", str(box.project)) for word in server["args"]]
    answer = box.run(shutil.which(server["command"], path=box.env["PATH"]), *words, stdin=PING).stdout
    assert (json.loads(answer), starts()) == (PONG, ["-c"])


@pytest.mark.parametrize("shell", [SH, POWERSHELL])
@pytest.mark.parametrize("kind", [more_sessions.Gemini, more_sessions.Copilot])
def test_the_hooks_of_gemini_and_copilot(box, starts, shell, kind):
    box.cli("install", f"--{kind.NAME}")
    if kind is more_sessions.Gemini:
        event = "AfterAgent"
        command = read_json(box.project / ".gemini/settings.json")["hooks"][event][0]["hooks"][0]["command"]
    else:
        event = "Stop"
        (hook,) = read_json(box.project / ".github/hooks/recall.json")["hooks"][event]
        command = hook["bash" if shell == "sh" else shell]
    session = kind(box).turn(PROMPT, REPLY)
    named = {"session_id": session.session, "transcript_path": str(session.path), "cwd": str(box.project)}
    assert shells.run(box, shell, command, json.dumps({"hook_event_name": event, "timestamp": "", **named})) == ""
    assert (starts(), box.said()) == (["-c"], [[PROMPT, REPLY]])
