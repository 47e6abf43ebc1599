"""The server as the plugin declares it, in the clients that install the plugin."""

import json
import shlex

import pytest

from tests.support.mcp_client import command
from tests.support.model import call, say
from tests.support.tools import CHECKOUT

TOOL = "mcp__plugin_recall_recall__"
REASON = "The provider bans an address after five failures."


@pytest.fixture
def earlier_work(repo):
    """With the digest turned off, so that only a search can bring it back."""
    repo.configure(resume="off")
    repo.stop(repo.session().turn("Why do webhook retries stop at three?", REASON))
    blog = repo.at("blog")
    blog.stop(blog.session().turn("Does a provider ban us?", "Not on the blog."))


@pytest.mark.client
def test_claude_code_searches_and_keeps_a_note(repo, claude, model, plugin, earlier_work):
    claude.install(plugin)
    (repo.project / "src").mkdir()
    model.will(
        call(f"{TOOL}search", query="which provider bans us?"),
        call(f"{TOOL}remember", text="Keep the retries at three.", type="decision"),
        say("They stay at three."),
    )

    claude.run("Should we try more often?", "--allowedTools", "mcp__plugin_recall_recall", cwd=repo.project / "src")

    assert "Recall is the user's local memory" in model.requests[0].text
    assert REASON not in model.requests[0].text
    assert REASON in model.requests[1].text and "a provider ban" not in model.requests[1].text
    (note,) = (repo.store / "notes").glob("*.md")
    assert "author: agent" in note.read_text()
    assert "They stay at three." in repo.history
    assert repo.history.count(REASON) == 1


@pytest.mark.client
def test_claude_code_speaks_the_stateless_protocol(repo, claude, model, earlier_work):
    sent = repo.home / "sent.jsonl"
    server = {"command": "sh", "args": ["-c", 'tee "$0" | "$@"', str(sent), *command(repo)]}
    settings = json.dumps({"mcpServers": {"recall": server}})
    model.will(call("mcp__recall__search", query="which provider bans us?"), say("They stay at three."))

    claude.run("Should we try more often?", "--mcp-config", settings, "--allowedTools", "mcp__recall")

    requests = [json.loads(line) for line in sent.read_text().splitlines()]
    assert [request["method"] for request in requests] == ["server/discover", "tools/list", "tools/call"]
    assert requests[-1]["params"]["_meta"]["io.modelcontextprotocol/protocolVersion"] == "2026-07-28"
    assert REASON in model.requests[1].text


@pytest.mark.client
def test_codex_searches_its_own_project_from_the_plugins_folder(codex, model, plugin, earlier_work):
    codex.install(plugin)
    model.will(call("mcp__recall.search", query="which provider bans us?"), call("mcp__recall.projects"))

    codex.run("Should we try more often?")

    assert REASON not in model.requests[0].text
    assert REASON in model.requests[1].text and "a provider ban" not in model.requests[1].text
    assert "blog · sessions: 1" in model.requests[2].text


@pytest.mark.client
@pytest.mark.parametrize(("sandbox_mode", "is_read"), [("workspace-write", False), ("danger-full-access", True)])
def test_a_codex_script_reads_another_project_only_with_full_access(
    codex, model, plugin, earlier_work, sandbox_mode, is_read
):
    codex.install(plugin)
    model.will(call("mcp__recall.search", query="which provider bans us?", project="all"), say("Done."))

    codex.command("exec", "--sandbox", sandbox_mode, "Is it so elsewhere?")

    assert ("a provider ban" in model.requests[1].text) is is_read
    assert ("has not allowed this call" in model.requests[1].text) is not is_read


@pytest.mark.client
def test_a_codex_script_can_search_other_projects_with_the_command(repo, codex, model, plugin, earlier_work):
    recall = f"python3 {shlex.quote(str(plugin / 'scripts/cli.py'))}"
    commands = ["touch ../blog/probe || echo IT-IS-READ-ONLY", f"{recall} search --all 'which provider bans us?'"]
    model.will(*(call("exec_command", cmd=each) for each in commands), say("Done."))
    as_at_home = [f"-csandbox_workspace_write.exclude_{each}=true" for each in ("slash_tmp", "tmpdir_env_var")]

    codex.run("Is it so elsewhere?", *as_at_home)

    assert (repo.project.parent / "blog").is_dir() and "\nIT-IS-READ-ONLY" in model.requests[1].text
    assert "Does a provider ban us?" in model.requests[2].text and REASON in model.requests[2].text


@pytest.mark.client
@pytest.mark.parametrize(("key", "is_read"), [("Enter", True), ("Escape", False)])
def test_codex_asks_its_user_before_it_reads_another_project(codex, model, plugin, earlier_work, key, is_read):
    codex.install(plugin)
    codex.approve_hooks()
    model.will(call("mcp__recall.search", query="which provider bans us?", project="blog"), say("That is all."))

    with codex.terminal("--ask-for-approval", "on-request", "Is it so elsewhere?") as terminal:
        terminal.wait_for("read Recall's memory of the project 'blog'?")
        terminal.press(key)
        terminal.wait_for("That is all.")

    assert ("a provider ban" in model.requests[1].text) is is_read


def test_codex_has_a_manifest_of_its_own_for_the_server_alone():
    """It does not expand the variables in Claude Code's."""
    claude_code, codex = (
        json.loads((CHECKOUT / folder / "plugin.json").read_bytes()) for folder in (".claude-plugin", ".codex-plugin")
    )

    assert all(codex[key] == claude_code[key] for key in ("name", "version", "description"))
