"""How long `why` and `report` take in a large history, as multiples of a search in the same run.

python -m benchmarks.answers CORPUS CLONE [--sessions N] [--scratch DIR]

The history is the search benchmark's, dated to end now, with twelve sessions a day. It lies in a copy of CLONE, a
repository that the corpus has sessions of. Times are CPU seconds of whole commands, git's included, once a session
has ended and its background process is done: the median of several, taken in turn.
"""

import argparse
import json
import re
import shutil
import statistics
import tempfile
import time
from collections import Counter
from pathlib import Path

from benchmarks.forget import measured
from benchmarks.search import SESSION_SECONDS, enlarged, imported
from benchmarks.timing import CHECKOUT
from recall.base.turn import COMMIT, FILE, entries

ROUNDS = 7


def prepared(scratch, corpus, clone, count):
    small = imported(scratch, corpus)
    box = small.at("clone")
    if not box.store.exists():
        box.git("clone", "-q", clone, ".")
        box.store.mkdir()
        shutil.copy(enlarged(small, count, time.time() - count * SESSION_SECONDS).store / "history.md", box.store)
        box.cli("save")
        box.cli("search", "cache")
    box.hook("SessionEnd", box.session().turn("Tidy the readme"))
    return small.turns(), box


def questions(box, turns, corpus):
    """Several of each kind. The files are those that most turns changed, which is the worst case."""
    cases = json.loads((corpus / "labels.json").read_text(encoding="utf-8"))
    changed = Counter(entry.text for entry, _ in entries(turns, FILE) if (box.project / entry.text).is_file())
    paths = [path for path, _ in changed.most_common(40) if re.match(r"\w+/", path)][:ROUNDS]
    ids = box.git("rev-list", "HEAD").split()
    made = [e.detail for e, _ in entries(turns, COMMIT) if e.detail and any(id.startswith(e.detail) for id in ids)]
    return {
        "search": [["search", case["questions"][0]["ask"]] for case in cases],
        "why FILE": [["why", path] for path in paths],
        "why FILE:LINE": [["why", f"{path}:{(box.project / path).read_text().count(chr(10)) // 2}"] for path in paths],
        "why COMMIT": [["why", commit] for commit in made[:: len(made) // ROUNDS]],
        "report": [["report"]] * ROUNDS,
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=lambda path: Path(path).resolve())
    parser.add_argument("clone", type=lambda path: Path(path).resolve())
    parser.add_argument("--sessions", type=int, default=3000)
    parser.add_argument("--scratch", type=lambda path: Path(path).resolve())
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        scratch = arguments.scratch or Path(temporary).resolve()
        turns, box = prepared(scratch, arguments.corpus, arguments.clone, arguments.sessions)
        asked = questions(box, turns, arguments.corpus)
        script = CHECKOUT / "scripts/cli.py"
        rounds = [[measured(box, script, *words)[0] for words in own] for own in zip(*asked.values())]
        medians = dict(zip(asked, map(statistics.median, zip(*rounds))))
        for label, seconds in medians.items():
            print(f"{label:<14} {seconds / medians['search']:5.2f}× a search ({seconds * 1000:.0f} ms)")


if __name__ == "__main__":
    main()
