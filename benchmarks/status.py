"""`recall status` as a status line runs it, on real sessions repeated to 1 MB and to 100 MB.

python -m benchmarks.status FOLDER_OF_CLAUDE_CODE_TRANSCRIPTS
"""

import argparse
import tempfile
from functools import partial
from pathlib import Path

from benchmarks.hooks import MB, Bench, real_turns
from benchmarks.timing import CHECKOUT, seconds, times_python


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--rounds", type=int, default=101)
    args = parser.parse_args()
    turns = list(real_turns(args.folder))
    with tempfile.TemporaryDirectory() as scratch:
        scripts = {
            "directly": CHECKOUT / "scripts/cli.py",
            "by the launcher": f"{scratch}/.local/share/recall/launch.py",
        }
        for size in (1 * MB, 100 * MB):
            bench = Bench(scratch, turns)
            bench.grow_history(size)
            bench.time("SessionStart")
            for label, script in scripts.items():
                timed_run = partial(seconds, ["python3", script, "status"], bench.env)
                ratio, baseline = times_python(timed_run, bench.env, args.rounds)
                print(
                    f"{size // MB:>4} MB  {label:<16} {ratio:5.2f}×  (python3 -c pass: {baseline:.1f} ms)", flush=True
                )


if __name__ == "__main__":
    main()
