"""The hooks as Claude Code runs them, on real sessions repeated to 1 MB and to 100 MB.

python -m benchmarks.hooks FOLDER_OF_CLAUDE_CODE_TRANSCRIPTS
"""

import argparse
import itertools
import json
import re
import shutil
import statistics
import subprocess
import tempfile
import time
import uuid
from pathlib import Path

from benchmarks.timing import CHECKOUT, bare_environment, seconds, times_python
from recall import RULES
from recall.agents.claude_code.transcript import read_turns
from recall.base import clock
from recall.base.ids import stable_id
from recall.base.turn import PROMPT
from recall.history.blocks import PREAMBLE, Block, write_block

MB = 1_000_000
SESSION = "00000000-0000-4000-8000-000000000000"
HOOKS = json.loads((CHECKOUT / "hooks/hooks.json").read_text())["hooks"]
MOMENTS = (clock.from_epoch(second).encode() for second in itertools.count(1.75e9))
FLOOR = "python3 -S -c 'import json, os, typing; os._exit(0)' || false"
PARSE_ONLY = "import json, sys\nfor line in open(sys.argv[1], 'rb'):\n try: json.loads(line)\n except ValueError: pass"
PEAK_MEMORY = (
    "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True);"
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
)


def real_turns(folder):
    """Each turn of each transcript: its rows as bytes, and what is recorded of it."""
    for path in sorted(folder.rglob("*.jsonl")):
        data, raws = path.read_bytes(), list(read_turns(str(path)))
        for raw, following in zip(raws, raws[1:]):
            if raw.turn.entries and raw.offset < following.offset:
                yield data[raw.offset : following.offset], raw.turn


def as_new(rows):
    """The same rows as a turn that has just happened."""
    rows = re.sub(rb'("uuid":"|"parentUuid":")\w{8}', rb"\g<1>" + uuid.uuid4().hex[:8].encode(), rows)
    return re.sub(rb'"timestamp":"[^"]*"', lambda _: b'"timestamp":"%s"' % next(MOMENTS), rows)


class Bench:
    def __init__(self, scratch, turns):
        self.project = Path(tempfile.mkdtemp(dir=scratch))
        self.transcript = self.project.with_suffix(".jsonl")
        self.env = {**bare_environment(scratch), "CLAUDE_PLUGIN_ROOT": str(CHECKOUT)}
        self.env["CLAUDE_PROJECT_DIR"] = str(self.project)
        self.turns = turns
        self.upcoming = itertools.cycle(rows for rows, _ in turns[::7])
        for words in ("init -q -b main", "-c user.name=b -c user.email=b@example.com commit -q --allow-empty -m Start"):
            subprocess.run(["git", *words.split()], cwd=self.project, env=self.env, check=True)

    def grow_transcript(self, size):
        with self.transcript.open("ab") as stream:
            for rows, _ in itertools.cycle(self.turns):
                if stream.tell() >= size:
                    return
                stream.write(as_new(rows))

    def grow_history(self, size):
        """Earlier sessions of twenty turns, then enough of this one to fill the summarizer's 200,000 characters."""
        (self.project / ".recall").mkdir()
        with (self.project / ".recall/history.md").open("wb") as stream:
            stream.write(PREAMBLE)
            for number, (_, turn) in enumerate(itertools.cycle(self.turns)):
                if stream.tell() >= size:
                    return
                session = (
                    SESSION
                    if stream.tell() > size - 0.7 * MB
                    else str(uuid.uuid5(uuid.NAMESPACE_OID, f"{number // 20}"))
                )
                when = clock.from_epoch(1.7e9 + 60 * number)
                turn = turn._replace(id=stable_id(str(number)), session=session, time=when, branch="main")
                stream.write(write_block(Block(turn, 0, len(turn.entries), rules=RULES)) + b"\n")

    def hook(self, event, wrapper=(), **fields):
        payload = {"hook_event_name": event, "session_id": SESSION, "transcript_path": str(self.transcript)}
        words = [*wrapper, "sh", "-c", HOOKS[event][0]["hooks"][0]["command"]]
        return words, json.dumps({**payload, "cwd": str(self.project), "source": "startup", **fields})

    def time(self, event, *, new_turn=False, **fields):
        """The background process is not timed, but waited for, so that it does not slow the baseline."""
        if new_turn:
            with self.transcript.open("ab") as stream:
                stream.write(as_new(next(self.upcoming)))
        words, stdin = self.hook(event, **fields)
        taken, cache = seconds(words, self.env, stdin=stdin), self.project / ".git/recall/stores/main/cache"
        while (cache / "work-wanted").exists():
            time.sleep(0.05)
        if (cache / "log").exists():
            raise SystemExit((cache / "log").read_text())
        return taken


def steady_state(scratch, turns, size, rounds):
    bench = Bench(scratch, turns)
    bench.grow_history(size)
    bench.grow_transcript(size)
    bench.time("SessionEnd")
    prompts = [entry.text for _, turn in turns for entry in turn.entries if entry.kind == PROMPT]
    requests = itertools.cycle(text for text in prompts if len(text) > 80)
    failure = {"tool_input": {"command": "make test"}, "error": "Exit code 2\nmake: *** No rule to make target"}

    def first_request():
        return bench.time("UserPromptSubmit", session_id=str(uuid.uuid4()), transcript_path="", prompt=next(requests))

    for label, timed_run in (
        ("sh, json and typing alone", lambda: seconds(["sh", "-c", FLOOR], bench.env)),
        ("Stop, one new turn", lambda: bench.time("Stop", new_turn=True)),
        ("SessionEnd, one new turn", lambda: bench.time("SessionEnd", new_turn=True)),
        ("SessionStart, with git checked", lambda: bench.time("SessionStart")),
        ("An edit", lambda: bench.time("PreToolUse", tool_input={"file_path": "src/cart.py"})),
        ("A later prompt", lambda: bench.time("UserPromptSubmit", prompt=next(requests))),
        ("A failed command", lambda: bench.time("PostToolUseFailure", **failure)),
        ("A first request", first_request),
    ):
        ratio, baseline = times_python(timed_run, bench.env, rounds)
        print(f"{size // MB:>4} MB  {label:<32} {ratio:5.2f}×  (python3 -c pass: {baseline:.1f} ms)", flush=True)


def first_capture(scratch, turns):
    bench = Bench(scratch, turns)
    bench.grow_transcript(100 * MB)
    words, stdin = bench.hook("Stop", wrapper=["python3", "-c", PEAK_MEMORY])
    captures, parses = [], []
    for _ in range(7):
        for folder in (".recall", ".git/recall"):
            shutil.rmtree(bench.project / folder, ignore_errors=True)
        start = time.perf_counter()
        peak = subprocess.run(words, input=stdin, env=bench.env, capture_output=True, text=True, check=True).stdout
        captures.append(time.perf_counter() - start)
        parses.append(seconds(["python3", "-c", PARSE_ONLY, bench.transcript], bench.env))
    ratio = statistics.median(capture / parse for capture, parse in zip(captures, parses))
    print(
        f" 100 MB  First capture: {ratio:.2f}× parsing its JSON ({min(parses):.2f} s), {int(peak) / 1000:.0f} MB peak"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--rounds", type=int, default=41)
    parser.add_argument("--megabytes", type=int, nargs="+", default=[1, 100])
    args = parser.parse_args()
    turns = list(real_turns(args.folder))
    with tempfile.TemporaryDirectory() as scratch:
        for size in args.megabytes:
            steady_state(scratch, turns, size * MB, args.rounds)
        if 100 in args.megabytes:
            first_capture(scratch, turns)


if __name__ == "__main__":
    main()
