"""A Codex thread's reverts and goals."""

import json

import pytest

from tests.support.misread import lay_out, of_kind, record
from tests.support.rollouts import Rollout

GOAL = "Port the ledger exporter to Parquet. Never change the order of the columns."


def set_goal(rollout, objective=GOAL, status="active", **fields):
    return rollout.event("thread_goal_updated", goal={"objective": objective, "status": status}, **fields)


def goes_on(rollout):
    return rollout.start().reply("More is done.").event("task_complete")


@pytest.mark.parametrize("way", ["hook", "import"])
def test_reverted_turns_are_undone_and_stay_so(repo, way):
    record(repo, "codex-revert", way)
    history = repo.history
    repo.cli("import", json.loads(lay_out(repo, "codex-revert")[0])["transcript_path"])
    assert repo.history == history
    assert [turn.undone for turn in repo.turns()] == [False, True, False]
    given = repo.injected()
    assert "DuckDB" not in given
    assert "Speed up the monthly report" in given


def test_two_reverts_and_a_fork(repo):
    first = Rollout(repo.home, repo.project).turn("One").turn("Two").stop(repo).turn("Three")
    second = first.revert("Three").turn("Four").stop(repo).turn("Five").stop(repo)
    assert [turn.undone for turn in repo.turns()] == [False, False, True, False, False]
    base = {"thread_id": first.session, "end_ordinal_exclusive": 1}
    Rollout(repo.home, repo.project, start="2026-08-04T09:00:00", history_base=base).turn("Forked").stop(repo)
    second.revert("Two").stop(repo).turn("Six").stop(repo)
    repo.cli("import")
    assert [turn.entries[0].text for turn in repo.turns() if not turn.undone] == ["One", "Six", "Forked"]


def test_a_revert_brings_back_neither_a_secret_nor_what_was_forgotten(repo):
    first = Rollout(repo.home, repo.project).turn("Call it <private>Quetzal</private>").turn("Say Marabou").stop(repo)
    repo.cli("forget", "--yes", "--matching", "Marabou")
    first.revert("Say Marabou").turn("Go on", "Fine.").stop(repo).turn("Its name?", "It is Quetzal.").stop(repo)
    assert len(repo.turns()) == 3
    assert repo.files_holding("Marabou") + repo.files_holding("Quetzal") == []


@pytest.mark.parametrize("way", ["hook", "import"])
def test_a_goal_is_the_users_request(repo, way):
    assert of_kind(record(repo, "codex-goal", way), "prompt") == [(GOAL,)]
    assert "Never change the order of the columns" in repo.injected()


def test_it_is_recorded_once_however_often_it_is_filed(repo):
    rollout = set_goal(Rollout(repo.home, repo.project).turn("Hello").stop(repo)).stop(repo)
    rollout.start().user(f"/goal {GOAL}").stop(repo).reply("Begun.").event("task_complete").stop(repo)
    goes_on(set_goal(set_goal(goes_on(rollout).stop(repo), status="paused"))).stop(repo)
    rollout = goes_on(set_goal(rollout.turn("Oops").revert("Oops"))).stop(repo)
    set_goal(rollout.start(), "Port the reader too.").event("task_complete").stop(repo)
    set_goal(rollout.start(), "The agent's own idea", turnId="t9").event("task_complete").stop(repo)
    assert "nothing new" in repo.cli("import")
    assert of_kind(repo, "prompt", "aside") == [("Hello",), (GOAL,), ("Oops",), ("Port the reader too.",)]


def test_a_forgotten_goal_does_not_return_with_its_status(repo):
    rollout = goes_on(set_goal(Rollout(repo.home, repo.project))).turn("Two").stop(repo)
    repo.cli("forget", "--yes", "--matching", "Parquet")
    set_goal(rollout, status="complete").turn("Three").stop(repo)
    assert [said[0] for said in repo.said()] == ["Two", "Three"]
    assert repo.files_holding("Parquet") == []
