"""The transcripts in `tests/agents/faults`, which earlier releases misread, put where their clients keep them."""

import json
import re

from tests.support.tools import CHECKOUT

FOLDER = CHECKOUT / "tests/agents/faults"
NAMES = sorted({re.sub(r"-\d$", "", path.stem) for path in FOLDER.glob("*.jsonl")})


def lay_out(box, name, rows=None):
    """Returns a Stop hook's input for each file. `rows` cuts the last one short."""
    sources, payloads = sorted(FOLDER.glob(f"{name}*.jsonl")), []
    for number, source in enumerate(sources):
        text = source.read_text(encoding="utf-8").replace("2026-12-29", "2026-08-03").replace('"@OFFSET@"', "0")
        for mark, place in (("@PROJECT@", box.project), ("@HOME@", box.home)):
            text = text.replace(mark, place.as_posix())
        lines = text.splitlines(keepends=True)
        first = json.loads(lines[0])
        session = first.get("sessionId") or first["payload"]["id"]
        path = box.session(session).path
        if name.startswith("codex"):
            path = box.home / f".codex/sessions/2026/08/0{3 + number}/rollout-{number}-{session}.jsonl"
            path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("".join(lines[:rows] if source == sources[-1] else lines), encoding="utf-8")
        named = {"session_id": session, "transcript_path": str(path), "cwd": str(box.project)}
        payloads.append(json.dumps({"hook_event_name": "Stop", **named}))
    return payloads


def record(box, name, way="hook", rows=None):
    payloads = lay_out(box, name, rows)
    if way == "import":
        box.cli("import")
    for payload in payloads if way == "hook" else ():
        done = box.script("hook.py", stdin=payload)
        assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
    return box


def of_kind(box, *kinds):
    return [tuple(filter(None, entry[1:])) for turn in box.turns() for entry in turn.entries if entry.kind in kinds]
