"""The records that every stage shares: a turn of a conversation, and the entries in it."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

# The kinds of entry, and what `text`, `status` and `detail` hold in each.
PROMPT = "prompt"  # what the user typed to open the turn; a slash command reads "/name arguments"
ASIDE = "aside"  # what the user typed while the agent worked
ANSWER = "answer"  # the user's answer, with what a chosen option said; detail: the agent's question
REJECTION = "rejection"  # the user's reason for refusing a tool call; detail: what was refused
# A message from a timer, a hook or a plugin; status: see UNATTRIBUTED. Without text: the agent had finished, and was
# made to go on.
NOTICE = "notice"
REPLY = "reply"  # one message from the agent; the last one of a turn is usually its report
PLAN = "plan"  # a plan that the agent put forward
FILE = "file"  # a changed file's path, relative to the project; status: "" or DELETED
COMMAND = "command"  # a shell command; status: OK, FAILED or "" if unknown; detail: its telling output lines
TASK = "task"  # a task's subject, empty if only its status changed; status: see below; detail: its number, if any
TASK_LIST = "task-list"  # no text: the tasks that follow replace all earlier ones of the session
UNNAMED_CHANGES = "unnamed-changes"  # no text: the command beside it may have changed files that it does not name
COMMIT = "commit"  # a commit's subject; detail: its short hash. Either is empty where the transcript lacks it
PUSH = "push"  # the branch that was pushed, if known
REVERT = "revert"  # work was thrown away with git; text: the commit or the files, if known
PULL_REQUEST = "pull-request"  # a pull request's address, or "#12", if known; status: "" if it was opened, or MERGED
REPORT = "report"  # what a subagent reported: neither the user's words nor the turn's reply; status: see BACKGROUND
TITLE = "title"  # the client's title for the session; status: RENAMED if the user gave it
RECAP = "recap"  # the client's account of how things stood after this turn
HANDOFF = "handoff"  # what a model wrote of the turns that its turn `covers`; status: see MID_TURN
CUT_SHORT = "cut-short"  # the turn did not finish; status: INTERRUPTED, or FAILED with the error as text

USER_KINDS = frozenset({PROMPT, ASIDE, ANSWER, REJECTION})
INCOMING_KINDS = USER_KINDS | {NOTICE}  # any of which may answer a question of the agent's
OPENING_KINDS = frozenset({PROMPT, NOTICE})  # a turn that begins with neither continues the one before it
PROSE_KINDS = USER_KINDS | {REPLY, PLAN}
SUMMARY_KINDS = frozenset({TITLE, RECAP})  # about the whole session, so they may repeat what was withheld
MESSAGE_KINDS = PROSE_KINDS | {NOTICE, REPORT, RECAP, HANDOFF}  # of any length, and in several lines

OK = "ok"
FAILED = "failed"
INTERRUPTED = "interrupted"
DELETED = "deleted"
MERGED = "merged"
RENAMED = "renamed"
MID_TURN = "mid-turn"  # the last turn that a handoff covers had no report yet
BACKGROUND = "background"  # the subagent ran beside the conversation, so an earlier turn may have started it
UNATTRIBUTED = "sender unknown"  # a notice that the user may have typed or pasted
IN_BACKGROUND = "Ran in the background"  # opens the detail of a command that an earlier turn may have started

PENDING = "pending"
IN_PROGRESS = "in progress"
DONE = "done"
DROPPED = "dropped"

TEAMMATE = "Teammate"
_MAX_AUTHOR_CHARS = 200
_MAX_NAME_CHARS = 60
_SHORT_REPLY_CHARS = 300


class Entry(NamedTuple):
    kind: str
    text: str = ""
    status: str = ""
    detail: str = ""


class Turn(NamedTuple):
    """A prompt and all that followed it, in order.

    A turn that the client opened itself (after a compaction, or a background task) has no prompt.
    """

    id: str  # twelve hex digits, the same wherever and whenever the turn is read
    session: str  # the agent's full session id
    agent: str  # one of `agents.NAMES`
    time: str  # when it began, in UTC to the millisecond: "2026-08-03T09:14:07.250Z"
    branch: str  # empty outside git, or if unknown
    entries: tuple[Entry, ...]
    scripted: bool = False  # from a headless run or a timer, with nobody at the keyboard
    undone: bool = False  # the user rewound the conversation to before it
    folder: str = ""  # where the session was launched, relative to the project's top; empty for the top
    author: str = ""  # "Name <address>", as git would write it; empty stands for the user
    covers: tuple[str, ...] = ()  # for a handoff, the ids of all that its writer saw; its thread's last turn is last


class Statement(NamedTuple):
    """What `strike` and `done` can name: a sentence, a step, or a fact from a tool call."""

    text: str
    turn: str
    is_fact: bool = False  # of that moment: a check that fails again is news, though the words are the same


def is_automatic(entries: Sequence[Entry]) -> bool:
    """Whether a timer or a plugin began the turn that has these entries, which makes it scripted."""
    return any(entry.kind == NOTICE and entry.text and not entry.status for entry in entries[:1])


def standing(turns: Iterable[Turn]) -> list[Turn]:
    """The conversation: not what was undone, a handoff that was written of it, or a timer's turn that led nowhere."""
    kept = [turn for turn in turns if turn.entries and not turn.undone and not turn.covers]
    return [turn for turn in kept if not _is_idle(turn)] or kept


def _is_idle(turn: Turn) -> bool:
    deeds = entries([turn], FILE, COMMIT, PUSH, PULL_REQUEST, REVERT, *USER_KINDS)
    return is_automatic(turn.entries) and len(last_reply(turn.entries)) < _SHORT_REPLY_CHARS and not any(deeds)


def entries(turns: Iterable[Turn], *wanted: str) -> Iterator[tuple[Entry, Turn]]:
    """Those of these kinds, each with its turn."""
    return ((entry, turn) for turn in turns for entry in turn.entries if entry.kind in wanted)


def is_outside(path: str) -> bool:
    """Whether a changed file lies outside the project."""
    return path.startswith(("/", "~", "..")) or path[1:2] == ":"


def plain_author(author: str) -> str:
    """On one line and of a sane length, whoever wrote it."""
    short = author[:_MAX_AUTHOR_CHARS]
    return short if short.isprintable() else "".join(each if each.isprintable() else " " for each in short)


def author_name(author: str) -> str:
    """A full name, or else what there is of one with the address, which tells two people of one first name apart."""
    name, _, address = author.replace(":", " ").partition("<")
    words, address = name.split(), address.strip("<> ")
    return " ".join([*words, f"({address})"] if address and not words[1:] else words)[:_MAX_NAME_CHARS] or (
        author and "unknown"
    )


def opening_words(turn: Turn) -> str:
    """What stands for a turn in a list: the user's first words, or else whatever came first."""
    said = (entry for entry in turn.entries if entry.text and entry.kind not in SUMMARY_KINDS)
    texts = sorted(said, key=lambda entry: entry.kind not in USER_KINDS)
    return texts[0].text if texts else ""


def last_reply(entries: tuple[Entry, ...]) -> str:
    return next((entry.text for entry in reversed(entries) if entry.kind == REPLY), "")


def latest_titles(turns: Iterable[Turn]) -> list[Entry]:
    """The client's last title for a session, and the user's."""
    return list({entry.status: entry for turn in turns for entry in turn.entries if entry.kind == TITLE}.values())


def labelled(teammate: str) -> str:
    """A teammate's name as a model is given it, which it cannot take for the user's. Empty for no name."""
    return teammate and f"{TEAMMATE} {teammate}"


def session_author(turns: Iterable[Turn]) -> str:
    """A session may have begun before turns had authors."""
    return next((turn.author for turn in turns if turn.author), "")


def as_json(turn: Turn) -> dict[str, object]:
    return {**turn._asdict(), "entries": [entry._asdict() for entry in turn.entries]}
