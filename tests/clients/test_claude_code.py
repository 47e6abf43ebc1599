"""Installing the plugin in the real Claude Code, and what one headless session hands to the next."""

import json
import shutil

import pytest

from tests.support import shop
from tests.support.git_server import served
from tests.support.model import Failure, say

pytestmark = pytest.mark.client


def do_the_work(claude, model, *options):
    shop.script_the_work(model, claude.project)
    done = claude.run(shop.PROMPT, *options)
    assert (done.stdout.strip(), done.stderr) == (shop.REPORT, "")


@pytest.mark.parametrize("target", [".", ".claude-plugin/plugin.json"])
def test_the_marketplace_and_the_plugin_pass_strict_validation(claude, plugin, target):
    assert "Validation passed" in claude.command("plugin", "validate", "--strict", plugin / target).stdout


@pytest.mark.parametrize("way", ["marketplace", "--plugin-dir"])
def test_the_second_session_is_given_the_work_of_the_first_and_not_its_secret(repo, claude, model, plugin, way):
    options = ["--plugin-dir", plugin] if way == "--plugin-dir" else []
    if not options:
        claude.install(plugin)
    do_the_work(claude, model, *options)
    assert shop.SECRET in model.requests[0].text
    assert shop.memories(model.requests[0]) == []

    claude.run("Where were we?", *options)

    shop.assert_remembers_the_work(model.requests[-1])
    assert [shop.kinds(turn) for turn in repo.turns()] == [shop.ENTRY_KINDS, ["prompt", "reply"]]
    assert repo.files_holding(shop.SECRET) == []
    assert repo.git("status", "--porcelain") == "?? cart.py\n"


def test_a_session_launched_in_a_subfolder_shares_the_memory(claude, model, plugin):
    claude.install(plugin)
    do_the_work(claude, model)
    subfolder = claude.project / "docs"
    subfolder.mkdir()

    claude.run("Where were we?", cwd=subfolder)

    shop.assert_remembers_the_work(model.requests[-1])
    assert list(subfolder.iterdir()) == []


@pytest.mark.parametrize("options", [["--continue"], ["--continue", "--fork-session"]], ids=["resume", "fork"])
def test_resuming_or_forking_adds_no_second_copy_of_the_digest_or_of_a_turn(repo, claude, model, plugin, options):
    claude.install(plugin)
    do_the_work(claude, model)
    claude.run("Round the totals to whole cents.")

    claude.run("Show the totals in euros.", *options)

    assert "Round the totals" in model.requests[-1].text
    shop.assert_remembers_the_work(model.requests[-1])
    later_prompts = [texts[0] for texts in repo.said()[1:]]
    assert later_prompts == ["Round the totals to whole cents.", "Show the totals in euros."]


def test_a_turn_that_ends_in_an_api_error_is_recorded_once(repo, claude, model, plugin):
    claude.install(plugin)
    model.will(Failure("The model is resting."))
    assert claude.run(shop.GOAL, check=False).returncode == 1
    model.will(say("Hello."))

    claude.run("Hello again.")

    failed, _ = repo.turns()
    assert shop.kinds(failed) == ["prompt", "cut-short"]
    assert shop.GOAL in shop.memories(model.requests[-1])[0]


def test_an_install_from_a_git_url_keeps_the_memory_through_an_update(repo, claude, model, plugin):
    upstream = repo.at(plugin)
    upstream.git("init")
    upstream.commit("Release")
    with served(plugin, claude.env) as url:
        claude.install(url)
        do_the_work(claude, model)
        (old_version,) = claude.home.glob(".claude/plugins/cache/recall/recall/*")

        manifest = plugin / ".claude-plugin" / "plugin.json"
        manifest.write_text(json.dumps({**json.loads(manifest.read_text()), "version": "99.0.0"}))
        upstream.commit("Release again")
        claude.command("plugin", "marketplace", "update", "recall")
        claude.command("plugin", "update", "recall@recall")
    for folder in (old_version, plugin):
        shutil.rmtree(folder)

    claude.run("Where were we?")

    assert (old_version.parent / "99.0.0").is_dir()
    shop.assert_remembers_the_work(model.requests[-1])
