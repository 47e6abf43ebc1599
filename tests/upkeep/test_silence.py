"""Agents that are connected, and whose hooks do not run."""

import json
import os
import sqlite3
import time
from contextlib import closing
from datetime import datetime, timedelta, timezone

import pytest

from recall.agents.protocol import START, Event
from recall.importing import offer
from recall.store.opening import open_project
from tests.support.opencode_data import Session2, database_in
from tests.support.rollouts import Rollout


def ago(minutes):
    return (datetime.now(timezone.utc) - timedelta(minutes=minutes)).strftime("%Y-%m-%dT%H:%M:%S")


def backdate(path):
    os.utime(path, (time.time() - 3600,) * 2)


def notice(repo, **options):
    told = repo.hook("SessionStart", source="startup", **options).get("systemMessage", "")
    return "\n".join(line for line in told.splitlines() if "may not be recording" in line)


def faults(repo):
    findings = json.loads(repo.script("cli.py", "doctor", "--json").stdout)["findings"]
    return [f"{each['subject']}: {each['message']}" for each in findings if each["level"] == "fault"]


def in_opencode(repo, minutes, folder=None):
    session = Session2(folder or repo.project, ago(minutes)).turn(f"Round the totals to {minutes} places")
    session.store(repo.home)
    return session


def report(repo, event, session):
    payload = {"agent": "opencode", "event": event, "session": session.info["id"], "directory": str(repo.project)}
    return repo.script("hook.py", stdin=json.dumps({**payload, "stored": event == "capture"})).stdout


@pytest.fixture
def connected(repo):
    """To opencode, an hour ago."""
    repo.cli("install", "--opencode")
    backdate(repo.project / ".opencode/plugins/recall.js")
    return repo


def test_it_is_told_once_for_each_time_that_an_agent_stops(connected):
    assert notice(connected) == ""
    in_opencode(connected, -0.05)
    assert "opencode may not be recording. A session here was not recorded" in notice(connected)
    in_opencode(connected, -0.1)
    assert notice(connected) == ""
    (fault,) = faults(connected)
    assert fault.startswith("opencode: 2 sessions here were not recorded")
    assert "Connected" not in connected.cli("doctor", status=1)

    report(connected, "capture", in_opencode(connected, -0.3))
    assert faults(connected) == []
    in_opencode(connected, -1)
    assert "opencode may not be recording" in notice(connected)


def test_the_notice_waits_for_somebody_to_read_it(connected):
    in_opencode(connected, 5)
    assert notice(connected, env={"CLAUDE_CODE_ENTRYPOINT": "sdk-cli", "CLAUDE_CODE_SESSION_ATTENDED": "0"}) == ""
    assert notice(connected) != ""


def test_what_is_no_evidence(connected):
    in_opencode(connected, 90)  # before it was connected
    in_opencode(connected, 5, connected.home)
    connected.git("worktree", "add", connected.home / "other")
    in_opencode(connected, 5, connected.home / "other")
    Session2(connected.project, ago(5)).store(connected.home)
    Session2(connected.project, ago(5), parentID="ses_1").turn("Count them").store(connected.home)
    report(connected, "prompt", in_opencode(connected, 1))  # its first turn is under way
    Rollout(connected.home, connected.project, start=ago(5)).turn("Codex is not connected")
    assert (faults(connected), notice(connected)) == ([], "")


def test_a_session_that_was_forgotten_is_no_evidence(connected):
    report(connected, "capture", in_opencode(connected, 5))
    connected.cli("forget", "--yes", "--matching", "totals")
    assert (connected.turns(), faults(connected), notice(connected)) == ([], [], "")


def test_a_database_in_a_new_form(connected):
    with closing(sqlite3.connect(database_in(connected.home))) as database:
        database.execute("CREATE TABLE conversation (id)")
    assert "a form that Recall does not know" in notice(connected)
    assert "a form that Recall does not know" in faults(connected)[0]


def test_a_new_form_is_told_once_although_some_turns_are_still_recorded(connected):
    first = in_opencode(connected, 5)
    with closing(sqlite3.connect(database_in(connected.home))) as database:
        database.execute("CREATE TABLE session_v3 (id)")
    report(connected, "capture", first)
    assert "a form that Recall does not know" in notice(connected)
    report(connected, "capture", in_opencode(connected, 2))
    assert notice(connected) == ""


def test_the_only_agent_in_use_tells_of_itself(connected):
    in_opencode(connected, 5)
    starting = Session2(connected.project, ago(0))
    starting.store(connected.home)
    assert "A session here was not recorded" in report(connected, "start", starting)
    assert "not recorded" not in report(connected, "start", starting)


@pytest.mark.parametrize("slow_starts", [1, 2])
def test_a_start_that_ran_out_of_time_is_made_up_for_once(connected, monkeypatch, slow_starts):
    in_opencode(connected, 5)
    monkeypatch.setattr(offer, "_in_time", lambda _: [])
    folder = str(connected.project)
    for _ in range(slow_starts):
        offer.warn_of_silence(open_project(folder), Event(kind=START, session="s", folder=folder, attended=True))
    assert bool(notice(connected)) == (slow_starts == 1)


def test_a_codex_approval_that_an_update_has_revoked(repo):
    config = repo.home / ".codex" / "config.toml"
    config.parent.mkdir()
    approvals = (f'[hooks.state."recall@r:h:{event}:0"]\ntrusted_hash = "old"\n' for event in ("session_start", "stop"))
    config.write_text('[plugins."recall@r"]\nenabled = true\n' + "".join(approvals))
    backdate(config)
    Rollout(repo.home, repo.project, start=ago(30)).turn("Add a cart").stop(repo)
    assert faults(repo) == []

    Rollout(repo.home, repo.project, start=ago(5)).turn("Round the totals")

    assert "Hooks need review" in notice(repo)
    assert faults(repo)[0].startswith("Codex: A session here was not recorded")
    repo.cli("import")
    assert faults(repo) == []


@pytest.mark.parametrize("is_enabled_here", [True, False])
def test_claude_code_with_the_plugin(repo, is_enabled_here):
    repo.session(start=ago(5)).turn("Add a cart")
    for folder, is_enabled in ((repo.home, True), (repo.project, is_enabled_here)):
        settings = folder / ".claude" / "settings.json"
        settings.parent.mkdir(exist_ok=True)
        settings.write_text(json.dumps({"enabledPlugins": {"recall@recall": is_enabled}}))
        backdate(settings)
    assert [fault.partition(":")[0] for fault in faults(repo)] == (["Claude Code"] if is_enabled_here else [])
