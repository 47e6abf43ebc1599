"""The protocols that an agent's modules satisfy, and the records that they take and return."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from typing import Any, NamedTuple, Optional, Protocol

from recall.base.turn import Turn, last_reply

# What a hook is for, whatever its client calls it.
START = "start"
CAPTURE = "capture"
END = "end"
PROMPT = "prompt"  # the user has sent a message, which the model has yet to see
EDIT = "edit"  # the agent is about to read or change files, or to run a command
COMMAND = "command"  # it is about to run one, and the model would not get an answer
FAILURE = "failure"  # a shell command has failed
SUBAGENT = "subagent"  # one is starting
TOOL = "tool"  # the agent is about to call one of Recall's MCP tools
SLASH_COMMAND = "slash-command"

# Set in the environment of an agent that Recall itself runs, as `recall learn` does: its hooks then do nothing.
UNRECORDED = "RECALL_UNRECORDED"

# Increment it when a parser's output for the same transcript changes. See `capture/upgrade.py`.
READER = 3
# Among the former ids of a turn whose client has rewritten its file, so that they cannot all be worked out.
RENAMED_BY_CLIENT = "renamed"

# How a session came to start.
FRESH = "fresh"
CLEARED = "cleared"  # in place of one that the user has just cleared; for an END, that one
RESUMED = "resumed"  # or forked: it still holds what it was given before
COMPACTED = "compacted"
REPEATED = "repeated"  # fresh or reopened: the client keeps nothing that it was given, and asks each time


class RawTurn(NamedTuple):
    """A turn as its client stored it: unredacted, with absolute paths, and perhaps not over yet.

    Reading more of a transcript may add entries at the end of a turn, and must never change those before them:
    the history knows what it lacks by counting. Titles alone are not counted, and may come and go.
    """

    turn: Turn
    folder: str = ""  # where the agent was working
    offset: int = 0  # reading from here yields this turn, whole, and all later ones
    prompt_id: str = ""  # the client's own name for the turn, as its hooks give it
    is_waiting: bool = False  # a tool call has no result yet
    question: str = ""  # the agent's last message before this turn, which its prompt may answer; see `in_conversation`
    former_ids: tuple[str, ...] = ()  # under which release 1.0.0 may have stored or withheld what this turn holds
    is_copy: bool = False  # the client took it from another agent's session
    is_complete_list: bool = False  # the client deletes undone turns, and the others given with it are all that remain
    muted_reply: str = ""  # the answer to one of Recall's own commands, from a client whose hook does not give it
    is_withheld: bool = False  # set by `capture.unrecorded.screen`
    is_guarded: bool = False  # likewise: something in its session was paused, private or forgotten
    shown: tuple[str, ...] = ()  # the lines of its tools' output that may hold a secret; never stored
    known: Mapping[str, str] = {}  # the secrets and private passages of its session so far; see `capture/known.py`

    def changed(self, **fields: Any) -> "RawTurn":
        """A copy with these fields of its `turn` replaced."""
        return self._replace(turn=self.turn._replace(**fields))


class StoredSession(NamedTuple):
    """A session that its client has kept, in a file of its own or in a database."""

    agent: str
    session: str
    path: str
    folder: str  # where it was recorded; empty if that cannot be told
    started: str
    is_subagent: bool = False
    updated: str = ""  # none of its turns began after this; empty if unknown
    stamp: str = ""  # changes whenever the session does; empty if only reading it would tell


class Event(NamedTuple):
    kind: str
    session: str
    folder: str  # where the agent was launched
    transcript: str = ""
    source: str = FRESH
    attended: bool = True  # somebody is at the keyboard
    prompt_id: str = ""
    reply: str = ""  # the last message of the turn, which may not be in the transcript yet
    command: str = ""  # a slash command's name, a shell command, or one of Recall's tools
    arguments: Mapping[str, Any] = {}  # of that tool
    is_plain: bool = False  # a slash command's output is shown as such, and what goes on to the model is asked again
    text: str = ""  # the slash command's arguments, the failed command's output, or the prompt
    paths: tuple[str, ...] = ()  # the files of an edit: absolute, or relative to `folder`
    subagent: str = ""  # who is acting, if it is not the session's main agent: it has a context of its own
    turns: tuple[RawTurn, ...] = ()  # the session so far, from a client that keeps no transcript file
    is_archived: bool = False  # that client's archive has the session, should it die before it sends the turns
    reads_archive: bool = False  # the turns are not sent at all, and are to be read from there now
    piece: Optional[RawTurn] = None  # a turn with only the entries that have just happened
    route: str = ""  # which set of hooks this is, in a client that may run two
    is_answered_at_prompt: bool = False  # a start whose answer the model would not get: the next prompt brings it
    left: str = ""  # where the session was launched, if it has since moved to the project of `folder`


class Response(NamedTuple):
    context: str = ""  # for the model
    notice: str = ""  # for the user
    output: str = ""  # a slash command's result, shown in place of a model call
    is_allowed: bool = False  # the tool call needs no permission


class ModelCall(NamedTuple):
    """How a client's program answers its standard input with no hooks and no tools, and keeps no session."""

    arguments: list[str]
    variables: Mapping[str, str] = {}


class Traits(NamedTuple):
    """Facts about a client that shared code needs. An agent gives those that apply to it."""

    resume: str  # the command that reopens a session, with {} for its id
    colour: str = "grey"  # its dot on the page: the name of a colour in `web/static/styles/base.css`
    slash: str = ""  # what opens Recall's slash commands there, if it has them
    own_paths: str = ""  # a pattern for its own files, such as plans, which is searched for in "/" + path
    remove_plugin: str = ""  # the command that uninstalls Recall's plugin, if it can run that
    session_suffixes: tuple[str, ...] = (".jsonl",)  # of the files that it keeps sessions in
    sidecar_suffixes: tuple[str, ...] = ()  # of files beside those, which `recall import FOLDER` skips
    worktrees: str = ""  # the folder in a project where it makes worktrees, each in a folder of its own
    subagent_worktrees: str = ""  # how the paths of those for its subagents begin
    keeps_sessions: str = ""  # a sentence on when it deletes them, if it does
    handoff_command: str = ""  # how a prompt begins that asks the session's model for a handoff
    model_program: str = ""  # its name on the PATH, if it has a `model` module
    memory_index: str = ""  # the file that lists the notes of its own memory, for `recall notes import`
    memory_types: Mapping[str, str] = {}  # the types of those notes, and Recall's type for each
    runs_readers_unasked: bool = False  # any MCP tool that is marked as read-only
    # What it tells the processes that it starts; see `callers.py`.
    folder_variable: str = ""
    session_variable: str = ""
    process_variable: str = ""
    workspaces_key: str = ""  # in the `_meta` of an MCP call, as is the next
    session_key: str = ""


class Agent(Protocol):
    """An agent's package. Every hook imports every one of these, so it imports next to nothing itself."""

    NAME: str
    TITLE: str  # its name as its makers write it
    HOW_TO_RECONNECT: str  # what to do when it is connected and its hooks do not run
    TRAITS: Traits

    def is_sender(self, payload: dict[str, Any]) -> bool:
        """Whether this input of a hook comes from this agent."""

    def connected_at(self, top: str) -> float:
        """When the files that make it run Recall in a working tree last changed; 0 if they do not."""

    def room_after(self, context: str) -> int:
        """How much of the client's limit on added context this text leaves; negative if it is too long."""


class Hooks(Protocol):
    """An agent's `hooks` module."""

    def read_event(self, payload: dict[str, Any], environment: Mapping[str, str]) -> Optional[Event]:
        """What a hook's input asks for; None if it asks for nothing."""

    def write_response(self, payload: dict[str, Any], response: Response) -> dict[str, Any]:
        """What the hook prints in answer to `payload`; empty for nothing."""


class Transcripts(Protocol):
    """An agent's `transcript` module."""

    def read_turns(self, path: str, offset: int = 0) -> Iterator[RawTurn]: ...


class Archive(Protocol):
    """An agent's `archive` module. A file that cannot be read raises OSError or RecallError."""

    def is_own_file(self, path: str, head: bytes) -> bool:
        """Whether this file, which begins with `head`, is one of its own."""

    def find_files(self, folders: Sequence[str]) -> Iterator[str]:
        """The files on this machine that may hold sessions from these folders or below; all, if none is given."""

    def list_sessions(self, path: str) -> Iterator[StoredSession]: ...

    def read_session(self, stored: StoredSession) -> Iterator[RawTurn]: ...


class Models(Protocol):
    """An agent's `model` module."""

    def call(self, program: str, folder: str) -> AbstractContextManager[ModelCall]:
        """The program is run inside the block, in `folder`, which is empty and is removed afterwards."""


def char_limit(limit: int) -> Callable[[str], int]:
    """`Agent.room_after` for a client that counts characters."""
    return lambda context: limit - len(context)


def in_conversation(turns: Iterable[RawTurn]) -> Iterator[RawTurn]:
    """Fill in `question` on the turns of one session. Call it before any are filtered out."""
    question = ""
    for raw in turns:
        yield raw._replace(question=question)
        question = last_reply(raw.turn.entries) or question


def route_of(environment: Mapping[str, str]) -> str:
    """Whether the plugin's hook or the project's is running. Every client that runs the plugin sets this variable."""
    return "plugin" if environment.get("CLAUDE_PLUGIN_ROOT") else "project"
