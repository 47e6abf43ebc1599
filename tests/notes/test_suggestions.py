"""`learn` without a model, `notes import`, and the inbox."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from recall.base.turn import PROMPT, REPLY, Entry, Turn
from recall.notes import inbox
from recall.notes.learning.statements import statements
from recall.store.opening import open_project
from tests.support.notes import listed, secret, waiting
from tests.support.tools import CHECKOUT
from tests.support.written import HANDOFF, model_command

RULE = "From now on, run the linter before you commit."


def suggested(*prompts, kind=PROMPT):
    """Each prompt is a session of its own."""
    turns = (
        Turn(f"t{n}", f"s{n}", "codex", f"2026-08-0{n + 1}", "", (Entry(kind, text),)) for n, text in enumerate(prompts)
    )
    return [suggestion.text for suggestion in statements([turn] for turn in turns)]


@pytest.mark.parametrize(
    "sentence",
    [
        RULE,
        "Always use pnpm in this repo.",
        "please never push to main",
        "We always squash pull requests.",
        "Don’t ever edit generated files.",
        "Migrations must always be reversible.",
        "Before a release, always run the smoke tests.",
        "Whenever you add a route, document it.",
        "I prefer tabs over spaces.",
        "Our convention is one class a file.",
        "Ab jetzt Commits auf Englisch schreiben.",
        "今後はコミットメッセージを英語で書いて。",
    ],
)
def test_a_lasting_statement_is_found_among_other_words(sentence):
    assert suggested(f"Fix the cart.\n{sentence}\nThanks!") == [sentence]
    assert suggested(sentence, kind=REPLY) == []


@pytest.mark.parametrize(
    "text",
    [
        "The handler never returns and always logs twice.",
        "Never mind the failing build.",
        "Always fails on the second run.",
        "Should we always round the totals?",
        "I don't remember which error it was.",
        "Always skip the slow tests for now.",
        "Refresh should always fetch first.",
        "Keep in mind that this commit is only a draft.",
        "Let's switch to the failing tests.",
        "I switched to feature/cart and pulled.",
        "Let's migrate to Vite.",
        "Clocks drift, that's why we order by sequence number.",
        "Have we decided on the queue?",
        "**Always invoke this skill:**",
        "In the future we might support plugins.",
        "Look:\n```\nNever call this directly.\n```\n> Always lock the table.",
        '<pasted_content id="a">\nAlways lock the table.\n</pasted_content id="a">',
        "Implement this plan.\n" + "A step of the plan.\n" * 100 + "Never touch the schema.",
    ],
)
def test_descriptions_questions_and_pasted_text_are_not(text):
    assert suggested(text) == []


def test_a_suggestion_leaves_out_the_chatter_around_it():
    assert suggested("yeah always use Vite, can you fix the build") == ["always use Vite"]


def test_a_suggestion_waits_unseen_until_it_is_accepted(sandbox):
    sandbox.stop(sandbox.session().turn("Remember that staging needs the VPN."))
    sandbox.configure(resume="off")
    assert "“Remember that staging needs the VPN.”" in sandbox.cli("learn")
    assert sandbox.injected() == ""

    sandbox.cli("review", "--accept", waiting(sandbox)[0]["id"][:6], "--text", "Staging needs the VPN.")
    assert [(note["text"], note["sources"]) for note in listed(sandbox)] == [
        ("Staging needs the VPN.", [sandbox.turns()[0].id])
    ]
    assert "Nothing new" in sandbox.cli("learn")


def test_a_dismissed_suggestion_stays_dismissed_and_git_sees_none_of_the_inbox(repo):
    repo.stop(repo.session().turn(f"{RULE} Never push to main."))
    repo.cli("learn")
    repo.cli("review", "--dismiss", next(each["id"] for each in waiting(repo) if each["text"] == RULE))
    repo.cli("share")
    shutil.rmtree(repo.cache)
    repo.stop(repo.session().turn(RULE.upper()))
    repo.cli("learn")

    assert [each["text"] for each in waiting(repo)] == ["Never push to main."]
    status = repo.git("status", "--porcelain", "--untracked-files=all")
    assert "history.md" in status
    assert "inbox" not in status


def test_one_wrong_id_decides_nothing_and_forgetting_a_turn_takes_its_suggestion(sandbox):
    sandbox.stop(sandbox.session().turn(RULE).turn("Never push to main."))
    sandbox.cli("learn")
    project = open_project(str(sandbox.project))

    assert "No suggestion" in sandbox.cli("review", "--accept", "all", "--dismiss", "../decided", status=1)
    sandbox.cli("forget", sandbox.turns()[0].id, "--yes")
    assert [each.text for each in inbox.waiting(project)] == ["Never push to main."]
    sandbox.cli("forget", "--matching", "PUSH TO", "--yes")
    assert inbox.waiting(project) == []


def test_a_slash_command_says_how_to_decide_with_a_slash_command(sandbox):
    sandbox.stop(sandbox.session().turn(RULE))
    sandbox.cli("learn")
    assert "/recall:review --accept ID" in sandbox.slash("review")


def test_a_suggestion_is_withdrawn_while_its_words_are_struck(sandbox):
    sandbox.stop(sandbox.session().turn("Fix the cart").turn("Remember that staging needs the VPN."))
    sandbox.cli("learn")
    (suggestion,) = waiting(sandbox)
    sandbox.cli("strike", "staging needs the VPN")
    assert "Nothing new" in sandbox.cli("learn") and waiting(sandbox) == []
    assert "No suggestion" in sandbox.cli("review", "--accept", suggestion["id"], status=1)
    sandbox.cli("strike", "--undo")
    assert waiting(sandbox) == [suggestion]


@pytest.mark.parametrize("words", ["Never round the amounts in an export.", "Never round the amounts."])
def test_one_from_a_models_handoff_is_withdrawn_when_its_text_or_its_quote_is_struck(repo, words):
    repo.stop(repo.session().prompt("Export invoices. Never round the amounts.").edit("export.py").reply("Done."))
    model_command(repo, HANDOFF)
    repo.cli("handoff")
    assert len(waiting(repo)) == 1
    repo.cli("strike", words)
    assert waiting(repo) == []


def test_a_suggestion_is_withdrawn_when_its_turn_is_undone_and_made_again_when_it_is_said_again(sandbox):
    sandbox.stop(session := sandbox.session().turn("Fix the cart").turn(RULE))
    assert RULE in sandbox.cli("learn")
    sandbox.stop(session.rewind().turn("Fix the coupon"))
    assert waiting(sandbox) == []
    sandbox.stop(session.turn(RULE))
    assert RULE in sandbox.cli("learn") and len(waiting(sandbox)) == 1


@pytest.mark.skipif(os.name == "nt", reason="needs a pseudo-terminal")
def test_a_terminal_is_asked_about_each_suggestion(sandbox):
    session = sandbox.session(start="2026-08-03T09:00:00")
    for subject in ("skip", "dismiss", "edit", "accept"):
        session.turn(f"Always {subject} the widgets.")
    sandbox.stop(session)
    sandbox.cli("learn")
    editor = sandbox.home / "editor.py"
    editor.write_text("import sys; open(sys.argv[1], 'w').write('In other words.')")
    keyboard, terminal = os.openpty()
    os.write(keyboard, b"what\na\ne\nd\ns\n")
    env = {**sandbox.env, "EDITOR": f'"{sys.executable}" "{editor}"'}
    words = [sys.executable, CHECKOUT / "scripts" / "cli.py", "review"]
    subprocess.run(words, stdin=terminal, capture_output=True, env=env, cwd=sandbox.project, timeout=60, check=True)
    os.close(keyboard)
    os.close(terminal)

    assert {note["text"] for note in listed(sandbox)} == {"Always accept the widgets.", "In other words."}
    assert [each["text"] for each in waiting(sandbox)] == ["Always skip the widgets."]


def test_a_markdown_list_is_imported_item_by_item_and_only_once(sandbox):
    source = sandbox.project / "tips.md"
    lines = [
        "# Tips",
        "Intro.",
        "## Git",
        "-\xa0Squash  ",
        "  - always",
        "1. Sign tags",
        "- [ ] Ask Ops",
        "- [x] Done",
        "```",
        "- code",
        "```",
    ]
    source.write_bytes("\r\n".join([*lines, f"- {secret()}"]).encode("utf-16"))

    assert "Put 3 suggestions" in sandbox.cli("notes", "import", "tips.md")
    assert {each["text"]: (each["type"], each["tags"]) for each in waiting(sandbox)} == {
        "Squash\n- always": ("preference", ["git"]),
        "Sign tags": ("fact", ["git"]),
        "Ask Ops": ("open", ["git"]),
    }
    assert "Put 0 suggestions" in sandbox.cli("notes", "import", "tips.md")
    assert listed(sandbox) == []


def test_claude_codes_memory_folder_and_a_vault_are_imported_file_by_file(sandbox):
    folder = sandbox.home / "memory"
    (folder / "recipes").mkdir(parents=True)
    (folder / "MEMORY.md").write_text("- [Mocks](mocks.md) — no mocks\n- CI takes ten minutes\n", encoding="utf-8")
    (folder / "mocks.md").write_text("---\nname: Mocks\ntype: feedback\n---\nTest against:\n- a real database\n")
    (folder / "recipes" / "Reset the cache.md").write_text("---\ntags: [ops]\npinned: true\n---\nRun `make wipe`.")
    (folder / "torn.md").write_text("---\ntype: fact\n")

    assert "torn.md" in sandbox.script("cli.py", "notes", "import", folder).stderr
    sandbox.cli("review", "--accept", "all")
    assert {note["text"]: (note["type"], note["tags"], note["pinned"]) for note in listed(sandbox)} == {
        "CI takes ten minutes": ("fact", [], False),
        "Test against:\n- a real database": ("preference", [], False),
        "# Reset the cache\n\nRun `make wipe`.": ("fact", ["ops"], False),
    }


def test_json_lines_are_redacted_and_a_bad_line_is_named(sandbox):
    rows = [
        json.dumps({"text": f"Log in with {secret()}", "tags": ["ci"]}),
        "{torn",
        "",
        '{"text": "B\\u0000", "tags": "x,y",}',
    ]
    (sandbox.project / "notes.jsonl").write_text("\n".join(rows))

    assert "line 2" in sandbox.script("cli.py", "notes", "import", "notes.jsonl").stderr
    assert sorted(each["tags"] for each in waiting(sandbox)) == [["ci"], ["x", "y"]]
    assert sandbox.files_holding(secret()) == []
    assert "neither a file nor a folder" in sandbox.cli("notes", "import", "missing.md", status=1)
