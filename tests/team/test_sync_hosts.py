"""Sync with the hosts, settings and versions of git that people have."""

import pytest

from tests.support.git_server import asking_for_a_password
from tests.support.sandbox import GIT
from tests.support.team import hook_at_remote, notes, program, prompts, remember, sync, work

HASHES = [("sha1", "sha256"), ("sha256", "sha1")]


def commits(team):
    return team.git("rev-list", team.ref).split()


def project_of(sandbox, hashing, default):
    """With a remote of its own kind, on a machine where new repositories get another hash."""
    (sandbox.home / ".gitconfig").write_text("[user]\nname = One Dev\nemail = one@example.com\n")
    sandbox.git("init", f"--object-format={hashing}")
    sandbox.git("commit", "--allow-empty", "-m", "Start")
    sandbox.git("clone", "--bare", ".", "../remote.git")
    sandbox.git("remote", "add", "origin", "../remote.git")
    second = sandbox.at("second/shop")
    second.git("clone", "../../remote.git", ".")
    for box in (sandbox, second):
        box.env["GIT_DEFAULT_HASH"] = default
    work(sandbox, "Build the export")
    return sandbox, second


@pytest.mark.parametrize(("hashing", "default"), HASHES)
def test_the_default_hash_is_not_the_projects(sandbox, hashing, default):
    one, two = project_of(sandbox, hashing, default)
    sync(one, two)
    assert prompts(two) == ["Build the export"]


@pytest.mark.parametrize(("hashing", "default"), HASHES)
def test_a_private_remote_has_another_hash_than_the_project(sandbox, hashing, default):
    one, two = project_of(sandbox, hashing, default)
    one.git("init", "--bare", private := one.home / "private.git")
    assert one.cli("sync", private, "--memory", "shop", stdin="y\n").count("Push them?") == 1
    two.cli("sync", private, "--memory", "shop")
    assert prompts(two) == ["Build the export"]


def test_a_mirror_that_1_1_0_made_with_the_wrong_hash_is_made_anew(sandbox, release):
    one, two = project_of(sandbox, "sha1", "sha256")
    old = one.running(release("1.1.0"))
    old.env["GIT_DEFAULT_HASH"] = "sha256"
    old.cli("sync", "--yes", status=1)
    one.env["GIT_DEFAULT_HASH"] = "sha1"
    sync(one, two)
    assert prompts(two) == ["Build the export"]


def test_a_ref_and_a_mirror_of_1_1_0_are_taken_over_without_force_and_despite_stale_locks(team, machines, release):
    one, two = machines
    work(old := one.running(release("1.1.0")), "Build the export")
    sync(old)
    before = commits(team)
    refuse_force(team)
    (mirror,) = one.safe_folder.glob("mirrors/*")
    (mirror / "reftable").mkdir(exist_ok=True)
    for name in ("reftable/tables.list.lock", "packed-refs.lock"):
        (mirror / name).touch()
    work(one, "Build the import")
    assert one.cli("sync") == f"Sent 1 turn to {team.remote}.\n"
    sync(two)
    assert (prompts(two), commits(team)[1:]) == (["Build the export", "Build the import"], before)
    assert list(mirror.rglob("*.lock")) == []


def refuse_force(team):
    """Git's own `receive.denyNonFastForwards` guards only branches."""
    check = 'read old new ref; case $old in *[!0]*) git merge-base --is-ancestor "$old" "$new";; esac'
    return hook_at_remote(team, "pre-receive", f"{check} || {{ echo 'no force pushes here' >&2; exit 1; }}")


def test_a_host_that_refuses_force_pushes_takes_all_but_the_rewriting_that_a_forgetting_needs(team, machines):
    one, two = machines
    hook = refuse_force(team)
    work(one, "Build the export", "Fire the zebra keeper")
    sync(one, two)
    work(two, "Feed the okapi")
    two.cli("forget", "--matching", "okapi", "--yes")
    assert "force" not in sync(two)  # it had never left
    note = remember(two, "Deploy on Fridays")
    remember(two, "Use pnpm")
    sync(two, one)
    note.unlink()
    sync(two, one)
    for box in machines:
        box.hook("Stop")  # which may say that the note is set aside
    assert (notes(one), len(commits(team))) == (["Use pnpm"], 4)

    one.cli("forget", "--matching", "zebra", "--yes")
    said = one.cli("sync", status=1)
    assert all(text in said for text in ("refused a force push", "earlier commits", "no force pushes here", team.ref))
    work(two, "Build the import")
    sync(two)
    assert "earlier commits" in sync(one)
    for box in machines:
        assert (prompts(box), "zebra" in box.in_mirrors()) == (["Build the export", "Build the import"], False)
    hook.unlink()
    assert ("force" in sync(one), "zebra" in team.text, len(commits(team))) == (False, False, 1)
    assert sync(two, one) == f"Up to date with {team.remote}.\n"


def test_a_forgetting_takes_from_the_refs_history_what_had_left_its_files_before(team, pair):
    one, _ = pair
    work(one, "Build the export")
    note = remember(one, "The zebra bites")
    remember(one, "Use pnpm")
    sync(one)
    note.unlink()
    sync(one)
    one.cli("forget", "--matching", "zebra", "--yes")
    sync(one)
    assert "zebra" not in team.text
    one.cli("save", "Ask about the okapi")
    sync(one)
    one.cli("forget", "--matching", "okapi", "--yes")  # which names no turn or note
    one.cli("sync", "--notes")
    sync(one)
    assert "okapi" not in team.text


def test_no_push_from_the_project_reaches_the_memory(team, pair):
    one, _ = pair
    one.git("config", "--add", "remote.origin.fetch", "+refs/*:refs/*")
    one.git("config", "remote.origin.mirror", "true")
    before = one.git("cat-file", "--batch-all-objects", "--batch-check"), one.git("for-each-ref")
    for prompt in ("Build the export", "Build the import"):
        work(one, prompt)
        sync(one)
    assert (one.git("cat-file", "--batch-all-objects", "--batch-check"), one.git("for-each-ref")) == before


@pytest.mark.parametrize("where", ["--global", "--local"])
@pytest.mark.parametrize("condition", ["gitdir:{}/.git", "onbranch:main"])
def test_credentials_under_a_condition_are_used(team, pair, where, condition):
    one, _ = pair
    ssh = program(one.home / "ssh", 'for last; do :; done; exec sh -c "$last"')
    (one.home / "work.config").write_text(f"[core]\nsshCommand = {ssh}\n")
    one.git("config", "--global", "core.sshCommand", "false")
    one.git("config", where, f"includeIf.{condition.format(one.project)}.path", "~/work.config")
    one.git("remote", "set-url", "origin", f"shop.invalid:{team.remote}")
    work(one, "Build the export")
    sync(one)
    assert "Build the export" in team.text


def test_the_remotes_own_programs_are_used_and_the_projects_hooks_are_not(team, pair):
    one, _ = pair
    one.git("remote", "set-url", "origin", team.top / "elsewhere")
    for kind in ("upload", "receive"):
        one.git("config", f"remote.origin.{kind}pack", program(one.home / kind, f"git {kind}-pack {team.remote}"))
    program(one.project / ".git/hooks/pre-push", "exit 1")
    one.git("config", "--global", "hook.lint.command", "false")
    for event in ("pre-push", "reference-transaction"):
        one.git("config", "--global", "--add", "hook.lint.event", event)
    team.git("config", "hook.lint.enabled", "false")
    work(one, "Build the export")
    sync(one)
    assert "Build the export" in team.text


@pytest.mark.parametrize("rule", ["insteadOf", "pushInsteadOf"])
@pytest.mark.parametrize("remote", ["origin", "{}/remote"])
def test_an_address_is_rewritten_once(team, pair, rule, remote):
    one, _ = pair
    one.git("remote", "set-url", "origin", team.top / "remote")
    one.git("config", "--global", f"url.{team.remote}.{rule}", team.top / "remote")
    work(one, "Build the export")
    one.cli("sync", remote.format(team.top), "--yes")
    assert "Build the export" in team.text


def test_a_header_is_sent_once_and_a_helper_asked_once(pair):
    one, _ = pair
    helper = program(one.home / "helper", 'echo "$1" >> ~/asked')
    with asking_for_a_password() as (url, requests):
        one.git("config", "--global", f"http.{url}.extraHeader", "X-Team: shop")
        one.git("config", "--global", "credential.helper", helper)
        assert "could not reach" in one.slash("sync", url)
    assert (requests[0].get_all("X-Team"), (one.home / "asked").read_text()) == (["shop"], "get\n")


def test_a_git_that_is_too_old_is_named(team, pair):
    one, _ = pair
    program(one.home / "bin/git", f'case "$*" in *version) echo "git version 2.20.1";; *) exec {GIT} "$@";; esac')
    one.env["PATH"] = f"{one.home / 'bin'}:{one.env['PATH']}"
    assert "needs git 2.31 or later, and the PATH has 2.20.1" in one.cli("sync", status=1)
