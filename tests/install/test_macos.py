"""A Mac without the Command Line Tools, simulated: its python3 only opens a dialog."""

import json
import os
import shutil
import sys

import pytest

from tests.support import shells
from tests.support.tools import CHECKOUT

pytestmark = pytest.mark.skipif(os.name == "nt", reason="needs sh")


def program(path, line):
    path.parent.mkdir(exist_ok=True)
    path.write_text(f"#!/bin/sh\n{line}\n")
    path.chmod(0o755)


@pytest.fixture
def mac(sandbox):
    system = sandbox.home / "usr bin"
    program(system / "python3", 'echo >> "$HOME/dialogs"; exit 1')
    program(system / "xcode-select", "exit 2")
    for name in ("sh", "dirname", "mkdir"):
        (system / name).symlink_to(shutil.which(name))
    sandbox.env["PATH"] = f"{system}:{sandbox.home / 'other bin'}"
    yield sandbox
    assert not (sandbox.home / "dialogs").exists()


def hook(box, event, **variables):
    stdin = box.payload(event, box.session().turn("Go"))
    command = '. "${CLAUDE_PLUGIN_ROOT}/scripts/run.ps1"'
    return shells.run(box, "sh", command, stdin, CLAUDE_PLUGIN_ROOT=str(CHECKOUT), **variables)


def test_the_user_gets_one_message_and_no_dialog(mac):
    assert hook(mac, "SessionStart", CLAUDE_CODE_SESSION_ATTENDED="0") == ""
    first, *later = (hook(mac, event) for event in ("SessionStart", "UserPromptSubmit", "Stop", "SessionStart"))
    assert "xcode-select --install" in json.loads(first)["systemMessage"]
    assert later == ["", "", ""]
    done = mac.run(CHECKOUT / "scripts/run", "mcp")
    assert (done.returncode, "xcode-select --install" in done.stderr) == (1, True)


@pytest.mark.parametrize("folder", ["usr bin", "other bin"])
def test_the_tools_or_a_python_later_on_the_path_will_do(mac, folder):
    program(mac.home / folder / "python3", f'exec "{sys.executable}" "$@"')
    if folder == "usr bin":
        program(mac.home / folder / "xcode-select", "echo /Library/Developer/CommandLineTools")
    assert hook(mac, "Stop") == ""
    assert "Go" in mac.run(CHECKOUT / "scripts/run", "log").stdout
