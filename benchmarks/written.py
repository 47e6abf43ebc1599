"""The handoffs that a model writes of the quiz's sessions, for a reader to be quizzed on.

python -m benchmarks.written CORPUS WORK [--after 0.67]

The first run writes what `recall handoff` sends for each session to WORK/requests/. Put a model's answer to each in
WORK/replies/, under the same name. The second run hands those to Recall, and writes what the next session is given
to WORK/handoffs/. With `--after`, the model is asked after that share of a session, and the rest is recorded later.
"""

import argparse
import json
import shlex
import tempfile
from pathlib import Path

import benchmarks.timing  # noqa: F401 - puts Recall on the path
from tests.support.sandbox import Sandbox


def write(case, corpus, work, share):
    source, name = corpus / case["transcript"], f"{case['id']}.md"
    rows = source.read_bytes().splitlines(keepends=True)[: case["lines"]]
    with tempfile.TemporaryDirectory() as home:
        box, transcript = Sandbox(Path(home), Path(home, "project")), Path(home, source.name)
        transcript.write_bytes(b"".join(rows[: round(len(rows) * share)]))
        box.cli("import", transcript)
        (work / "requests" / name).write_text(box.cli("handoff", "--dry-run"), encoding="utf-8")
        if (reply := work / "replies" / name).exists():
            box.configure(user=True, learn_command=shlex.join(["cat", str(reply)]))
            box.cli("handoff")
            transcript.write_bytes(b"".join(rows))
            box.cli("import", transcript)
            (work / "handoffs" / name).write_text(box.cli("show"), encoding="utf-8")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--after", type=float, default=1, metavar="SHARE")
    args = parser.parse_args()
    for name in ("requests", "replies", "handoffs"):
        (args.work / name).mkdir(parents=True, exist_ok=True)
    for case in json.loads((args.corpus / "quiz.json").read_text(encoding="utf-8")):
        write(case, args.corpus, args.work.resolve(), args.after)


if __name__ == "__main__":
    main()
