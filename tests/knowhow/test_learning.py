"""Which commands and pitfalls are drawn from what sessions ran."""

import json

import pytest

from tests.support.experience import NO_BUN, ran

NO_SCRIPT = 'npm error Missing script: "test"'


@pytest.fixture
def after(sandbox):
    """The commands and pitfalls after some sessions, each a list of steps."""

    def learn(*sessions):
        for day, steps in enumerate(sessions, len(sandbox.turns()) + 1):
            session = sandbox.session(start=f"2026-03-{day:02}T10:00:00").prompt("Tidy the checkout page")
            ran(session, *steps).reply("Done.")
        sandbox.cli("import")
        found = json.loads(sandbox.cli("how", "--json"))
        pitfalls = [(each["failed"], each["worked"]) for each in found["pitfalls"]]
        return [each["command"] for each in found["commands"]], pitfalls

    return learn


def test_commands_lose_their_pipes_and_one_off_arguments(after):
    first = ["uv run pytest tests/test_cart.py -k total 2>&1 | tail", "cd web && npm run build > out.log", "make lint"]
    second = ["uv run pytest tests/test_tax.py", "ls; cd web && npm run build && echo ok", "cargo test"]
    never = ["git status", "npm ci", "npm run deploy", "pytest --version", "python3 -c 'print(1)'"]
    assert after(first + never, second + never) == (["uv run pytest …", "cd web && npm run build"], [])


def test_a_command_outlasts_failing_tests_but_goes_when_it_cannot_run(after):
    assert after(["npm test"], ["npm test"], [("npm test", "3 failed")])[0] == ["npm test"]
    assert after([("npm test", NO_SCRIPT)])[0] == []
    assert after(["npm test"])[0] == ["npm test"]


def test_a_command_that_never_passed_or_fell_out_of_use_is_not_given(after):
    assert after(*[["make check"]] * 3, *[["just test", ("just lint", "2 errors")]] * 15)[0] == ["just test"]


def test_a_pitfall_takes_two_sessions_and_goes_when_its_form_works(after):
    twice = [("rtk bun run test", NO_BUN), "bun run test"] * 2
    assert after(twice)[1] == []
    assert after(twice)[1] == [("rtk bun run test", "bun run test")]
    assert after(["rtk bun run test"])[1] == []
    assert after(twice)[1] == []


def test_pitfalls_of_several_kinds(after):
    pairs = [
        ("python tools/gen.py", "zsh:1: command not found: python", "python3 tools/gen.py"),
        ("pytest", "ModuleNotFoundError: No module named 'shop'\n1 error in 0.1s", "uv run pytest"),
        ("npm test", NO_SCRIPT, "cd web && npm test"),
        ("cargo check", "error: could not find `Cargo.toml` in `/a`", "cargo check --manifest-path core/Cargo.toml"),
        (
            "grep -r tax --include=*.go .",
            "(eval):1: no matches found: --include=*.go",
            "grep -r tax --include='*.go' .",
        ),
    ]
    steps = [step for failed, error, worked in pairs for step in ((failed, error), worked)]
    steps.append(("jq . a.json", "bash: line 1: jq: command not found"))
    assert set(after(steps, steps)[1]) == {("jq", ""), *((failed, worked) for failed, _, worked in pairs)}
    assert ("jq", "") not in after(["jq .name package.json"])[1]


def test_a_long_folder_does_not_crowd_out_what_was_changed(after):
    there = "cd /srv/work/storefront/development/checkouts/shop-pull-request-65 && "
    failed, worked = "rtk bun run test", "bun run test"
    steps = [(there + failed, NO_BUN), there + worked]
    assert after(steps, steps)[1] == [(failed, worked)]


def test_what_prepares_the_shell_stays_with_its_command(after):
    ready = "cd api && source .venv/bin/activate && python -m pytest"
    steps = [("cd api && python -m pytest", "bash: python: command not found"), ready]
    assert after(steps, steps) == ([ready], [("cd api && python -m pytest", ready)])


def test_what_stands_in_for_a_missing_program_or_target(after):
    pairs = [
        ("make test", "make: *** No rule to make target 'test'.  Stop.", "make check"),
        ("cargo nextest run", "error: no such command: `nextest`", "cargo test --workspace"),
        ("docker-compose up -d", "bash: docker-compose: command not found", "docker compose up -d"),
        ("psql -l", "bash: psql: command not found", "docker compose exec db psql -l"),
    ]
    steps = [step for failed, error, worked in pairs for step in ((failed, error), worked)]
    steps += [("npm test", NO_SCRIPT), "npm run build", "go test ./..."]
    steps += [("just docs", "/bin/sh: 1: doxygen: not found")]
    assert set(after(steps, steps)[1]) == {("just docs", ""), *((failed, worked) for failed, _, worked in pairs)}


def test_checking_less_or_getting_round_a_safeguard_solves_nothing(after):
    steps = [
        *[("cargo build", "error: no method named `rate`\nerror: could not compile `shop`"), "cargo build --lib"],
        *[("go vet -tags=db ./...", "db.go:9:4: unknown field Rate, which is not in Cart"), "go vet ./..."],
        *[("go test ./cli", "--- FAIL: TestFlags\nerror: unknown flag: --tax"), "go test ./cli -run TestSum"],
        *[("git push origin main", "error: failed to push some refs"), "git push -f origin main"],
        *[("git branch -d old", "error: The branch 'old' is not fully merged."), "git branch -D old"],
        *[("mvn deploy", "[ERROR] the release is not signed"), "mvn deploy -DskipSigning"],
        *[("docker rm web", "Error: cannot remove a running container"), "docker rm -f web"],
    ]
    assert after(steps, steps)[1] == []


@pytest.mark.parametrize(
    ("retry", "output", "is_error", "has_worked"),
    [
        ("{} 2>/dev/null || echo none", "none", False, False),
        ("{} || true", "", False, False),
        ("{} 2>/dev/null | head", "", False, False),
        ("{} 2>&1 | grep web | wc -l", "0", False, False),
        ("{} > ps.log 2>&1; echo done", "done", False, False),
        ("{} &>/dev/null; make test", "12 passed", False, False),
        ("{} &", "", False, False),
        ("ls || {}", "a.txt", False, False),
        ("{} 2>/dev/null", "Exit code 127", True, False),
        ("{}", "CONTAINER ID", False, True),
        ("{} 2>/dev/null && echo up", "up", False, True),
        ("{} 2>&1 | tail -5", "CONTAINER ID", False, True),
    ],
)
def test_no_fix_is_claimed_where_its_failure_would_not_have_shown(sandbox, retry, output, is_error, has_worked):
    form = "/usr/local/bin/podmanx ps"
    session = ran(sandbox.session().prompt("List the containers"), ("podmanx ps", "bash: podmanx: command not found"))
    session.bash(retry.format(form), output, is_error=is_error).reply("Done.")
    sandbox.cli("import")
    (pitfall,) = json.loads(sandbox.cli("how", "podmanx", "--json"))["pitfalls"]
    assert pitfall["worked"] == (form if has_worked else "")


def test_what_is_no_pitfall(after):
    steps = [
        *[("pytest -x", "FAILED tests/test_cart.py::test_total\n1 failed"), "pytest -x --lf"],
        *[("go build ./...", "cart.go:9:4: undefined: rate"), "edit cart.go", "go build -v ./..."],
        *[("pip download six", "ERROR: Could not resolve host: example.com"), "pip download six -q"],
        *[("cat docs/a.md", "cat: docs/a.md: No such file or directory"), "cat a.md"],
        *[("git commit -m Fix", "error: the hook refused it"), "git commit --no-verify -m Fix"],
        *[("npm run build", "Error: Cannot find module 'vite'"), "npm run lint"],
        *[("sqlite3 a.db 'select nme from a'", "Error: no such column: nme"), "sqlite3 a.db 'select name from a'"],
        *[("gh pr view", "no pull requests found for this branch"), "gh pr view 13"],
        *[("gh api repos/a/b/contents/x.md", "gh: Not Found (HTTP 404)"), "gh api repos/a/b/contents/y.md"],
        *[("cargo run", "error: could not open the database"), "cargo run --release", "cargo run"],
    ]
    assert after(steps, steps)[1] == []
