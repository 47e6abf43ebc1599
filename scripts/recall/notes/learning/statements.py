"""Suggesting notes from the rules that the user stated as lasting: "from now on", "always", "never"."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import textrank
from recall.base.turn import ANSWER, USER_KINDS, Entry, Turn
from recall.notes.editing import guess_type
from recall.notes.inbox import Suggestion
from recall.text import rules
from recall.text.similarity import topic
from recall.text.wording import wording
from textrank.blocks import ITEM, PARAGRAPH

_LONGEST_TYPED = 1500  # characters; a longer message is a plan, a review or a log, whose rules are for one task
_LONGEST_SENTENCE = 300
_FEWEST_TERMS = 2
_MOST_SOURCES = 5

_PATTERNS = {
    "for one task": r"""\b(?:for\ now|this\ time|for\ the\ moment|yet|today|in\ this\ (?:case|pr|task|session|branch))\b
        | \b(?:maybe|perhaps|i\ wonder|not\ sure)\b | \[(?:private|redacted)""",
    "filler": r"""(?ix)^(?:(?:no,|(?:yes|yeah|ok|okay|also|and|oh|btw),?)\ )*
        (?:remember(?:[,:]|\ that|\ this:|\ to)?\ )?
        | (?<=[,)])\ (?:can|could)\ you\ .*""",
    "pasted": r"(?s)<pasted_content\b.*?(?:</pasted_content[^>]*>|\Z)",
}


class _Sentence(NamedTuple):
    sentence: str
    entry: Entry
    turn: Turn  # without its entries


def statements(sessions: Iterable[list[Turn]]) -> list[Suggestion]:
    stated: list[_Sentence] = []
    for said in (said for turns in sessions for turn in turns for said in _sentences(turn)):
        kind = rules.rule_kind(said.sentence)
        if kind == rules.ANNOUNCED or (kind == rules.STANDING and len(said.entry.text) <= _LONGEST_TYPED):
            stated.append(said)
    return list(map(_suggest, _grouped(stated)))


def _sentences(turn: Turn) -> Iterator[_Sentence]:
    """Those of the user's own sentences that could stand alone as a note. An answer is mostly the agent's wording."""
    origin = turn._replace(entries=())
    for entry in turn.entries:
        if entry.kind not in USER_KINDS or entry.kind == ANSWER or turn.undone:
            continue
        for block in textrank.read_blocks(re.sub(_PATTERNS["pasted"], "", entry.text)):
            for sentence in textrank.split_line(block.text) if block.kind in (PARAGRAPH, ITEM) else ():
                is_whole = len(sentence) <= _LONGEST_SENTENCE and not sentence.rstrip("*_").endswith(("?", "？", ":"))
                if is_whole and len(topic(sentence)) >= _FEWEST_TERMS and not _is_for_one_task(sentence):
                    yield _Sentence(sentence, entry, origin)


def _is_for_one_task(sentence: str) -> bool:
    return bool(re.search(_PATTERNS["for one task"], sentence.replace("’", "'").replace("**", "").lower(), re.VERBOSE))


def _grouped(sentences: list[_Sentence]) -> list[list[_Sentence]]:
    """Sentences that say the same, oldest first. A suggestion uses the first, so it stays as the history grows."""
    groups: dict[frozenset[str], list[_Sentence]] = {}
    for said in sorted(sentences, key=lambda said: said.turn.time):
        terms = topic(said.sentence) | ({"never"} & set(wording(said.sentence).split()))
        groups.setdefault(terms, []).append(said)
    return list(groups.values())


def _suggest(group: list[_Sentence]) -> Suggestion:
    sentence = group[0].sentence
    text = re.sub(_PATTERNS["filler"], "", sentence).rstrip(",")
    sources = tuple(dict.fromkeys(said.turn.id for said in group))[:_MOST_SOURCES]
    return Suggestion(text, guess_type(sentence), sentence, "stated as lasting", sources, created=group[-1].turn.time)
