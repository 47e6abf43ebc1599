"""Real processes that race, are killed, or run out of disk."""

import os
import random
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from recall.store.opening import locked, open_project
from tests.support.tools import CHECKOUT

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs signals and resource limits")

# Runs the real hook, and has it killed at the Nth line that it executes in the code that changes the store.
KILLED_HOOK = """
import os, runpy, signal, sys
left = int(sys.argv[1])
def each_line(frame, event, _):
    global left
    left -= event == "line"
    if left == 0:
        os.kill(os.getpid(), signal.SIGKILL)
    return each_line
watched = ("files.py", "write.py", "catalog.py", "cache.py", "repair.py", "live.py", "context.py")
def each_call(frame, *_):
    code = frame.f_code
    return each_line if code.co_filename.endswith(watched) and code.co_name != "<module>" else None
sys.path.insert(0, os.path.dirname(sys.argv[2]))
sys.settrace(each_call)
os._exit = sys.exit
try:
    runpy.run_path(sys.argv[2], run_name="__main__")
finally:
    print(int(sys.argv[1]) - left, file=sys.stderr)
"""


def run_until(sandbox, line, event, session, **fields):
    stdin = sandbox.payload(event, session, **fields)
    return sandbox.run(sys.executable, "-c", KILLED_HOOK, line, CHECKOUT / "scripts/hook.py", stdin=stdin)


def all_at_once(sandbox, sessions):
    # Under Wine a hook is so slow that the last of sixteen would give up waiting.
    with ThreadPoolExecutor(3 if os.name == "nt" else len(sessions)) as pool:
        list(pool.map(sandbox.stop, sessions))


def test_sixteen_hooks_on_one_session(sandbox):
    session = sandbox.session()
    for number in range(20):
        session.turn(f"Prompt {number}.")
    all_at_once(sandbox, [session] * 16)
    assert [sandbox.history.count(f"Prompt {number}.") for number in range(20)] == [1] * 20


def test_sixteen_hooks_on_sixteen_sessions(sandbox):
    sessions = [sandbox.session() for _ in range(16)]
    all_at_once(sandbox, [session.turn(f"From {session.session}") for session in sessions])
    assert sorted(turn.session for turn in sandbox.turns()) == sorted(session.session for session in sessions)
    assert all(turn.entries[0].text == f"From {turn.session}" for turn in sandbox.turns())
    assert sandbox.history.count("**You**") == 16


@posix_only
@pytest.mark.parametrize("seed", range(4))
def test_kills_at_seeded_points_lose_and_double_nothing(sandbox, seed):
    chance = random.Random(seed)
    session = sandbox.stop(sandbox.session().turn("Prompt 0.", "Reply 0."))
    lines = int(run_until(sandbox, 10**9, "Stop", session.turn("Prompt 1.", "Reply 1.")).stderr)
    kills, number = 0, 1
    while kills < 50:
        number += 1
        session.prompt(f"Prompt {number}.").edit(f"file{number}.py")
        early = {"last_assistant_message": f"Reply {number}."} if chance.random() < 0.5 else {}
        done = run_until(sandbox, chance.randint(1, lines * chance.choice([1, 1, 3])), "Stop", session, **early)
        assert (done.returncode, done.stdout) in ((0, ""), (-signal.SIGKILL, ""))
        kills += done.returncode != 0
        session.reply(f"Reply {number}.")
    sandbox.stop(session)
    later = [[f"Prompt {n}.", f"file{n}.py", f"Reply {n}."] for n in range(2, number + 1)]
    assert sandbox.said() == [["Prompt 0.", "Reply 0."], ["Prompt 1.", "Reply 1."], *later]
    assert sandbox.history.count("> Prompt") == sandbox.history.count("> Reply") == number + 1


@posix_only
def test_the_next_start_rebuilds_the_digest_after_session_end_is_killed(sandbox):
    session = sandbox.session().turn("Move the sessions table to Redis", "The sessions now live in Redis.")
    sandbox.hook("SessionEnd", session)  # the first run makes the catalog, and is twice as long as those to be killed
    lines = int(run_until(sandbox, 10**9, "SessionEnd", session.turn("Expire them after a day")).stderr)
    for share, topic in ((0.2, "Kafka"), (0.5, "Nginx"), (0.8, "Vault")):
        session.turn(f"Now put the audit events behind {topic}", f"The audit events go through {topic}.")
        assert run_until(sandbox, int(lines * share), "SessionEnd", session).returncode == -signal.SIGKILL
        assert sandbox.context.endswith("\n")
        assert topic in sandbox.injected()


@posix_only
def test_a_full_disk_is_reported_and_made_up_for(sandbox):
    import resource

    session = sandbox.stop(sandbox.session().turn("One"))
    before = sandbox.history
    done = subprocess.run(
        [sys.executable, "-B", CHECKOUT / "scripts/hook.py"],
        input=sandbox.payload("Stop", session.turn("Two " * 2000)),
        env=sandbox.env,
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000)),
    )
    assert done.returncode == 0
    assert "Free some disk space" in done.stdout
    assert sandbox.history == before
    sandbox.stop(session)
    assert [said[0][:3] for said in sandbox.said()] == ["One", "Two"]


def test_a_hook_leaves_its_turn_to_the_background_while_the_lock_is_held(sandbox):
    session, sandbox.waits = sandbox.session().turn("One"), False
    with locked(open_project(str(sandbox.project))):
        sandbox.stop(session)
        assert "Another Recall process" in sandbox.cli("save", status=1)
        assert sandbox.history == ""
    sandbox.wait_for_background()
    assert sandbox.said() == [["One", "Done."]]
