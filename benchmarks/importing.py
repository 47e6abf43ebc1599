"""`recall import` on real sessions, against a process that only parses their JSON.

python -m benchmarks.importing FOLDER...

Each FOLDER holds transcripts (*.jsonl) or opencode's exports (ses_*.json), of any agent and at any depth.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.timing import CHECKOUT, bare_environment

MB = 1_000_000
ROUNDS = 5
PARSE_ONLY = """
import json, sys
for path in sys.argv[1:]:
    with open(path, "rb") as stream:
        for text in stream if path.endswith(".jsonl") else [stream.read()]:
            try:
                json.loads(text)
            except ValueError:
                pass
"""


def cost(words, env, cwd):
    """Processor seconds and peak megabytes of one process."""
    process = subprocess.Popen(words, env=env, cwd=cwd, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        sys.exit(f"{words[1]} failed")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / MB


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path, metavar="FOLDER")
    folders = parser.parse_args().folders
    paths = sorted(
        path.resolve() for folder in folders for name in ("*.jsonl", "ses_*.json") for path in folder.rglob(name)
    )
    if not paths:
        parser.error("these folders hold no sessions")
    importing = ["python3", CHECKOUT / "scripts/cli.py", "import", *paths]
    steps = {"parsing the JSON": ["python3", "-c", PARSE_ONLY, *paths], "import": importing, "import again": importing}
    costs = {name: [] for name in steps}
    with tempfile.TemporaryDirectory() as scratch:
        env, project = bare_environment(scratch), Path(scratch, "project")
        project.mkdir()
        subprocess.run(importing, env=env, cwd=project, check=True)
        for _ in range(ROUNDS):
            shutil.rmtree(project / ".recall")
            for name, words in steps.items():
                costs[name].append(cost(words, env, project))
    print(
        f"\n{len(paths)} files, {sum(path.stat().st_size for path in paths) / MB:.0f} MB; least time of {ROUNDS} runs"
    )
    baseline, _ = min(costs["parsing the JSON"])
    for name, runs in costs.items():
        seconds, megabytes = min(runs)[0], max(peak for _, peak in runs)
        print(f"{name:<18}{seconds:6.2f} s {seconds / baseline:6.1f}x {megabytes:6.0f} MB")


if __name__ == "__main__":
    main()
