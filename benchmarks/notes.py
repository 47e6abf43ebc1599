"""The notes' hooks: what they cost, and when they speak up on real prompts. Also what `learn` suggests.

python -m benchmarks.notes CORPUS [--only cost|hints|learn] [--verbose]

CORPUS has `claude-code/PROJECT/*.jsonl`, and `labels.json` with facts about some of those sessions. Each project's
notes are its own decisions, constraints and problems from there, and the everyday notes of `notes.txt`.
"""

import argparse
import itertools
import json
import os
import subprocess
import tempfile
import uuid
from pathlib import Path

from benchmarks.timing import CHECKOUT, bare_environment, seconds, times_python
from recall import agents
from recall.base.turn import ASIDE, PROMPT
from recall.capture.recorder import Recorder
from recall.history.read import all_sessions
from recall.notes.learning.statements import statements
from recall.notes.listing import notes_stamp
from recall.notes.recalling.cached_index import open_index
from recall.notes.recalling.relevance import bearing_on
from recall.resume.current import current
from recall.resume.knowhow.suggesting import suggest_habits
from recall.store.opening import locked, open_project
from textrank import split_sentences

HOOKS = json.loads((CHECKOUT / "hooks/hooks.json").read_text())["hooks"]
# Each line is a note, then " | " and a prompt that should bring it.
EVERYDAY = [line.split(" | ") for line in Path(__file__).with_suffix(".txt").read_text("utf-8").splitlines()]


def record(folder, transcripts):
    """A project that holds these Claude Code or Codex sessions."""
    folder.mkdir()
    project = open_project(str(folder))
    with locked(project):
        recorder = Recorder(project)
        for path in transcripts:
            for raw in agents.load_transcripts(path.parents[1].name).read_turns(str(path)):
                recorder.add(raw)
        recorder.flush()
    return project


def write_notes(project, texts, head=lambda number: ""):
    folder = Path(project.store, "notes")
    folder.mkdir(exist_ok=True)
    for number, text in enumerate(texts):
        (folder / f"note-{number:04x}.md").write_text(f"---\ncreated: 2026-01-01\n{head(number)}---\n{text}\n", "utf-8")


def hints(projects, labels, verbose):
    """Every prompt on its own: in a session, a note that has been given once stays silent."""
    total = spoken = 0
    for name, project in projects.items():
        facts = [fact for label in labels if label["transcript"].split("/")[1] == name for fact in label["facts"]]
        lasting = [fact["says"] for fact in facts if fact["kind"] in ("decision", "constraint", "problem")]
        write_notes(project, [*lasting, *(note for note, _ in EVERYDAY)])
        index = open_index(project, notes_stamp(project))
        turns = (turn for session in all_sessions(project) for turn in session)
        prompts = [entry.text for turn in turns for entry in turn.entries if entry.kind in (PROMPT, ASIDE)]
        brought = [(prompt, numbers) for prompt in prompts if (numbers := bearing_on(index, prompt)[:3])]
        found = sum(any(note in index.lines[n] for n in bearing_on(index, prompt)[:3]) for note, prompt in EVERYDAY)
        print(f"{name}: {len(index.lines)} notes; spoke up on {len(brought)} of {len(prompts)} real prompts", end="; ")
        print(f"found {found} of {len(EVERYDAY)} notes by a prompt written for each")
        total, spoken = total + len(prompts), spoken + len(brought)
        for prompt, numbers in brought if verbose else ():
            print(f"  > {' '.join(prompt.split())[:230]}")
            print(*(f"      {index.lines[number].rpartition(' (')[0][:150]}" for number in numbers), sep="\n")
    print(f"Spoke up, rightly or wrongly, on {spoken} of {total} prompts ({spoken / total:.1%}). --verbose lists them.")


def learn(projects):
    for name, project in projects.items():
        current(project)
        for suggestion in (*suggest_habits(project), *statements(all_sessions(project))):
            print(f"{name}: {suggestion.text} [{suggestion.origin}]")


def cost(scratch, project, rounds):
    env = {**bare_environment(scratch), "CLAUDE_PLUGIN_ROOT": str(CHECKOUT), "CLAUDE_PROJECT_DIR": project.root}
    subprocess.run(["git", "init", "-q"], cwd=project.root, env=env, check=True)
    entries = (entry for session in all_sessions(project) for turn in session for entry in turn.entries)
    sentences = (sentence for entry in entries for sentence in split_sentences(entry.text) if len(sentence) > 80)
    texts = [*(note for note, _ in EVERYDAY), *itertools.islice(dict.fromkeys(sentences), 1000 - len(EVERYDAY))]

    def hook(event, **fields):
        payload = {"hook_event_name": event, "session_id": str(uuid.uuid4()), "cwd": project.root, **fields}
        return seconds(["sh", "-c", HOOKS[event][0]["hooks"][0]["command"]], env, stdin=json.dumps(payload))

    cases = {
        "Prompt that brings nothing": lambda: hook("UserPromptSubmit", prompt="yes, go ahead and commit that"),
        "Prompt that fits a note": lambda: hook("UserPromptSubmit", prompt=EVERYDAY[0][1]),
        "Edit that brings nothing": lambda: hook("PreToolUse", tool_input={"file_path": f"{project.root}/a/b.c"}),
        "Edit that fits a note": lambda: hook("PreToolUse", tool_input={"file_path": f"{project.root}/src/5/a.py"}),
        "SessionStart": lambda: hook("SessionStart", source="startup"),
    }
    for number in (0, 50, len(texts)):
        if number:
            write_notes(project, texts[:number], lambda number: f"paths: [src/{number}]\n" * (number % 5 == 0))
            print(f"{number:>5} notes  First prompt after a change  {cases['Prompt that fits a note']() * 1000:.0f} ms")
        hook("SessionEnd")
        for label, timed_run in cases.items():
            ratio, baseline = times_python(timed_run, env, rounds)
            print(f"{number:>5} notes  {label:<28} {ratio:.2f}×  (python3 -c pass: {baseline:.1f} ms)", flush=True)
    if os.path.exists(os.path.join(project.cache, "log")):
        raise SystemExit(Path(os.path.join(project.cache, "log")).read_text())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--only", choices=("cost", "hints", "learn"))
    parser.add_argument("--rounds", type=int, default=41)
    parser.add_argument("--verbose", action="store_true")
    args = parser.parse_args()
    transcripts = sorted([*args.corpus.glob("claude-code/*/*.jsonl"), *args.corpus.glob("codex/*/*.jsonl")])
    by_name = {name: [p for p in transcripts if p.parent.name == name] for name in {p.parent.name for p in transcripts}}
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["RECALL_HOME"] = os.path.join(scratch, "user")
        if args.only in (None, "cost"):
            cost(scratch, record(Path(scratch, "timed"), max(by_name.values(), key=len)), args.rounds)
        if args.only != "cost":
            projects = {name: record(Path(scratch, name), by_name[name]) for name in sorted(by_name)}
            if args.only != "learn":
                hints(projects, json.loads((args.corpus / "labels.json").read_text("utf-8")), args.verbose)
            if args.only != "hints":
                learn(projects)


if __name__ == "__main__":
    main()
