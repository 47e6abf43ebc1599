"""Installs what the tests need, each thing once, in a folder of its own under TOOLS."""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
import threading
from collections import defaultdict
from pathlib import Path

from . import tools
from .tools import CHECKOUT, NODE, NPM, POWERSHELL, TOOLS

ACTIONLINT = "actionlint=1.7.12"
GIT = "git=2.56.0"
UV = "uv==0.13.15"
WINDOWS = sys.platform == "win32"
CURRENT = "3.15"
AT_HAND = "{}.{}".format(*sys.version_info)

_turns = defaultdict(threading.RLock)  # checks run side by side, and take turns at each folder and package manager


class Unavailable(Exception):
    """Something cannot be installed; the message says what to do about it."""


def environment(version, *extras):
    """The interpreter of a virtual environment that holds exactly the requirements of every test, and the extras."""
    names = ["requirements", *(f"requirements-{extra}" for extra in extras)]
    return _environment("-".join([f"venv-{version}", *extras]), version, names)


def linters():
    """An environment of their own, since mypy needs numpy's types and the plain suite must do without numpy."""
    return _environment(f"linters-{AT_HAND}", AT_HAND, ["requirements-lint", "requirements-numpy"])


def _environment(title, version, names):
    folder = TOOLS / title
    files = [CHECKOUT / "tests" / f"{name}.txt" for name in names]
    python = _interpreter_in(folder)

    def build():
        base = sys.executable if version == AT_HAND else _find_python(version) or _fetch_python(version)
        run(base, "-m", "venv", folder)
        run(python, "-m", "pip", "uninstall", "--quiet", "--yes", "setuptools")  # it slows every start of Python
        run(python, "-m", "pip", "install", "--quiet", *(f"--requirement={file}" for file in files))

    with _turns[folder]:
        if not python.exists():  # the Python that it links to may have been removed
            shutil.rmtree(folder, ignore_errors=True)
        keep_built(folder, build, version, *(file.read_text() for file in files))
    return python


def full_python():
    return environment(CURRENT, "numpy", "full")


def npm_packages():
    files = [CHECKOUT / "tests" / "clients" / name for name in ("package.json", "package-lock.json")]

    def build():
        system_program("npm")
        for file in files:
            shutil.copy(file, NPM)
        # The tests run the clients' own binaries, so no package's install script needs to.
        # `npm ci` would refuse the lock file, which lacks opencode's optional macOS builds.
        run("npm", "install", "--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error", cwd=NPM)

    keep_built(NPM, build, *(file.read_text() for file in files))
    if shutil.which("micromamba"):
        _from_conda_forge(NODE)


def sentence_model(python):
    """The variables that tell the tests where the model is."""
    folder = TOOLS / "sentence-model"
    downloader = CHECKOUT / "tests" / "support" / "sentence_model.py"
    keep_built(folder, lambda: run(python, "-m", "tests.support.sentence_model", folder), downloader.read_text())
    return {"RECALL_TEST_MODEL": str(folder / "model"), "RECALL_TEST_ONNX": str(folder / "onnx")}


def actionlint():
    """The program, or None on a machine that has neither it nor micromamba."""
    if not shutil.which("micromamba"):
        return shutil.which("actionlint")
    return shutil.which("actionlint", path=_from_conda_forge(ACTIONLINT))


def powershell():
    """Whether there is one: the pinned one where micromamba can fetch it, or else the system's."""
    if not WINDOWS and shutil.which("micromamba"):
        _from_conda_forge(POWERSHELL)
    return bool(tools.powershell())


def current_git():
    """The variables under which the tests use it, with the defaults that git 3 will have. None without micromamba."""
    if WINDOWS or not shutil.which("micromamba"):
        return None
    folder = Path(shutil.which("git", path=_from_conda_forge(GIT))).parent
    defaults = {"GIT_DEFAULT_HASH": "sha256", "GIT_DEFAULT_REF_FORMAT": "reftable"}
    return {"PATH": f"{folder}{os.pathsep}{os.environ['PATH']}", **defaults}


def system_program(name, *more_packages):
    """Install a program from the Debian package of the same name, unless it is on PATH."""
    if shutil.which(name):
        return
    as_root = [] if os.geteuid() == 0 else ["sudo"]
    if not all(map(shutil.which, [*as_root, "apt-get"])):
        raise Unavailable(f"{name} is not on PATH. Install it with this system's package manager.")
    print(f"Installing {name} with apt-get", flush=True)
    apt = [*as_root, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq", "--yes"]
    with _turns["apt"]:
        run(*apt, "update")
        run(*apt, "--no-install-recommends", "install", name, *more_packages)


def micromamba(prefix, *arguments):
    options = ["--quiet", "--yes", "--override-channels", "--channel=conda-forge", f"--root-prefix={TOOLS / 'mamba'}"]
    with _turns["micromamba"]:
        run("micromamba", "create", *options, "--prefix", prefix, *arguments)


def _find_python(version):
    """The first interpreter of this version that can make a virtual environment, on PATH or in pyenv."""
    pyenv = Path(os.environ.get("PYENV_ROOT") or Path.home() / ".pyenv")
    folders = [*os.get_exec_path(), *map(str, pyenv.glob(f"versions/{version}.*/bin"))]
    probe = f"import ensurepip, sqlite3, ssl, sys; sys.exit(not sys.version.startswith('{version}.'))"
    for name in (f"python{version}", "python"):
        for python in filter(None, (shutil.which(name, path=folder) for folder in folders)):
            if subprocess.run([python, "-c", probe], capture_output=True).returncode == 0:
                return python
    return None


def _fetch_python(version):
    try:
        if shutil.which("micromamba"):
            return shutil.which("python", path=_from_conda_forge(f"python={version}"))
        return _from_uv(version)
    except Unavailable as error:
        raise Unavailable(f"Python {version} was not found, and {error} Put python{version} on PATH.") from None


def _from_conda_forge(package):
    """The PATH on which the package's programs are."""
    folder = TOOLS / package.replace("=", "-")
    prefix = folder / "prefix"
    keep_built(folder, lambda: micromamba(prefix, package))
    return os.pathsep.join(map(str, [prefix / "bin", prefix, prefix / "Library" / "bin"]))


def _from_uv(version):
    folder = TOOLS / f"uv-python-{version}"
    python = _interpreter_in(folder / "uv")

    def build():
        run(sys.executable, "-m", "venv", folder / "uv")
        run(python, "-m", "pip", "install", "--quiet", UV)
        run(python, "-m", "uv", "python", "install", "--no-bin", "--no-registry", "--install-dir", folder, version)

    keep_built(folder, build)
    return next(folder.glob("cpython-*/python.exe" if WINDOWS else "cpython-*/bin/python3"))


def keep_built(folder, build, *recipe):
    """Build `folder` afresh, unless a build from the same recipe finished there."""
    stamp = folder / "recipe.txt"
    with _turns[folder]:
        if stamp.exists() and stamp.read_text() == "\n".join(recipe):
            return
        print(f"Installing {folder}", flush=True)
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        build()
        stamp.write_text("\n".join(recipe))


def _interpreter_in(venv):
    return venv / "Scripts" / "python.exe" if WINDOWS else venv / "bin" / "python"


def attempt(*command, cwd=CHECKOUT, **variables):
    """The finished process, with all that it printed as `stdout`."""
    streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    return subprocess.run(
        list(map(str, command)), cwd=cwd, env={**os.environ, **variables}, errors="replace", **streams
    )


def run(*command, cwd=CHECKOUT):
    done = attempt(*command, cwd=cwd)
    if done.returncode:
        print(done.stdout, flush=True)
        raise Unavailable(f"`{' '.join(done.args)}` failed as shown above.")
