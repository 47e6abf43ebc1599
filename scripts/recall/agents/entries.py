"""Collecting a turn's entries, with the rules against repetition that every agent shares."""

from __future__ import annotations

from collections.abc import Iterable

from recall import agents
from recall.agents.json_rows import Row, objects_at, text_at
from recall.base.turn import (
    ANSWER,
    COMMAND,
    DELETED,
    DONE,
    DROPPED,
    FILE,
    IN_PROGRESS,
    PENDING,
    TASK,
    TASK_LIST,
    TITLE,
    Entry,
)
from recall.redact.outputs import setting_lines

_TASK_STATUS = {
    "pending": PENDING,
    "in_progress": IN_PROGRESS,
    "completed": DONE,
    "deleted": DROPPED,
    "cancelled": DROPPED,
}
_OWN_IN_PROJECT = (".recall/", ".git/")
_TEMPORARY = ("/tmp/", "/private/tmp/", "/var/tmp/", "/var/folders/", "/private/var/folders/", "$TMPDIR")


def task_status(word: str) -> str:
    return _TASK_STATUS.get(word, "")


def changed_file(path: str, folder: str = "", *, deleted: bool = False) -> Entry:
    """`path` may be relative to `folder`. Both may be from another system, so `os.path` cannot judge them."""
    is_absolute = path.startswith(("/", "\\")) or path[1:2] == ":"
    if path and folder and not is_absolute:
        path = folder + ("\\" if "\\" in folder else "/") + path.removeprefix("./")
    return Entry(FILE, path, DELETED if deleted else "")


def is_temporary(path: str) -> bool:
    return path.startswith(_TEMPORARY) or "/AppData/Local/Temp/" in path.replace("\\", "/")


def is_scratch(entry: Entry) -> bool:
    """Whether it is a change to a temporary file or a client's own. A path in the project must be relative already."""
    if entry.kind != FILE:
        return False
    path = entry.text.replace("\\", "/")
    is_a_clients = any(agents.load(name).is_own_path(path) for name in agents.NAMES)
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
    return Entry(ANSWER, text, "", text_at(question, "question"))


class Entries:
    def __init__(self, parent: Entries | None = None) -> None:
        """`parent` is the turn's, if these are a subagent's: its report may repeat what it was shown."""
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
            elif entry.kind == TITLE and not entry.text:
                continue
            self.items.append(entry)

    def see_output(self, output: str) -> None:
        self.shown += setting_lines(output)

    def set_tasks(self, tasks: Iterable[tuple[str, str]]) -> None:
        """For tools that give the whole list of (subject, status) each time: after the first, only changes are kept."""
        current = {subject: task_status(status) or PENDING for subject, status in tasks if subject}
        if self._tasks is None or not self._tasks.keys() <= current.keys():
            self._tasks = {}
            self.add(Entry(TASK_LIST))
        for subject, status in current.items():
            if self._tasks.get(subject) != status:
                self.add(Entry(TASK, subject, status))
        self._tasks = current
