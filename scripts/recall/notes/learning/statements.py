"""Suggesting notes from the rules and decisions that the user stated, found by their wording alone.

Most choices concern one task, so only those count that are called deliberate or that change what the project uses.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import textrank
from recall.base.turn import ANSWER, USER_KINDS, Entry, Turn
from recall.notes.editing import guess_type
from recall.notes.inbox import Suggestion
from recall.notes.note import DECISION
from recall.text import rules
from recall.text.similarity import topic
from recall.text.wording import wording
from textrank.blocks import ITEM, PARAGRAPH

_LONGEST_TYPED = 1500  # characters; a longer message is a plan, a review or a log, whose rules are for one task
_LONGEST_SENTENCE = 300
_FEWEST_TERMS = 2
_MOST_SOURCES = 5

_PATTERNS = {
    "decision": r"""\bwe(?:'ve|\ have)?\ (?:(?:explicitly|deliberately|intentionally)\ (?:cho|pick|decid|us|ke)
            |(?:decided|agreed)\ (?:to|on|that|against|not)\b)
        | \bthat(?:'s|\ is)\ why\ we\b
        | \b(?:(?:let's|we\ should|we'll)\ (?:switch|migrate|stick|standardi[sz]e)
            |(?:i|we)(?:'ve|\ have)?\ (?:switched|migrated|standardi[sz]ed))\ (?:to|with|on)
            \ (?!(?:the|an?|that|this|it|my|your|another|option|main|master)\b|.*\b(?:branch|mode)\b|\S*/)""",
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
    decided: list[_Sentence] = []
    for said in (said for turns in sessions for turn in turns for said in _sentences(turn)):
        is_typed = len(said.entry.text) <= _LONGEST_TYPED
        kind = rules.rule_kind(said.sentence)
        if kind == rules.ANNOUNCED or (is_typed and kind == rules.STANDING):
            stated.append(said)
        elif is_typed and not said.turn.scripted and _matches("decision", said.sentence):
            decided.append(said)
    return [
        *(_suggest(group, "stated as lasting") for group in _grouped(stated)),
        *(_suggest(group, "stated as decided", DECISION) for group in _grouped(decided)),
    ]


def _sentences(turn: Turn) -> Iterator[_Sentence]:
    """Those of the user's own sentences that could stand alone as a note. An answer is mostly the agent's wording."""
    origin = turn._replace(entries=())
    for entry in turn.entries:
        if entry.kind not in USER_KINDS or entry.kind == ANSWER or turn.undone:
            continue
        for block in textrank.read_blocks(re.sub(_PATTERNS["pasted"], "", entry.text)):
            for sentence in textrank.split_line(block.text) if block.kind in (PARAGRAPH, ITEM) else ():
                is_whole = len(sentence) <= _LONGEST_SENTENCE and not sentence.rstrip("*_").endswith(("?", "？", ":"))
                if is_whole and len(topic(sentence)) >= _FEWEST_TERMS and not _matches("for one task", sentence):
                    yield _Sentence(sentence, entry, origin)


def _matches(kind: str, sentence: str) -> bool:
    return bool(re.search(_PATTERNS[kind], sentence.replace("’", "'").replace("**", "").lower(), re.VERBOSE))


def _grouped(sentences: list[_Sentence]) -> list[list[_Sentence]]:
    """Sentences that say the same, oldest first. A suggestion uses the first, so it stays as the history grows."""
    groups: dict[frozenset[str], list[_Sentence]] = {}
    for said in sorted(sentences, key=lambda said: said.turn.time):
        terms = topic(said.sentence) | ({"never"} & set(wording(said.sentence).split()))
        groups.setdefault(terms, []).append(said)
    return list(groups.values())


def _suggest(group: list[_Sentence], origin: str, kind: str = "") -> Suggestion:
    sentence = group[0].sentence
    text = re.sub(_PATTERNS["filler"], "", sentence).rstrip(",")
    sources = tuple(dict.fromkeys(said.turn.id for said in group))[:_MOST_SOURCES]
    return Suggestion(text, kind or guess_type(sentence), sentence, origin, sources, created=group[-1].turn.time)
