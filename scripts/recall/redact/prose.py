"""Find the value that belongs to a secret name in a sentence."""

from __future__ import annotations

import re

from recall.redact.characters import word_set
from recall.redact.literals import QUOTES, SAMPLE, is_expression, value_at
from recall.redact.values import CHOSEN, ODD, RANDOM, WORDS, grade, is_hex, is_sentence, looks_generated, looks_like_key

OTHER_LABELS = ("id", "sha", "hash", "commit", "fingerprint", "nonce", "etag", "address", "tx", "public")

_VERBS = ("is", "was", "to", "be", "now", "as", "ist", "lautet", "es", "est", "é", "=", "->", "→", "/", "-")
_PREPOSITIONS = ("for", "of", "on", "from", "in", "at")
_BREAKS = (".", ",", ";", "?", "!")
# An e-mail address, a date, a path or a branch.
_OTHER_THINGS = (
    r"[\w.+-]{1,64}@[\w.-]{1,99}\.[a-z]{2,9}|\d{4}-\d\d-\d\d.*|[\w.-]{1,99}(?:/[a-z\d_.-]+)+|[\w.-]{1,99}/[A-Z]+-\d.*"
)
_REACH = 7  # words

# What people say about a password, as opposed to what they say it is.
_STATE_ENDINGS = ("ed", "ing", "ly", "ble", "less", "where")
_ADJECTIVE_ENDINGS = ("ive", "al", "ent", "ary", "ory", "ous", "ic", "en")  # of many nouns too
_STATES = word_set(
    "wrong right correct incorrect weak strong short long blank fine okay good safe unsafe secure insecure gone lost "
    "there here below above stale fresh random unique simple complex reset sent kept read shown known left built "
    "private plain plaintext cleartext clear different same what which mine yours ready absent unknown enough "
    "mandatory necessary temporary forgotten inactive active present external automatic manual"
)


def value_in_prose(text: str, start: int, end: int, kind: str, least: int) -> tuple[int, int] | None:
    if text.endswith("$", 0, start):
        return None
    if text[start:end].lower() == "pass":  # far more often the verb
        return _after_name(text, end, False, max(least, CHOSEN))
    is_password = kind == "password"
    found = _after_name(text, end, is_password, least) or _before_name(text, start, is_password)
    return found or (_plain_word_after_is(text, end) if is_password else None)


def _after_name(text: str, end: int, is_password: bool, least: int) -> tuple[int, int] | None:
    """The word after the name, or after a verb close by: "the password for staging is …"."""
    at = end + len("'s " if text.startswith("'s ", end) else " ")
    if text[at - 1 : at] != " ":
        return None
    previous = ""
    words = text[at : at + SAMPLE].partition("\n")[0].split(" ", _REACH)[:_REACH]
    is_subject = words[0] in _VERBS + _PREPOSITIONS or not words[0].isalpha()  # unlike "the password bug is …"
    for word in words:
        is_linked = previous in _VERBS or (previous.endswith(":") and previous[:-1].lower() not in OTHER_LABELS)
        if (is_linked or not previous) and len(word) >= 6 and not word.startswith("&amp;"):
            is_direct = at - end <= len(" was ")
            is_clear = is_password or (is_direct and (is_linked or least == WORDS))
            bare = max(least, ODD if is_subject else CHOSEN) if is_clear else RANDOM
            quoted = least if is_password and is_direct and word[0] != "`" else bare
            could_be = word.startswith(QUOTES) or grade(word.rstrip(".,;)")) >= bare
            is_revision = is_commit(word.strip("`.,;)")) and not (is_subject and (is_linked or least < RANDOM))
            if could_be and not is_revision and (found := value_at(text, at, quoted, bare)):
                return found
        if word.endswith(_BREAKS):
            break
        previous = word or previous
        at += len(word) + 1
    return None


def _before_name(text: str, start: int, is_password: bool) -> tuple[int, int] | None:
    """Find a value before its name, as in "… is my API key" and "use … as the password"."""
    first = max(0, start - SAMPLE)
    at = max(text.rfind(link, max(0, start - 24), start) for link in (" is my ", " is the ", " as the "))
    if at < 0 or text.count(" ", at, start) > 4 or not (words := text[first:at].rsplit(None, 1)):
        return None
    value = words[-1].strip("\"'`")
    if grade(value) < (ODD if is_password else RANDOM) or is_commit(value):
        return None
    return value_at(text, text.rfind(words[-1], first, at), ODD, ODD)


def _plain_word_after_is(text: str, end: int) -> tuple[int, int] | None:
    """Find one word that ends the clause and is no state such as "wrong", as in "my password is swordfish."."""
    if not text.startswith(" is ", end):
        return None
    at = end + len(" is ")
    first, _, rest = text[at : at + 40].partition("\n")[0].partition(" ")
    word = first.rstrip(".,;!\r")
    if word == first and rest and not rest.startswith(("and ", "for ")):
        return None
    return (at, at + len(word)) if _is_plain_word(word) and not word.lower().endswith(_ADJECTIVE_ENDINGS) else None


def _is_plain_word(word: str) -> bool:
    is_state = word.lower() in _STATES or word.lower().endswith(_STATE_ENDINGS)
    return 4 <= len(word) < 36 and word.isascii() and word.isalnum() and grade(word) >= WORDS and not is_state


def is_password_or_key(value: str, kind: str, least: int) -> bool:
    """Whether a value that stands by itself, as an answer or in a cell, is the secret and no remark about it."""
    level = grade(value)
    if level < least or value.endswith(":") or '":' in value:
        return False
    if looks_generated(value) or looks_like_key(value):
        return True
    words = re.split(r"[ _-]", value)
    is_pair = len(words) == 2 and " " not in value and all(map(_is_plain_word, words)) and "pass" not in value
    if is_pair and kind == "password" and value.islower():
        return True
    is_code = (
        is_expression(value) and not (value.isalnum() or value[-2:].isdigit()) and (level < CHOSEN or "(" in value)
    )
    if is_code or re.fullmatch(_OTHER_THINGS, value):
        return False
    if level >= ODD:
        return kind == "password" or (len(value) >= 8 and not value.isdigit())
    parts = re.split(r"[ ._-]", value)
    is_long = len(parts) > 3 and value.islower() if " " in value else len(parts) > 2 and not value.isupper()
    is_passphrase = is_long and all(map(str.isalnum, parts)) and not is_sentence(" ".join(parts))
    return is_passphrase or _is_plain_word(value)


def is_commit(word: str) -> bool:
    return len(word) == 40 and is_hex(word)
