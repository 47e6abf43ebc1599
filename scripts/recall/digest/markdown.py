"""Reduce a message's Markdown to blocks of prose that can each stand on one line."""

from __future__ import annotations

import re

from recall.digest.text import COLONS, code
from textrank.blocks import CODE, HEADING, PARAGRAPH, ROW, Block, read_blocks

_LONGEST_INLINE_CODE = 140
_LOCAL_LINK = r"(?<![\w\]])\[([^][]{1,200})\]\((?!https?:)[^ ()]{1,300}\)"  # editors link each file name to itself


def prose_blocks(text: str) -> list[Block]:
    """One line of code joins its lead-in, and longer code is left out. A table's row names its columns."""
    blocks: list[Block] = []
    header: list[str] = []
    for block in read_blocks(text):
        if block.kind == CODE:
            if blocks and blocks[-1].text.rstrip("*").endswith(COLONS):
                blocks[-1].text += _inline(block.text)
        elif block.kind == ROW:
            cells = [cell.strip() for cell in block.text[1:-1].split("|")]
            if header and block.text.strip("|-: "):
                block.text = _row(header, cells)
                blocks.append(block)
            header = header or cells
        else:
            header = []
            block.text = block.text.rstrip("\\")  # how a terminal client lets the user break a line
            if "](" in block.text:
                block.text = re.sub(_LOCAL_LINK, r"\1", block.text)
            if block.kind == HEADING or (block.text[:2] == "**" and _is_bold_title(block)):
                _as_heading(block)
            blocks.append(block)
    return blocks


def _inline(fenced: str) -> str:
    lines = [line for line in fenced.splitlines() if line.strip() and not line.startswith("# ")]
    return " " + code(lines[0]) if len(lines) == 1 and len(lines[0]) <= _LONGEST_INLINE_CODE else ""


def _row(header: list[str], cells: list[str]) -> str:
    """The first cell that is more than a number is the subject, and the others describe it."""
    subject = 1 if cells[0].isdigit() and len(cells) > 2 else 0
    rest = [(name.rstrip("?:"), cell) for name, cell in zip(header, cells)][subject + 1 :]
    if len(rest) == 1:
        return f"{cells[subject]}: {rest[0][1]}"
    details = "; ".join(f"{name}: {cell}" if name else cell for name, cell in rest if cell)
    return f"{cells[subject]} ({details})" if details else cells[subject]


def _is_bold_title(block: Block) -> bool:
    return block.kind == PARAGRAPH and block.text.find("**", 2) == len(block.text) - 2 and block.text[-3] not in ".?!"


def _as_heading(block: Block) -> None:
    """A heading's number moves to its marker, as a list item's does."""
    block.kind = HEADING
    block.text = block.text.removeprefix("**").removesuffix("**")
    number, _, rest = block.text.partition(" ")
    if number[:-1].isdigit() and number[-1] in ".)":
        block.marker, block.text = block.marker + number, rest
