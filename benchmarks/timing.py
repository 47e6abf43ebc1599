"""Timing whole commands against `python3 -c pass`, run in turn with them in an empty virtual environment."""

import os
import statistics
import subprocess
import sys
import time
import venv
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[1]
sys.path[:0] = [str(CHECKOUT / "scripts"), str(CHECKOUT / "vendor")]


def bare_environment(scratch):
    """A throwaway home, and a PATH whose `python3` has no packages."""
    folder = Path(scratch, "empty-venv")
    if not folder.exists():
        venv.create(folder, symlinks=True)
    return {"PATH": f"{folder / 'bin'}{os.pathsep}{os.defpath}", "HOME": str(scratch), "LANG": "C.UTF-8"}


def seconds(words, env, *, stdin="", cwd=None):
    start = time.perf_counter()
    subprocess.run(words, env=env, cwd=cwd, input=stdin.encode(), stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - start


def times_python(timed_run, env, rounds):
    """`timed_run()` as a multiple of the baseline, and that in milliseconds. Pairs cancel a machine's drift."""
    timed_run()  # writes the bytecode
    pairs = [(timed_run(), seconds(["python3", "-c", "pass"], env)) for _ in range(rounds)]
    ratio = statistics.median(own / baseline for own, baseline in pairs)
    return ratio, statistics.median(baseline for _, baseline in pairs) * 1000
