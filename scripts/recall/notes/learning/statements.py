"""Suggesting notes from the rules that the user stated as lasting: "from now on", "always", "never"."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import textrank
from recall.base.turn import ANSWER, USER_KINDS, Turn
from recall.notes.editing import guess_type
from recall.notes.inbox import Suggestion
from recall.text.rules import ANNOUNCED, STANDING, rule_kind
from recall.text.similarity import topic
from recall.text.wording import wording
from textrank.blocks import ITEM, PARAGRAPH

_LONGEST_TYPED = 1500  # characters; a longer message is a plan, a review or a log, whose rules are for one task
_LONGEST_SENTENCE = 300
_FEWEST_TERMS = 2
_MOST_SOURCES = 5

_FOR_ONE_TASK = r"""(?x)\b(?:for\ now|this\ time|for\ the\ moment|yet|today|in\ this\ (?:case|pr|task|session|branch))\b
    | \b(?:maybe|perhaps|i\ wonder|not\ sure)\b | \[(?:private|redacted)"""
_FILLER = r"""(?ix)^(?:(?:no,|(?:yes|yeah|ok|okay|also|and|oh|btw),?)\ )*(?:remember(?:[,:]|\ that|\ this:|\ to)?\ )?
    | (?<=[,)])\ (?:can|could)\ you\ .*"""
_PASTED = r"(?s)<pasted_content\b.*?(?:</pasted_content[^>]*>|\Z)"


class _Sentence(NamedTuple):
    sentence: str
    turn: str
    time: str


def statements(sessions: Iterable[list[Turn]]) -> list[Suggestion]:
    stated = [said for turns in sessions for turn in turns for said in _rules_in(turn)]
    return list(map(_suggest, _grouped(stated)))


def _rules_in(turn: Turn) -> Iterator[_Sentence]:
    """Only from the user's own sentences. An answer is mostly the agent's wording."""
    for entry in turn.entries:
        if entry.kind not in USER_KINDS or entry.kind == ANSWER or turn.undone:
            continue
        lasting = (ANNOUNCED, STANDING) if len(entry.text) <= _LONGEST_TYPED else (ANNOUNCED,)
        for block in textrank.read_blocks(re.sub(_PASTED, "", entry.text)):
            for sentence in textrank.split_line(block.text) if block.kind in (PARAGRAPH, ITEM) else ():
                if _could_be_a_note(sentence) and rule_kind(sentence) in lasting:
                    yield _Sentence(sentence, turn.id, turn.time)


def _could_be_a_note(sentence: str) -> bool:
    is_whole = len(sentence) <= _LONGEST_SENTENCE and not sentence.rstrip("*_").endswith(("?", "？", ":"))
    is_for_one_task = re.search(_FOR_ONE_TASK, sentence.replace("**", "").lower())
    return is_whole and not is_for_one_task and len(topic(sentence)) >= _FEWEST_TERMS


def _grouped(sentences: list[_Sentence]) -> list[list[_Sentence]]:
    """Sentences that say the same, oldest first. A suggestion uses the first, so it stays as the history grows."""
    groups: dict[frozenset[str], list[_Sentence]] = {}
    for said in sorted(sentences, key=lambda said: said.time):
        terms = topic(said.sentence) | ({"never"} & set(wording(said.sentence).split()))
        groups.setdefault(terms, []).append(said)
    return list(groups.values())


def _suggest(group: list[_Sentence]) -> Suggestion:
    sentence = group[0].sentence
    text = re.sub(_FILLER, "", sentence).rstrip(",")
    sources = tuple(dict.fromkeys(said.turn for said in group))[:_MOST_SOURCES]
    return Suggestion(text, guess_type(sentence), sentence, "stated as lasting", sources, created=group[-1].time)
