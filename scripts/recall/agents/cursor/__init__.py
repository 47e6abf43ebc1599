"""Cursor: its editor and its terminal agent. Written from samples, and not yet tried against the client."""

from __future__ import annotations

from recall.agents.cursor.hooks import read_event, room_after, write_response

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from recall.agents.protocol import RawTurn

__all__ = ["NAME", "read_event", "read_turns", "resume_command", "room_after", "write_response"]

NAME = "cursor"


def read_turns(path: str, offset: int = 0) -> Iterator[RawTurn]:
    """The file is read whole, since a turn is known by its number."""
    from recall.agents.cursor.transcript import read_transcript

    return read_transcript(path)


def resume_command(session: str) -> list[str]:
    return ["cursor-agent", "--resume", session]
