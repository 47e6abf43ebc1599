"""Hiding sessions' secrets in text that is no part of a turn: a note that an agent saves, or a commit's subject."""

from __future__ import annotations

import os
import time
from contextlib import suppress

from recall import agents
from recall.agents.protocol import in_conversation
from recall.base.errors import RecallError
from recall.capture.known import known_after, read_bookmarks
from recall.capture.unfinished import read_begun
from recall.redact.private import PRIVATE
from recall.redact.scan import Known
from recall.store import sessions
from recall.store.project import Project

_UNDER_WAY_SECONDS = 3600
_MOST_SESSIONS = 100


def known_now(project: Project) -> Known:
    """The secrets of the latest sessions, and the private passages of those that are under way."""
    found: dict[str, str] = {}
    for record in sessions.latest(project, _MOST_SESSIONS):
        with suppress(OSError):  # it has no transcript, or the client has deleted that
            known, status = read_bookmarks(record), os.stat(record.transcript)
            if time.time() - status.st_mtime > _UNDER_WAY_SECONDS:
                known = {text: kind for text, kind in known.items() if kind != PRIVATE}
            elif not record.is_bookmarked or status.st_size != record.size:
                unread = agents.load_transcripts(record.agent).read_turns(record.transcript, record.offset)
                known = known_after(in_conversation(unread), project.settings, known)
            found.update(known)
    with suppress(OSError, RecallError):  # the next hook reports a database that cannot be read
        for raws in read_begun(project):
            found.update(known_after(in_conversation(raws), project.settings))
    return found
