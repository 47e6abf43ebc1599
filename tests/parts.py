"""The pytest plugin with which `tests/run.py` gives each environment its part of the suite."""

from __future__ import annotations

import inspect
import re
from pathlib import Path

import pytest

HEAVY = ("client", "browser", "model", "powershell")
_RUNS_GIT = r"\.(git|init_git|commit)\(|live_through"


def pytest_addoption(parser):
    parser.addoption("--only-numpy", action="store_true", help="only test files that, or whose conftest, name numpy")
    parser.addoption("--only-heavy", action="store_true", help="only the tests that --heavy names")
    parser.addoption("--no-repository", action="store_true", help="leave plain tests in a repository to another run")
    parser.addoption("--only-git", action="store_true", help="only the tests that use git")
    parser.addoption("--heavy", action="append", default=[], choices=HEAVY, help="run these too; a skip is a failure")


def pytest_ignore_collect(collection_path, config):
    if not (config.option.only_numpy and collection_path.match("test_*.py")):
        return None
    sources = [collection_path, *collection_path.parent.glob("conftest.py")]
    return None if any(b"numpy" in source.read_bytes() for source in sources) else True


def _needs(item):
    return {name for name in HEAVY if item.get_closest_marker(name)}


def _is_plain_in_repository(item):
    """Whether it works in a git repository, and would do the same in an environment without optional packages."""
    source = b"".join(map(Path.read_bytes, [item.path, *item.path.parent.glob("conftest.py")]))
    return "repo" in item.fixturenames and b"numpy" not in source and b"importorskip" not in source


def _uses_git(item):
    """Whether it runs git commands, by itself or perhaps through the helpers of its file."""
    helpers = re.sub(r"(?ms)^def test_.*?(?=^\S|\Z)", "", item.path.read_text(encoding="utf-8"))
    source = inspect.getsource(item.function) + (helpers if "repo" in item.fixturenames else "")
    return "team" in item.fixturenames or bool(re.search(_RUNS_GIT, source))


def pytest_collection_modifyitems(config, items):
    def belongs(item):
        needs = _needs(item)
        if config.option.no_repository and not needs and _is_plain_in_repository(item):
            return False
        if config.option.only_git and not _uses_git(item):
            return False
        return needs <= set(config.option.heavy) if needs else not config.option.only_heavy

    config.hook.pytest_deselected(items=[item for item in items if not belongs(item)])
    items[:] = filter(belongs, items)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    return _without_skip(report) if _needs(item) else report


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    """A file that skips itself shows no markers, and where the browser runs no package should be missing."""
    report = yield
    return _without_skip(report) if "browser" in collector.config.option.heavy else report


def _without_skip(report):
    if report.skipped and not hasattr(report, "wasxfail"):
        report.outcome = "failed"
        report.longrepr = f"{report.longrepr[2]} (this environment should have all that the test needs)"
    return report
