"""Collecting a session's turns and their entries, with the rules against repetition that every agent shares."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence

from recall.agents import all_traits
from recall.agents.json_rows import Row, objects_at, text_at
from recall.agents.protocol import RawTurn
from recall.agents.speakers import without_reasoning
from recall.base import turn
from recall.base.ids import stable_id
from recall.base.turn import COMMAND, CUT_SHORT, DELETED, FILE, REPLY, REPORT, Entry, Turn
from recall.redact.outputs import setting_lines

INTERRUPTION = Entry(CUT_SHORT, "", turn.INTERRUPTED)
OVERSIZED_ROW = Entry(CUT_SHORT, "[a transcript row of over 32 MB was left out]")
TASK_STATUSES = {
    "pending": turn.PENDING,
    "in_progress": turn.IN_PROGRESS,
    "completed": turn.DONE,
    "deleted": turn.DROPPED,
    "cancelled": turn.DROPPED,
}
_OWN_IN_PROJECT = (".recall/", ".git/")
_TEMPORARY = ("/tmp/", "/private/tmp/", "/var/tmp/", "/var/folders/", "/private/var/folders/", "$TMPDIR")


def changed_file(path: str, folder: str = "", *, deleted: bool = False) -> Entry:
    """`path` may be relative to `folder`. Both may be from another system, so `os.path` cannot judge them."""
    is_absolute = path.startswith(("/", "\\")) or path[1:2] == ":"
    if path and folder and not is_absolute:
        path = folder + ("\\" if "\\" in folder else "/") + path.removeprefix("./")
    return Entry(FILE, path, DELETED if deleted else "")


def patched_file(path: str, moved_to: str, change: object, folder: str = "") -> list[Entry]:
    """One file of a patch that a client has applied. A move deletes the old path."""
    deleted = bool(moved_to) or change == "delete"
    return [changed_file(path, folder, deleted=deleted), changed_file(moved_to, folder)]


def is_temporary(path: str) -> bool:
    return path.startswith(_TEMPORARY) or "/AppData/Local/Temp/" in path.replace("\\", "/")


def is_scratch(entry: Entry) -> bool:
    """Whether it is a change to a temporary file or a client's own. A path in the project must be relative already."""
    if entry.kind != FILE:
        return False
    path = entry.text.replace("\\", "/")
    is_a_clients = any(re.search(traits.own_paths, f"/{path}") for traits in all_traits() if traits.own_paths)
    return is_a_clients or is_temporary(path) or path.startswith(_OWN_IN_PROJECT)


def answer_to(question: Row, text: str) -> Entry:
    """The user's answer, with the description of each option that they chose: a label often means little alone."""
    options = [(text_at(each, "label"), text_at(each, "description")) for each in objects_at(question, "options")]
    first, newline, rest = text.partition("\n")
    chosen = [(label, said) for label, said in options if label and said and f", {label}, " in f", {first}, "]
    if [label for label, _ in chosen] == [first]:
        text = f"{first}: {chosen[0][1]}{newline}{rest}"
    else:
        text = "\n".join([text, *(f"{label}: {said}" for label, said in chosen)])
    return Entry(turn.ANSWER, text, "", text_at(question, "question"))


class Entries:
    def __init__(self, parent: Entries | None = None) -> None:
        """A subagent's entries share `shown` with their `parent` turn, since its report may repeat what it saw."""
        self.items: list[Entry] = []
        self.shown: list[str] = parent.shown if parent else []
        self._changed: set[Entry] = set()
        self._tasks: dict[str, str] | None = None

    def add(self, *entries: Entry) -> None:
        """A file is listed again only after a command, which shows whether it changed since the tests ran."""
        for entry in entries:
            if entry.kind == FILE:
                if not entry.text or entry in self._changed:
                    continue
                self._changed.discard(entry._replace(status="" if entry.status else DELETED))
                self._changed.add(entry)
            elif entry.kind == COMMAND:
                self._changed.clear()
            self.items.append(entry)

    def add_text(self, kind: str, text: str, status: str = "") -> None:
        """Add a reply, a plan or a title, unless it is blank."""
        kept = without_reasoning(text) if kind in (REPLY, REPORT) else text.strip()
        if kept != text.strip():
            self.see_output(text)  # the reasoning may name a secret that the reply repeats
        if kept:
            self.add(Entry(kind, kept, status))

    def add_error(self, message: str) -> None:
        self.add(Entry(CUT_SHORT, message, turn.FAILED))

    def add_rejection(self, reason: str, tool: str, target: str = "") -> None:
        """Add the user's reason for refusing a call, if they gave one."""
        if reason.strip():
            self.add(Entry(turn.REJECTION, reason.strip(), "", f"{tool} {target}".strip()))

    def add_nudge(self) -> None:
        """A hook or a plugin makes the agent go on after its report, which later replies must not displace."""
        if next((entry.kind for entry in reversed(self.items) if entry.kind not in turn.SUMMARY_KINDS), "") == REPLY:
            self.add(Entry(turn.NOTICE))

    def add_failure(self, failure: list[Entry]) -> None:
        """Add that of a background command, unless it is known already, or a later run of the command has a result."""
        for entry in failure:
            runs = [each.status for each in self.items if (each.kind, each.text) == (COMMAND, entry.text)]
            if not any(runs[-1:]):
                self.add(entry)

    def see_unknown_tool(self, tool: str, arguments: Row, folder: str) -> None:
        """For any call that succeeded, and that the reader has no other use for."""
        # Most only read a file, and a hook pays for each module.
        if len(arguments) > 1 or any(isinstance(value, (list, dict)) for value in arguments.values()):
            from recall.agents.unknown_tools import written_by

            self.add(*(changed_file(path, folder) for path in written_by(tool, arguments)))

    def see_output(self, output: str) -> None:
        """Keep the lines of a tool's output that may hold a secret, so that it is redacted if it is repeated."""
        self.shown += setting_lines(output)

    def set_tasks(self, tasks: Iterable[Row], subject_key: str = "content") -> None:
        """For tools that give the whole list each time: after the first, only changes are kept."""
        given = ((text_at(task, subject_key), text_at(task, "status")) for task in tasks)
        current = {subject: TASK_STATUSES.get(status, turn.PENDING) for subject, status in given if subject}
        if self._tasks is None or not self._tasks.keys() <= current.keys():
            self._tasks = {}
            self.add(Entry(turn.TASK_LIST))
        for subject, status in current.items():
            if self._tasks.get(subject) != status:
                self.add(Entry(turn.TASK, subject, status))
        self._tasks = current


class OpenTurn(Entries):
    def __init__(self, agent: str, key: str, time: str, offset: int, folder: str, said: Sequence[Entry] = ()) -> None:
        super().__init__()
        self.id = stable_id(agent, key, time)  # a reader replaces it if these differ between copies of a session
        self.key, self.time, self.offset, self.folder = key, time, offset, folder
        self.prompt = next((entry.text for entry in said if entry.kind == turn.PROMPT), "")
        self.is_undone, self.is_scripted = False, turn.is_automatic(said)
        self.add(*said)


class TurnList:
    def __init__(self, agent: str, session: str, folder: str) -> None:
        self.turns: list[OpenTurn] = []
        self.folder = folder  # where the agent is working now
        self._agent, self._session, self._launched_in = agent, session, folder

    def open(self, key: str, time: str, offset: int = 0, said: Sequence[Entry] = ()) -> OpenTurn:
        """`key` and `time` name the turn in any copy of the session. Reading from `offset` must give it again."""
        self.turns.append(OpenTurn(self._agent, key, time, offset, self.folder, said))
        return self.turns[-1]

    def current(self, key: str, time: str) -> OpenTurn:
        """The turn that a row belongs to. One that comes before any prompt opens its own."""
        return self.turns[-1] if self.turns else self.open(key, time)

    def raw_turns(self) -> Iterator[RawTurn]:
        from recall.git.reflog import Branches  # which a hook does not need if its client names the branch

        branches = Branches()
        for each in self.turns:
            branch = branches.of_turn(each.folder, each.time, each.items)
            made = Turn(each.id, self._session, self._agent, each.time, branch, tuple(each.items))
            made = made._replace(scripted=each.is_scripted, undone=each.is_undone, folder=self._launched_in)
            yield RawTurn(made, each.folder, each.offset, shown=tuple(each.shown))
