"""What the user keeps asking for: short typed sentences that say much the same, by TF-IDF cosine, in several sessions.

Assents, chores and machine text recur too. Word lists know few languages, so those are also told by what can be seen:
the agent's question before them, a commit or nothing at all after them, a command that printed the same words, or a
long description that is the same to the letter.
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
_LONGEST_NOD = 80  # a reply such as "You're welcome!"
_MOST_REQUESTS = 40  # of one session
_MOST_COMPARED = 1500  # of all sessions, since the work grows with the square
_SAME, _NEAR = 0.7, 0.5  # cosines: a habit rests on sentences that say the same, and then the near ones count too
_IDLE_WEIGHT = 0.5
_FEWEST_SESSIONS = 3
_LARGE_SHARE = 0.25  # of the sessions
_MOST_WORDINGS = 2
_MOST_HABITS = 5
_CLAUSE_END = r"[,;] (?:and |then )*| and (?:then )?|[，、；]"
_DESCRIBES = r"(?is)^(?!please|make sure|ensure|check|always).*\b(?:is|are|was|were|ha[sd]|have|should|must|may|will)\b"
_COURTESY = (
    r"(?i)\b(?:thanks?|sorry|apolog\w+|oops|danke?|entschuldig\w+|gracias|perd[oó]n|siento|merci|désolée?|pardon"
    r"|obrigad[oa]|desculp\w+|grazie|scusa|спасибо|извини\w*|прости\w*)\b|[感谢]谢|抱歉|감사\w*|죄송\w*"
)
# Each turns the rest of its clause round, so two cancel out: "don't forget the tests". "You did not" is a reminder.
_NEGATION = (
    r"(?i)(?<!did )(?<!there is )(?<!there are )(?<!why )\bno(?:t\b|\b(?= ))|\b(?:don['’]?t|never|stop|avoid|without"
    r"|fewer|less|forg[eo]t|skip|remove|delete|drop|disable|nicht|kein\w*|nie|niemals|ohne|pas|jamais|sans|nunca|sin"
    r"|não|sem|non|niet|geen|не|без)\b|ないで|不要|禁止|不用|别|지 ?[마말]\w*"
)
# Everyday words that one can ask for, in each language that has a list of them.
_PRACTICES = topic("test review comment format build clean simple version prueba 테스트")
_IDLE = (EVERYDAY_TERMS - _PRACTICES) | topic(" ".join(ASSENTS | CHORES))

_Terms = tuple[str, ...]


class Request(NamedTuple):
    """A sentence, or a clause that was tacked on to one."""

    text: str
    terms: Sequence[str]
    against: Sequence[str]  # those of its terms that it says no to
    turn: str
    time: str
    long_text: str  # an id of its sentence or else its message, if that is a description too long to be typed twice
    is_routine: bool  # it only answered the agent's question, had work committed, or got a mere nod


class _Said(NamedTuple):
    age: int  # of its session, in sessions
    request: Request


def requests_in(turns: Sequence[Turn]) -> list[Request]:
    requests: list[Request] = []
    was_asked = False
    printed = {line for entry, _ in kinds.entries(turns, kinds.COMMAND) for line in entry.detail.split("\n")}
    for turn in turns:
        for entry in turn.entries:
            if entry.kind in (kinds.PROMPT, kinds.ASIDE, kinds.REJECTION) and not turn.scripted:
                found = _requests(entry, turn, was_asked and entry.kind == kinds.PROMPT)
                requests += (each for each in found if each.text not in printed)
        was_asked = last_reply(turn.entries).rstrip("*_ \n").endswith(QUESTION_MARKS)
    return requests[-_MOST_REQUESTS:]


def habits_among(sessions: Sequence[Sequence[Request]]) -> list[Habit]:
    """The most usual first. `sessions` are the newest first."""
    sessions = [own for own, total in zip(sessions, accumulate(map(len, sessions))) if total <= _MOST_COMPARED]
    said: dict[_Terms, list[_Said]] = {}
    for age, requests in enumerate(sessions):
        for request in requests:
            said.setdefault(tuple(request.terms), []).append(_Said(age, request))
    cosines, every = _cosines(list(said)), [request for requests in sessions for request in requests]

    def near(centre: _Terms, least: float) -> list[_Said]:
        return [each for terms, cosine in cosines[centre].items() if cosine >= least for each in said.get(terms, ())]

    habits = []
    for centre in sorted(said, key=lambda terms: (-_spread(near(terms, _SAME)), -_spread(near(terms, _NEAR)))):
        if centre not in said:
            continue
        latest = max((request for _, request in near(centre, _NEAR)), key=lambda request: request.time)
        same = [each for each in near(centre, _SAME) if not _disputed(each.request, latest)]
        group = [each for each in near(centre, _NEAR) if not _disputed(each.request, latest)]
        if _recurs(same, group, len(sessions)):
            habits += [_habit(same, group, len(sessions))] if _is_meant(same) and not _is_reversed(same, every) else []
            for terms in cosines[centre]:
                said.pop(terms, None)
    return sorted(habits, key=lambda habit: -len(habit.turns))[:_MOST_HABITS]


def _requests(entry: Entry, turn: Turn, was_asked: bool) -> Iterator[Request]:
    if len(entry.text) > _LONGEST_MESSAGE or entry.text.startswith("/"):
        return
    done = {each.kind for each in turn.entries}
    is_chore = kinds.FILE not in done and not done.isdisjoint((kinds.COMMIT, kinds.PUSH, kinds.PULL_REQUEST))
    got_nod = done.isdisjoint((kinds.FILE, kinds.COMMAND)) and 0 < len(last_reply(turn.entries)) < _LONGEST_NOD
    for place, sentence in enumerate(typed_sentences(entry.text)):
        if len(sentence) > _LONGEST_SENTENCE or sentence.endswith(COLONS):
            continue
        is_question = sentence.endswith(QUESTION_MARKS)
        is_aside = (got_nod or (was_asked and not place)) and not is_question and not rule_kind(sentence)
        long = (text for text in (sentence, entry.text) if len(text) > _LONGEST_RETYPED and re.search(_DESCRIBES, text))
        long_text = next(map(stable_id, () if is_question else long), "")
        for text in (sentence, *re.split(_CLAUSE_END, sentence)[1:]):
            terms = _terms(text)
            is_courtesy = re.search(_COURTESY, text) and len(_terms(re.sub(_COURTESY, "", text))) < 2
            if terms - _IDLE and not is_courtesy and len(textrank.words(text)) >= (2 if text is sentence else 3):
                is_routine = is_chore or (is_aside and (got_nod or text is sentence))
                yield Request(text, sorted(terms), _against(text), turn.id, turn.time, long_text, is_routine)


def _against(text: str) -> list[str]:
    """The terms after a negation, or those before one that ends its clause, as it does in many languages."""
    found: set[str] = set()
    for clause in re.split(_CLAUSE_END, text):
        parts = [_terms(part) for part in re.split(_NEGATION, clause)]
        found.update(*(parts[1::2] if any(parts[1:]) else parts[: len(parts) == 2]))
    return sorted(found - _IDLE)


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


def _is_reversed(same: Sequence[_Said], every: Sequence[Request]) -> bool:
    """Whether the opposite was said later, in words that need not be near: they only dispute half of each subject."""
    last = max((request for _, request in same), key=lambda request: request.time)
    return any(
        2 * len(disputed) >= max(len(each.against or set(each.terms) - _IDLE) for each in (last, later))
        for later in every
        if later.time > last.time and (disputed := _disputed(last, later))
    )


def _disputed(one: Request, other: Request) -> set[str]:
    """The terms that one asks for and the other says no to."""
    return set(one.terms).intersection(other.terms, set(one.against) ^ set(other.against))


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
    repeated = Counter(request.text for _, request in same)
    # Of each turn the clause, sooner than the sentence around it, unless all of that is repeated as often.
    ranked = sorted(repeated, key=lambda text: (repeated[text], len(text) if repeated[text] > 1 else -len(text)))
    central = Counter({each.turn: text for text in ranked for _, each in same if each.text == text}.values())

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
