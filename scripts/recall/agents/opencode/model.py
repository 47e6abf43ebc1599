"""Asking opencode's model one question."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager

from recall.agents.protocol import ModelCall
from recall.base import files
from recall.base.programs import output_of

_RUN = ["run", "--title=Recall", "--agent=recall"]  # with a title, it asks the model for none
_AGENT = {"mode": "primary", "prompt": "Do as the message says.", "permission": {"*": "deny"}}


@contextmanager
def call(program: str, folder: str) -> Iterator[ModelCall]:
    """Version 2 keeps its sign-ins in the database of its sessions, so it needs that, and the session is deleted."""
    files.replace(os.path.join(folder, "opencode.json"), json.dumps({"agent": {"recall": _AGENT}}).encode())
    if output_of([program, "--version"], folder).startswith(b"1."):
        yield ModelCall([*_RUN, "--pure"], {"OPENCODE_DB": ":memory:"})
        return
    session = f"ses_{os.urandom(13).hex()}"
    try:
        yield ModelCall([*_RUN, "--standalone", f"--session={session}"])
    finally:
        output_of([program, "session", "delete", "--standalone", session], folder)
