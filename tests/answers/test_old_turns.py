"""`why` and `report` read what an earlier release stored as a handoff does."""

import pytest

from tests.releases import pins
from tests.support.rollouts import Rollout


@pytest.mark.parametrize("version", pins.COMMITS)
def test_a_pass_that_the_first_release_stored_for_codex_is_not_reported(repo, release, version):
    rollout = Rollout(repo.home, repo.project).start().user("Fix the totals in the cart.")
    rollout.patched("c1", {"README.md": {"type": "update"}}).ran("c2", "pytest -q").reply("Fixed.")
    repo.running(release(version)).cli("import")
    given = repo.cli("report", "--branch", repo.turns()[0].branch, "--since", "2026-01-01")
    assert "Fix the totals" in given
    assert ("`pytest -q` passed" in given) == (version != "1.0.0")


def test_stored_reasoning_is_not_quoted(repo, release):
    session = repo.session().prompt("Send each invoice only once").edit("invoices.py")
    session.reply("<think>A nightly cron job might send each invoice.</think>\n\nInvoices carry an idempotency key.")
    repo.running(release("1.1.0")).stop(session)
    assert "cron" in repo.history
    given = repo.cli("why", "invoices.py")
    assert "idempotency key" in given and "cron" not in given
