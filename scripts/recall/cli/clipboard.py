"""Putting text on the clipboard."""

from __future__ import annotations

import base64
import os
import shutil
import subprocess
import sys
from contextlib import suppress
from functools import partial
from subprocess import DEVNULL

from recall.base.errors import RecallError

# Each with the encoding that it reads, and the variable that it cannot work without.
_PROGRAMS = (
    (["pbcopy"], "utf-8", ""),
    (["wl-copy"], "utf-8", "WAYLAND_DISPLAY"),
    (["xclip", "-selection", "clipboard"], "utf-8", "DISPLAY"),
    (["xsel", "--clipboard", "--input"], "utf-8", "DISPLAY"),
    (["clip.exe"], "utf-16-le", ""),
)
_TIMEOUT = 5


def copy(text: str) -> bool:
    """Return True if a program took the text, or False if the terminal was asked, which gives no answer."""
    # Some stay behind to serve the selection, and would hold a pipe open. pbcopy takes its encoding from the locale.
    run = partial(subprocess.run, stdout=DEVNULL, stderr=DEVNULL, env={**os.environ, "LC_CTYPE": "UTF-8"}, check=True)
    for (name, *options), encoding, needed in _PROGRAMS:
        program = shutil.which(name)
        if program and os.path.isabs(program) and (not needed or os.environ.get(needed)):
            with suppress(OSError, subprocess.SubprocessError):
                run([program, *options], input=text.encode(encoding, "replace"), timeout=_TIMEOUT)
                return True
    if not sys.stdout.isatty():
        raise RecallError("No clipboard could be reached", "On Linux, install wl-clipboard, xclip or xsel.")
    print(f"\x1b]52;c;{base64.b64encode(text.encode('utf-8', 'replace')).decode()}\a", end="")  # works over SSH
    return False
