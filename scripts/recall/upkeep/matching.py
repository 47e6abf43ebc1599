"""Finding a text in a history, whatever its case, spacing and way of writing accents."""

from __future__ import annotations

import os
import re
import unicodedata
from collections.abc import Container, Iterator

from recall.base.turn import SUMMARY_KINDS, Turn
from recall.history.blocks import OPENING, PREAMBLE, read_block
from recall.history.scan import Place, scan_file

# What may stand in the file between two words: a stitch, an escape, or no letter.
_BETWEEN_WORDS = r"(?:<!--\w{12}-->|&#\d+;|[\W_])+"
_OWN_LINES = (*PREAMBLE.splitlines(), PREAMBLE.splitlines()[2].partition(b" <!--")[0])


def folded(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).casefold().split())


def holds(wanted: str, *texts: str) -> bool:
    """`wanted` is folded already."""
    return any(wanted in folded(text) for text in texts)


class Search:
    """One pass over each history."""

    def __init__(self, wanted: str) -> None:
        self.outside_turns: list[str] = []  # the files that hold the text outside any whole turn
        self.summarized: list[Turn] = []  # those with it only in a title or recap, which is no reason to forget one
        self._wanted = wanted
        self._phrase = re.compile(_BETWEEN_WORDS.join(re.findall(r"[^\W_]+", wanted)))

    def places(self, path: str) -> Iterator[Place]:
        if not os.path.isfile(path):
            return
        between, done = [], 0
        with open(path, "rb") as stream:
            for place in scan_file(path):
                stream.seek(done)
                between.append(stream.read(max(place.start - done, 0)).strip())
                stream.seek(place.start)
                block, done = stream.read(place.end - place.start), max(done, place.end)
                if self._may_hold(place.header.turn, block) and _block_holds(block, self._wanted):
                    if _block_holds(block, self._wanted, except_in=SUMMARY_KINDS):
                        yield place
                    else:
                        self.summarized.append(place.header.turn)
            stream.seek(done)
            between.append(stream.read())
        lines = (line.removeprefix(b"> ") for gap in between for line in gap.splitlines() if line not in _OWN_LINES)
        if holds(self._wanted, b"\n".join(lines).decode("utf-8", "replace")):
            self.outside_turns.append(path)

    def _may_hold(self, turn: Turn, block: bytes) -> bool:
        """A quick test that never misses a match. Parsing every block would take several times as long."""
        text = f"{turn.folder}\n{block.decode('utf-8', 'replace')}"  # in the block, the folder is escaped as JSON
        return bool(self._phrase.search(unicodedata.normalize("NFC", text).casefold()))


def _block_holds(data: bytes, wanted: str, except_in: Container[str] = ()) -> bool:
    """The earlier plugin's text is redacted as it is read, so a secret in it shows only in the file itself."""
    block = read_block(data) if data.startswith(OPENING) else None
    if block is None:
        return holds(wanted, data.decode("utf-8", "replace"))
    texts = (f"{entry.text}\0{entry.detail}" for entry in block.turn.entries if entry.kind not in except_in)
    return holds(wanted, block.turn.branch, block.turn.folder, *texts)
