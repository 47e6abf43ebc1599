"""What the user keeps asking for: short typed sentences that say much the same, by TF-IDF cosine, in several sessions.

Assents, chores and machine text recur too. Word lists know few languages, so those are also told by what can be seen:
the agent's question before them, a commit and nothing else after them, or a long text that is the same to the letter.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from math import sqrt
from typing import NamedTuple

import textrank
from recall.base import turn as kinds
from recall.base.ids import stable_id
from recall.base.turn import Entry, Turn, last_reply
from recall.resume.knowhow.fact import Habit
from recall.text.pastes import typed_sentences
from recall.text.rules import rule_kind
from recall.text.sentences import COLONS, QUESTION_MARKS
from recall.text.similarity import EVERYDAY_TERMS, topic
from recall.text.stem import stem
from recall.text.stop_words import ASSENTS, CHORES, FILLER
from recall.text.wording import wording

_LONGEST_MESSAGE = 600  # characters; a longer one is a plan, a review or a log
_LONGEST_SENTENCE = 120
_LONGEST_RETYPED = 55  # nobody types more than that again and again to the letter
_MOST_REQUESTS = 40  # of one session
_MOST_COMPARED = 1500  # of all sessions, since the work grows with the square
_SAME, _NEAR = 0.7, 0.5  # cosines: a habit rests on sentences that say the same, and then the near ones count too
_IDLE_WEIGHT = 0.5
_FEWEST_SESSIONS = 3
_LARGE_SHARE = 0.25  # of the sessions
_MOST_WORDINGS = 2
_MOST_HABITS = 5
_CLAUSE_END = r"[,;] (?:and |then )*| and (?:then )?|[，、；]"
_PRACTICES = topic("test review comment format build clean simple version")  # everyday words that one can ask for
_IDLE = (EVERYDAY_TERMS - _PRACTICES) | topic(" ".join(ASSENTS | CHORES))

_Terms = tuple[str, ...]


class Request(NamedTuple):
    """A sentence, or a clause that was tacked on to one."""

    text: str
    terms: Sequence[str]
    turn: str
    time: str
    long_text: str  # an id of its sentence or else its message, if that is too long to be typed twice alike
    is_routine: bool  # it only answered the agent's question, or had work committed


class _Said(NamedTuple):
    age: int  # of its session, in sessions
    request: Request


def requests_in(turns: Sequence[Turn]) -> list[Request]:
    requests: list[Request] = []
    was_asked = False
    for turn in turns:
        done = {entry.kind for entry in turn.entries}
        is_chore = kinds.FILE not in done and not done.isdisjoint((kinds.COMMIT, kinds.PUSH, kinds.PULL_REQUEST))
        for entry in turn.entries:
            if entry.kind in (kinds.PROMPT, kinds.ASIDE, kinds.REJECTION) and not turn.scripted:
                requests += _requests(entry, turn, is_chore, was_asked and entry.kind == kinds.PROMPT)
        was_asked = last_reply(turn.entries).rstrip("*_ \n").endswith(QUESTION_MARKS)
    return requests[-_MOST_REQUESTS:]


def habits_among(sessions: Sequence[Sequence[Request]]) -> list[Habit]:
    """The most usual first. `sessions` are the newest first."""
    sessions = [own for own, total in zip(sessions, accumulate(map(len, sessions))) if total <= _MOST_COMPARED]
    said: dict[_Terms, list[_Said]] = {}
    for age, requests in enumerate(sessions):
        for request in requests:
            said.setdefault(tuple(request.terms), []).append(_Said(age, request))
    cosines = _cosines(list(said))

    def near(centre: _Terms, least: float) -> list[_Said]:
        return [each for terms, cosine in cosines[centre].items() if cosine >= least for each in said.get(terms, ())]

    habits = []
    for centre in sorted(said, key=lambda terms: (-_spread(near(terms, _SAME)), -_spread(near(terms, _NEAR)))):
        same, group = near(centre, _SAME), near(centre, _NEAR)
        if centre in said and _recurs(same, group, len(sessions)):
            habits += [_habit(same, group, len(sessions))] if _is_meant(same) else []
            for terms in cosines[centre]:
                said.pop(terms, None)
    return sorted(habits, key=lambda habit: -len(habit.turns))[:_MOST_HABITS]


def _requests(entry: Entry, turn: Turn, is_chore: bool, was_asked: bool) -> Iterator[Request]:
    if len(entry.text) > _LONGEST_MESSAGE or entry.text.startswith("/"):
        return
    for place, sentence in enumerate(typed_sentences(entry.text)):
        if len(sentence) > _LONGEST_SENTENCE or sentence.endswith(COLONS):
            continue
        is_question = sentence.endswith(QUESTION_MARKS)
        is_answer = was_asked and not place and not is_question and not rule_kind(sentence)
        whole = next((text for text in (sentence, entry.text) if len(text) > _LONGEST_RETYPED and not is_question), "")
        for text in (sentence, *re.split(_CLAUSE_END, sentence)[1:]):
            if (terms := _terms(text)) - _IDLE and len(textrank.words(text)) >= (2 if text is sentence else 3):
                is_routine = is_chore or (is_answer and text is sentence)
                yield Request(text, sorted(terms), turn.id, turn.time, whole and stable_id(whole), is_routine)


def _terms(text: str) -> frozenset[str]:
    """Its topic, and the words that only share a stem with a filler: "meaningful" is no form of "mean"."""
    derived = (word for word in textrank.words(text) if word.isascii() and len(word) > len(stem(word)) + len("ings"))
    return topic(text).union(word for word in derived if word not in FILLER and not topic(word))


def _cosines(wordings: Sequence[_Terms]) -> dict[_Terms, dict[_Terms, float]]:
    """For each, those that are near it and share a word that is not idle, the nearest first."""
    vectors = textrank.Vectors(wordings)
    squares = {term: (idf * (_IDLE_WEIGHT if term in _IDLE else 1)) ** 2 for term, idf in vectors.idf.items()}
    lengths = [sqrt(sum(map(squares.__getitem__, terms))) for terms in wordings]
    cosines = {}
    for terms, length in zip(wordings, lengths):
        products: dict[int, float] = {}
        for term in sorted(terms, key=_IDLE.__contains__):
            holders = products.keys() & vectors.postings[term] if term in _IDLE else vectors.postings[term]
            for at in holders:
                products[at] = products.get(at, 0) + squares[term]
        near = [(cosine, at) for at, product in products.items() if (cosine := product / length / lengths[at]) >= _NEAR]
        cosines[terms] = {wordings[at]: cosine for cosine, at in sorted(near, reverse=True)}
    return cosines


def _spread(group: Iterable[_Said]) -> int:
    return len({each.age for each in group})


def _recurs(same: Sequence[_Said], group: Sequence[_Said], sessions: int) -> bool:
    """Sentences share a word or two by chance. So it takes the same words, a correction, or many sessions."""
    if _spread(same) < 2:
        return False
    worded: dict[object, set[int]] = {}
    for age, request in same:
        worded.setdefault(tuple(request.terms) if request.terms[1:] else wording(request.text), set()).add(age)
    return (
        max(map(len, worded.values())) >= _FEWEST_SESSIONS
        or _spread(each for each in same if rule_kind(each.request.text)) >= 2
        or _spread(group) >= max(_FEWEST_SESSIONS, _LARGE_SHARE * sessions)
    )


def _is_meant(same: Sequence[_Said]) -> bool:
    """Whether in most of their turns they are neither routine nor copies of one another."""
    copies = Counter(text for text, _ in {(request.long_text, age) for age, request in same} if text)
    meant = {request.turn for _, request in same if not request.is_routine and copies[request.long_text] < 2}
    return 2 * len(meant) > len({request.turn for _, request in same})


def _habit(same: Sequence[_Said], group: Sequence[_Said], sessions: int) -> Habit:
    """It is put in the words that the most sessions used, small words included."""
    words = {request.text: set(textrank.words(request.text)) for _, request in group}
    uses = Counter(word for word, _ in {(word, age) for age, request in group for word in words[request.text]})
    shortest = {request.turn: request.text for _, request in sorted(same, key=lambda each: -len(each.request.text))}
    central = Counter(shortest.values())  # a clause, sooner than the sentence around it

    def merit(said: _Said) -> tuple[int, float]:
        own = words[said.request.text]
        return central[said.request.text], sum(uses[word] - 1 for word in own) / (len(own) + 2)

    best = dict(sorted(group, key=merit))  # of each session
    texts: dict[str, str] = {}
    for _, request in sorted(map(_Said._make, best.items()), key=merit, reverse=True):
        if request.text in central:
            texts.setdefault(wording(request.text), request.text)
    asked = [best[age] for age in sorted(best)]
    keys = sorted({stable_id(wording(request.text)) for _, request in same})
    return Habit([*texts.values()][:_MOST_WORDINGS], [each.turn for each in asked], sessions, asked[0].time, keys)
