"""Find the value that belongs to a telling name in a sentence."""

from __future__ import annotations

from recall.redact.alphabet import word_set
from recall.redact.literals import QUOTES, SAMPLE, match_at, value_at
from recall.redact.values import ODD, RANDOM, WORDS, grade, looks_random

_VERBS = ("is", "was", "to", "be", "now", "as", "ist", "es", "est", "=", "->", "→", "/", "-")
_OTHER_LABELS = ("commit:", "sha:", "hash:", "id:", "fingerprint:")
_BREAKS = (".", ",", ";", "?", "!")
_REACH = 7  # words

# What people say about a password, as opposed to what they say it is.
_STATE_ENDINGS = ("ed", "ing", "ly", "ble", "ive", "al", "ent", "ary", "ory", "ous", "less", "ic", "en", "where")
_STATES = word_set(
    "wrong right correct incorrect weak strong short long blank fine okay good safe unsafe secure insecure gone lost "
    "there here below above stale fresh random unique simple complex reset sent kept read shown known left built "
    "private plain plaintext cleartext clear different same what which mine yours ready absent unknown enough"
)
_NEARBY = r"""[^\n]{0,60}?(?:\n\s{0,20}<string>|[\s"'`|(>])([\w+/-]{24,}=*)(?![^\s"'`|)<,;])"""


def value_in_prose(text: str, start: int, end: int, kind: str, least: int) -> tuple[int, int] | None:
    if text.endswith("$", 0, start):
        return None
    is_password = kind == "password" and text[start:end].lower() != "pass"
    return (
        _after(text, end, is_password, least)
        or _before(text, start, is_password)
        or (_plain_word(text, end) if is_password else None)
        or (_nearby(text, end) if least == WORDS else None)
    )


def _after(text: str, end: int, is_password: bool, least: int) -> tuple[int, int] | None:
    """The word after the name, or after a verb close by: "the password for staging is …"."""
    at = end + 1 + 2 * text.startswith("'s ", end)
    if text[at - 1 : at] != " ":
        return None
    previous = ""
    for word in text[at : at + SAMPLE].partition("\n")[0].split(" ", _REACH)[:_REACH]:
        is_linked = previous in _VERBS or (previous.endswith(":") and previous.lower() not in _OTHER_LABELS)
        if (is_linked or not previous) and len(word) >= 6 and not word.startswith("&amp;"):
            is_direct = at - end <= len(" was ")
            bare = max(least, ODD) if is_password or (is_direct and (is_linked or least == WORDS)) else RANDOM
            quoted = least if is_password and is_direct and word[0] != "`" else bare
            could_be = word.startswith(QUOTES) or grade(word.rstrip(".,;)")) >= bare
            if could_be and (found := value_at(text, at, quoted, bare)):
                return found
        if word.endswith(_BREAKS):
            break
        previous = word or previous
        at += len(word) + 1
    return None


def _before(text: str, start: int, is_password: bool) -> tuple[int, int] | None:
    """As in "… is my API key" and "use … as the password"."""
    first = max(0, start - SAMPLE)
    at = max(text.rfind(link, max(0, start - 24), start) for link in (" is my ", " is the ", " as the "))
    if at < 0 or text.count(" ", at, start) > 4 or not (words := text[first:at].rsplit(None, 1)):
        return None
    value = words[-1].strip("\"'`")
    if grade(value) < (ODD if is_password else RANDOM) or _is_commit(value):
        return None
    return value_at(text, text.rfind(words[-1], first, at), ODD, ODD)


def _plain_word(text: str, end: int) -> tuple[int, int] | None:
    """As in "my password is swordfish.": one word that ends the clause, and describes no state."""
    if not text.startswith(" is ", end):
        return None
    at = end + len(" is ")
    first, _, rest = text[at : at + 40].partition("\n")[0].partition(" ")
    word = first.rstrip(".,;!\r")
    if word == first and rest and not rest.startswith(("and ", "for ")):
        return None
    is_state = word.lower() in _STATES or word.lower().endswith(_STATE_ENDINGS)
    is_word = 4 <= len(word) < 36 and word.isascii() and word.isalnum() and grade(word) >= WORDS
    return (at, at + len(word)) if is_word and not is_state else None


def _nearby(text: str, end: int) -> tuple[int, int] | None:
    """A long random word soon after a name that leaves no doubt, however the two are joined."""
    if not any(len(word) >= 24 and looks_random(word) for word in text[end : end + 120].split()):
        return None
    match = match_at(_NEARBY, text, end, end + SAMPLE)
    if not match or _is_commit(match[1]):
        return None
    return value_at(text, match.start(1), RANDOM, RANDOM)


def _is_commit(word: str) -> bool:
    return len(word) == 40 and not word.strip("0123456789abcdef")
