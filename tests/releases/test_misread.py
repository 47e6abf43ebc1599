"""Turns that a release misread, and that today's readers find other entries in."""

from collections import Counter

import pytest

from tests.releases import pins
from tests.support import misread
from tests.support.rollouts import Rollout
from tests.support.work import feature

every_transcript = pytest.mark.parametrize("name", misread.NAMES)


@pytest.fixture(params=pins.COMMITS)
def old(request, repo, release):
    return repo.running(release(request.param))


def messages(box):
    """The end of each, which is the same with reasoning and without."""
    return Counter(said[0][-30:] for said in misread.of_kind(box, "prompt", "aside", "notice", "reply") if said)


@every_transcript
@pytest.mark.parametrize("rows", [1, 4, None])
def test_nothing_is_doubled_or_lost(repo, old, name, rows):
    fresh = misread.record(repo.at("fresh"), name)
    wanted = messages(fresh)
    for path in repo.home.glob(".claude/projects/*/*.jsonl"):
        path.unlink()
    before = misread.record(old, name, rows=rows).history
    misread.record(repo, name).cli("import")
    assert repo.history.startswith(before)
    if name == "codex-goal" and rows is None:  # a stored turn gains nothing before its last reply
        wanted.pop(next(iter(wanted)))
    assert messages(repo) == wanted
    assert set(Counter(misread.of_kind(repo, "command")).values()) <= {1}


@every_transcript
@pytest.mark.parametrize("how", ["paused", "forgotten"])
def test_nothing_returns(repo, old, name, how):
    old.stop(repo.session(start="2026-08-01T09:00:00").turn("Kept"))
    if how == "paused":
        old.cli("pause")
    misread.record(old, name)
    if how == "paused":
        old.cli("unpause")
    for session in {turn.session for turn in repo.turns()[1:]}:
        old.cli("forget", "--yes", session)
    misread.record(repo, name).cli("import")
    assert repo.said() == [["Kept", "Done."]]


def test_a_turn_goes_on_after_reasoning_and_a_wrapper_that_the_release_stored(repo, old):
    session = old.stop(repo.session().prompt("<acme-hint>Be brief.</acme-hint>\nGo"))
    repo.stop(session.edit("a.py"))
    old.stop(session.prompt("More").reply("<think>Hm.</think>").reply("One.").reply("<think>Hm.</think>"))
    repo.stop(session.edit("b.py").reply("Two."))
    first, second = repo.said()
    assert first == ["<acme-hint>Be brief.</acme-hint>\nGo", "a.py"]
    assert second == ["More", "<think>Hm.</think>", "One.", "<think>Hm.</think>", "b.py", "Two."]


@pytest.mark.parametrize("how", ["kept", "paused", "forgotten"])
@pytest.mark.parametrize(
    "prompt",
    [
        "<command-name>deploy</command-name> Rename it",
        "<system-instruction>Rename it</system-instruction>",
        "<system-instruction>Be brief.</system-instruction>\nRename it",
        "<bash-input>ls</bash-input> Rename it",
        "<bash-stdout>a</bash-stdout> Rename it",
    ],
)
def test_a_prompt_that_the_release_took_for_the_clients(repo, old, prompt, how):
    if how == "paused":
        old.cli("pause")
    session = old.stop(repo.session().turn("One").turn(prompt, "It is Kolibri."))
    if how != "kept":
        old.cli(*(["unpause"] if how == "paused" else ["forget", "--yes", "--matching", "Kolibri"]))
    repo.cli("import")
    repo.stop(session.turn("Next"))
    assert repo.history.count("Kolibri") == (how == "kept")
    assert repo.said()[-1] == ["Next", "Done."]


def test_stored_reasoning_is_not_handed_on(repo, old):
    misread.record(old, "think")
    assert "cron" in repo.history
    given = repo.injected() + repo.cli("resume", "10-think")
    assert "idempotency key" in given
    assert "cron" not in given


@pytest.mark.parametrize("version", pins.COMMITS)
def test_a_pass_that_the_first_release_stored_for_codex_is_no_evidence(repo, release, version):
    rollout = Rollout(repo.home, repo.project).start().user("Fix the totals in the cart.")
    rollout.patched("c1", {"README.md": {"type": "update"}}).ran("c2", "pytest -q").reply("Fixed.")
    repo.running(release(version)).cli("import")
    given = repo.cli("resume", rollout.session)
    assert ("`pytest -q` passed" in given, "unknown result" in given) == (version != "1.0.0", version == "1.0.0")


@pytest.mark.parametrize(
    ("command", "outcome"), [("pytest -q", "passed"), ("pytest -q || true", "ran, with an unknown")]
)
def test_in_other_agents_only_one_whose_status_was_hidden(repo, release, command, outcome):
    session = repo.running(release("1.0.0")).stop(feature(repo.session()).bash(command).reply("Tested."))
    assert f"` {outcome}" in repo.cli("resume", session.session)
