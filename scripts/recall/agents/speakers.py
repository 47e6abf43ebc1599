"""Who is speaking. Clients file timers, hooks and plugins under the user's name, and reasoning under the agent's.

What the client marks decides. Without a mark the shape does, and text that may be the user's is always kept.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import filterfalse

from recall.base.turn import ASIDE, NOTICE, PROMPT, UNATTRIBUTED, Entry

# Editors and wrappers put these around what was typed, inside a message that is rightly marked as the user's.
_CLIENTS = r"system[-_]reminder|ide_\w*(?:select|file|diagnostic)\w*"
_ANYBODYS = r"system[-_]instruction|ide_\w+"  # but people write these too
_CONDUCTORS = (
    r"<system.instruction>\s*(?:You are working inside Conductor|The user has attached these|To do immediately)"
)
_MEMORY = "recalled-memory"  # `fence.TAG`, without the import that a hook would pay for
_LOWER_CASE = r"[a-z][a-z0-9_-]*"
_HYPHENATED = r"[a-z][a-z0-9]*-[a-z0-9-]+"
_COMPOUND_TAG = r"<[a-z0-9]+[-_]|<[^>]*>\s*<\w+[-_]id>"  # a name of several words, or an id as its first field
_HEADING = r"\[(?:SYSTEM|AUTOMAT[A-Z]+) ([^\]\n]*)\]\n"
# People write <user_story> and [SYSTEM ERROR], so a program's name has to tell of a timer or a signal.
_SIGNAL = r"""(?ix) (?<![a-z]) (?: auto(?:mat|nomous|\b) | schedul | heartbeat | timer | cron | wake | tick\b | loop
    | monitor | watch | poll | hook | notif | notice | remind | nudge | directive | continu | peer | teammate
    | ^message | (?:system|agent|session).(?:message|event) )"""
# People paste documents, and clients write none.
_DOCUMENT = r"<[?!](?:xml|DOCTYPE)|</\w*[A-Z:]|<[^<>]{0,300}\s(?:xmlns|class=|style=|href=|src=|[:@]\w+=)"
_MOST_ELEMENTS = 50  # at each end; more are a document
_REASONING = r"think|thinking|thought|reasoning"


def from_user(text: str, is_typed: bool | None = None, own_tags: str = "") -> list[Entry]:
    """The entries for a message under the user's name: a prompt if any of it is theirs, and notices for the rest.

    `is_typed` is the client's own mark, if it has one. `own_tags` is a pattern for elements that it files as messages
    of their own. Beside other words, one of those was pasted.
    """
    text = text.strip()
    if has_tags := text.startswith("<") or text.endswith(">"):
        text = _without(text, _CLIENTS)
        if own_tags and not _without(text, f"{_CLIENTS}|{own_tags}"):
            return []
        if _MEMORY in text:  # alone, it still begins a turn
            text = _without(text, _MEMORY) or "[recalled memory]"
    if not text or is_typed is False:
        return [Entry(NOTICE, text)] if text else []
    if not is_typed and text.startswith("[") and (heading := re.match(_HEADING, text)):
        return [Entry(NOTICE, text, "" if re.search(_SIGNAL, heading[1]) else UNATTRIBUTED)]
    if not has_tags:
        return [Entry(PROMPT, text)]
    if not is_typed and (notice := _as_notice(text)):
        return [notice]
    is_whole = is_typed or _is_document(text)
    words, elements = _peeled(text, _ANYBODYS if is_whole else f"{_ANYBODYS}|{_HYPHENATED}")
    if not words or "<private" in text.lower():
        return [Entry(PROMPT, text)]
    return [Entry(PROMPT, words), *(Entry(NOTICE, each, UNATTRIBUTED) for each in elements)]


def is_request(said: Sequence[Entry]) -> bool:
    """Whether a person may have sent any of these entries as a prompt."""
    return any(entry.kind == PROMPT or entry.status == UNATTRIBUTED for entry in said)


def mid_turn(said: Sequence[Entry]) -> list[Entry]:
    """What `from_user` gave, for a message that came while the agent worked."""
    return [entry._replace(kind=ASIDE) if entry.kind == PROMPT else entry for entry in said]


def without_reasoning(reply: str) -> str:
    """Some providers leave a model's reasoning in its reply. A tag in a sentence or a code block is only quoted."""
    if "<" not in reply or not any(f"{name}>" in reply.lower() for name in _REASONING.split("|")):
        return reply.strip()
    # A chat template may hold the opening tag itself. The closing one then follows a finished sentence.
    reply = re.sub(r"(?is)\A(?:(?:(?!<think>|```).)*?(?:[.!?。！？]\s*|\w)|\s*)</think>(?=\n|\Z)", "", reply)
    reply = re.sub(rf"(?is)\A\s*<({_REASONING})>(?=[\w\r\n*]|\Z)(?!.*</\1>).*", "", reply)  # it was cut short
    code = r"^ *```.*?(?:^ *```|\Z)|`[^`\n]+`"
    opening = rf"(?:^[ \t]*|(?<=[.!?。])|(?<=[.!?] ))<({_REASONING})>(?!(?-i: [a-z])|[,.…/-])"
    blocks = rf"(?ims)({code})|{opening}.*?(?:</\2>\s*|(\Z))"
    return re.sub(blocks, lambda found: found[0] if found[1] or found[3] == "" else "", reply).strip()


def _without(text: str, names: str) -> str:
    """The text without the client's elements at its ends, even where another element stands further out."""
    text = _peeled(text, names)[0]
    for element in _peeled(text, _LOWER_CASE)[1]:
        if re.match(rf"<(?:{names})[\s>]|{_CONDUCTORS}", element):
            text = text.replace(element, "", 1)
    return text.strip()


def _as_notice(text: str) -> Entry | None:
    """The entry for a message of elements alone, unless they make up a document or a prompt in several parts."""
    words, elements = _peeled(text, _LOWER_CASE)
    names = set(map(_name, elements))
    if words or (len(names) > 1 and not all("-" in name for name in names)):
        return None
    if any(map(_is_programs, elements)):
        return Entry(NOTICE, text)
    return None if "<private" in text.lower() or _is_document(text) else Entry(NOTICE, text, UNATTRIBUTED)


def _is_document(text: str) -> bool:
    """What a program's element holds does not count: a scheduled task may be about any markup."""
    words, elements = _peeled(text, _LOWER_CASE)
    return any(re.search(_DOCUMENT, part) for part in (words, *filterfalse(_is_programs, elements)))


def _is_programs(element: str) -> bool:
    is_named_so = re.match(_COMPOUND_TAG, element) and re.search(_SIGNAL, _name(element).replace("_", "-"))
    return bool(is_named_so) and not re.search(_DOCUMENT, element.partition(">")[0])


def _name(element: str) -> str:
    return re.split(r"[\s>]", element[1:], maxsplit=1)[0]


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
