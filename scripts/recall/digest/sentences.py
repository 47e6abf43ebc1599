"""Cut one message into sentences, each linked to whatever it cannot be understood without."""

from __future__ import annotations

import re
from collections.abc import Iterator

import textrank
from recall.digest.cue_words import BACK_REFERENCE, NARRATION, OFFER, POINTER
from recall.digest.cues import cues_in, topic_terms
from recall.digest.text import code, one_line
from textrank.blocks import CODE, HEADING, ITEM, ROW, Block

_LONGEST = 420  # characters of a sentence
_LONGEST_INLINE_CODE = 140
_FEWEST_TERMS_APART = 3  # a shorter opening ("Valid.") is a label of the sentence after it
_PROSE_SHARE = 0.82  # of a line, in letters and spaces; logs and code have less
COLONS = (":", "：")
_ASCII_NON_LETTERS = bytes(byte for byte in range(128) if not chr(byte).isalpha() and chr(byte) not in " ,'")


class Sentence:
    """A sentence of a message. Compared by identity: the same words said twice are two sentences."""

    __slots__ = ("block", "context", "cues", "is_label", "label", "leans_on", "number", "opens_block", "terms", "text")

    def __init__(self, text: str, block: Block) -> None:
        self.text = text = one_line(_without_emphasis(text) if "**" in text else text, _LONGEST)
        words = textrank.words(text)
        self.block = block
        self.context = ""  # what it answers, to be shown after it
        self.terms = textrank.terms_among(words)
        self.cues = cues_in(text, words)
        self.number = -1  # its place among all sentences, once `Prose` holds it
        self.is_label = False  # a heading or lead-in, which is shown only above what it introduces
        self.opens_block = False
        self.label: Sentence | None = None
        self.leans_on: Sentence | None = None

    @property
    def is_question(self) -> bool:
        return self.text.endswith(("?", "？"))

    @property
    def is_asking(self) -> bool:
        return self.is_question or bool(self.cues & OFFER)

    @property
    def is_vague(self) -> bool:
        return bool(self.cues & BACK_REFERENCE) or len(topic_terms(self.terms)) < 2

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
            if found[0].cues & BACK_REFERENCE and sentences and not sentences[-1].label:
                _lean(found[0], sentences[-1])
            lead_in = found[-1] if block.text.rstrip("*").endswith(COLONS) else None
        else:
            _link(found, parents[-1] if parents else lead_in or heading)
        if block.kind == ITEM:
            parents.append(found[0])
        sentences += found
    return sentences


def _link(sentences: list[Sentence], label: Sentence | None) -> None:
    for place, sentence in enumerate(sentences):
        sentence.label = label
        if place and (sentence.cues & BACK_REFERENCE or (sentence.is_asking and sentence.is_vague)):
            _lean(sentence, sentences[place - 1])
        elif place and sentence.block.kind == ITEM:
            _lean(sentence, sentences[0])


def _lean(sentence: Sentence, before: Sentence) -> None:
    if not before.is_label and not before.cues & NARRATION:
        sentence.leans_on = before


def _read_block(block: Block) -> list[Sentence]:
    parts = [block.text] if block.kind in (HEADING, ROW) else textrank.split_line(block.text)
    if len(parts) > 1 and parts[0].count(" ") < _FEWEST_TERMS_APART - 1 and block.kind == ITEM:
        parts[:2] = [f"{parts[0]} {parts[1]}"]
    sentences = [Sentence(part, block) for part in parts]
    if sentences:
        last = sentences[-1]
        next((each for each in sentences if len(each.terms) >= _FEWEST_TERMS_APART), last).opens_block = True
        if last.text.endswith(COLONS) and not textrank.terms(last.text.rpartition(" ")[2]):
            last.cues |= POINTER  # "It fails because:" breaks off
        last.is_label = block.kind == HEADING or last.text.endswith(COLONS)
    return sentences


def _prose_blocks(text: str) -> Iterator[Block]:
    """The blocks but for code. Short code joins its lead-in, and a table's row names its columns."""
    blocks = textrank.read_blocks(text)
    header: list[str] = []
    for block, following in zip(blocks, [*blocks[1:], None]):
        if block.kind == CODE:
            continue
        is_bold = block.text.startswith("**") and block.text.endswith("**") and block.text.count("**") == 2
        if is_bold and block.kind != ITEM and block.text[-3] not in ".?!":
            block.kind = HEADING
        if block.kind == HEADING and (number := re.match(r"\**(\d{1,2}[.)]) ", block.text)):
            block.marker += number[1]
            block.text = block.text[: number.start(1)] + block.text[number.end() :]
        if block.kind == ROW:
            cells = [cell.strip() for cell in block.text[1:-1].split("|")]
            if not header or not block.text.strip("|-: "):
                header = header or cells
                continue
            named = [f"{name}: {cell}" if name else cell for name, cell in zip(header, cells) if cell]
            block.text = ": ".join(cells) if len(cells) == 2 else "; ".join(named)
        else:
            header = []
        if following and following.kind == CODE and block.text.rstrip("*").endswith(COLONS):
            lines = [line for line in following.text.splitlines() if line.strip() and not line.startswith("# ")]
            if len(lines) == 1 and len(lines[0]) <= _LONGEST_INLINE_CODE:
                block.text += " " + code(lines[0])
        yield block


def _without_emphasis(text: str) -> str:
    parts = text.split("`")
    parts[::2] = [part.replace("**", "") for part in parts[::2]]
    return "`".join(parts)
