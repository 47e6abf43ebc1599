"""Secrets that are known by the question before them: "What is the database password?" """

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache

from recall.redact.characters import Span, word_set
from recall.redact.names import classify_name, classify_word, foreign_names
from recall.redact.prose import OTHER_LABELS, is_commit, is_password_or_key
from recall.redact.values import CHOSEN, ODD, QUESTION_CHARS, RANDOM, REACH, WORDS, grade, is_product, is_sentence

_LONGEST_LEAD = 14  # words from the start of a request to the name
_FURTHEST_PRONOUN = 30  # words from the name to the "it" of "Can you paste it?"

_QUESTION_WORDS = word_set("what what's whats which")
_REQUESTS = word_set(
    "paste provide send give share enter type tell supply input need needs have know got confirm choose pick remind "
    "requires require asks asking prompting prompts waiting drop reply lautet wie quel quelle cuál cual qual"
)
_BEFORE_A_REQUEST = word_set(
    "you please kindly i we me just and or to not also still will do then so either first only"
)
_LINKING_VERBS = word_set("is was are were should would will shall do did")
_DETERMINERS = word_set("the a an your my our this that its")
# Between the request and the name, these show that something else is wanted: "What is the name of the secret?"
_OTHER_TOPICS = word_set(
    "where how why whether if when about format length kind sort path location wrong no not "
    "store stored hash rotate remove removed added moved updated"
)
# After the name, any other word makes it part of a longer noun: "the password policy".
_AFTER_A_NOUN = word_set(
    "for of to on in at from with is was should do does did would will shall can you i we it that which so and or "
    "here below now again please then when before first as if but handy used value itself "
    "für von des der pour du de del para da"
)

_ANSWER_CHARS = 400  # a value that begins further into a message is no answer
_SHORTEST = 4
_LONGEST_WRAPPED = 1000  # characters that are unwrapped after each question in a text, which keeps the time linear

# What people answer instead of a value.
_REPLIES = word_set(
    "skip continue proceed done sure okay yeah yep nope nah wait stop cancel later thanks sorry dunno idk retry next "
    "go-ahead ahead help hello nothing never nevermind whatever anything unsure generate ignore leave keep resume "
    "please again other neither both either check look run try test commit push abort quit exit undo hmm huh why what "
    "how where who which vault keychain bitwarden lastpass dotenv environment attached forgot one mine staging "
    "production prod dev local localhost existing write fix add make update create remove delete change show list "
    "read open find move use build deploy refactor implement explain review clean revert start finish"
)
# After any other word, forty hex digits are a commit.
_ANNOUNCING = ("", "is", "here", "key", "token", "secret", "go")
_LEAD_IN = (
    r"(?i)^(?:\"[=:]|\*\*You[a-z, -]{0,12}\*\*|[\s>*→-]|(?:a|answer|user|you|me|human)\**:"
    r"|(?:sure|yes|yeah|yep|ok|okay|oh|sorry|here(?: you go| it is)?)"
    r"[,.:!]|(?:it['’]?s|it is|that['’]s|that is|(?:just )?use|try|set it to|make it|should be) )*"
)
_CANDIDATE = r"""`([^`\n]+)`|"([^"\n]+)"|(?<!\w)'([^'\n]+)'|\*\*([^\s*]+)\*\*|([^\s\u2000-\uffff]+)"""
# What a client or a person puts around an answer: a tag, CDATA, a code fence, `[answer]`, or a key in JSON.
_ANSWER_NAME = r"[\w:-]{0,20}(?:answer|reply|response|value|password|secret|token)s?"
_ANSWER_OPENING = rf"""(?i)<{_ANSWER_NAME}(?: [^<>]{{0,200}})?>|\[{_ANSWER_NAME}]|"{_ANSWER_NAME}":"""
_WRAPPER = (
    rf"{_ANSWER_OPENING}|\[/{_ANSWER_NAME}]|(?<![^\s>])<[a-z][\w:-]{{0,40}}(?: [^<>]{{0,200}})?>|</[a-z][\w:-]{{0,40}}>"
    r"|<!\[CDATA\[|]]>|(?<!\S)(?:`{3,9}|~{3,9})(?:[a-z]{1,12}(?=\r?\n)|(?!\S))"
)


def in_answer(text: str, question: str) -> list[Span]:
    """The secrets in `text`, if `question` ends by asking for one.

    Among wrappers, the answer may be the first part, the last, or any that is called an answer.
    """
    if not (wanted := _asked_for(question)):
        return []
    bare = _unwrapped(text)
    ends = [0, *(wrapper.end() for wrapper in re.finditer(_WRAPPER, text))]
    parts = [start for start, end in zip(ends, [*ends[1:], len(text)]) if bare[start:end].strip()]
    starts = {*parts[:1], *parts[-1:], *(opening.end() for opening in re.finditer(_ANSWER_OPENING, text))}
    found = [span for at in sorted(starts) for span in _answer_values(bare, at, question, *wanted)]
    return found or list(_answer_values(text, 0, question, *wanted))  # what looks like a wrapper may be the secret


def _unwrapped(text: str) -> str:
    """Replace each wrapper with as many line ends, so that offsets stay the same."""
    return re.sub(_WRAPPER, lambda wrapper: "\n" * len(wrapper[0]), text)


def after_questions(text: str, names: list[tuple[int, int]]) -> Iterator[Span]:
    """The secrets that follow a question in the same text. `names` are the places of the secret names."""
    done = 0
    for start, end in names:
        if start < done:
            continue
        line = text[end : end + QUESTION_CHARS].partition("\n")[0]
        up_to_mark = line.replace("？", "?").partition("?")[0]
        opening = text[max(0, start - QUESTION_CHARS) : start].rpartition("\n")[2].rpartition("<question>")[2]
        done, line_end = end + len(up_to_mark), end + len(line)
        if wanted := _asked_for(opening + text[start : done + 1]):
            question = opening + text[start:end] + up_to_mark
            next_line = [line_end] if len(line) < QUESTION_CHARS else []
            for at in {min(done + 1, line_end), *next_line}:
                wrapped = _after_opening(text, at, question, *wanted)
                yield from wrapped or _answer_values(text, at, question, *wanted, is_message=False)


def _after_opening(text: str, at: int, question: str, kind: str, least: int) -> list[Span]:
    """The secrets at `at`, if a wrapper there calls what follows an answer, which is then as good as a message."""
    if not (opening := re.compile(_ANSWER_OPENING).search(text, at, at + REACH)):
        return []
    rest = _unwrapped(text[at : at + _LONGEST_WRAPPED])
    if rest[: opening.start() - at].strip(" \t\r\n{"):
        return []
    found = _answer_values(rest, opening.end() - at, question, kind, least)
    return [(kind, at + start, at + end) for _, start, end in found if end < _LONGEST_WRAPPED]


@lru_cache(256)
def _asked_for(question: str) -> tuple[str, int] | None:
    """The kind of secret that is asked for, and the least grade of a value that stands alone as the answer."""
    lines = question.replace("’", "'").replace("？", "?").splitlines()
    found: list[tuple[str, int]] = []
    request: list[str] = []  # a line that ends with a colon opens each item of the list below it
    for line in filter(None, lines):
        words = _words(line)
        is_item = line.lstrip()[:1] in tuple("-*•123456789")
        if is_item:
            found += _asked_names(request + (words[1:] if words[:1] == ["."] else words))  # the dot of "1."
        else:
            found += _asked_names(words)
            request = ["provide"] if words[-1:] == [":"] and not _REQUESTS.isdisjoint(words) else []
        if "?" in line or any(cue in line for cue in ("请", "ください", "주세요", "ведите", "ришлите")):
            found += [classify_name(name) for name in foreign_names(line)]
    return min(found, key=lambda each: (each[0] != "password", each[1]), default=None)


def _words(line: str) -> list[str]:
    """Words, and the marks that end a clause. The number of an item in a list is left out."""
    line = line.lstrip(" -*•0123456789").replace("mot de passe", "password") + " "
    for mark in ("?", ". ", "! ", ":", ",", ";", "(", ")", "—"):
        line = line.replace(mark, f" {mark.strip()} ")
    return [word for word in (word.strip("*`\"'_¿") for word in line.split()) if word]


def _asked_names(words: list[str]) -> Iterator[tuple[str, int]]:
    lowered = [word.lower() for word in words]
    for index, word in enumerate(lowered):
        following = lowered[index + 1] if index + 1 < len(words) else "."
        if following[0].isalnum() and following not in _AFTER_A_NOUN:
            continue
        lead = lowered[max(0, index - _LONGEST_LEAD) : index]
        previous = lead[-1] if lead else ""
        kind, least = classify_word(previous, words[index])
        is_terse = (
            lowered[index + 1 :] in (["?"], [":"])
            and index <= 3
            and _DETERMINERS.isdisjoint(lead[1:])
            and "which" not in lead
        )
        rest = lowered[index : index + _FURTHEST_PRONOUN]
        is_referred_to = any(pronoun in rest and _is_request(rest, pronoun) for pronoun in ("it", "them"))
        if kind and (_is_request([*lead, word], word) or is_terse or is_referred_to):
            yield kind, WORDS if least <= ODD and kind != "token" else max(least, ODD)


def _is_request(words: list[str], wanted: str) -> bool:
    """Whether the words before `wanted` ask for it."""
    between: list[str] = []
    lead = words[: len(words) - 1 - words[::-1].index(wanted)]
    for previous, word in reversed(list(zip([".", *lead], lead))):
        if word in _OTHER_TOPICS or word in ".?!;" or (word == "name" and between[-1:] == ["of"]):
            return False
        is_addressed = previous in _BEFORE_A_REQUEST or not previous.isalpha()  # unlike "users enter a password"
        if word in _REQUESTS and (is_addressed or word.endswith(("s", "ing"))):
            return True
        if word in _QUESTION_WORDS:  # "which password" and "what is the password", but not "which test uses the"
            return word.endswith("s") or _DETERMINERS.isdisjoint(between) or between[-1] in _LINKING_VERBS
        between.append(word)
    return False


def _answer_values(text: str, at: int, question: str, kind: str, least: int, is_message: bool = True) -> Iterator[Span]:
    """Yield the secrets in the answer at `at`. Plain words count only if they are the whole answer."""
    window = text[at : at + _ANSWER_CHARS]
    lead = len(window) - len(re.sub(_LEAD_IN, "", window))
    line = window[lead:].partition("\n")[0].rstrip().removesuffix(".")
    follows_mark = text.endswith("?", 0, at)
    # After a question in the same text, the next line is as often its author going on, or a form's button.
    is_reply = is_message or follows_mark or not (is_sentence(line) or (line.istitle() and line.isalpha()))
    may_be_words = is_message or "phrase" in question or (follows_mark and window.rstrip().endswith(line))
    if is_reply and line not in question and _is_plain_answer(line, kind, least, may_be_words):
        yield kind, at + lead, at + lead + len(line)
    label = ""
    candidates = re.compile(_CANDIDATE)
    for match in candidates.finditer(window, lead):
        if not is_message and window.count("\n", lead, match.start()) > 2:
            break
        start, end = match.span(match.lastindex or 0)
        is_quoted = match.lastindex != candidates.groups
        is_first = is_reply and match.start() == lead
        value = window[start:end] if is_quoted else window[start:end].rstrip(".,;")
        if is_first and is_quoted:
            needed = least
        elif is_first or label in ("/", "is") or (is_quoted and is_reply and not label.endswith(("=", "name"))):
            needed = max(least, ODD)
        else:
            needed = max(least, CHOSEN) if kind == "password" and is_reply and not is_product(value) else RANDOM
        is_other = value in question or label.endswith(OTHER_LABELS) or (is_commit(value) and label not in _ANNOUNCING)
        if len(value) >= _SHORTEST and not is_other and is_password_or_key(value, kind, needed):
            whole = candidates.match(text, at + start) if end == _ANSWER_CHARS else None
            yield kind, at + start, whole.end() if whole else at + start + len(value)
        label = value.lower().rstrip(":")


def _is_plain_answer(line: str, kind: str, least: int, may_be_words: bool) -> bool:
    """True for `swordfish`, `1234` and `correct horse battery staple`; false for "skip" or "write more tests"."""
    words = line.lower().replace("_", "-").replace("-", " ").rstrip("!").split()
    if not words or not _REPLIES.isdisjoint(words) or (" " in line and not may_be_words) or grade(line) > WORDS:
        return False
    return (kind == "password" and line.isdigit() and len(line) >= _SHORTEST) or is_password_or_key(line, kind, least)
