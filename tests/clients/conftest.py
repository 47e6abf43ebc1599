"""The real clients, sharing one throwaway home, one git project and one scripted model."""

from __future__ import annotations

import shutil
import subprocess

import pytest

from tests.support.clients import ClaudeCode, Codex, Opencode, offline_environment
from tests.support.model import Model
from tests.support.network import loopback_only
from tests.support.tools import CHECKOUT, npm_file


@pytest.fixture
def model():
    with loopback_only(), Model() as server:
        yield server


@pytest.fixture
def workplace(tmp_path, model):
    home, project = tmp_path / "client home", tmp_path / "shop"
    home.mkdir()
    (home / ".gitconfig").write_text("[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n")
    project.mkdir()
    (project / "README.md").write_text("# Shop\n")
    for command in (["init"], ["add", "."], ["commit", "-m", "Start the shop"]):
        subprocess.run(["git", *command], cwd=project, env=offline_environment(home, model), check=True)
    return home, project, model


def installed(pattern):
    return npm_file(pattern) or pytest.skip(f"{pattern} is not installed: run tests/run.py")


@pytest.fixture
def claude(workplace):
    return ClaudeCode(installed("@anthropic-ai/claude-code-*/claude"), *workplace)


@pytest.fixture
def opencode(workplace):
    return Opencode(installed("opencode-*-*/bin/opencode"), *workplace)


@pytest.fixture
def codex(workplace):
    return Codex(installed("@openai/codex-*/vendor/*/bin/codex"), *workplace)


@pytest.fixture
def plugin(tmp_path):
    """A copy of the checkout without its ignored files, as a clone would be."""
    copy = tmp_path / "recall plugin"
    command = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    for name in subprocess.check_output(command, cwd=CHECKOUT, encoding="utf-8").split("\0"):
        if (CHECKOUT / name).is_file():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(CHECKOUT / name, copy / name)
    return copy
