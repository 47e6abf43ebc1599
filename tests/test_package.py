"""Recall installed as a package, away from the checkout, with nothing else in its environment."""

import json
import os
import shutil
import subprocess
import sys
import venv
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest

from tests.support.tools import CHECKOUT

pytest.importorskip("hatchling")


@pytest.fixture(params=["wheel", "git"])
def recall(request, repo, plugin):
    """The installed command. What it was built from is gone by then."""
    folder = repo.home / "environment"
    venv.create(folder, symlinks=os.name == "posix")
    programs = folder / ("Scripts" if os.name == "nt" else "bin")
    source = str(plugin)
    if request.param == "git":
        repo.at(plugin).git("init", "-q")
        repo.at(plugin).commit("Release")
        source = f"git+{plugin.as_uri()}"
    pip = [sys.executable, "-m", "pip"]
    for words in (
        ["wheel", "--no-index", "--no-build-isolation", "--wheel-dir", repo.home, source],
        ["--python", programs / "python", "install", "--no-index", "--find-links", repo.home, "recall"],
    ):
        done = repo.run(*pip, *words)
        assert done.returncode == 0, done.stderr
    shutil.rmtree(plugin, ignore_errors=True)
    assert [path.name.partition("-")[0] for path in folder.rglob("*.dist-info")] == ["recall"]
    return programs / "recall"


def test_the_installed_command_does_every_job(repo, recall):
    def run(*words, **options):
        done = repo.run(*words, **options)
        assert done.returncode == 0, done.stderr
        return done.stdout

    example = CHECKOUT / "examples/session.jsonl"
    assert run(recall, "digest", example) == repo.cli("digest", example)
    run(recall, "import", example)
    assert json.loads(run(recall, "search", "--json", "fingerprint"))["results"]
    assert "overlapping" in run(recall, "why", "tally/fingerprint.py")

    run(recall, "install", "--opencode", "--codex", "--cursor", "--pi", "--gemini", "--copilot")
    assert (repo.project / ".opencode/plugins/recall.js").exists()
    assert (repo.project / ".pi/extensions/recall.js").exists()
    start = {"hook_event_name": "sessionStart", "cursor_version": "3", "workspace_roots": [str(repo.project)]}
    command = json.loads((repo.project / ".cursor/hooks.json").read_text())["hooks"]["sessionStart"][0]["command"]
    assert "overlapping" in run("sh", "-c", command, stdin=json.dumps({**start, "conversation_id": "c1"}))

    with subprocess.Popen(
        [recall, "serve", "--no-open"], cwd=repo.project, env=repo.env, stdout=subprocess.PIPE
    ) as server:
        try:
            address = urlsplit(server.stdout.readline().decode().strip())
            connection = HTTPConnection(address.netloc, timeout=30)
            connection.request("GET", f"/?{address.query}")
            assert b'<script type="module"' in connection.getresponse().read()
            connection.close()
        finally:
            server.terminate()
