"""Claude Code, from 1.0 on."""

from __future__ import annotations

from recall.agents.claude_code.hooks import read_event, room_after, write_response

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from recall.agents.protocol import RawTurn

__all__ = ["NAME", "read_event", "read_turns", "resume_command", "room_after", "write_response"]

NAME = "claude-code"


def read_turns(path: str, offset: int = 0) -> Iterator[RawTurn]:
    from recall.agents.claude_code.transcript import read_transcript

    return read_transcript(NAME, path, offset)


def resume_command(session: str) -> list[str]:
    return ["claude", "--resume", session]
