"""What the user stated as lasting, found by its wording alone.

Most uses of "always" and "never" describe a program ("it never returns"), so only the forms of an order count.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

import textrank
from recall.notes.inbox import Suggestion
from recall.notes.keep import guess_type
from recall.notes.likeness import are_near, topic
from recall.notes.note import PREFERENCE
from recall.record import Record
from recall.turn import ANSWER, USER_KINDS, Entry, Turn
from textrank.blocks import ITEM, PARAGRAPH

_LONGEST_TYPED = 1500  # characters; a longer message is a plan, a review or a log, whose rules are for one task
_LONGEST_SENTENCE = 300
_FEWEST_TERMS = 2
_FEWEST_TERMS_ALONE = 4  # a shorter answer is kept with its question
_MOST_SOURCES = 5

_LEAD_IN = (
    r"(?:(?:no|nope|yes|yeah|ok|okay|also|and|but|so|oh|btw|please|pls|again|important|note|nein|bitte|нет)\b[,.:! ]*)*"
)
_VERB = r"(?!mind\b|\w*[^su\W]s\b|\w+[^e\W]ed\b|(?:the|an?|true|false|null|been|seen|was|had|got|saw|heard)\b)\w"
_PATTERNS = {
    # These announce a rule, wherever they stand.
    "announced": rf"""\bfrom\ (?:now|here)\ on\b | \b(?:going|moving)\ forward,
        | ^{_LEAD_IN}(?:(?:going|moving)\ forward|in\ (?:the\ )?future|for\ future\ reference
            |next\ time|as\ a\ rule)[,:]?
            \ (?!(?:we|i|it|this)\ (?:might|may|could|can|will|want)|(?:we|i)'ll|i\ )
        | ^{_LEAD_IN}remember(?:[,:]|\ that|\ this:|\ we\b|\ i\b|\ (?:to\ )?(?:always|never))
        | \b(?:ab\ jetzt|ab\ sofort|merk\ dir|впредь|отныне|запомни)\b
        | 今後は | これからは | 覚えておいて | 从现在起 | 以后都 | 记住""",
    "order": rf"""^{_LEAD_IN}(?:(?:you|we)\ (?:(?:should|must|need\ to|have\ to)\ )?|make\ sure\ (?:to|you)\ )?
            (?:always|never(?:\ ever)?|(?:don't|do\ not)\ ever)\ {_VERB}
        | ^{_LEAD_IN}(?!(?:it|this|that|there|they|these|those)\b)(?:[\w`./-]+\ ){{1,4}}(?<!\ it\ )(?<!there\ )
            (?:should|must)\ (?:always|never)\b
        | ^{_LEAD_IN}(?:whenever|every\ time|any\ time)\ you\b.*,
        | ^{_LEAD_IN}(?:before|after|when|in|for)\ [^,]{{3,60}},\ (?:please\ )?(?:always|never)\ {_VERB}
        | ^{_LEAD_IN}i\ (?:(?:always|generally|usually)\ (?:prefer|want)
            |prefer\ .*\ (?:over|rather\ than)|never\ want)\b
        | ^{_LEAD_IN}(?:(?:verwende|nutze|benutze|schreibe?|mache?)\ (?:bitte\ )?(?:immer|nie|niemals)|niemals)\b
        | ^{_LEAD_IN}(?:всегда|никогда\ не)\ \w+(?:й|и|те)\b
        | (?:必ず|常に|絶対).*(?:して|ください|こと|ないで)[。！!]?$""",
    "correction": rf"""^{_LEAD_IN}(?:don't|dont|do\ not|stop|avoid|no\ need\ to|use\ .*\ (?:not|instead))\b
        | ^(?:no|nope)[,.]\ (?:use|run|put|keep|write)\b | \bi\ (?:already\ )?told\ you\b""",
    "for one task": r"""\b(?:for\ now|this\ time|for\ the\ moment|yet|today|in\ this\ (?:case|pr|task|session|branch))\b
        | \b(?:maybe|perhaps|i\ wonder|not\ sure)\b | \[(?:private|redacted)""",
    "reaction": r"(?i)^(?:(?:no|yes|yeah|ok|okay|also|and|oh|btw), )*(?:remember(?:[,:]| that| this:| to)? )?",
    "pasted": r"(?s)<pasted_content\b.*?(?:</pasted_content[^>]*>|\Z)",
}


class _Said(Record):
    sentence: str
    entry: Entry
    turn: Turn  # without its entries


def statements(sessions: Iterable[list[Turn]]) -> list[Suggestion]:
    stated: list[_Said] = []
    corrections: list[_Said] = []
    for said in (said for turns in sessions for turn in turns for said in _sentences(turn)):
        is_typed = len(said.entry.text) <= _LONGEST_TYPED
        if _is("announced", said.sentence) or (is_typed and _is("order", said.sentence)):
            stated.append(said)
        elif is_typed and not said.turn.scripted and _is("correction", said.sentence):
            corrections.append(said)
    found = [_suggest(group, "stated as lasting") for group in _repeats(stated, by_likeness=False)]
    for group in _repeats(corrections, by_likeness=True):
        sessions_count = len({said.turn.session for said in group})
        # The same long message twice is a tool's template, not a person losing patience.
        is_template = len({said.entry.text for said in group}) == 1 and len(group[0].entry.text) > _LONGEST_SENTENCE
        if sessions_count > 1 and not is_template:
            found.append(_suggest(group, f"a correction made in {sessions_count} sessions")._replace(type=PREFERENCE))
    return found


def _sentences(turn: Turn) -> Iterator[_Said]:
    """Those of the user's own sentences that could stand alone as a note."""
    origin = turn._replace(entries=())
    for entry in turn.entries:
        if entry.kind not in USER_KINDS:
            continue
        for block in textrank.read_blocks(re.sub(_PATTERNS["pasted"], "", entry.text)):
            for sentence in textrank.split_line(block.text) if block.kind in (PARAGRAPH, ITEM) else ():
                is_whole = len(sentence) <= _LONGEST_SENTENCE and not sentence.endswith(("?", "？", ":"))
                if is_whole and len(topic(sentence)) >= _FEWEST_TERMS and not _is("for one task", sentence):
                    yield _Said(sentence, entry, origin)


def _is(kind: str, sentence: str) -> bool:
    return bool(re.search(_PATTERNS[kind], sentence.replace("’", "'").replace("**", "").lower(), re.VERBOSE))


def _repeats(sayings: list[_Said], *, by_likeness: bool) -> list[list[_Said]]:
    """Grouped, oldest first: a suggestion goes by its first wording, and so stays the same as the history grows."""
    groups: dict[frozenset[str], list[_Said]] = {}
    for said in sorted(sayings, key=lambda said: said.turn.time):
        terms = topic(said.sentence)
        if by_likeness:
            terms = next((other for other in groups if len(terms & other) > 1 and are_near(terms, other)), terms)
        else:
            terms |= {"never"} & set(textrank.words(said.sentence))
        groups.setdefault(terms, []).append(said)
    return list(groups.values())


def _suggest(group: list[_Said], origin: str) -> Suggestion:
    sentence, entry, _ = group[0]
    text = re.sub(_PATTERNS["reaction"], "", sentence)
    if entry.kind == ANSWER and entry.detail and len(topic(text)) < _FEWEST_TERMS_ALONE:
        text = f"{text.rstrip('.')} (asked: {entry.detail})"
    sources = tuple(dict.fromkeys(said.turn.id for said in group))[:_MOST_SOURCES]
    return Suggestion(text, guess_type(sentence), sentence, origin, sources, created=group[-1].turn.time)
