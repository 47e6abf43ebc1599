"""An entry as lines of Markdown, and back.

**You, answering**: Which database?      a head: label, tag, (status), and after a colon one line of text
> SQLite                                 a body, always quoted
- Ran (failed): `pytest`
  > 1 failed, 11 passed
- Task 2 (done): Write the schema
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from recall.base import turn
from recall.base.turn import COMMAND, FILE, MESSAGE_KINDS, Entry
from recall.history.escape import escape, escape_label, escape_line, unescape

_LABELS = {
    turn.PROMPT: "**You**",
    turn.ASIDE: "**You, mid-turn**",
    turn.ANSWER: "**You, answering**",
    turn.REJECTION: "**You, refusing**",
    turn.NOTICE: "**Notice**",
    turn.REPLY: "**Agent**",
    turn.PLAN: "**Plan**",
    turn.REPORT: "**Subagent**",
    turn.HANDOFF: "**Handoff, by a model**",
    turn.RECAP: "**Recap**",
    turn.TITLE: "- Title",
    turn.UNNAMED_CHANGES: "- May have changed other files",
    turn.PUSH: "- Pushed",
    turn.REVERT: "- Reverted",
    turn.FILE: "- Changed",
    turn.COMMAND: "- Ran",
    turn.TASK: "- Task",
    turn.TASK_LIST: "- New task list",
    turn.COMMIT: "- Committed",
    turn.PULL_REQUEST: "- Opened",
    turn.CUT_SHORT: "- Cut short",
}
_KINDS = {label: kind for kind, label in _LABELS.items()}
TITLE_LINE = f"\n{_LABELS[turn.TITLE]}".encode()
RECAP_LINE = f"\n{_LABELS[turn.RECAP]}".encode()
_CODE_KINDS = (FILE, COMMAND)


def write_entries(entries: Iterable[Entry]) -> Iterator[str]:
    in_list = False
    for entry in entries:
        is_prose = entry.kind in MESSAGE_KINDS
        if is_prose or not in_list:
            yield ""
        in_list = not is_prose
        if is_prose:
            tag, inline, body = "", entry.detail, entry.text
        elif entry.kind == COMMAND:
            tag, inline, body = "", entry.text, entry.detail
        else:
            tag, inline, body = entry.detail, entry.text, ""
        yield _write_head(entry, tag, inline)
        if body:
            quote = ">" if is_prose else "  >"
            yield from (f"{quote} {line}" if line else quote for line in escape(body).split("\n"))


def read_entries(lines: Iterable[str]) -> Iterator[Entry]:
    """Lines that are neither a known head nor a body are passed over."""
    parts: list[tuple[str, list[str]]] = []
    body: list[str] = []
    for line in filter(None, lines):
        if line[0] == ">":
            body.append(line[1:].removeprefix(" "))
        elif line.startswith(("**", "- ")):
            body = []
            parts.append((line, body))
        elif line.startswith("  >"):
            body.append(line[3:].removeprefix(" "))
    for head, body in parts:
        entry = _read_entry(head, unescape("\n".join(body)))
        if entry:
            yield entry


def _write_head(entry: Entry, tag: str, inline: str) -> str:
    head = _LABELS[entry.kind]
    if tag:
        head += f" {escape_label(tag)}"
    if entry.status:
        head += f" ({escape_label(entry.status)})"
    if not inline:
        return head
    inline = escape_line(inline)
    if entry.kind in _CODE_KINDS:
        inline = f"`` {inline} ``" if "`" in inline else f"`{inline}`"
    return f"{head}: {inline}"


def _read_entry(head: str, body: str) -> Entry | None:
    head, _, inline = head.partition(": ")
    head, _, status = head.partition(" (")
    label = head if head in _KINDS else next((label for label in _KINDS if head.startswith(f"{label} ")), None)
    if label is None:
        return None
    kind = _KINDS[label]
    if kind in _CODE_KINDS:
        inline = inline[3:-3] if inline.startswith("`` ") else inline[1:-1]
    inline, status = unescape(inline), unescape(status[:-1])
    if kind in MESSAGE_KINDS:
        return Entry(kind, body, status, inline)
    return Entry(kind, inline, status, body if kind == COMMAND else unescape(head[len(label) + 1 :]))
