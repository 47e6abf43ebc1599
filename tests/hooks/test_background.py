"""Hooks leave their slower work to a process that nobody waits for."""

import os
import shutil
import time

import pytest

from recall.hooks import background
from recall.store.opening import locked, open_project
from tests.support.work import FEATURE, OTHER, backdate, feature, lead, other

on_linux = pytest.mark.skipif(not os.path.isdir("/proc/self"), reason="finds processes in /proc")


def workers(box):
    found = []
    for name in filter(str.isdigit, os.listdir("/proc")):
        try:
            with open(f"/proc/{name}/cmdline", "rb") as stream:
                words = stream.read().split(b"\0")
        except OSError:
            continue
        found += [int(name)] if os.fsencode(box.project) in words and b"recall.hooks.worker" in b" ".join(words) else []
    return found


def wait_until(is_so):
    give_up = time.monotonic() + 30
    while not is_so():
        assert time.monotonic() < give_up
        time.sleep(0.01)


def is_at_work(project):
    probe = f"import os; os.lockf(os.open({project.state + '/work.lock'!r}, os.O_RDWR), os.F_TEST, 0)"
    return os.spawnlp(os.P_WAIT, "python", "python", "-Sc", probe) != 0


@pytest.fixture
def used(repo):
    """A project that has had its first session, and whose hooks are not waited for."""
    backdate(repo).hook("SessionEnd", feature(repo.session()))
    repo.waits = False
    return repo


def enlarge(box):
    session = box.session()
    for number in range(120):
        session.turn(f"Explain part {number}", "It is explained at length. " * 700)
    box.hook("SessionEnd", session)
    box.wait_for_background()


def test_the_first_context_is_there_when_the_hook_returns_and_a_later_one_follows(repo):
    repo.waits = False
    repo.hook("SessionEnd", feature(repo.session()))
    assert FEATURE in repo.context
    repo.wait_for_background()
    with background.only_worker(open_project(str(repo.project))):
        repo.hook("SessionEnd", other(repo.session()))
        assert OTHER in repo.history and OTHER not in repo.context
    repo.hook("SessionEnd")
    repo.wait_for_background()
    assert OTHER in repo.context


def test_a_start_is_right_though_the_process_is_late_or_was_killed(used):
    with background.only_worker(open_project(str(used.project))):
        used.hook("SessionEnd", other(used.session()))
        assert OTHER in lead(used.injected())
    assert (used.cache / "work-wanted").exists()
    used.injected()
    used.wait_for_background()
    assert OTHER in str(used.hook("UserPromptSubmit", prompt="The mail queue worker is slow"))


def test_a_start_is_right_though_the_process_has_stalled_with_the_lock(used):
    project = open_project(str(used.project))
    with background.only_worker(project):
        used.hook("SessionEnd", other(used.session()))
        with locked(project):
            assert OTHER in lead(used.injected())


@on_linux
def test_there_is_one_process_at_a_time_and_it_takes_up_later_requests(used):
    project = open_project(str(used.project))
    with locked(project):
        used.hook("SessionEnd", other(used.session()))
        wait_until(lambda: is_at_work(project))
        for number in range(3):
            shutil.rmtree(used.cache)
            used.cache.mkdir()
            used.hook("SessionEnd", used.session().turn(f"Question {number}"))
        assert len(workers(used)) == 1
    wait_until(lambda: not workers(used))
    assert len(used.turns()) == 5 and not (used.cache / "work-wanted").exists()


@on_linux
@pytest.mark.parametrize("doomed", ["", ".recall"])
def test_it_neither_outlives_nor_brings_back_what_is_deleted(used, doomed):
    project = open_project(str(used.project))
    with locked(project):
        used.hook("SessionEnd", other(used.session()))
        wait_until(lambda: is_at_work(project))
        shutil.rmtree(used.project / doomed)
    wait_until(lambda: not workers(used))
    assert not (used.project / doomed).exists()
    assert not (used.user_folder / "logs").exists()


def test_touching_a_large_history_costs_nothing_and_an_edit_is_mended_in_the_background(used):
    enlarge(used)
    history, copy = used.store / "history.md", used.safe_folder / "stores/main/history.md"
    inode, session = copy.stat().st_ino, used.session()
    with background.only_worker(open_project(str(used.project))):
        os.utime(history)
        used.stop(session.turn("After the touch"))
        assert "After the touch" in used.history and copy.stat().st_ino == inode
        history.write_bytes(history.read_bytes().replace(b"Explain part 7", b"Describe part 7"))
        used.stop(session.turn("After the edit"))
        assert "After the edit" not in used.history and copy.stat().st_ino == inode
    used.hook("SessionEnd", session)
    used.wait_for_background()
    assert used.history.count("After the edit") == 1 and copy.read_bytes() == history.read_bytes()


def test_a_fault_in_the_background_is_told_once(used):
    (used.safe_folder / "corrections").write_text("damaged\n")
    used.hook("SessionEnd", other(used.session()))
    used.wait_for_background()
    assert "line 1 is damaged" in used.hook("Stop")["systemMessage"]
    assert used.hook("Stop") == {}
