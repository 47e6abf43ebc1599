"""An entry as lines of Markdown, and back.

**You, answering**: Which database?      a head: label, tag, (status), and after a colon one line of text
> SQLite                                 a body, always quoted
- Ran (failed): `pytest`
  > 1 failed, 11 passed
- Task 2 (done): Write the schema

Text is escaped so that it reads back the same, and cannot pose as structure. The escapes are HTML character references,
which a Markdown viewer shows as the character itself.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from recall.base import turn
from recall.base.turn import COMMAND, FILE, MESSAGE_KINDS, Entry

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
# Control characters but tab and newline; what some readers take for a line end; what UTF-8 cannot hold.
_UNSAFE = "[\0-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]"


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
            yield from (f"{quote} {line}" if line else quote for line in _escape(body).split("\n"))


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
        entry = _read_entry(head, _unescape("\n".join(body)))
        if entry:
            yield entry


def _write_head(entry: Entry, tag: str, inline: str) -> str:
    head = _LABELS[entry.kind]
    if tag:
        head += f" {_escape_label(tag)}"
    if entry.status:
        head += f" ({_escape_label(entry.status)})"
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
    inline, status = _unescape(inline), _unescape(status[:-1])
    if kind in MESSAGE_KINDS:
        return Entry(kind, body, status, inline)
    return Entry(kind, inline, status, body if kind == COMMAND else _unescape(head[len(label) + 1 :]))


def _escape(text: str) -> str:
    text = text.replace("&#", "&#38;#").replace("<!--", "&#60;!--")
    if text.replace("\n", "").replace("\t", "").isprintable():
        return text
    return re.sub(_UNSAFE, lambda found: f"&#{ord(found[0])};", text)


def escape_line(text: str) -> str:
    return _escape(text).replace("\n", "&#10;")


def _escape_label(text: str) -> str:
    """For the part of a line where brackets and colons are structure."""
    return escape_line(text).replace("(", "&#40;").replace(")", "&#41;").replace(":", "&#58;")


def _unescape(text: str) -> str:
    return re.sub(r"&#([0-9]{1,5});", lambda found: chr(int(found[1])), text)
