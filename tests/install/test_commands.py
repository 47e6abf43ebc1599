"""`recall install` and `recall uninstall`, as a user runs them."""

import json
import os
import sys

import pytest

from recall.base import jsonc
from tests.support.tools import CHECKOUT

EVERY_AGENT = ["--opencode", "--codex", "--cursor", "--claude-desktop"]
OTHERS_FILES = {
    "opencode.json": '\ufeff{\r\n\t// ours\r\n\t"instructions": [\r\n\t\t"AGENTS.md", // 规则\r\n\t],\r\n}',
    ".codex/hooks.json": '{"hooks":{"Stop":[{"hooks":[{"type":"command","command":"lint"}]}],"SessionEnd":[]}}',
    ".codex/config.toml": '# ours\n[mcp_servers.docs]\ncommand = "docs" # no last line end',
    ".cursor/hooks.json": '{\n    "hooks": { /* none yet */ }\n}\n\n',
    ".cursor/mcp.json": "",
}


def tree(folder):
    paths = (path for path in folder.rglob("*") if ".git" not in path.parts)
    return {str(path.relative_to(folder)): path.is_file() and path.read_bytes() for path in paths}


def write(folder, contents):
    for name, text in contents.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())


def read_json(path):
    return jsonc.loads(path.read_text(encoding="utf-8-sig"))


@pytest.mark.parametrize("existing", [{}, OTHERS_FILES], ids=["nothing", "comments and other tools"])
def test_installing_twice_and_uninstalling_leaves_every_byte_as_it_began(repo, existing):
    write(repo.project, existing)
    (repo.project / ".opencode").mkdir()
    began = tree(repo.project)

    repo.cli("install", *EVERY_AGENT)
    once = tree(repo.project)
    assert repo.cli("install", *EVERY_AGENT).count("Already connected") == len(EVERY_AGENT)
    assert tree(repo.project) == once
    assert read_json(repo.project / "opencode.json")["instructions"][-1] == ".recall/context.md"
    assert read_json(repo.project / ".cursor/hooks.json")["version"] == 1
    assert len(read_json(repo.project / ".codex/hooks.json")["hooks"]["Stop"]) == 1 + bool(existing)
    repo.cli("uninstall", *EVERY_AGENT)

    assert tree(repo.project) == began
    assert [path.name for path in repo.home.iterdir()] == ["recall"]


def test_generated_files_name_no_path_of_this_machine_and_a_teammate_can_remove_them(repo):
    write(repo.project, {name: OTHERS_FILES[name] for name in ("opencode.json", ".codex/config.toml")})
    began = tree(repo.project)
    repo.cli("install", "--opencode", "--codex", "--cursor")
    generated = b"".join(filter(None, tree(repo.project).values())).decode()
    assert [path for path in (repo.home, repo.project, CHECKOUT, sys.executable) if str(path) in generated] == []

    teammate = {"RECALL_HOME": str(repo.home / "teammate")}
    repo.cli("install", "--opencode", env=teammate)
    repo.cli("uninstall", "--yes", env=teammate)

    began[".codex/config.toml"] += b"\n"  # only the first installer's receipt knows that there was none
    assert tree(repo.project) == began


def test_what_was_edited_after_installing_survives_uninstalling(repo):
    repo.cli("install", "--opencode", "--codex")
    settings, servers = repo.project / "opencode.json", repo.project / ".codex/config.toml"
    settings.write_text(settings.read_text().replace('.md"', '.md", // memory\n    "STYLE.md"'))
    later = '\n[mcp_servers.recall.tools.search]\napproval_mode = "approve"\n\n[mcp_servers.docs]\ncommand = "docs"\n'
    servers.write_text(servers.read_text() + later)

    repo.cli("uninstall")

    assert read_json(settings)["instructions"] == ["STYLE.md"]
    assert "// memory" in settings.read_text()
    assert servers.read_text().strip() == '[mcp_servers.docs]\ncommand = "docs"'


def test_an_entry_that_the_user_had_already_stays_theirs(repo):
    write(repo.project, {"opencode.jsonc": '{"instructions": [".recall/context.md"]}'})
    began = tree(repo.project)
    for command in ("install", "install", "uninstall"):
        repo.cli(command, "--opencode")
    assert tree(repo.project) == began


def test_what_an_older_recall_wrote_is_replaced_and_doctor_points_it_out(repo):
    repo.cli("install", "--opencode", "--cursor")
    current = tree(repo.project)
    older = {".cursor/hooks.json": (b"exit 0", b"true"), ".opencode/plugins/recall.js": (b"30_000", b"1")}
    write(repo.project, {name: current[name].replace(*change) for name, change in older.items()})
    assert repo.cli("doctor").count("is not what this version") == 2

    repo.cli("install", "--opencode", "--cursor")

    assert tree(repo.project) == current


@pytest.mark.parametrize(
    ("flag", "name", "text", "reason", "advice"),
    [
        ("--opencode", "opencode.json", '{\n"model": oops}', "line 2 is not valid JSON", '".recall/context.md"'),
        ("--opencode", "opencode.json", '{"instructions": "a"}', '"instructions" already holds', "by hand"),
        ("--opencode", "opencode.json", "[]", "does not hold a JSON object", "by hand"),
        ("--opencode", "opencode.json", "{}".encode("utf-16"), "not in UTF-8", "by hand"),
        ("--opencode", ".opencode/plugins/recall.js", "// mine", "Recall did not write it", "Move it"),
        ("--cursor", ".cursor/mcp.json", '{"mcpServers": {"recall": {"url": "x"}}}', "already holds", "mcpServers"),
        ("--codex", ".codex/config.toml", '[mcp_servers."recall"]\nurl = "x"\n', "already defines", "command ="),
        ("--codex", ".codex/config.toml", "mcp_servers = {}\n", "already defines", "command ="),
        ("--codex", ".codex", "", "is not a folder", "by hand"),
    ],
)
def test_a_file_that_cannot_be_edited_safely_is_left_alone_with_advice(repo, flag, name, text, reason, advice):
    write(repo.project, {name: text})
    began = tree(repo.project)

    printed = repo.cli("install", flag, status=1)
    assert reason in printed
    assert advice in printed
    repo.script("cli.py", "uninstall", flag)

    assert tree(repo.project) == began


def test_advice_stands_under_the_file_that_it_is_about(repo):
    write(repo.project, {".opencode/commands/recall-save.md": "Mine.", "opencode.json": "{"})

    lines = [line.strip() for line in repo.cli("install", "--opencode", status=1).splitlines()]

    advice = {line.split()[1]: following for line, following in zip(lines, lines[1:]) if line.startswith("leave")}
    assert [advice[name].split()[0] for name in sorted(advice)] == ["Move", "Add"]
    assert not any("$schema" in line for line in lines)


def test_a_broken_file_hinders_uninstalling_only_if_recall_is_in_it(repo):
    write(repo.project, {".cursor/mcp.json": "{ oops"})
    assert "nothing of Recall's" in repo.cli("uninstall")
    repo.cli("install", "--codex")
    hooks = repo.project / ".codex/hooks.json"
    hooks.write_text(hooks.read_text() + "oops")
    repo.cli("uninstall", status=1)

    printed = repo.cli("uninstall", status=1)

    assert "by hand" in printed
    assert "nothing of Recall's" not in printed


@pytest.mark.skipif(os.name == "nt", reason="links and modes")
def test_a_link_out_of_the_project_is_not_followed_but_a_users_dotfile_is(repo):
    private = repo.home / "dotfiles" / "desktop.json"
    write(private.parent, {private.name: '{"mcpServers": {}}'})
    private.chmod(0o600)
    (repo.project / ".cursor").symlink_to(private.parent)
    desktop = repo.home / ("Library/Application Support" if sys.platform == "darwin" else ".config") / "Claude"
    desktop.mkdir(parents=True)
    (desktop / "claude_desktop_config.json").symlink_to(private)

    assert "out of the project" in repo.cli("install", "--cursor", "--claude-desktop", status=1)

    assert list(private.parent.iterdir()) == [private]
    assert (list(read_json(private)["mcpServers"]), private.stat().st_mode & 0o777) == (["recall"], 0o600)


def test_with_no_flag_each_agent_that_is_present_is_offered(repo):
    nothing_on_path = {"PATH": str(repo.home)}
    assert "Found no agent" in repo.cli("install", env=nothing_on_path)
    for name in (".codex", ".cursor"):
        (repo.home / name).mkdir()
    assert "--yes" in repo.cli("install", env=nothing_on_path, status=1)

    printed = repo.cli("install", stdin="y\nn\n", env=nothing_on_path)

    assert "Hooks need review" in printed
    assert "Connect Cursor?" in printed
    assert sorted(path.name for path in repo.project.iterdir()) == [".codex", ".git", "README.md"]


def test_a_dry_run_shows_the_lines_and_writes_nothing(repo):
    write(repo.project, {".cursor/mcp.json": '{\n  "mcpServers": {\n    "a": {"key": "hush"},\n    "b": {}\n  }\n}\n'})
    began = tree(repo.project.parent)

    printed = repo.cli("install", "--dry-run", *EVERY_AGENT)

    assert '".recall/context.md"' in printed
    assert "hush" not in printed
    assert tree(repo.project.parent) == began


def test_the_script_installs_into_a_named_project_and_uninstalling_keeps_the_memory(repo):
    repo.configure(output_dir="docs/memory")
    repo.stop(repo.session().turn("Add a footer."))
    began = tree(repo.project)
    words = ["--opencode", "--project", repo.project]

    assert repo.script("install.py", *words, cwd=repo.home).returncode == 0
    assert read_json(repo.project / "opencode.json")["instructions"] == ["docs/memory/context.md"]
    assert repo.script("install.py", *words, "--uninstall", cwd=repo.home).returncode == 0

    assert tree(repo.project) == began
    assert "is not a folder" in repo.cli("install", "--opencode", "--project", "nowhere", status=1)
    assert "is your home folder" in repo.cli("install", "--codex", cwd=repo.home, status=1)


@pytest.mark.parametrize("flag", ["--cursor", "--claude-desktop"])
def test_the_registered_server_answers_from_any_folder(repo, flag):
    repo.stop(repo.session().turn("Add a walrus to the footer."))
    repo.cli("install", flag)
    (config,) = [*repo.project.rglob("mcp.json"), *repo.home.rglob("claude_desktop_config.json")]
    server = read_json(config)["mcpServers"]["recall"]
    words = [word.replace("${workspaceFolder}", str(repo.project)) for word in server["args"]]
    search = {"name": "search", "arguments": {"query": "walrus"}}
    request = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": search})

    assert "footer" in repo.run(server["command"], *words, stdin=f"{request}\n", cwd=repo.home).stdout


def test_uninstalling_says_what_remains_and_how_to_remove_it_and_the_plugin(repo):
    (repo.project / "Dockerfile").touch()
    repo.stop(repo.session().turn("Add a walrus to the footer."))
    repo.cli("remember", "--global", "I like a walrus.")

    printed = repo.without_the_command().cli("uninstall")

    listed = [line.partition("  (")[0].strip() for line in printed.splitlines() if "  (" in line]
    assert listed == list(map(str, [repo.store, repo.safe_folder, repo.project / ".dockerignore", repo.user_folder]))
    assert "cli.py forget --all`" in printed
    assert "claude plugin uninstall recall@recall" in printed
    assert "/recall:forget --all" in repo.slash("install", "--uninstall")
