"""`recall rules`: who reads which instruction files, and sharing them through AGENTS.md."""

import json
import os

import pytest

ALWAYS = "---\ndescription: Style\nglobs:\nalwaysApply: true\n---\n"


def write(repo, texts):
    for name, text in texts.items():
        (repo.project / name).parent.mkdir(parents=True, exist_ok=True)
        (repo.project / name).write_bytes(text.encode())
    return repo


def read(repo, name):
    return (repo.project / name).read_bytes().decode()


def misses(repo):
    return {each["agent"]: set(each["misses"]) for each in json.loads(repo.cli("rules", "--json"))["agents"]}


@pytest.fixture
def scattered(repo):
    texts = {
        "CLAUDE.md": "Use pnpm.\n@docs/style.md\n@private.md\n",
        "docs/style.md": "Indent with tabs.",
        ".cursor/rules/tests.mdc": f"{ALWAYS}Write tests first.",
        ".cursor/rules/css.mdc": "---\nglobs: *.css\nalwaysApply: false\n---\nNo inline styles.",
        ".claude/rules/sql.md": "---\npaths:\n  - '**/*.sql'\n---\nUpper-case keywords.",
        ".gitignore": "private.md\nforced.mdc\n",
        "private.md": "My salary is a secret.",
        ".cursor/rules/forced.mdc": f"{ALWAYS}Tracked, yet ignored.",
    }
    write(repo, texts).git("add", "-f", ".cursor/rules/forced.mdc")
    return write(repo.commit("Add rules"), {"CLAUDE.local.md": "Call me Captain."})


def test_the_report_tells_what_each_agent_misses(scattered):
    cursors = {".cursor/rules/tests.mdc", ".cursor/rules/forced.mdc"}
    imported = {"docs/style.md", "private.md", "CLAUDE.local.md"}

    assert misses(scattered) == {
        "Claude Code": cursors,
        "opencode": cursors | imported,
        "Codex": cursors | imported | {"CLAUDE.md"},
        "Cursor": imported | {"CLAUDE.md"},
        "pi": cursors | imported,
        "Copilot CLI": cursors | {"CLAUDE.local.md"},
    }
    assert "private.md (not committed)" in scattered.cli("rules")


def test_write_shows_a_diff_and_copies_only_what_is_committed_and_always_on(scattered):
    assert "+Write tests first." in scattered.cli("rules", "--write", stdin="n\n")
    assert not (scattered.project / "AGENTS.md").exists()
    scattered.cli("rules", "--write", stdin="y\n")

    agents = read(scattered, "AGENTS.md")
    assert all(text in agents for text in ("Use pnpm.", "Indent with tabs.", "Write tests first."))
    assert not any(text in agents for text in ("salary", "Captain", "ignored", "inline", "keywords", "@"))
    assert read(scattered, "CLAUDE.md").endswith("@private.md\n\n@AGENTS.md\n")
    assert misses(scattered)["Codex"] == {"private.md", "CLAUDE.local.md", ".cursor/rules/forced.mdc"}
    assert "nothing to change" in scattered.cli("rules", "--write")


def test_a_later_write_replaces_the_block_and_keeps_every_other_byte(repo):
    write(repo, {"AGENTS.md": "\ufeffBefore.\r\n", ".cursorrules": "Old rule."}).commit("Add rules")
    repo.cli("rules", "--write", "--yes")
    write(repo, {"AGENTS.md": read(repo, "AGENTS.md") + "After.\r\n", ".cursorrules": "New rule."}).commit("Change")
    repo.cli("rules", "--write", "--yes")

    agents = read(repo, "AGENTS.md")
    assert agents.startswith("\ufeffBefore.\r\n\r\n<!--")
    assert agents.endswith("New rule.\r\n\r\n<!-- recall:rules end -->\r\nAfter.\r\n")
    assert "Old rule." not in agents
    assert read(repo, "CLAUDE.md") == "@AGENTS.md\n"

    write(repo, {"AGENTS.md": agents.replace("<!-- recall:rules end -->", "")})
    assert "damaged" in repo.cli("rules", "--write", "--yes", status=1)


@pytest.mark.skipif(os.name == "nt", reason="links need privileges")
def test_a_link_between_the_two_files_stays_and_one_out_of_the_project_is_not_followed(repo):
    write(repo, {"AGENTS.md": "Use pnpm.\n", ".cursor/rules/a.mdc": f"{ALWAYS}Write tests."})
    (repo.home / "diary.md").write_text("A private thought.")
    (repo.project / "CLAUDE.md").symlink_to("AGENTS.md")
    (repo.project / ".cursorrules").symlink_to(repo.home / "diary.md")
    repo.commit("Add rules").cli("rules", "--write", "--yes")

    assert (repo.project / "CLAUDE.md").is_symlink()
    agents = read(repo, "AGENTS.md")
    assert [agents.count(text) for text in ("Use pnpm.", "Write tests.", "@AGENTS.md", "private")] == [1, 1, 0, 0]

    (repo.project / "AGENTS.md").unlink()
    (repo.project / "AGENTS.md").symlink_to(repo.home / "diary.md")
    assert "does not lead to" in repo.cli("rules", "--write", "--yes", status=1)


def test_outside_git_nothing_is_copied(sandbox):
    write(sandbox, {"CLAUDE.md": "Use pnpm."})
    assert "git cannot tell" in sandbox.cli("rules", "--write", "--yes", status=1)


def test_gemini_is_given_agents_md_and_copilots_scoped_rules_stay_where_they_are(repo):
    texts = {
        "GEMINI.md": "Use tabs.\n",
        ".github/copilot-instructions.md": "Use pnpm.",
        ".github/instructions/css.instructions.md": '---\napplyTo: "**/*.css"\n---\nNo inline styles.',
    }
    write(repo, texts).commit("Add rules")
    assert misses(repo)["Gemini CLI"] == {".github/copilot-instructions.md"}

    repo.cli("rules", "--write", "--yes")

    assert not any(misses(repo).values())
    assert (read(repo, "GEMINI.md"), "inline" in read(repo, "AGENTS.md")) == ("Use tabs.\n\n@AGENTS.md\n", False)
