"""Who is speaking. Clients file timers, hooks and plugins under the user's name, and reasoning under the agent's.

What the client marks decides. Without a mark the shape does, and text that may be the user's is always kept.
"""

from __future__ import annotations

import re
from collections.abc import Sequence

from recall.base.turn import ASIDE, NOTICE, PROMPT, UNATTRIBUTED, Entry

# Editors and wrappers put these around what was typed, inside a message that is rightly marked as the user's.
_AROUND_WORDS = r"system[-_](?:reminder|instruction)|ide_\w+"
_LOWER_CASE = r"[a-z][a-z0-9_-]*"
_HYPHENATED = r"[a-z][a-z0-9]*-[a-z0-9-]+"
_PROGRAMS_TAG = r"<[a-z0-9]+[-_]|<[^>]*>\s*<\w+[-_]id>"  # a name of several words, or an id as its first field
_PROGRAMS_HEADING = r"\[(?:SYSTEM|AUTOMAT[A-Z]+) [^\]\n]*\]\n"
# People paste documents, and clients write none.
_DOCUMENT = r"<[?!](?:xml|DOCTYPE)|</\w*[A-Z:]|<[^<>]{0,300}\s(?:xmlns|class=|style=|href=|src=|[:@]\w+=)"
_MOST_ELEMENTS = 50  # at each end; more are a document
_REASONING = r"think|thinking|thought|reasoning"


def from_user(text: str, is_typed: bool | None = None, own_tags: str = "") -> list[Entry]:
    """The entries for a message under the user's name: a prompt if any of it is theirs, and notices for the rest.

    `is_typed` is the client's own mark, if it has one. `own_tags` is a pattern for elements that only it writes.
    """
    text = text.strip()
    if has_tags := text.startswith("<") or text.endswith(">"):
        text = _peeled(text, f"{_AROUND_WORDS}|{own_tags}" if own_tags else _AROUND_WORDS)[0]
    if not text or is_typed is not None:
        return [Entry(PROMPT if is_typed else NOTICE, text)] if text else []
    if text.startswith("[") and re.match(_PROGRAMS_HEADING, text):
        return [Entry(NOTICE, text)]
    if not has_tags or "<private" in text.lower() or re.search(_DOCUMENT, text):
        return [Entry(PROMPT, text)]
    words, elements = _peeled(text, _LOWER_CASE)
    is_one_kind = len({re.split(r"[\s>]", each, maxsplit=1)[0] for each in elements}) == 1
    if not words and is_one_kind and re.match(_PROGRAMS_TAG, text):
        return [Entry(NOTICE, text)]
    if not words and len(elements) == 1:
        return [Entry(NOTICE, text, UNATTRIBUTED)]
    words, elements = _peeled(text, _HYPHENATED)
    if not words:
        return [Entry(NOTICE, text)]
    return [Entry(PROMPT, words), *(Entry(NOTICE, each, UNATTRIBUTED) for each in elements)]


def mid_turn(said: Sequence[Entry]) -> list[Entry]:
    """What `from_user` gave, for a message that came while the agent worked."""
    return [entry._replace(kind=ASIDE) if entry.kind == PROMPT else entry for entry in said]


def without_reasoning(reply: str) -> str:
    """Some providers leave a model's reasoning in its reply. A tag in a sentence or a code block is only quoted."""
    if "<" not in reply or not any(f"{name}>" in reply for name in _REASONING.split("|")):
        return reply.strip()
    # A chat template may hold the opening tag itself.
    reply = re.sub(r"(?s)\A(?:(?!<think>|```).)*?</think>(?=\n|\Z)", "", reply)
    reply = re.sub(rf"(?s)\A\s*<({_REASONING})>(?!.*</\1>).*", "", reply)
    blocks = rf"(?ms)(^ *```.*?(?:^ *```|\Z))|^[ \t]*<({_REASONING})>.*?(?:</\2>\s*|(\Z))"
    return re.sub(blocks, lambda found: found[0] if found[1] or found[3] == "" else "", reply).strip()


def _peeled(text: str, names: str) -> tuple[str, list[str]]:
    """The text without the elements of these names that begin or end it, and those elements.

    One in the middle of a sentence, or one that is never closed, is only mentioned.
    """
    before: list[str] = []
    after: list[str] = []
    while len(before) < _MOST_ELEMENTS and (tag := re.match(rf"<({names})[\s>]", text)) and f"</{tag[1]}>" in text:
        element, closing, text = text.partition(f"</{tag[1]}>")
        before.append(element + closing)
        text = text.lstrip()
    while len(after) < _MOST_ELEMENTS and (tag := re.fullmatch(rf"</({names})>", text[text.rfind("<") :])):
        starts = [found.start() for found in re.finditer(rf"(?<=[\n>])<{tag[1]}[\s>]", text)]
        if not starts:
            break
        after.insert(0, text[starts[-1] :])
        text = text[: starts[-1]].rstrip()
    return text, before + after
