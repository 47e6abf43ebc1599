"""A short title for a session, in its own words."""

from __future__ import annotations

from collections.abc import Sequence

from recall.digest.messages import read_entry
from recall.digest.requests import gist, has_topic
from recall.digest.text import one_line
from recall.turn import COMMIT, PROMPT, REPLY, Turn

LONGEST_TITLE = 80
_READ = 2000  # characters of each entry


def session_title(turns: Sequence[Turn]) -> str:
    """The gist of the first prompt with a topic; failing that, of a commit or a reply; or the first prompt as it is."""
    fallback = ""
    for kind in (PROMPT, COMMIT, REPLY):
        for turn in turns:
            for entry in turn.entries:
                if entry.kind == kind and (message := read_entry(turn, entry._replace(text=entry.text[:_READ]))):
                    title = one_line(gist(message).text, LONGEST_TITLE).rstrip(":：")
                    if has_topic(message):
                        return title
                    fallback = fallback or title
    return fallback
