"""The real clients, sharing the home and project of `repo`, and one scripted model."""

from __future__ import annotations

import pytest

from tests.support.clients import ClaudeCode, Codex, Copilot, Gemini, Opencode, Opencode2, Pi
from tests.support.model import Model
from tests.support.network import loopback_only
from tests.support.tools import npm_file


@pytest.fixture
def model():
    with loopback_only(), Model() as server:
        yield server


def installed(pattern):
    return npm_file(pattern) or pytest.skip(f"{pattern} is not installed: run tests/run.py --extended")


@pytest.fixture
def claude(repo, model):
    return ClaudeCode(installed("@anthropic-ai/claude-code-*/claude"), repo, model)


@pytest.fixture
def opencode(repo, model):
    return Opencode(installed("opencode-*-*/bin/opencode"), repo, model)


@pytest.fixture
def opencode2(repo, model):
    return Opencode2(installed("@opencode/cli-*/bin/opencode"), repo, model)


@pytest.fixture
def codex(repo, model):
    return Codex(installed("@openai/codex-*/vendor/*/bin/codex"), repo, model)


@pytest.fixture
def pi(repo, model):
    return Pi(installed("@earendil-works/pi-coding-agent/dist/bundle/cli.js"), repo, model)


@pytest.fixture
def gemini(repo, model):
    return Gemini(installed("@google/gemini-cli/bundle/gemini.js"), repo, model)


@pytest.fixture
def copilot(repo, model):
    return Copilot(installed("@github/copilot-*/copilot"), repo, model)
