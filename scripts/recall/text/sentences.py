"""Cutting a message in Markdown into sentences, each with the heading or line that introduces it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from recall.text.lines import code, one_line, unstyled
from textrank import blocks, read_blocks, split_line

COLONS = (":", "：")
ENDS = tuple(".!?:…]。！？：")
QUESTION_MARKS = ("?", "？", "؟")

_MOST_READ = 12_000  # characters of one message; of a longer one, the start and the end
_LONGEST = 320
_LONGEST_LEAD = 70
_LONGEST_COLUMNS = 120
_BETWEEN_CELLS = " — "
_LONGEST_CODE = 120  # that is quoted after the sentence which introduces it


class Sentence(NamedTuple):
    text: str
    block: int  # counts paragraphs, list items and table rows
    lead: str = ""
    marker: str = ""  # of its list item, such as "-" or "2."
    is_nested: bool = False  # below another item
    columns: str = ""  # the headings of its table, if it is a row with a cell that says nothing without them


@lru_cache(maxsize=1024)
def sentences_of(message: str) -> tuple[Sentence, ...]:
    """Code is left out, and a line that only introduces a list becomes its items' lead."""
    if len(message) > _MOST_READ:
        message = f"{message[: _MOST_READ * 3 // 4]}\n\n{message[-_MOST_READ // 4 :].partition(chr(10))[2]}"
    return tuple(_sentences(read_blocks(message)))


def items_of(message: str) -> Iterator[Sentence]:
    """Each item of its lists as one text, with the items below it."""
    sentences = [each for each in sentences_of(message) if each.marker]
    starts = [
        at
        for at, each in enumerate(sentences)
        if not each.is_nested and (not at or sentences[at - 1].block != each.block)
    ]
    for start, end in zip(starts, [*starts[1:], len(sentences)]):
        yield sentences[start]._replace(text=joined(each.text for each in sentences[start:end]))


def joined(texts: Iterable[str]) -> str:
    """The items of a list often have no stop of their own."""
    return "".join(text + (" " if text.endswith(ENDS) else "; ") for text in texts).removesuffix("; ").rstrip()


def heading_of(document: str) -> str:
    """The title of a plan, if it has one."""
    return next((unstyled(block.text) for block in read_blocks(document[:600])[:1] if block.kind == blocks.HEADING), "")


def _sentences(raw: list[blocks.Block]) -> Iterator[Sentence]:
    heading = intro = columns = ""
    parents: list[tuple[int, str]] = []  # the open list items, each with its indent
    for number, (block, following) in enumerate(zip(raw, [*raw[1:], blocks.Block("", "", 0)])):
        text = _text_of(block, following)
        if block.kind == blocks.HEADING or re.fullmatch(r"\*\*[^*]+[^*.!?]\*\*:?", block.marker + block.text):
            heading, intro, parents = text, "", []
        elif block.kind == following.kind == blocks.ROW and not following.text.strip("|-: "):
            columns = one_line(text, _LONGEST_COLUMNS)
        elif text:
            own, is_item = split_line(text), block.kind in (blocks.ITEM, blocks.ROW)
            parents = [parent for parent in parents if parent[0] < block.indent]
            lead = parents[-1][1] if parents else (intro if is_item else "") or heading
            is_nested = bool(parents)
            heading = heading if following.kind != blocks.PARAGRAPH else ""  # a closing remark is not about it
            is_lead = text.endswith(COLONS) and following.kind in (blocks.ITEM, blocks.ROW)
            if block.kind == blocks.ITEM:
                parents.append((block.indent, own[-1] if is_lead else ""))
            elif not is_item:
                intro = own.pop() if is_lead and len(own[-1]) <= _LONGEST_LEAD else own[-1] if is_lead else ""
            lead, marker = one_line(lead.rstrip(":："), _LONGEST_LEAD), block.marker if is_item else ""
            above = columns if block.kind == blocks.ROW and _has_bare_value(text) else ""
            yield from (Sentence(one_line(each, _LONGEST), number, lead, marker, is_nested, above) for each in own)


def _has_bare_value(row: str) -> bool:
    """Whether a cell after the first is only a figure, a mark or a word as short as "yes"."""
    return any(sum(map(str.isalpha, cell)) <= len("yes") for cell in row.split(_BETWEEN_CELLS)[1:])


def _text_of(block: blocks.Block, following: blocks.Block) -> str:
    if block.kind == blocks.CODE or not any(map(str.isalnum, block.text)):
        return ""
    if block.kind == blocks.ROW:
        cells = map(str.strip, re.split(r"(?<!\\)\|", unstyled(block.text)))
        return _BETWEEN_CELLS.join(filter(None, cells))
    text = unstyled(block.text)
    if text.endswith(COLONS) and following.kind == blocks.CODE:
        quoted = following.text.strip()
        if quoted and "\n" not in quoted and len(quoted) <= _LONGEST_CODE:
            return f"{text} {code(quoted)}"
    return text
