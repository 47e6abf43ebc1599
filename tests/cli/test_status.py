import json
import os
import shutil
import time

from recall.notes import inbox
from recall.store.opening import open_project


def snapshot(box):
    return {path: path.stat().st_mtime_ns for path in box.project.parent.rglob("*")}


def test_a_project_without_a_store_gets_none(sandbox):
    before = snapshot(sandbox)

    assert sandbox.cli("status") == "Recall: recording · 0 turns\n"
    assert snapshot(sandbox) == before


def test_it_gives_the_turns_and_the_age_of_the_digest(sandbox):
    sandbox.hook("SessionEnd", sandbox.session().turn("Mend the cart").turn("Now the checkout"))
    assert sandbox.cli("status") == "Recall: recording · 2 turns · handoff just made\n"

    os.utime(sandbox.store / "context.md", (0, time.time() - 3.5 * 3600))

    assert sandbox.cli("status") == "Recall: recording · 2 turns · handoff 3h old\n"
    facts = json.loads(sandbox.cli("status", "--json"))
    assert (facts["state"], facts["turns"], facts["digest_age_seconds"] // 1800) == ("recording", 2, 7)


def test_suggested_notes_are_counted(sandbox):
    inbox.offer(open_project(str(sandbox.project)), map(inbox.Suggestion, ["Use pnpm", "Deploy on Tuesdays only"]))

    assert sandbox.cli("status").endswith(" · 2 notes to review\n")


def test_it_never_says_recording_when_nothing_is_recorded(sandbox):
    sandbox.cli("pause")
    assert sandbox.cli("status").startswith("Recall: paused")

    sandbox.configure(capture_history=False)
    assert sandbox.cli("status").startswith("Recall: off")

    (sandbox.project / "recall.config.json").write_text("{ broken")
    assert sandbox.cli("status") == "Recall: not recording · run `recall doctor`\n"
    assert "recall.config.json" in json.loads(sandbox.cli("status", "--json"))["problem"]


def test_without_the_cache_it_leaves_the_count_out_rather_than_read_the_history(sandbox):
    session = sandbox.session()
    for _ in range(30):
        session.turn("Mend the cart", "It is mended. " * 1000)
    sandbox.stop(sandbox.stop(session).turn("Thanks"))
    assert sandbox.cli("status") == "Recall: recording · 31 turns\n"
    shutil.rmtree(sandbox.cache)
    before = snapshot(sandbox)

    assert sandbox.cli("status") == "Recall: recording\n"
    assert snapshot(sandbox) == before


def test_under_claude_code_it_stays_with_the_launch_folder(sandbox):
    sandbox.stop(sandbox.session().turn("Mend the cart"))
    drifted = sandbox.at("shop/src")

    assert "1 turn" in drifted.cli("status", env={"CLAUDE_PROJECT_DIR": str(sandbox.project)}, stdin="{}")
