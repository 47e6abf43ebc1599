"""Which work a session is given, and what ties sessions into one thread."""

import json

import pytest

from tests.support.mcp_client import Server
from tests.support.work import FEATURE, OTHER, ago, feature, lead, other, section, work


def started(box, **options):
    session = box.session(**options)
    box.injected(session)
    return session


def cleared(box, session):
    """The session that takes its place, and what that is given."""
    box.hook("SessionEnd", session, reason="clear")
    fresh = box.session(branch=session.branch)
    return fresh, box.injected(fresh, "clear")


def threads(box):
    return [thread["sessions"] for thread in json.loads(box.cli("resume", "--json"))["threads"]]


@pytest.mark.parametrize("branch", ["main", "spring-release"])
def test_each_terminal_gets_its_own_work_after_a_clear(repo, branch):
    repo.git("checkout", "-q", "-B", branch)
    one, two = started(repo, branch=branch), started(repo, branch=branch)
    repo.stop(feature(one, "Never round the amounts."))
    repo.stop(other(two, "Do not touch the templates."))
    repo.stop(one.turn("Which delimiter does it use?", "A comma."))
    repo.stop(two.turn("How many workers are there?", "Two."))

    emptied, given = cleared(repo, one)
    assert ("Never round" in given, FEATURE in lead(given), "templates" in lead(given)) == (True, True, False)
    assert OTHER in section(given, "Other open threads")
    _, given = cleared(repo, two)
    assert ("Do not touch" in given, "Never round" in lead(given)) == (True, False)
    _, given = cleared(repo, emptied)
    assert FEATURE in lead(given)


@pytest.mark.parametrize("is_terminal_known", [True, False])
def test_a_clear_whose_last_hook_was_killed_never_gets_the_other_terminals_work(repo, is_terminal_known):
    first, second = ({"CLAUDE_PID": pid} if is_terminal_known else {} for pid in ("100", "200"))
    for work_on, env in ((feature, first), (other, second)):
        session = repo.session()
        repo.injected(session, env=env)
        repo.stop(work_on(session))
    given = repo.injected(source="clear", env=first)
    assert (FEATURE in section(given, "Goal"), OTHER in lead(given)) == (is_terminal_known, False)
    assert OTHER in section(given, "Other open threads")


def test_half_done_work_with_no_list_of_steps_is_listed(repo):
    repo.stop(feature(started(repo)))
    repo.stop(work(started(repo), OTHER, "I have begun.", "mail.py"))
    assert f"{OTHER} (just now, not committed" in section(repo.injected(), "Other open threads")


def test_so_is_work_that_a_script_did(repo):
    session = started(repo, start=ago(hours=1)).prompt(OTHER).bash("npx jscodeshift -t move.js src")
    repo.stop(session.reply("Half done."))
    assert "No thread is open" in repo.cli("resume")
    (repo.project / "README.md").write_text("Changed by the script")
    assert "not committed" in repo.cli("resume")


def test_one_file_in_common_does_not_tie_two_subjects(repo):
    repo.stop(feature(repo.session(start=ago(hours=1))))
    repo.stop(work(repo.session(), "The dates in the calendar are wrong", "Corrected.", "export.py"))
    assert len(threads(repo)) == 2


@pytest.mark.parametrize(
    ("prompt", "is_tied"),
    [
        ("Log each query that takes over a second", False),
        ("Carry on", True),
        ("The invoice export misses the totals", True),
    ],
)
def test_after_a_commit_on_main_the_same_files_do_not_tie_another_subject(repo, prompt, is_tied):
    first = work(repo.session(start=ago(hours=1)), "Export the invoice totals", "Done.", "api.py", "db.py")
    repo.stop(first.prompt("Commit").bash("git commit -am Export", "[main 1a2b3c4] Export").reply("Committed."))
    second = repo.stop(work(repo.session(), prompt, "Done.", "api.py", "db.py"))
    assert ("Export the invoice totals" in repo.cli("resume", second.session)) == is_tied


@pytest.mark.parametrize("is_recorded_early", [False, True])
def test_a_turn_that_makes_its_branch_is_on_that_branch(repo, is_recorded_early):
    session = work(started(repo), FEATURE, "Writing it.", "export.py")
    if is_recorded_early:
        repo.stop(session)
    repo.git("checkout", "-qb", "export")
    repo.commit("Export invoices")
    session.bash("git checkout -b export && git commit -am 'Export invoices'", "[export 1a2b3c4] Export invoices")
    session.branch = "export"
    repo.stop(session.reply("It is committed."))
    repo.git("checkout", "-q", "main")
    assert "not merged, on `export`" in repo.cli("resume")
    assert FEATURE in repo.cli("search", "--branch", "export")


def test_finished_work_is_given_in_a_few_lines_unless_this_terminal_was_cleared(repo):
    session = work(started(repo), f"{FEATURE}. Never round.", "It exports.", "a.py", "b.py").turn("Thanks", "Welcome.")
    repo.commit("Export invoices")
    assert "- User: Thanks" in cleared(repo, session)[1]
    given = repo.injected()
    assert (FEATURE in given, "- User: " in given, f"resume {session.session[:8]}" in given) == (True, False, True)


def test_a_plan_that_was_approved_with_a_clear_goes_on_in_the_next_session(repo):
    plan = "# Stream the export\n\n1. Open a cursor\n2. Write rows in batches"
    first = started(repo).prompt("The nightly job runs out of memory")
    first.tool("ExitPlanMode", {"plan": plan}, "The user doesn't want to proceed with this tool use.", is_error=True)
    second, given = cleared(repo, first.user("[Request interrupted by user for tool use]"))
    assert ("Open a cursor" in section(given, "Next steps"), "cut short" in given) == (True, False)
    repo.hook("SessionEnd", second.prompt(f"Implement the following plan:\n\n{plan}").edit("export.py"))
    assert "The approved plan, begun and not finished" in section(repo.injected(), "Next steps")
    assert threads(repo) == [[first.session, second.session]]


def test_work_that_is_live_in_another_terminal_does_not_lead(repo):
    repo.hook("SessionEnd", feature(started(repo)))
    live = repo.stop(other(started(repo)))
    assert FEATURE in lead(repo.injected())
    repo.hook("SessionEnd", live)
    assert OTHER in lead(repo.injected())


@pytest.mark.parametrize("is_launched_there", [True, False])
def test_a_package_of_a_monorepo_gets_its_own_work(repo, is_launched_there):
    for hours, name, prompt in ((3, "billing", FEATURE), (2, "mail", OTHER)):
        package = repo.at(repo.project / "packages" / name)
        box, prefix = (package, "") if is_launched_there else (repo, f"packages/{name}/")
        report = "It works.\n\nNext steps:\n- Document the limits"
        box.stop(work(box.session(start=ago(hours=hours)), prompt, report, f"{prefix}a.py", f"{prefix}b.py"))

    assert FEATURE in lead(repo.at(repo.project / "packages/billing").injected())
    assert OTHER in lead(repo.injected())
    given = repo.at(repo.project / "packages/search").injected()
    assert "## Goal" not in given
    assert ("finished" in given, FEATURE in given, OTHER in given) == (False, True, True)


@pytest.mark.parametrize("where", ["main", "export", "the same session"])
def test_a_typo_fix_does_not_displace_an_unfinished_feature(repo, where):
    branch = "export" if where == "export" else "main"
    repo.git("checkout", "-q", "-B", branch)
    session = repo.stop(feature(repo.session(branch=branch, start=ago(hours=3))))
    fixing = session if where == "the same session" else repo.session(branch=branch, start=ago(hours=1))
    repo.hook("SessionEnd", work(fixing, "Fix the typo in the readme heading", "Fixed the typo.", "README.md"))

    answer = repo.hook("SessionStart", source="startup")
    given = answer["hookSpecificOutput"]["additionalContext"]
    assert FEATURE in section(given, "Goal").strip().splitlines()[0]
    assert "Backfill" in section(given, "Next steps")
    assert answer["systemMessage"].startswith(f"Recall: open — {FEATURE} (")


def test_a_session_dated_next_year_does_not_lead(repo):
    repo.stop(other(repo.session(start=ago(days=-365))))
    repo.stop(feature(repo.session(start=ago(days=2))))
    given = repo.injected()
    assert (FEATURE in lead(given), FEATURE in repo.context) == (True, True)
    assert "2 days ago" in section(given, "Now")


def test_a_fork_stays_in_the_thread_that_it_came_from(repo):
    origin = repo.stop(feature(repo.session(start=ago(hours=3)), "Never round the amounts."))
    unrelated = repo.stop(other(repo.session(start=ago(hours=2))))
    fork = repo.session(start=ago(hours=1))
    fork.write(*({**row, "sessionId": fork.session} for row in origin.rows))
    repo.stop(work(fork, "Try a generator for the rows", "Rows come from a generator.", "rows.py", "chunks.py"))
    assert threads(repo) == [[origin.session, fork.session], [unrelated.session]]


def take_up_by_slash_command(repo, session, words):
    answer = repo.hook("UserPromptExpansion", session, command_name="recall:resume", command_args=words)
    assert "decision" not in answer
    session.prompt("Try a generator for the rows")
    return answer["hookSpecificOutput"]["additionalContext"]


def take_up_by_mcp(repo, session, words, launched_as=None):
    session.prompt("Try a generator for the rows")
    with Server(repo, env={"CLAUDE_CODE_SESSION_ID": launched_as or session.session}) as server:
        return server.call("context", thread=words)


@pytest.mark.parametrize("take_up", [take_up_by_slash_command, take_up_by_mcp])
def test_a_resumed_handoff_ties_what_follows_but_not_what_came_before(repo, take_up):
    origin = repo.stop(feature(repo.session(start=ago(hours=3)), "Never round the amounts."))
    session = repo.stop(other(started(repo)))

    given = take_up(repo, session, "csv export")
    assert given.startswith("<recalled-memory>\n")
    assert (
        given.endswith("</recalled-memory>"),
        "Never round" in given,
        "mail" in lead(given).split("## Now")[0],
    ) == (True, True, False)
    repo.stop(session.edit("rows.py").edit("chunks.py").reply("Rows come from a generator."))

    assert threads(repo) == [[origin.session, session.session], [session.session]]
    handoff = repo.cli("resume", origin.session[:8])
    assert ("generator" in handoff, "Never round" in handoff, "mail queue" in handoff) == (True, True, False)
    listed = [thread["id"] for thread in json.loads(repo.cli("resume", "--json"))["threads"]]
    assert [OTHER in repo.cli("resume", each) for each in listed] == [False, True]
    assert "Never round" in lead(cleared(repo, session)[1])


def test_the_server_finds_the_session_that_asks_after_a_clear(repo):
    origin = repo.stop(feature(repo.session(start=ago(hours=3))))
    first = started(repo)
    session, _ = cleared(repo, first)
    take_up_by_mcp(repo, session, origin.session[:8], launched_as=first.session)
    repo.stop(session.edit("rows.py").edit("chunks.py").reply("Rows come from a generator."))
    assert threads(repo) == [[origin.session, session.session]]


def test_a_look_at_another_thread_does_not_move_the_work_in_hand(repo):
    origin = repo.stop(feature(repo.session(start=ago(hours=3))))
    session = repo.stop(other(started(repo)))
    take_up_by_mcp(repo, session, "csv export")
    repo.stop(session.edit("mail.py").reply("Rows come from a generator."))
    assert sorted(threads(repo)) == sorted([[session.session], [origin.session]])
    assert "generator" not in repo.cli("resume", origin.session[:8])


def test_resume_lists_the_open_threads_and_says_when_words_fit_several_or_none(repo):
    assert "No thread is open" in repo.slash("resume")
    one = repo.stop(feature(repo.session(start=ago(days=3))))
    repo.stop(work(repo.session(start=ago(hours=5)), "Let the nightly cron export metrics", "Done.", "a.py", "b.py"))
    assert f"- {FEATURE} (3 days ago, steps left, id {one.session[:8]})\n" in repo.slash("resume")
    assert "fits 2 threads" in repo.slash("resume", "export")
    assert "No thread fits 'zebras'. /recall:resume lists" in repo.slash("resume", "zebras")
    assert "No thread fits 'the'" in repo.slash("resume", "the")
    with Server(repo) as server:
        assert FEATURE in server.call("context", thread="export", fails=True).partition("<recalled-memory>")[2]


def test_an_open_thread_stays_in_view_through_many_other_sessions(repo):
    repo.hook("SessionEnd", feature(repo.session(start=ago(days=3))))
    chats = [
        repo.session().turn(f"What does error {n} of the linker mean?", "It is harmless. " * 50) for n in range(15)
    ]
    repo.cli("import", *(chat.path for chat in chats))
    assert FEATURE in lead(repo.injected())


def test_asking_where_the_work_stood_goes_on_with_it(repo):
    origin = repo.stop(feature(repo.session(start=ago(hours=3)), "Never round the amounts."))
    session = started(repo).turn("Where were we?", "At the backfill.")
    assert "Never round" in lead(cleared(repo, session)[1])
    assert threads(repo) == [[origin.session, session.session]]


def test_work_at_the_top_is_given_in_any_folder(repo):
    repo.stop(feature(repo.session()))
    assert FEATURE in section(repo.at(repo.project / "docs").injected(), "Goal")


def test_a_request_that_ends_on_main_stays_with_the_branch_that_it_worked_on(repo):
    session = feature(repo.session(branch="export", start=ago(hours=1)))
    work(session, "Address the reviewer's remarks on quoting", "The quoting follows the reviewer.", "export.py")
    session.branch = "main"
    repo.stop(session.turn("ok", "The quoting that the reviewer asked for is on main."))
    given = repo.cli("resume", "CSV export")
    assert "remarks on quoting" in given and "`export`" in given.partition("\n")[0]
    assert repo.cli("resume", repo.turns()[0].id) == given


def test_words_alone_do_not_tie_a_new_branch_to_work_that_was_committed(repo):
    first = work(repo.session(start=ago(days=9)), "Bump the mail library", "The mail library is bumped.", "lock.txt")
    repo.stop(first.bash('git commit -am "Bump"', "[main 1a2b3c4] Bump").reply("The mail library bump is committed."))
    second = repo.session(branch="types")
    repo.stop(work(second, "Fix the types after the library bump", "The types are right.", "types.py"))
    assert "Bump the mail library" not in repo.cli("resume", second.session[:8])


def test_show_says_when_no_session_is_given_its_handoff(repo):
    repo.stop(feature(repo.session()))
    repo.configure(resume="off")
    shown = repo.script("cli.py", "show")
    assert FEATURE in shown.stdout and "No session is given this" in shown.stderr
