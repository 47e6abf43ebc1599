"""Recording a session's title only when it changes, though its client gives it again and again."""

from __future__ import annotations

from recall.base.turn import OPENING_KINDS, Entry, Turn, latest_titles
from recall.history.blocks import Block, read_block
from recall.history.catalog import Catalog
from recall.history.entries import TITLE_LINE
from recall.store.project import HISTORY


def titled_turns(session: str, catalog: Catalog, unwritten: list[Block]) -> list[Turn]:
    """The recorded turns of a session that hold a title. This reads the whole session."""
    blocks = []
    if places := list(catalog.session_places(session)):
        with open(catalog.project.path(HISTORY), "rb") as stream:
            for start, end, _ in reversed(places):
                stream.seek(start)
                if TITLE_LINE in (data := stream.read(end - start)) and (block := read_block(data)):
                    blocks.append(block)
    turns = (block.turn for block in [*blocks, *unwritten])
    return [turn for turn in turns if turn.session == session and latest_titles([turn])]


def with_new_titles(fresh: list[Entry], turn: Turn, titled: list[Turn]) -> list[Entry]:
    """`turn` holds only its titles. A new one goes after the prompt, or last if that is recorded already."""
    earlier = (each for each in titled if each.time <= turn.time)
    recorded = latest_titles(sorted(earlier, key=lambda each: each.time))
    new = [title for title in turn.entries if title not in recorded]
    place = 1 if fresh and fresh[0].kind in OPENING_KINDS else len(fresh)
    return [*fresh[:place], *new, *fresh[place:]]
