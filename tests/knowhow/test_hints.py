"""What the hooks say of the know-how, and when they keep silent."""

import json
import shutil
import sqlite3

import pytest

from tests.support.experience import NO_BUN, learn_of_rtk, live, ran, told
from tests.support.mcp_client import Server
from tests.support.web import Served

PITFALL = f"`rtk bun run test` fails with `{NO_BUN}`; `bun run test` worked."
WEBHOOK = "Verify the Stripe webhook signature with the raw body"
RULE = "Never edit schema.sql by hand."


def failing(box, session=None, command="rtk bun run lint", error=NO_BUN):
    fields = {"tool_name": "Bash", "tool_input": {"command": command}, "error": f"Exit code 2\n{error}"}
    return told(box, "PostToolUseFailure", session, **fields)


def asking(box, session=None, prompt="The Stripe webhook rejects a valid signature"):
    return told(box, "UserPromptSubmit", session, prompt=prompt)


def editing(box, path, session=None):
    return told(box, "PreToolUse", session, tool_input={"file_path": str(box.project / path)})


@pytest.fixture
def past(repo):
    """The session that worked on the webhook, and after it others."""
    session = live(repo, "edit hooks/stripe.py", asked=WEBHOOK, report="The signature is now checked on raw bytes.")
    live(repo, "edit db/migrate.py", asked=f"Add a coupons table. {RULE}")
    learn_of_rtk(repo)
    return session


def test_every_front_gives_it_and_strike_removes_it(repo, past):
    with Server(repo) as server, Served(repo) as page:
        for text in (repo.injected(), repo.cli("how"), repo.slash("how"), server.call("how")):
            assert f"- Test: `bun run test`\n- Pitfall: {PITFALL}" in text
        assert page.get("how") == json.loads(repo.cli("how", "--json"))
        assert "- Test: `bun run test`" in server.call("search", query="how do I run the tests?")
    assert "- Test: `bun run test`" in repo.cli("search", "how do I run the tests?")
    assert repo.cli("how", "unrecognized subcommand").startswith("- Pitfall")
    assert "No known command" in repo.cli("how", "kubernetes")

    repo.cli("strike", PITFALL)
    live(repo, ("rtk bun run lint", NO_BUN), "bun run lint", times=3)
    assert "Pitfall" not in repo.injected() + failing(repo) and "- Test:" in repo.injected()
    repo.cli("strike", "bun run test")
    assert "- Test:" not in repo.cli("how")
    repo.cli("strike", "--undo")
    assert "- Test:" in repo.cli("how")


def test_the_start_keeps_to_800_characters_and_has_room_for_commands(sandbox):
    names = [f"tool{letter * 30}" for letter in "abcdefgh"]
    live(sandbox, *((f"{name} x", f"zsh: command not found: {name}") for name in names), "make test", times=2)
    section = "# How" + sandbox.injected().partition("# How")[2].partition("\n# ")[0]
    assert len(section) <= 800 and "command not found" in section and "`make test`" in section


def test_sessions_that_were_killed_are_taken_in_at_the_next_start(sandbox):
    for _ in range(2):
        sandbox.stop(ran(sandbox.session().prompt("Fix the cart"), "make test").reply("Done."))
    assert "- Test: `make test`" in sandbox.injected()


def test_a_command_is_given_with_the_folder_that_it_ran_in(repo):
    (repo.project / "my api").mkdir()
    for launched in ("", "my api"):
        session = repo.session()
        session.cwd = repo.project / launched
        session.prompt("Fix the cart")
        for folder, command in (
            ("my api", "pytest"),
            ("my api", "cd ../web && npm test"),
            ("my api", f"cd {repo.project} && make lint"),
            ("", f"cd {repo.project}/web && ls && cd {repo.project}/docs && make build"),
            (".claude/worktrees/agent-1", "cargo fmt"),
            ("", "cd ../other && go test ./..."),
        ):
            session.cwd = repo.project / folder
            ran(session, command)
        repo.hook("SessionEnd", session.reply("Done."))
    assert repo.cli("how").partition("\n\n")[0].split("\n") == [
        '- Test: `cd "my api" && pytest`, `cd web && npm test`',
        "- Lint: `make lint`",
        "- Format: `cargo fmt`",
    ]


def test_words_find_a_command_that_is_not_among_the_most_usual(sandbox):
    live(sandbox, *(f"cd {name} && npm test" for name in ("web", "ui", "docs", "billing")), times=2)
    assert "billing" not in sandbox.cli("how") + sandbox.injected().partition("# Handoff")[0]
    assert sandbox.cli("how", "test billing").startswith("- Test: `cd billing && npm test`\n\n")


def test_a_failure_is_told_its_solution_once(sandbox):
    learn_of_rtk(sandbox, times=1)
    live(sandbox, ("npm test", "Error: Cannot find module 'vitest'"), "npm ci --silent", "npm test")
    live(sandbox, ("npm run lint", "sh: 1: eslint: not found"), "npm install", "npm run lint")
    live(sandbox, ("make seed", "Error: the table is not there"), "npx prisma migrate reset", "make seed")
    assert "passed after `npm install`" in failing(sandbox, None, "npm run lint", "sh: 1: eslint: not found")
    assert failing(sandbox, None, "make seed", "Error: the table is not there") == ""
    session = sandbox.session()
    assert failing(sandbox, session, error="error: 3 tests failed") == failing(sandbox, session, "cat old.log") == ""
    assert PITFALL in failing(sandbox, session)
    assert failing(sandbox, session) == ""
    assert "passed after `npm ci --silent`" in failing(
        sandbox, session, "npm test", "Error: Cannot find module 'vitest'"
    )
    assert "Pitfall" not in sandbox.injected()


NO_REPOSITORY = "GraphQL: Could not resolve to a Repository with the name '{}'. (repository)"


@pytest.mark.parametrize(
    ("command", "error"),
    [
        ("gh pr view 12 --repo {}", NO_REPOSITORY),
        ("gh repo view {}", NO_REPOSITORY),
        ("gh run list -R {}", "failed to get runs: HTTP 404: Not Found (https://api.github.com/repos/{}/actions/runs)"),
        ("gh api repos/{}/pulls/12/comments", '{{\n"message": "Not Found",\n"status": "404"\n}}'),
    ],
)
def test_a_wrong_repository_is_one_pitfall_whatever_name_was_guessed(sandbox, command, error):
    for name in ("acme/shop", "acme/shop-web", "dev/shop", "shop/shop", "acme/store"):
        steps = (command.format(name), error.format(name)), "git remote -v", command.format("acmehq/shop")
        ran(sandbox.session().prompt("Read the review"), *steps).reply("Done.")
    sandbox.cli("import")
    fix = f"`{command.format('acmehq/shop')}` worked"
    assert fix in failing(sandbox, None, f"url=$({command.format('acme/web')})", error.format("acme/web"))
    assert sandbox.injected().count(fix) == 1
    assert failing(sandbox, None, command.format("acmehq/shop"), '"status": "422"') == ""

    sandbox.cli("strike", json.loads(sandbox.cli("how", "--json"))["pitfalls"][0]["text"])
    live(sandbox, (command.format("x/y"), error.format("x/y")), command.format("acmehq/shop"), times=2)
    assert fix not in sandbox.injected()


def test_the_user_sees_one_line_for_whatever_a_hook_gives(repo, past):
    def seen(event, session=None, **fields):
        return repo.hook(event, session, **fields).get("systemMessage", "")

    repo.cli("remember", "Stripe webhook secrets are in the vault (ask Ops).")
    for text in ("Columns are\nnever dropped.", "Dates are UTC."):
        repo.cli("remember", "--path", "schema.sql", text)
    session, edit = repo.session(), {"tool_input": {"file_path": str(repo.project / "schema.sql")}}
    failure = {"tool_input": {"command": "rtk bun run lint"}, "error": NO_BUN}
    assert seen("UserPromptSubmit", session, prompt="The Stripe webhook rejects a valid signature") == (
        "Recall: gave the agent 1 note — Stripe webhook secrets are in the vault; "
        f"1 earlier session — {past.session[:8]} Verify the Stripe webhook signature with the raw…"
    )
    assert seen("PreToolUse", session, **edit) == "Recall: gave the agent 2 notes — Dates are UTC. …"
    assert seen("PostToolUseFailure", session, **failure).endswith("1 hint — This error was solved before")
    assert seen("PreToolUse", session, **edit) == seen("PostToolUseFailure", session, **failure) == ""
    assert list(repo.hook("PreToolUse", env={"CLAUDE_CODE_SESSION_ATTENDED": "0"}, **edit)) == ["hookSpecificOutput"]


def test_only_the_first_request_names_related_work(repo, past):
    session = repo.session()
    assert asking(repo, session, "hi") == ""
    (line,) = [row for row in asking(repo, session).split("\n") if row.startswith("- ")]
    assert line.startswith(f"- {past.session[:8]} {WEBHOOK} (")
    assert line.endswith("): changed 1 file: The signature is now checked on raw bytes.")
    assert asking(repo, session, "Add an index to the coupons table") == ""
    assert asking(repo, prompt="Translate the invoice footer into Dutch") == ""


def test_an_outcome_is_the_commit_that_was_asked_for_and_owns_up_to_a_failing_check(repo):
    commits = [f'git commit -am "{subject}"' for subject in ("Check the webhook signature", "Fix lint")]
    live(repo, "edit stripe.py", commits[0], "edit setup.cfg", commits[1], asked=WEBHOOK)
    live(repo, "edit cart.py", ("pytest", "3 failed"), asked="Move baskets from Redis to Postgres")
    live(repo, ("pytest", "3 failed"), "edit pdf.py", asked="Translate the invoice footer")
    assert "): committed “Check the webhook signature”\n" in asking(repo)
    assert "): changed 1 file, last check failed\n" in asking(repo, prompt="Baskets in Postgres do not expire")
    assert "): changed 1 file\n" in asking(repo, prompt="The invoice footer is too long")


def test_the_thread_that_was_handed_over_is_not_named_again(repo):
    live(repo, "edit hooks/stripe.py", asked=WEBHOOK)
    session = repo.session()
    assert WEBHOOK in repo.injected(session)
    assert asking(repo, session) == "" != asking(repo)


def test_a_prompt_waits_for_no_index_and_a_damaged_one_is_made_again(repo, past):
    path = repo.cache / "index.sqlite"
    writer = sqlite3.connect(path, isolation_level=None)
    writer.execute("BEGIN EXCLUSIVE")
    assert repo.hook("UserPromptSubmit", prompt=WEBHOOK) == {}
    writer.close()
    path.write_bytes(path.read_bytes()[:100])
    assert repo.hook("UserPromptSubmit", prompt=WEBHOOK) == {}
    live(repo, "make test")
    repo.cli("how")
    assert WEBHOOK in asking(repo)


def test_an_edit_brings_no_guess_at_what_was_decided_about_the_file(repo, past):
    live(repo, "edit db/schema.sql", asked="We decided to keep db/schema.sql as it is, by the way.", times=3)
    assert repo.hook("PreToolUse", tool_input={"file_path": str(repo.project / "db/schema.sql")}) == {}
    repo.cli("remember", "--path", "db/schema.sql", "Columns are never dropped.")
    given = editing(repo, "db/schema.sql")
    assert "Columns are never dropped." in given and "by the way" not in given and RULE not in given


def test_the_setting_and_a_pause_silence_the_hints(repo, past):
    def hints():
        return [bool(each) for each in (asking(repo), failing(repo))]

    assert hints() == [True] * 2
    repo.configure(hints=False)
    assert hints() == [False] * 2 and "Pitfall" not in repo.injected() and PITFALL in repo.cli("how")
    repo.configure()
    repo.cli("pause")
    assert hints() == [False] * 2


def test_forgetting_reaches_it(repo, past):
    for words in ("Stripe", "schema.sql", "subcommand"):
        assert repo.files_holding(words)
        repo.cli("forget", "--matching", words, "--yes")
        assert repo.files_holding(words) == repo.files_holding(words.lower()) == []
        repo.injected()
    assert asking(repo) == editing(repo, "schema.sql") == failing(repo) == ""


def test_all_of_it_is_back_at_the_next_start_when_the_cache_is_deleted(repo, past):
    shutil.rmtree(repo.cache)
    assert PITFALL in repo.injected() and WEBHOOK in asking(repo)
