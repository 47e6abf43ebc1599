"""How long `forget` takes at 10,000 sessions, as a multiple of one scan of the history, and its peak memory.

python -m benchmarks.forget CORPUS [--sessions N] [--scratch DIR]

The history is the search benchmark's, in a git repository, so that its safe copy is rewritten too. Times are CPU
seconds of whole commands; the scan is a process that finds every block and reads its opening line.
"""

import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.search import large_project
from benchmarks.timing import CHECKOUT
from tests.support.sandbox import Sandbox

SCAN = "from recall.history.scan import scan_file; sum(1 for _ in scan_file('.recall/history.md'))"
# A child's peak memory starts at its parent's, so a small process stands between.
MEASURE = (
    "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True, capture_output=True);"
    "used = resource.getrusage(resource.RUSAGE_CHILDREN); print([used.ru_utime + used.ru_stime, used.ru_maxrss / 1024])"
)


def measured(box, *words):
    env = {**box.env, "PYTHONPATH": os.fspath(CHECKOUT / "scripts")}
    command = [sys.executable, "-c", MEASURE, sys.executable, *map(str, words)]
    return json.loads(subprocess.check_output(command, cwd=box.project, env=env))


def report(box, label, arguments, rounds):
    ratios, peaks = [], []
    for number in range(rounds):
        box.hook("SessionEnd", session := box.session().turn(f"The code name is Kolibri{number}, 暗号名."))
        scan = measured(box, "-c", SCAN)[0]
        seconds, peak = measured(box, CHECKOUT / "scripts/cli.py", "forget", "--yes", *arguments(number, session))
        ratios.append(seconds / scan)
        peaks.append(peak)
    print(f"{label:<28} {statistics.median(ratios):5.1f}× a scan ({scan:.2f} s), {max(peaks):.0f} MB", flush=True)


def main():
    with tempfile.TemporaryDirectory() as temporary:
        source = large_project(__doc__, Path(temporary))
        box = Sandbox(Path(temporary, "own-home"), Path(temporary, "project")).init_git()
        shutil.copytree(source.store, box.store)
        for words in (["save"], ["search", "cache"]):  # or the first session's end would have it all to build
            measured(box, CHECKOUT / "scripts/cli.py", *words)
        print(f"{(box.store / 'history.md').stat().st_size / 1e6:.0f} MB of history")
        report(box, "a session", lambda _, session: [session.session], 3)
        report(box, "--matching", lambda number, _: ["--matching", f"name is kolibri{number}"], 3)
        report(box, "--matching common words", lambda *_: ["--matching", "the code name is"], 3)
        report(box, "--matching Japanese", lambda *_: ["--matching", "暗号名"], 1)
        report(box, "--before, a tenth", lambda *_: ["--before", "2024-02-06"], 1)
        report(box, "--all", lambda *_: ["--all"], 1)


if __name__ == "__main__":
    main()
