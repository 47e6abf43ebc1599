from recall.base import clock
from recall.store import usage
from recall.store.opening import open_project


def test_events_are_counted_by_day_across_a_full_log(sandbox):
    sandbox.stop(sandbox.session().turn("Mend the cart"))
    project = open_project(str(sandbox.project))
    (sandbox.state / "usage").write_bytes(b"2026-08-03 recalled\n" * 60_000 + b"\xff damaged\n")

    for what in (usage.SEARCHED, usage.SEARCHED, usage.RECALLED):
        usage.count(project, what)

    assert usage.by_day(project) == {
        "2026-08-03": {"recalled": 60_000, "searched": 0},
        clock.now()[:10]: {"recalled": 1, "searched": 2},
    }
    assert (sandbox.state / "usage").stat().st_size < 100


def test_counting_makes_no_store(sandbox):
    project = open_project(str(sandbox.project))

    usage.count(project, usage.SEARCHED)

    assert (project.exists, usage.by_day(project)) == (False, {})
