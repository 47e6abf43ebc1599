"""Where `tests/run.py` keeps what it installs, and how a test finds it."""

from __future__ import annotations

import os
import shutil
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[2]

# Outside the checkout, because installing a plugin from a folder copies its git-ignored files too.
_USER_CACHE = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA") or Path.home() / ".cache"
TOOLS = Path(os.environ.get("RECALL_TEST_TOOLS") or Path(_USER_CACHE, "recall-tests")).resolve()
NPM = TOOLS / "npm"
POWERSHELL = "powershell=7.6.6"
NODE = "nodejs=24.16.0"  # pi needs 22.19 or later


def npm_file(pattern):
    """The file of a pinned npm package that `pattern` names, such as `axe-core/axe.min.js`; None if not installed."""
    return min((NPM / "node_modules").glob(pattern), key=lambda path: len(str(path)), default=None)


def powershell():
    """The pinned PowerShell, or else the system's own; None if there is neither."""
    pinned = TOOLS / POWERSHELL.replace("=", "-") / "prefix" / "bin"
    return shutil.which("pwsh", path=pinned) or shutil.which("powershell") or shutil.which("pwsh")


def node():
    """The pinned Node, or else the system's own; None if there is neither."""
    return shutil.which("node", path=TOOLS / NODE.replace("=", "-") / "prefix" / "bin") or shutil.which("node")
