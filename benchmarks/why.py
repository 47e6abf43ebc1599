"""How many recorded commits `recall why` traces to their session, in real repositories.

python -m benchmarks.why CORPUS CLONE... [--verbose]

Each CLONE is a repository whose sessions are in CORPUS, in folders of the same name; it is copied and left alone.
`why` is asked about every commit of its main branch, as a user would ask. A recorded commit has reached the
repository if one of those has its hash, or its subject on any line of the message, or if a pull request's head has
its hash and a squash names that pull request. --verbose prints the misses, and the attributions to read for errors.
"""

import argparse
import json
import os
import re
import sys
import tempfile
from collections import Counter
from pathlib import Path

import benchmarks.timing  # noqa: F401 - it puts Recall on the path
from recall.base.turn import COMMIT, entries, standing
from recall.git import blame
from tests.support.sandbox import Sandbox

ASK = """
import json, sys
from recall.resume.answers.why import as_json, why
from recall.store.opening import open_project
print(json.dumps({commit: as_json(why(open_project("."), commit, ".", 100)) for commit in sys.argv[1:]}))
"""


def imported(scratch, corpus, clone):
    box = Sandbox(scratch / "home", scratch / clone.name)
    box.git("clone", "-q", clone, ".")
    box.cli("import", *sorted(corpus.glob(f"*/{clone.name}/*.jsonl")))
    return box


def landings(box, clone, commits):
    """By a recorded commit's session, hash and subject, the commits of the main branch that hold it."""
    squashes = {match[1]: each.id for each in commits if (match := re.search(r"\(#(\d+)\)$", each.message[0]))}
    found = {}
    for entry, turn in entries(standing(box.turns()), COMMIT):
        own = {each.id for each in commits if entry.detail and each.id.startswith(entry.detail)}
        named = re.compile(rf"(\* |- )?{re.escape(entry.text)}( \(#\d+\))?")
        own = own or {each.id for each in commits if entry.text and any(map(named.fullmatch, each.message))}
        if not own and entry.detail:
            refs = box.run("git", "-C", clone, "for-each-ref", "--contains", entry.detail, "refs/pull").stdout
            own = {squashes[number] for number in re.findall(r"refs/pull/(\d+)/head", refs) if number in squashes}
        found[turn.session, entry.detail, entry.text] = own
    return found


def measure(box, clone, is_verbose):
    ids = box.git("rev-list", "--no-merges", "HEAD").split()
    commits = blame.commits(str(box.project), ids)
    done = box.run(sys.executable, "-c", ASK, *ids, env={"PYTHONPATH": os.pathsep.join(sys.path)})
    reasons = {id: answer["reasons"] for id, answer in json.loads(done.stdout).items()}
    recorded = landings(box, clone, commits)
    reached = {key: own for key, own in recorded.items() if own}
    ways = Counter()
    for (session, short, subject), own in reached.items():
        found = (each for id in own for each in reasons[id] if each["session"] == session)
        ways[way := next((each["found_by"] for each in found), "missed")] += 1
        if is_verbose and way == "missed":
            print(f"  missed: {session[:8]} {short} {subject}")
    for commit in commits if is_verbose else ():
        for each in reasons[commit.id]:
            print(f"{commit.id[:7]} {commit.written[:16]} {commit.message[0][:80]}")
            print(f"    {each['found_by']}: {each['session'][:8]} {each['time'][:16]} {each['subject'][:70]}")
            print(*(f"    > {quote['text'][:150]}" for quote in each["quotes"][:2]), sep="\n")
    print(
        f"{clone.name}: {len(recorded)} recorded, {len(reached)} reached the main branch, "
        f"{len(reached) - ways['missed']} found ({dict(ways)}); "
        f"{sum(map(bool, reasons.values()))} of its {len(commits)} commits have a reason"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=lambda path: Path(path).resolve())
    parser.add_argument("clones", nargs="+", type=lambda path: Path(path).resolve())
    parser.add_argument("--verbose", action="store_true")
    arguments = parser.parse_args()
    for clone in arguments.clones:
        with tempfile.TemporaryDirectory() as temporary:
            measure(imported(Path(temporary).resolve(), arguments.corpus, clone), clone, arguments.verbose)


if __name__ == "__main__":
    main()
