"""What an agent's module offers, and the records that it trades in."""

from __future__ import annotations

from recall.record import Record
from recall.turn import Turn

# What a hook is for, whatever its client calls it.
START = "start"
CAPTURE = "capture"
END = "end"
PROMPT = "prompt"  # the user has sent a message, which the model has yet to see
EDIT = "edit"  # the agent is about to change files
SLASH_COMMAND = "slash-command"

# How a session came to start.
FRESH = "fresh"
RESUMED = "resumed"  # or forked: it still holds what it was given before
COMPACTED = "compacted"


class RawTurn(Record):
    """A turn as its client stored it: unredacted, with absolute paths, and perhaps not over yet.

    Reading more of a transcript may add entries at the end of a turn, and must never change those before them:
    the history knows what it lacks by counting.
    """

    turn: Turn
    folder: str = ""  # where the agent was working
    offset: int = 0  # reading from here yields this turn, whole, and all later ones
    prompt_id: str = ""  # the client's own name for the turn, as its hooks give it
    is_waiting: bool = False  # a tool call has no result yet


class Event(Record):
    kind: str
    session: str
    folder: str  # where the agent was launched
    transcript: str = ""
    source: str = FRESH
    attended: bool = True  # somebody is at the keyboard
    prompt_id: str = ""
    reply: str = ""  # the last message of the turn, which may not be in the transcript yet
    command: str = ""
    text: str = ""  # the command's arguments, or the prompt
    paths: tuple[str, ...] = ()  # the files of an edit: absolute, or relative to `folder`
    subagent: str = ""  # who is acting, if it is not the session's main agent: it has a context of its own
    turns: tuple[RawTurn, ...] = ()  # the session so far, from a client that keeps no transcript file


class Response(Record):
    context: str = ""  # for the model
    notice: str = ""  # for the user
    output: str = ""  # a slash command's result, shown in place of a model call


TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Mapping
    from typing import Any, Protocol

    class Agent(Protocol):
        NAME: str

        def wrote(self, head: bytes) -> bool:
            """Whether a file that begins like this is one of its transcripts."""

        def read_turns(self, path: str, offset: int = 0) -> Iterator[RawTurn]: ...

        def resume_command(self, session: str) -> list[str]:
            """The words of the command that reopens a session."""

        def read_event(self, payload: dict[str, Any], environment: Mapping[str, str]) -> Event | None:
            """What a hook's input asks for; None if it is another client's, or asks for nothing."""

        def write_response(self, payload: dict[str, Any], response: Response) -> dict[str, Any]:
            """What the hook prints in answer to `payload`; empty for nothing."""

        def room_after(self, context: str) -> int:
            """How much of the client's limit on added context this text leaves; negative if it is too long."""
