"""Reading and editing a Markdown file's front matter: the common subset of YAML, with other lines untouched."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple, Union

Value = Union[str, bool, tuple[str, ...]]

_KEY = r"""["']?([^\s:#"'-][^:"']{0,80}?)["']?[ \t]*:(?!//)(.*)"""
_QUOTED = r""""(?:[^"\\]|\\.)*"|'(?:[^']|'')*'|“[^“”]*”|‘[^‘’]*’"""
_PLAIN = r"[A-Za-z][\w./-]*|\d{4}-\d\d-\d\dT[\d:.]+Z"
_NOT_TEXT = ("true", "false", "yes", "no", "on", "off", "null", "y", "n")  # to YAML, unless quoted
_YES = ("true", "yes", "on", "y", "1")


class Document(NamedTuple):
    head: tuple[str, ...] = ()  # the lines between the two "---"
    body: str = ""

    def text(self, key: str) -> str:
        first, *rest = self._lines(key)
        if first[:1] in ("|", ">"):
            return ("\n" if first[0] == "|" else " ").join(rest).strip()
        if not first and rest and rest[0].startswith("- "):  # Obsidian makes a list of a property that is one elsewhere
            return _scalar(rest[0][2:])
        return _scalar(" ".join([first, *rest]))

    def flag(self, key: str) -> bool:
        return self.text(key).lower() in _YES

    def items(self, key: str) -> tuple[str, ...]:
        """A list in either of YAML's forms, or texts with commas between them, which are not in braces."""
        lines = self._lines(key)
        listed = [line[1:] for line in lines if line.startswith("-")]
        if not listed:
            flow = " ".join(lines).strip()
            if flow.startswith("[") and "]" in flow:
                flow = flow[1 : flow.rindex("]")]
            listed = re.findall(rf"({_QUOTED}|(?=\S)(?:{{[^{{}}]*}}|[^,;])+)", flow)
        return tuple(dict.fromkeys(filter(None, map(_scalar, listed))))

    def changed(self, values: Mapping[str, Value]) -> Document:
        """With these keys set, or removed if their value is empty or false. Every other line stays as it is."""
        head = list(self.head)
        for key, value in values.items():
            spans = [(start, end) for name, start, end in _entries(head) if name == key] or [(len(head), len(head))]
            for start, end in reversed(spans):
                head[start:end] = [f"{key}: {_written(value)}"] if value and start == spans[0][0] else []
        return self._replace(head=tuple(head))

    def _lines(self, key: str) -> list[str]:
        """The lines of a key's value. The last of two keys wins, as it was probably added to overrule the first."""
        for name, start, end in reversed(list(_entries(self.head))):
            if name == key:
                rest = (line.strip() for line in self.head[start + 1 : end])
                return [self.head[start].partition(":")[2].strip(), *(line for line in rest if line[:1] != "#")]
        return [""]


def read(text: str) -> Document:
    """Raises ValueError if the front matter is never closed."""
    lines = text.lstrip().split("\n")
    first_entry = next((line for line in lines[1:] if line.strip() and not line.startswith("#")), "")
    # A text may also open with a horizontal rule.
    if lines[0].rstrip() != "---" or not (first_entry.rstrip() == "---" or re.match(_KEY, first_entry.strip())):
        return Document((), text.strip())
    for number, line in enumerate(lines[1:], 1):
        if line.strip() in ("---", "..."):
            return Document(tuple(lines[1:number]), "\n".join(lines[number + 1 :]).strip("\n").rstrip())
    raise ValueError('its front matter has no closing "---"')


def write(document: Document) -> str:
    return "\n".join(["---", *document.head, "---", document.body, ""])


def _entries(head: tuple[str, ...] | list[str]) -> Iterator[tuple[str, int, int]]:
    """Each outermost key in lower case, with the span of its lines."""
    filled = [(number, line) for number, line in enumerate(head) if line.strip() and line.lstrip()[0] != "#"]
    margin = min((len(line) - len(line.lstrip()) for _, line in filled), default=0)
    name, start, end = "", 0, 0
    for number, line in filled:
        if key := re.match(_KEY, line[margin:]):
            if name:
                yield name, start, end
            name, start = key[1].lower(), number
        end = number + 1
    if name:
        yield name, start, end


def _scalar(text: str) -> str:
    text = text.strip()
    quoted = re.match(_QUOTED, text)
    if not quoted:
        plain = re.split(r"\s#\s", f" {text} ")[0].strip()  # "#tag" is a tag to those who write notes
        return "" if plain in ("~", "null") else plain
    if text[0] == '"':
        try:
            return str(json.loads(quoted[0], strict=False))
        except ValueError:  # a Windows path
            pass
    return quoted[0][1:-1].replace("''", "'")


def _written(value: Value) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, tuple):
        return f"[{', '.join(map(_written, value))}]"
    is_plain = re.fullmatch(_PLAIN, value) and value.lower() not in _NOT_TEXT
    return value if is_plain else json.dumps(value, ensure_ascii=False)
