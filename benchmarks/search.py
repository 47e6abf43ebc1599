"""How fast search is: the whole command, a query through the running MCP server, and both at 10,000 sessions.

python -m benchmarks.search CORPUS [--model DIR] [--sessions N] [--scratch DIR]

CORPUS holds claude-code/*/*.jsonl and labels.json, whose questions are the queries. The large project's sessions
have the corpus's lengths, and turns drawn from it at random. The bare query is FTS5's own ranking of one row a
session. Memory is read from /proc, so that figure needs Linux. --scratch keeps the projects for another run.
"""

import argparse
import itertools
import json
import random
import re
import sqlite3
import statistics
import sys
import tempfile
import time
import uuid
from pathlib import Path

from benchmarks.timing import CHECKOUT, bare_environment, seconds, times_python
from recall import RULES
from recall.base import clock
from recall.history.blocks import PREAMBLE, Block, write_block
from recall.history.read import all_sessions
from recall.search.index.query import STOP_WORDS
from recall.store.opening import open_project
from tests.support.mcp_client import Server
from tests.support.sandbox import Sandbox

ROUNDS = 3
SESSION_SECONDS = 7200  # from one to the next


def imported(scratch, corpus):
    box = Sandbox(scratch / "home", scratch / "corpus")
    box.cli("import", *sorted(corpus.glob("claude-code/*/*.jsonl")))
    return box


def enlarged(box, count, start=1_700_000_000):
    large = box.at(f"large-{count}")
    if large.store.exists():
        return large
    sessions = list(all_sessions(open_project(str(box.project))))
    turns, chance = [turn for session in sessions for turn in session], random.Random(0)
    large.store.mkdir()
    with (large.store / "history.md").open("wb") as stream:
        stream.write(PREAMBLE)
        for number in range(count):
            session = str(uuid.UUID(int=chance.getrandbits(128), version=4))
            for place, turn in enumerate(chance.sample(turns, len(chance.choice(sessions)))):
                when = clock.from_epoch(start + number * SESSION_SECONDS + place * 60)
                copy = turn._replace(id=f"{chance.getrandbits(48):012x}", session=session, time=when)
                stream.write(write_block(Block(copy, total=len(turn.entries), rules=RULES)))
    return large


def bare_index(box):
    database = sqlite3.connect(box.project / "bare.sqlite")
    if not database.execute("SELECT 1 FROM sqlite_master").fetchone():
        database.execute("CREATE VIRTUAL TABLE bare USING fts5(text, tokenize = porter)")
        for turns in all_sessions(open_project(str(box.project))):
            text = "\n".join(f"{entry.text}\n{entry.detail}" for turn in turns for entry in turn.entries)
            database.execute("INSERT INTO bare VALUES (?)", (text,))
        database.commit()
    return database


def bare_query(database, question, *, without=frozenset()):
    words = " OR ".join(f'"{word}"' for word in re.findall(r"\w+", question.lower()) if word not in without)
    return database.execute("SELECT rowid FROM bare WHERE bare MATCH ? ORDER BY rank LIMIT 10", (words,)).fetchall()


def milliseconds(questions, *askers):
    """For each asker, the median over the questions of its best time. They take turns."""

    def timed(ask, question):
        start = time.perf_counter()
        ask(question)
        return (time.perf_counter() - start) * 1000

    rounds = [[[timed(ask, question) for ask in askers] for _ in range(ROUNDS)] for question in questions]
    return [statistics.median(column) for column in zip(*(map(min, zip(*times)) for times in rounds))]


def asking(server):
    return lambda question: server.call("search", query=question)


def peak_megabytes(server):
    return int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{server._process.pid}/status").read_text())[1]) / 1024


def measure_command(box, scratch, questions):
    env, asked = bare_environment(scratch), itertools.cycle(questions)
    command = ["python3", str(CHECKOUT / "scripts" / "cli.py"), "search"]
    ratio, baseline = times_python(lambda: seconds([*command, next(asked)], env, cwd=box.project), env, len(questions))
    print(f"the whole command: {ratio:.1f}x python3 -c pass ({baseline:.1f} ms)")


def measure_large(box, questions):
    database = bare_index(box)
    (box.cache / "index.sqlite").unlink(missing_ok=True)
    with Server(box) as server:
        start = time.perf_counter()
        server.call("search", query=questions[0])
        sizes = [path.stat().st_size / 1e6 for path in (box.store / "history.md", box.cache / "index.sqlite")]
        print(
            f"first indexing: {time.perf_counter() - start:.0f} s; history {sizes[0]:.0f} MB, index {sizes[1]:.0f} MB"
        )
        ours, bare, trimmed = milliseconds(
            questions,
            asking(server),
            lambda question: bare_query(database, question),
            lambda question: bare_query(database, question, without=STOP_WORDS),
        )
        print(f"a query through MCP: {ours:.1f} ms, {ours / bare:.2f}x a bare query for the same words")
        print(f"  and {ours / trimmed:.2f}x one without the stop words")
        print(f"the server's peak memory, indexing included: {peak_megabytes(server):.0f} MB")


def measure_meaning(box, model, questions):
    with_model = Sandbox(box.home.with_name("home-with-model"), box.project)
    start = time.perf_counter()
    command = [sys.executable, str(CHECKOUT / "scripts" / "cli.py"), "embed", "--model", str(model)]
    seconds(command, with_model.env, cwd=box.project)
    print(f"embedding what was new: {time.perf_counter() - start:.0f} s")
    with Server(box) as plain, Server(with_model) as fused:
        words, both = milliseconds(questions, asking(plain), asking(fused))
        print(f"through MCP, by words {words:.1f} ms; by meaning too {both:.1f} ms: {both / words:.1f}x")
        print(f"the server's peak memory with the model: {peak_megabytes(fused):.0f} MB")


def large_project(usage, temporary):
    """The one that another benchmark's command line asks for."""
    parser = argparse.ArgumentParser(description=usage, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=lambda path: Path(path).resolve())
    parser.add_argument("--sessions", type=int, default=10_000)
    parser.add_argument("--scratch", type=lambda path: Path(path).resolve())
    arguments = parser.parse_args()
    return enlarged(imported(arguments.scratch or temporary, arguments.corpus), arguments.sessions)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=lambda path: Path(path).resolve())
    parser.add_argument("--model", type=lambda path: Path(path).resolve())
    parser.add_argument("--sessions", type=int, default=10_000, help="0 leaves the large project out")
    parser.add_argument("--scratch", type=lambda path: Path(path).resolve())
    arguments = parser.parse_args()
    cases = json.loads((arguments.corpus / "labels.json").read_text(encoding="utf-8"))
    questions = [question["ask"] for case in cases for question in case["questions"]]
    with tempfile.TemporaryDirectory() as temporary:
        scratch = arguments.scratch or Path(temporary)
        box = imported(scratch, arguments.corpus)
        measure_command(box, scratch, questions)
        if arguments.model:
            measure_meaning(box, arguments.model, questions)
        if arguments.sessions:
            print(f"At {arguments.sessions:,} sessions:")
            measure_large(enlarged(box, arguments.sessions), questions)


if __name__ == "__main__":
    main()
