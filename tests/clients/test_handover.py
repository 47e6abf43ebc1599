"""One piece of work, passed from Claude Code through the other agents and back."""

import pytest

from tests.support import shop
from tests.support.model import Reply, call, say

pytestmark = pytest.mark.client


def memory_given_to(client, model, prompt, *steps):
    first = len(model.requests)
    model.will(*steps)
    client.run(prompt)
    assert shop.SECRET not in model.requests[first].text
    (memory,) = shop.memories(model.requests[first])
    return memory


def test_each_agent_starts_from_where_the_last_one_stopped(repo, claude, opencode, codex, model, plugin):
    claude.install(plugin)
    codex.install(plugin)
    codex.approve_hooks()
    repo.cli("install", "--opencode")

    shop.script_the_work(model, repo.project)
    claude.run(shop.PROMPT)

    in_opencode = memory_given_to(
        opencode,
        model,
        "Validate negative discounts in the cart.",
        call("write", filePath=str(repo.project / "validate.py"), content="MINIMUM = 0\n"),
        say("Negative discounts now raise an error. Next step: round the totals to whole cents."),
    )
    in_codex = memory_given_to(
        codex,
        model,
        "Round the totals to whole cents.",
        Reply(tool="apply_patch", arguments="*** Begin Patch\n*** Add File: totals.py\n+CENTS = 2\n*** End Patch\n"),
        say("Totals are now rounded half up. Next step: show the discount on the invoice."),
    )
    back_in_claude = memory_given_to(claude, model, "Where were we?")

    for memory, facts in [
        (in_opencode, [shop.GOAL, "cart.py", shop.NEXT_STEP]),
        (in_codex, ["Validate negative discounts", "validate.py", "round the totals to whole cents"]),
        (back_in_claude, ["Round the totals", "totals.py", "show the discount on the invoice"]),
    ]:
        assert [fact for fact in facts if fact not in memory] == []
    assert [turn.agent for turn in repo.turns()] == ["claude-code", "opencode", "codex", "claude-code"]
    assert repo.files_holding(shop.SECRET) == []


def test_work_goes_through_pi_gemini_and_copilot_and_back(repo, claude, pi, gemini, copilot, model, plugin):
    claude.install(plugin)
    repo.cli("install", "--pi", "--gemini", "--copilot")
    shop.script_the_work(model, repo.project)
    claude.run(shop.PROMPT)
    facts = [shop.GOAL, "cart.py", shop.NEXT_STEP]

    for client, request, file, next_step in [
        (pi, "Validate negative discounts in the cart", "validate.py", "round the totals to whole cents"),
        (gemini, "Round the totals to whole cents", "totals.py", "show the discount on the invoice"),
        (copilot, "Show the discount on the invoice", "invoice.py", "translate the invoice footer"),
    ]:
        steps = (client.write(file, "DONE = 1\n"), say(f"That is done. Next step: {next_step}."))
        memory = memory_given_to(client, model, f"{request}.", *steps)
        assert [fact for fact in facts if fact not in memory] == []
        facts = [request, file, next_step]

    memory = memory_given_to(claude, model, "Where were we?")
    assert [fact for fact in facts if fact not in memory] == []
    repo.cli("import")
    assert [turn.agent for turn in repo.turns()] == ["claude-code", "pi", "gemini", "copilot", "claude-code"]
    assert repo.files_holding(shop.SECRET) == repo.files_holding("hook_context") == []
