"""However a transcript is cut across hook calls, the history holds the same turns."""

import os
import shutil
import uuid

from hypothesis import given, settings
from hypothesis import strategies as st

from recall.agents.protocol import CAPTURE, Event
from recall.capture.live import catch_up
from recall.store.opening import open_project

ATTACHED = {"type": "queued_command", "prompt": "use tabs"}
STEPS = {
    "prompt": lambda session: session.prompt("Déjà vu 日本"),
    "reply": lambda session: session.reply("Done."),
    "edit": lambda session: session.edit("a.py"),
    "test": lambda session: session.bash("pytest", "1 failed"),
    "todo": lambda session: session.tool("TodoWrite", {"todos": [{"content": "Ship", "status": "pending"}]}),
    "enqueue": lambda session: session.queue("enqueue", "use tabs"),
    "remove": lambda session: session.queue("remove"),
    "dequeue": lambda session: session.queue("dequeue").prompt("queued"),
    "attachment": lambda session: session.chained("attachment", attachment=ATTACHED),
    "interrupt": lambda session: session.user("[Request interrupted by user]"),
    "compact": lambda session: session.chained("system", subtype="compact_boundary"),
    "repeat": lambda session: session.write(*[row for row in session.rows if "uuid" in row][:3]),
    "shell edit": lambda session: session.bash("sed -i s/a/b/ a.py && git commit -qam One"),
    "scratch": lambda session: session.tool("Write", {"file_path": "/tmp/claude/notes.md"}),
    "recap": lambda session: session.chained("system", subtype="away_summary", content="Nearly done."),
    "rewind": lambda session: session.rewind().prompt("Again"),
    "junk": lambda session: session.raw(b"{broken\n"),
}


def turns_after(box, session, data, ends, lose_cache_at=None):
    for number, end in enumerate(ends):
        session.path.write_bytes(data[:end])
        if number == lose_cache_at:
            shutil.rmtree(box.cache, ignore_errors=True)
        event = Event(CAPTURE, session.session, str(box.project), str(session.path))
        catch_up(open_project(str(box.project)), "claude-code", event)
    return box.turns(), box.history.count("\n**"), box.history.count("\n- ")


@settings(max_examples=15 if os.name == "nt" else 120)  # files are slow under Wine
@given(st.lists(st.sampled_from(sorted(STEPS)), max_size=25), st.lists(st.floats(0, 1), max_size=8), st.integers(0, 12))
def test_any_split_gives_the_same_turns(sandbox, steps, shares, lose_cache_at):
    box = sandbox.at(uuid.uuid4().hex)
    session = box.session(start="2026-03-01T10:00:00").prompt("Begin")
    for step in steps:
        STEPS[step](session)
    data = session.path.read_bytes()
    at_once = turns_after(box, session, data, [len(data)])
    shutil.rmtree(box.store)
    ends = [*sorted(int(share * len(data)) for share in shares), len(data)]
    assert at_once[0]
    assert turns_after(box, session, data, ends, lose_cache_at) == at_once
