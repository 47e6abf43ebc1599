"""Running another program for a moment."""

from __future__ import annotations

import subprocess

_SECONDS = 30


def output_of(words: list[str], folder: str) -> bytes:
    """Raises `subprocess.SubprocessError` if it fails."""
    return subprocess.run(
        words, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, timeout=_SECONDS, check=True
    ).stdout
