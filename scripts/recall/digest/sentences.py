"""Cut one message into sentences, each linked to whatever it cannot be understood without."""

from __future__ import annotations

import textrank
from recall.digest.cue_words import BACK_REFERENCE, NARRATION, OFFER, POINTER
from recall.digest.cues import cues_in, topic_terms
from recall.digest.markdown import prose_blocks
from recall.digest.text import COLONS, one_line
from textrank.blocks import HEADING, ITEM, ROW, Block

_LONGEST = 420  # characters of a sentence
_DEEPEST = 2  # list items under more than this many others are shown beside each other
_PROSE_SHARE = 0.82  # of a line, in letters and spaces; logs and code have less
_LOG_STARTS = (*"{<=$❯", "--", "Error:", "error:")
_DANGLING = textrank.STOP_WORDS | {"like"}
_ASCII_NON_LETTERS = bytes(byte for byte in range(128) if not chr(byte).isalpha() and chr(byte) not in " ,'")


class Sentence:
    """A sentence of a message. Compared by identity: the same words said twice are two sentences."""

    label: Sentence | None = None  # the heading, lead-in or list item that it stands under
    leans_on: Sentence | None = None  # the sentence that its "this" points at
    is_label = False
    context = ""  # what it answers, to be shown after it
    number = -1  # its place among all sentences, once `Prose` holds it
    _is_prose: bool | None = None

    def __init__(self, text: str, block: Block) -> None:
        if "**" in text:
            text = _without_emphasis(text)
        if len(text) > _LONGEST or "  " in text or "\t" in text:
            if "\t" in text or "   " in text:
                self._is_prose = False  # it was set in columns
            text = one_line(text, _LONGEST)
        words = textrank.words(text)
        self.text = text
        self.block = block
        self.terms = list(dict.fromkeys(textrank.terms_among(words)))
        self.cues = cues_in(text, words)

    @property
    def is_question(self) -> bool:
        return self.text[-1:] in ("?", "？")

    @property
    def is_asking(self) -> bool:
        return self.is_question or bool(self.cues & OFFER)

    @property
    def is_vague(self) -> bool:
        return bool(self.cues & BACK_REFERENCE) or len(topic_terms(self.terms)) < 2

    @property
    def is_prose(self) -> bool:
        """False for what looks like a log, a stack trace or code."""
        if self._is_prose is None:
            self._is_prose = _reads_as_prose(self.text)
        return self._is_prose


def _reads_as_prose(text: str) -> bool:
    is_tagged = text[:1] == "[" and ":" in text.partition("]")[0]  # "[12:03:55]", "[lint:go]"
    if is_tagged or text.startswith(_LOG_STARTS) or text.count(": ") > 2:
        return False
    plain = "".join(text.split("`")[::2]).encode(errors="replace")
    return len(plain.translate(None, _ASCII_NON_LETTERS)) >= _PROSE_SHARE * len(plain)


def read_sentences(text: str) -> list[Sentence]:
    sentences: list[Sentence] = []
    heading = lead_in = None
    parents: list[Sentence] = []  # the first sentence of each list item that is still open
    for block in prose_blocks(text):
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
            if found[0].cues & BACK_REFERENCE and not found[0].is_asking and sentences and not sentences[-1].label:
                _lean(found[0], sentences[-1])
            lead_in = found[-1] if block.text.rstrip("*").endswith(COLONS) else None
        else:
            if block.kind == ROW and sentences and sentences[-1].block.kind == ITEM:
                lead_in = None
            _link(found, parents[-1] if parents else lead_in or heading)
        if block.kind == ITEM and len(parents) < _DEEPEST:
            parents.append(found[0])
        sentences += found
    return sentences


def _link(sentences: list[Sentence], label: Sentence | None) -> None:
    sentences[0].label = label
    if len(sentences) == 1:
        return
    for before, sentence in zip(sentences, sentences[1:]):
        sentence.label = label
        if sentence.cues & BACK_REFERENCE or (sentence.is_asking and sentence.is_vague):
            _lean(sentence, before)
        elif sentence.block.kind == ITEM:
            _lean(sentence, sentences[0])


def _lean(sentence: Sentence, before: Sentence) -> None:
    is_long_chain = before.leans_on and before.leans_on.leans_on  # which would drag in a whole message
    if not (before.is_label or before.cues & NARRATION or is_long_chain):
        sentence.leans_on = before


def _read_block(block: Block) -> list[Sentence]:
    parts = [block.text] if block.kind in (HEADING, ROW) else textrank.split_line(block.text)
    if len(parts) > 1 and block.kind == ITEM and parts[0].isascii() and parts[0].count(" ") < 2:
        parts[:2] = [f"{parts[0]} {parts[1]}"]  # an opening such as "Valid." names what follows
    sentences = [Sentence(part, block) for part in parts if part.strip("* ")]
    if sentences:
        last = sentences[-1]
        last.is_label = block.kind == HEADING or last.text.endswith(COLONS)
        if last.is_label and last.text[:-1].rpartition(" ")[2] in _DANGLING:
            last.cues |= POINTER  # "It fails because:" breaks off
    return sentences


def _without_emphasis(text: str) -> str:
    parts = text.split("`")
    parts[::2] = [part.replace("**", "") for part in parts[::2]]
    return "`".join(parts)
