"""A project that cannot be written can still be read."""

import shutil
import subprocess
import sys

import pytest

from tests.support.work import FEATURE, feature

# Modes do not stop root, but a read-only mount does. It is in a namespace of its own, and goes with the command.
PRIVATELY = ("unshare", "--map-root-user", "--mount")
READ_ONLY = 'mount --bind "$PWD" "$PWD" && mount -o remount,bind,ro "$PWD" && cd "$PWD" && exec "$@"'


@pytest.mark.parametrize("in_git", [False, True])
def test_it_is_read_and_a_change_is_refused(sandbox, in_git):
    if not shutil.which("unshare") or subprocess.run([*PRIVATELY, "true"], capture_output=True).returncode:
        pytest.skip("needs a mount namespace")
    if in_git:
        sandbox.init_git()
    for _ in range(2):
        sandbox.hook("SessionEnd", feature(sandbox.session()).prompt("Test it").bash("pytest -q", "3 passed"))
    sandbox.cli("pause")
    (scratch := sandbox.home / "tmp").mkdir()

    def run(*words, script="cli.py", stdin=""):
        command = (sys.executable, sandbox.checkout / "scripts" / script, *words)
        done = sandbox.run(*PRIVATELY, "sh", "-c", READ_ONLY, "-", *command, stdin=stdin, env={"TMPDIR": str(scratch)})
        return done.stdout + done.stderr

    for words in (["resume"], ["show"], ["log"], ["search", "invoices"]):
        assert FEATURE in run(*words)
    assert "pytest" in run("how")
    start = sandbox.payload("SessionStart", sandbox.session(), source="startup")
    assert FEATURE in run(script="hook.py", stdin=start)
    assert "Read-only file system" in run("remember", "Refunds take five days")
    assert list(scratch.iterdir()) == []
