"""Cut one message into sentences, each linked to whatever it cannot be understood without."""

from __future__ import annotations

from collections.abc import Iterator

import textrank
from recall.digest.cue_words import BACK_REFERENCE, POINTER
from recall.digest.cues import cues_in
from recall.digest.text import code, one_line
from textrank.blocks import CODE, HEADING, ITEM, ROW, Block

_LONGEST = 420  # characters of a sentence
_LONGEST_INLINE_CODE = 140
_FEWEST_TERMS_ALONE = 6  # a shorter lead-in says nothing without its list
_FEWEST_TERMS_APART = 3  # a shorter opening ("Valid.") is a label of the sentence after it
_PROSE_SHARE = 0.82  # of a line, in letters and spaces; logs and code have less
_COLONS = (":", "：")
_ASCII_NON_LETTERS = bytes(byte for byte in range(128) if not chr(byte).isalpha() and chr(byte) not in " ,'")


class Sentence:
    """A sentence of a message. Compared by identity: the same words said twice are two sentences."""

    __slots__ = ("block", "context", "cues", "is_label", "label", "leans_on", "number", "terms", "text")

    def __init__(self, text: str, block: Block) -> None:
        words = textrank.words(text)
        self.text = text
        self.block = block
        self.context = ""  # what it answers, to be shown after it
        self.terms = textrank.terms_among(words)
        self.cues = cues_in(text, words)
        self.number = -1  # its place among all sentences, once `Prose` holds it
        self.is_label = False  # a heading or lead-in, which is shown only above what it introduces
        self.label: Sentence | None = None
        self.leans_on: Sentence | None = None

    @property
    def is_question(self) -> bool:
        return self.text.endswith(("?", "？"))

    @property
    def is_prose(self) -> bool:
        plain = "".join(self.text.split("`")[::2]).encode(errors="replace")
        return len(plain.translate(None, _ASCII_NON_LETTERS)) >= _PROSE_SHARE * len(plain)


def read_message(text: str) -> list[Sentence]:
    sentences: list[Sentence] = []
    heading = lead_in = None
    parents: list[Sentence] = []  # the first sentence of each list item that is still open
    for block in _prose_blocks(text):
        found = _read_block(block)
        if not found:
            continue
        while parents and parents[-1].block.indent >= block.indent:
            parents.pop()
        is_listed = block.kind in (ITEM, ROW) or bool(parents)
        if block.kind == HEADING:
            heading, lead_in = found[0], None
        elif not is_listed:
            # A heading speaks for its first paragraph; a later one may be the message's closing remark.
            is_first = bool(sentences) and sentences[-1] is heading
            _link(found, heading if is_first else None)
            if found[0].cues & BACK_REFERENCE and sentences and not sentences[-1].is_label:
                found[0].leans_on = sentences[-1]
            lead_in = found[-1] if block.text.endswith(_COLONS) else None
        else:
            _link(found, parents[-1] if parents else lead_in or heading)
        if block.kind == ITEM:
            parents.append(found[0])
        sentences += found
    return sentences


def _link(sentences: list[Sentence], label: Sentence | None) -> None:
    for place, sentence in enumerate(sentences):
        sentence.label = label
        if place and sentence.cues & BACK_REFERENCE:
            sentence.leans_on = sentences[place - 1]
        elif place and sentence.block.kind == ITEM:
            sentence.leans_on = sentences[0]


def _read_block(block: Block) -> list[Sentence]:
    parts = [block.text] if block.kind in (HEADING, ROW) else textrank.split_line(block.text)
    if len(parts) > 1 and parts[0].count(" ") < _FEWEST_TERMS_APART - 1 and block.kind == ITEM:
        parts[:2] = [f"{parts[0]} {parts[1]}"]
    sentences = [Sentence(one_line(part, _LONGEST), block) for part in parts]
    if sentences:
        last = sentences[-1]
        says_little = len(last.terms) < _FEWEST_TERMS_ALONE or bool(last.cues & POINTER)
        last.is_label = block.kind == HEADING or (last.text.endswith(_COLONS) and says_little)
    return sentences


def _prose_blocks(text: str) -> Iterator[Block]:
    """The blocks without emphasis. Short code joins its lead-in, and a table's row names its columns."""
    blocks = textrank.read_blocks(text)
    header: list[str] = []
    for block, following in zip(blocks, [*blocks[1:], None]):
        if block.kind == CODE:
            continue
        is_bold = block.text.startswith("**") and block.text.endswith("**") and block.text.count("**") == 2
        if is_bold and block.kind != ITEM and block.text[-3] not in ".?!":
            block.kind = HEADING
        block.text = _without_emphasis(block.text)
        if block.kind == ROW:
            cells = [cell.strip() for cell in block.text[1:-1].split("|")]
            if not header or not block.text.strip("|-: "):
                header = header or cells
                continue
            block.text = "; ".join(f"{name}: {cell}" if name else cell for name, cell in zip(header, cells) if cell)
        else:
            header = []
        if following and following.kind == CODE and block.text.endswith(_COLONS):
            lines = [line for line in following.text.splitlines() if line.strip() and not line.startswith("# ")]
            if len(lines) == 1 and len(lines[0]) <= _LONGEST_INLINE_CODE:
                block.text += " " + code(lines[0])
        yield block


def _without_emphasis(text: str) -> str:
    if "**" not in text:
        return text
    parts = text.split("`")
    parts[::2] = [part.replace("**", "") for part in parts[::2]]
    return "`".join(parts)
