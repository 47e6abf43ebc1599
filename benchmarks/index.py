"""Building everything derived, and forgetting one turn, against the pinned release 1.1.0 in the same run.

python -m benchmarks.index CORPUS --sessions 3000 [--scratch DIR]

The history is the search benchmark's, in a git repository with a remote on the same disk. Times are CPU seconds of
whole commands, git's included.
"""

import re
import shutil
import tempfile
from pathlib import Path

from benchmarks.forget import measured
from benchmarks.search import large_project
from benchmarks.timing import CHECKOUT
from tests.releases import pins
from tests.support.sandbox import Sandbox


def costs(top, checkout, source):
    """CPU seconds and peak megabytes, by what was done."""
    (top / "home").mkdir(parents=True)
    (top / "home/.gitconfig").write_text("[user]\nname = Ann Dev\nemail = ann@example.com\n")
    box = Sandbox(top / "home", top / "shop", checkout).init_git()
    box.git("clone", "-q", "--bare", ".", top / "remote.git")
    box.git("remote", "add", "origin", top / "remote.git")
    laptop = Sandbox(box.home, top / "laptop/shop", checkout)
    laptop.git("clone", "-q", top / "remote.git", ".")
    box.store.mkdir()
    shutil.copy(source.store / "history.md", box.store)
    turns = re.findall(r"<!-- end (\w+)", box.history)

    def cost(clone, *commands):
        runs = [measured(clone, checkout / "scripts/cli.py", *words) for words in commands]
        return sum(seconds for seconds, _ in runs), max(peak for _, peak in runs)

    sync = ["sync", "--yes"]
    found = {"Building everything": cost(box, ["save"], ["how"], ["search", "cache"]), "First push": cost(box, sync)}
    found["First fetch"] = cost(laptop, sync, ["search", "cache"])
    after = {
        "Forgetting one turn": cost(box, ["forget", turns[len(turns) // 2], "--yes"]),
        "Sending that": cost(box, sync),
        "Receiving it": cost(laptop, sync),
        "Asking `how` again": cost(box, ["how"]),
    }
    return {**found, **after, "Those four": (sum(s for s, _ in after.values()), max(p for _, p in after.values()))}


def main():
    with tempfile.TemporaryDirectory() as temporary:
        source = large_project(__doc__, top := Path(temporary))
        new = costs(top / "new", CHECKOUT, source)
        old = costs(top / "old", pins.extract("1.1.0", top / "release"), source)
        for label, (seconds, peak) in new.items():
            print(
                f"{label:<20} {seconds / old[label][0]:5.2f}× ({seconds:.1f} s of {old[label][0]:.1f}), {peak:.0f} MB"
            )


if __name__ == "__main__":
    main()
