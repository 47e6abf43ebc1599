"""A session that was open during an update goes on with the earlier release's hooks, beside sessions of this one."""

import json

import pytest

from tests.support.team import prompts


@pytest.fixture
def old(repo, release):
    return repo.running(release("1.1.0"))


@pytest.fixture
def earlier(repo, old):
    """The session, once this version has taken over the store."""
    old.injected(session := repo.session())
    old.stop(session.turn("One"))
    repo.injected()
    return session


def test_each_turn_of_both_is_recorded_once(repo, old, earlier):
    later = repo.session()
    for first, second in (("Two", "Three"), ("Four", "Five")):
        repo.stop(later.turn(first))
        old.stop(earlier.turn(second))
    old.hook("SessionEnd", earlier)
    repo.hook("SessionEnd", later)
    repo.cli("import")
    assert prompts(repo) == sorted(["One", "Two", "Three", "Four", "Five"])
    assert "Five" in repo.cli("search", "five")
    assert "No faults found" in repo.cli("doctor")


@pytest.mark.parametrize("forgetter", ["old", "repo"])
def test_what_either_forgets_is_in_no_file(request, repo, old, earlier, forgetter):
    old.stop(earlier.turn("Call it Kolibri"))
    repo.hook("SessionEnd", repo.session().turn("Kolibri is the name"))
    old.injected(earlier, source="compact")
    for box in (old, repo):
        assert "Kolibri" in box.cli("search", "kolibri")

    request.getfixturevalue(forgetter).cli("forget", "--yes", "--matching", "Kolibri")
    old.hook("SessionEnd", earlier.turn("Two"))

    assert "Kolibri" not in repo.injected() + repo.cli("import")
    assert prompts(repo) == ["One", "Two"]
    assert repo.files_holding("Kolibri") == repo.files_holding("kolibri") == []


def test_a_forgetting_reaches_the_caches_that_the_earlier_release_has_made_again(repo, old, earlier):
    old.hook("SessionEnd", earlier.turn("Call it Kolibri", "It is Kolibri.\n\nNext steps:\n- Rename Kolibri"))
    repo.cli("forget", "--yes", "--matching", "Kolibri")
    assert repo.files_holding("Kolibri") == repo.files_holding("kolibri") == []


@pytest.mark.parametrize("pauser", ["old", "repo"])
def test_a_pause_holds_for_both(request, repo, old, earlier, pauser):
    later, box = repo.stop(repo.session().turn("Two")), request.getfixturevalue(pauser)
    box.cli("pause")
    old.stop(earlier.turn("Call it Osprey"))
    repo.stop(later.turn("Call it Osprey too"))
    box.cli("unpause")
    old.hook("SessionEnd", earlier.turn("Three"))
    repo.hook("SessionEnd", later.turn("Four"))
    repo.cli("import")
    assert prompts(repo) == sorted(["One", "Two", "Three", "Four"])


def test_corrections_and_notes_of_both_hold(repo, old, earlier):
    report = "Totals are rounded up. Dates are local.\n\nNext steps:\n- Add a header row\n- Cover refunds\n- Sort rows"
    old.stop(earlier.prompt("Build the export").edit("export.py").reply(report))
    repo.cli("done", "header row")
    repo.cli("remember", "Amounts are cents")
    old.cli("done", "refunds")
    old.cli("remember", "Files are UTF-8")
    old.hook("SessionEnd", earlier)
    given = repo.injected()
    assert "Sort rows" in given and "header row" not in given and "refunds" not in given
    assert len(json.loads(repo.cli("notes", "--json"))["notes"]) == 2
