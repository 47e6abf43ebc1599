import functools
import os
import shutil
import signal
import subprocess
from importlib.util import cache_from_source

import pytest
from hypothesis import HealthCheck, settings

pytest.register_assert_rewrite("tests.support")

from tests.releases import pins  # noqa: E402
from tests.support.sandbox import RECALL_COMMAND, Sandbox, need_git  # noqa: E402
from tests.support.tools import CHECKOUT  # noqa: E402

# A background job inherits SIGINT as ignored, and would pass that on to the commands that the tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, suppress_health_check=HealthCheck)
settings.load_profile("seeded")

_CLIENT_VARIABLES = ("CLAUDE", "CODEX", "CURSOR", "OPENCODE", "PI_", "GEMINI", "COPILOT")


@pytest.fixture
def sandbox(tmp_path_factory, monkeypatch):
    """A project outside git. Code that the test calls directly sees the same throwaway home as the processes do."""
    top = tmp_path_factory.mktemp("box").resolve()
    (top / "home").mkdir()
    box = Sandbox(top / "home", top / "shop")
    for name in os.environ.keys() - box.env.keys():
        if name.startswith((*_CLIENT_VARIABLES, "XDG_", "GIT_", "APPDATA", "LOCALAPPDATA")):
            monkeypatch.delenv(name)
    for name in ("HOME", "USERPROFILE", "RECALL_HOME"):
        monkeypatch.setenv(name, box.env[name])
    monkeypatch.setenv("PATH", str(RECALL_COMMAND.parent), prepend=os.pathsep)
    return box


@pytest.fixture(scope="session")
def _repository(tmp_path_factory):
    top = tmp_path_factory.mktemp("repository").resolve()
    return Sandbox(top, top / "shop").init_git().project


@pytest.fixture
def repo(sandbox, _repository):
    """A project that is a git repository with one commit. To copy one is several times quicker than to make it."""
    shutil.copytree(_repository, sandbox.project, dirs_exist_ok=True, ignore=shutil.ignore_patterns("*.sample"))
    return sandbox


@pytest.fixture(scope="session")
def release(tmp_path_factory):
    """Gives a checkout of a version, for `sandbox.running`."""
    need_git()

    @functools.cache
    def checkout_of(version):
        try:
            return pins.extract(version, tmp_path_factory.mktemp("release"))
        except subprocess.CalledProcessError:
            pytest.skip("needs a clone that has the release's commit")

    return checkout_of


@pytest.fixture(autouse=True)
def _no_real_user_folder(monkeypatch):
    """A test that reaches for the user's folder without a sandbox fails, since nothing can be made under this."""
    monkeypatch.setenv("RECALL_HOME", os.path.join(__file__, "use-the-sandbox-fixture"))


@pytest.fixture
def plugin(tmp_path):
    """A copy of the checkout without its ignored files, as a clone would be, but compiled: that takes a second."""
    need_git()
    copy = tmp_path / "recall plugin"
    command = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    for name in subprocess.check_output(command, cwd=CHECKOUT, encoding="utf-8").split("\0"):
        if (CHECKOUT / name).is_file():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(CHECKOUT / name, copy / name)
            if name.endswith(".py") and os.path.isfile(compiled := cache_from_source(CHECKOUT / name)):
                (copy / name).with_name("__pycache__").mkdir(exist_ok=True)
                shutil.copy(compiled, cache_from_source(copy / name))
    return copy
