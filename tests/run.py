"""Install what the tests need, then run ruff, mypy and the plain suite. Other arguments go to pytest."""

from __future__ import annotations

import argparse
import functools
import os
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

from support import install, wine
from support.install import AT_HAND, CURRENT, attempt, environment, full_python
from support.tools import CHECKOUT

OLDEST = "3.9"
WITH_ONNX = "3.13"  # onnxruntime has no build for the current Python
LINUX = sys.platform == "linux"
AT_ONCE = 2  # checks: while one installs something or waits for a client, the other has the processor
NO_TESTS_SELECTED = 5  # pytest's exit code
PASSED, FAILED, NOT_RUN = "passed", "FAILED", "not run"

parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
parser.add_argument("--extended", action="store_true", help="instead: other Pythons and git, numpy, clients, browser")
parser.add_argument("--wine", action="store_true", help="instead: the suite on Python for Windows, under Wine")
OPTIONS, FOR_PYTEST = parser.parse_known_args()

# Each check returns its outcome, and what it printed.


def check(*command):
    done = attempt(*command)
    return FAILED if done.returncode else PASSED, done.stdout


def not_run(reason):
    return f"{NOT_RUN}: {reason}", ""


def pytest(interpreter, *options, launcher=(), **variables):
    workers = ["--numprocesses=auto", "--maxprocesses=8", "--dist=worksteal"]
    command = [interpreter, "-m", "pytest", "-q", "-p", "tests.parts", *workers, *options, *FOR_PYTEST]
    done = attempt(*launcher, *command, **variables)
    if done.returncode == NO_TESTS_SELECTED and FOR_PYTEST:
        return not_run("no test selected")
    return FAILED if done.returncode else PASSED, done.stdout


def tool(*arguments):
    return check(install.linters(), "-m", *arguments)


def lint_workflows():
    actionlint = install.actionlint()
    if not actionlint:
        return not_run("needs micromamba or actionlint on PATH")
    return check(actionlint, *(CHECKOUT / ".github" / "workflows").glob("*.yml"))


def full_suite():
    if not LINUX:
        return pytest(full_python())
    install.system_program("chromium")
    install.npm_packages()
    # Those tests take most of the time, and run on the oldest Python. Whoever names tests gets them on both.
    return pytest(full_python(), "--heavy=browser", *([] if FOR_PYTEST else ["--no-repository"]))


def under_wine():
    if reason := wine.why_not():
        return not_run(reason)
    with wine.python() as (*launcher, interpreter):
        return pytest(interpreter, launcher=launcher)


def powershell():
    if not install.powershell():
        return not_run("needs micromamba or pwsh on PATH")
    return pytest(full_python(), "--only-heavy", "--heavy=powershell")


def current_git():
    if not (variables := install.current_git()):
        return not_run("needs micromamba, on Linux or macOS")
    return pytest(environment(AT_HAND), "--only-git", **variables)


def sentence_model():
    interpreter = environment(WITH_ONNX, "numpy", "model")
    return pytest(interpreter, "--only-numpy", "--only-heavy", "--heavy=model", **install.sentence_model(full_python()))


def clients():
    if not LINUX:
        return not_run("Linux only")
    install.system_program("tmux")
    install.npm_packages()
    allowed = ["--heavy=powershell"] if install.powershell() else []
    return pytest(full_python(), "--only-heavy", "--heavy=client", *allowed, "-mclient", launcher=namespace_launcher())


def namespace_launcher():
    """What lets a user other than root make the network namespace of each client test."""
    launcher = ["unshare", "--map-root-user", "--net"]
    if os.geteuid() == 0 or not shutil.which("unshare"):
        return []
    return [] if subprocess.run([*launcher, "true"], capture_output=True).returncode else launcher


LINTERS = {
    "ruff check": functools.partial(tool, "ruff", "check"),
    "ruff format": functools.partial(tool, "ruff", "format", "--check"),
    # Without a cache: a stale one has reported submodules as missing.
    "mypy": functools.partial(tool, "mypy", f"--cache-dir={os.devnull}"),
}
PLAIN = {f"Python {AT_HAND}": lambda: pytest(environment(AT_HAND))}
WINE = {f"Python {wine.VERSION} for Windows, under Wine": under_wine}
EXTENDED = {  # the longest first, so that none is left to run alone
    "Claude Code, opencode and Codex": clients,
    f"Python {CURRENT} with numpy and the browser": full_suite,
    f"Python {OLDEST}": lambda: pytest(environment(OLDEST)),
    "A current git, with reftable and sha256": current_git,
    "The sentence model": sentence_model,
    "PowerShell": powershell,
    f"Python {OLDEST} with numpy, its tests only": lambda: pytest(environment(OLDEST, "numpy"), "--only-numpy"),
    f"Python {CURRENT} without numpy, its tests only": lambda: pytest(environment(CURRENT), "--only-numpy"),
}


def perform(title, step):
    started = time.monotonic()
    try:
        outcome, printed = step()
    except install.Unavailable as error:
        outcome, printed = f"{FAILED}: {error}", ""
    print(f"\n== {title}: {outcome}\n{printed}", flush=True)
    return outcome, time.monotonic() - started


def main():
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or each worker of each check compiles all the tests again
    tests = {**(WINE if OPTIONS.wine else {}), **(EXTENDED if OPTIONS.extended else {})}
    steps = {**tests, **({"actionlint": lint_workflows} if OPTIONS.extended else {})} or {**PLAIN, **LINTERS}
    with ThreadPoolExecutor(AT_ONCE) as pool:
        results = dict(zip(steps, pool.map(perform, steps, steps.values())))
    print()
    for title, (outcome, seconds) in results.items():
        print(f"{title:<48}{seconds:4.0f} s  {outcome}")
    failed = any(outcome.startswith(FAILED) for outcome, _ in results.values())
    return int(failed or all(results[title][0] != PASSED for title in tests or PLAIN))


if __name__ == "__main__":
    try:
        sys.exit(main())
    except KeyboardInterrupt:
        sys.exit(130)
