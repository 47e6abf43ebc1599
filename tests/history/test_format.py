"""Any turn that is written to the history reads back the same."""

from hypothesis import given, settings
from hypothesis import strategies as st

from recall.base import turn as kinds
from recall.base.turn import Entry, Turn
from recall.history.blocks import Block, read_block, write_block
from recall.history.scan import scan_file

STRUCTURE = [
    "\n", "\r", " ", "`", "`` ", "> ", ": ", " (", ")", "&#", "10;", "\\", "\ud800", "\u2028", "-->", "<!--", "```",
    "**You**", "- Ran", "<!-- end 0123456789ab -->", "<!--0123456789ab-->", "<!-- turn a {} -->", "=======",
    ">>>>>>> x", "<<<<<<< x", "**You:** ", "## Session a — 2026-01-01 00:00",
]  # fmt: skip
KINDS = [*sorted(kinds.MESSAGE_KINDS), kinds.FILE, kinds.COMMAND, kinds.TASK, kinds.TASK_LIST, kinds.COMMIT]
KINDS += [kinds.PULL_REQUEST, kinds.CUT_SHORT]
KINDS += [kinds.TITLE, kinds.PUSH, kinds.REVERT, kinds.UNNAMED_CHANGES]

texts = st.lists(st.sampled_from(STRUCTURE) | st.text(max_size=4), max_size=6).map("".join)
entries = st.lists(st.builds(Entry, st.sampled_from(KINDS), texts, texts, texts), max_size=5).map(tuple)
authors = texts.map(kinds.plain_author)
ids = st.sampled_from(["0123456789ab", "ba9876543210"])
covered = st.lists(ids, max_size=2).map(tuple)
turns = st.builds(
    Turn, st.just("0123456789ab"), *[texts] * 4, entries, st.booleans(), st.booleans(), texts, authors, covered
)


@settings(max_examples=300)
@given(st.lists(turns, max_size=3), st.booleans(), st.sampled_from([b"\n", b"\r\n"]))
def test_any_turns_read_back_the_same(tmp_path, written, stitched, line_end):
    blocks = [Block(turn, 0, len(turn.entries)) for turn in written]
    data = b"\n".join(write_block(block, stitched=stitched) for block in blocks).replace(b"\n", line_end)
    path = tmp_path / "history.md"
    path.write_bytes(data)
    assert [read_block(data[place.start : place.end]) for place in scan_file(str(path))] == blocks


def test_the_history_reads_as_a_conversation(sandbox):
    session = sandbox.session("3f9c2a71-0000-4000-8000-000000000000", start="2026-08-03T09:14:00")
    session.prompt("Add retries.\n\nNever for captures.", uuid="u1").edit("hook.py").bash("pytest", "12 passed")
    sandbox.stop(session.reply("Retries are in."))
    assert sandbox.history.split("\n") == [
        "# Project history",
        "",
        "<!-- recall history, format 1 --> <!-- markdownlint-disable-file -->",
        "",
        '<!-- turn 9406c85c02aa {"session":"3f9c2a71-0000-4000-8000-000000000000","agent":"claude-code",'
        '"time":"2026-08-03T09:14:01.000Z","total":4,"branch":"main","reader":3,"rules":3} -->',
        "## 2026-08-03 09:14 UTC · claude-code · main",
        "",
        "**You**",
        "> Add retries.",
        ">",
        "> Never for captures.",
        "",
        "- Changed: `hook.py`",
        "- Ran (ok): `pytest`",
        "  > 12 passed",
        "",
        "**Agent**",
        "> Retries are in.",
        "",
        "<!-- end 9406c85c02aa -->",
        "",
        "",
    ]


def test_a_turn_that_quotes_the_history_and_the_fence_reads_back_as_text(sandbox):
    session = sandbox.stop(sandbox.session().turn("Speed up the checkout page"))
    quoted = f"Why this?\n{sandbox.history}\n{sandbox.injected()}\n```python\nunclosed"
    sandbox.stop(session.turn(quoted).turn("Later"))
    assert [said[0] for said in sandbox.said()] == ["Speed up the checkout page", quoted, "Later"]
    assert sandbox.injected().count("</recalled-memory>") == 1


def test_a_history_from_a_newer_release_is_left_alone(sandbox):
    session = sandbox.stop(sandbox.session().turn("One"))
    newer = sandbox.history.replace("format 1", "format 2")
    (sandbox.store / "history.md").write_text(newer, encoding="utf-8")
    assert "Update Recall" in sandbox.hook("Stop", session.turn("Two"))["systemMessage"]
    assert sandbox.history == newer
