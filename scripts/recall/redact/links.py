"""Find the value that belongs to a telling name, in settings, code, commands and prose.

The plainer it is that the value is a literal, the less it has to look like a secret: `PASSWORD=swordfish` is one,
`password=password` in a call is not, and "the password is wrong" is not.
"""

from __future__ import annotations

import re

from recall.redact.values import ODD, RANDOM, WORDS, grade, is_sentence

# A value is judged by this much of it, which keeps the time linear when one name follows another without a break.
_SAMPLE = 200

_QUOTES = "\"'`"
_CLOSING = r"""\\?["'`]?[\]*]{0,2} {0,40}"""
_ASSIGNMENT = _CLOSING + r"(?::=|=>|[?=!]?==?|:-(?=\S)|:(?!:)(?:\*\*(?= ))?|：|は|是|\|\||\?\?)[ \t]{0,40}"
_ANNOTATED = r"""[ :][\w &'|.\[\]]{1,30}?= ?(?=[bfr]?["'])"""
_VALUE_FIELD = r"""["']?,?\s{1,40}["']?[vV]alue["']? ?[:=] ?"""
_ARGUMENT = r"""(?:["'], ?|\()(?=["'])"""
_BLOCK = r"[|>][+-]?\r?\n([ \t]{1,40})(\S.*(?:\n\1.*)*)"
_QUOTED = r"""(?s)[bfr@]?(?:\"\"\"\s*(.+?)\s*\"\"\"|\\"(.*?)\\"|"((?:[^"\\\n]|\\.)*)|'((?:[^'\n]|'')*)|`([^`\n]*))"""
# Up to a space, a closing quote or tag, or the next pair of a query or connection string.
_BARE = r"""(?:(?!(?:[;&,]|\\n)[A-Za-z_][\w ]{1,30}=|(?:\\n)?\\?["'`](?!\w)|</)\S)*"""

_SIGNS = (":", "=", "：", "は", "是", "||", "??", "?=", "!=")
_ABOUT_FLAGS = ("flag", "option", "argument", "parameter", "switch", "instead", "PASSWORD", "password")
_VERBS = ("is", "was", "to", "be", "now", "as", "=", "->", "→")
_BREAKS = (".", ",", ";", "?", "!")
_PROSE_REACH = 7  # words


def value_after(text: str, start: int, end: int, kind: str, least: int) -> tuple[int, int] | None:
    """Where the secret is, for the name at `text[start:end]`. `least` is the grade that the name asks of a literal."""
    following = text[end : end + 80]
    if found := _assigned(text, start, end, least) or _in_code(text, end, following, least):
        return found
    if following[:1] == ">" and "</" in text[end : end + _SAMPLE] and text[start - 1 : start] == "<":
        return _value_at(text, end + 1, least, least, is_code=False)
    if following[:1] != " " or following[1:2] == "-":
        return None
    if _takes_argument(text, start, end):
        word = following[1:].partition(" ")[0].rstrip(".,")
        is_plain = kind == "password" and word not in _ABOUT_FLAGS
        return _value_at(text, end + 1, least, least if is_plain else max(least, ODD), is_code=not is_plain)
    return _in_prose(text, end, kind, least, is_verb=text[start:end].lower() == "pass")


def _match(pattern: str, text: str, start: int, end: int | None = None) -> re.Match[str] | None:
    return re.compile(pattern).match(text, start, len(text) if end is None else end)


def _takes_argument(text: str, start: int, end: int) -> bool:
    return (
        text[start] == "-" or text.endswith(("ENV ", "setenv ", "setx "), 0, start) or text[start:end] == "requirepass"
    )


def _assigned(text: str, start: int, end: int, least: int) -> tuple[int, int] | None:
    if not text[end : end + 44].lstrip("\\\"'`]* \t").startswith(_SIGNS) or not (
        sign := _match(_ASSIGNMENT, text, end)
    ):
        return None
    name, link, at = text[start:end], sign[0], sign.end()
    line = text[at : at + _SAMPLE].partition("\n")[0]
    if line[:1] in ("|", ">") and (block := _match(_BLOCK, text, at)):
        return block.span(2) if grade(block[2].partition("\n")[0]) >= least else None
    if not line.strip():
        below = text[at : at + 40]
        return _value_at(text, at + len(below) - len(below.lstrip().removeprefix("```").lstrip()), RANDOM, RANDOM)
    before = text[max(0, start - 40) : start].rpartition("\n")[2]
    if link in ("=", ":-") and (name.isupper() or name[0] == "-" or before.endswith((";", "?", "&"))):
        return _value_at(text, at, least, least, is_code=False)
    if link == "=" and line[0] == " ":
        return None
    if least == WORDS and not before.strip(" \t-") and not name.startswith(("self.", "this.")):
        setting = line.partition(" #")[0].rstrip()
        if _is_plain_setting(name, setting) and len(line) < _SAMPLE:
            return at, at + len(setting)
    return _value_at(text, at, max(least, ODD) if line[:1] == "`" else least, max(least, ODD))


def _is_plain_setting(name: str, value: str) -> bool:
    """Whether the rest of a line is a value in YAML or INI, and neither code nor a sentence."""
    words = value.split()
    if not value.isascii() or not all(word.replace("-", "").isalnum() and grade(word) for word in words):
        return False
    if value.isdigit():
        return len(value) >= 4
    if len(words) > 1:
        return "pass" in name.lower() and not name.istitle() and not is_sentence(value)
    return len(value) >= 4 and value.islower() and not name.lower().endswith(value) and not name.istitle()


def _in_code(text: str, end: int, following: str, least: int) -> tuple[int, int] | None:
    if "alue" in following[:50] and following[0] in "\"'\r\n" and (link := _match(_VALUE_FIELD, text, end)):
        return _value_at(text, link.end(), least, least, is_code=False)
    declared, _, value = following.partition("=")
    if (
        value.lstrip(" bfr").startswith(("'", '"'))
        and declared.count(" ") <= 3
        and (link := _match(_ANNOTATED, text, end))
    ):
        return _value_at(text, link.end(), least if link[0][0] == ":" else max(least, ODD), RANDOM)
    if following.startswith(('",', "',", '("', "('")) and (link := _match(_ARGUMENT, text, end)):
        return _value_at(text, link.end(), max(least, ODD), RANDOM)
    return None


def _in_prose(text: str, end: int, kind: str, least: int, is_verb: bool) -> tuple[int, int] | None:
    """The word after the name, or after a verb close by: "the password for staging is …"."""
    at = end + 1
    previous = ""
    for word in text[at : at + _SAMPLE].partition("\n")[0].split(" ", _PROSE_REACH)[:_PROSE_REACH]:
        is_linked = previous in _VERBS or previous.endswith(":")
        if len(word) >= 6 and not word.isalpha() and (is_linked or not previous):
            is_direct = at - end <= len(" was ")
            is_password = kind == "password" and not is_verb
            bare = max(least, ODD) if is_password or (is_linked and is_direct) else RANDOM
            quoted = least if is_password and is_direct and word[0] != "`" else bare
            could_be = word[0] in _QUOTES or grade(word.rstrip(".,;)")) >= bare
            if could_be and (found := _value_at(text, at, quoted, bare)):
                return found
        if word.endswith(_BREAKS):
            break
        previous = word or previous
        at += len(word) + 1
    return None


def _value_at(text: str, at: int, quoted: int, bare: int, is_code: bool = True) -> tuple[int, int] | None:
    """The value that starts at `at`, if it reaches the grade that is asked of it with or without quotes."""
    opening = text[at : at + 2].lstrip("bfr@\\")[:1]
    if opening and opening in _QUOTES and (sample := _match(_QUOTED, text, at, at + _SAMPLE)):
        group = sample.lastindex or 0
        if not _is_quoted_secret(sample[group], quoted):
            return None
        whole = _match(_QUOTED, text, at) or sample
        return whole.span(whole.lastindex or 0)
    value = _bare_value(text, at, at + _SAMPLE, is_code)
    if not _reaches(value, bare) or (is_code and _is_expression(value)):
        return None
    return at, at + len(_bare_value(text, at, len(text), is_code))


def _is_quoted_secret(value: str, least: int) -> bool:
    is_label = value[:1].isupper() and (is_sentence(value) or value.lower().endswith("password"))
    is_variable = value.isupper() and "_" in value and value.isidentifier() and grade(value) < ODD
    is_between_strings = value[:1] in " ,)+;" or value.endswith(" ")
    return not (is_label or is_variable or is_between_strings or "${" in value) and _reaches(value, least)


def _reaches(value: str, least: int) -> bool:
    if least == RANDOM and (value.count("-") == 4 and len(value) == 36):
        return False  # a UUID is a secret only under a name that leaves no doubt
    return grade(value) >= least


def _bare_value(text: str, start: int, end: int, is_code: bool) -> str:
    match = _match(_BARE, text, start, end)
    value = match[0] if match else ""
    if is_code and not value.isascii():  # Chinese and Japanese go on without a space
        value = value[: next((index for index, char in enumerate(value) if char >= "\u2000"), None)]
    if value.endswith("..."):
        return value
    value = value.rstrip(".,;:" if is_code else ",;")
    for opening, closing in ("{}", "[]", "()", "{}"):
        if opening not in value:
            value = value.rstrip(closing)
    return value


def _is_expression(value: str) -> bool:
    """`get_token()`, `settings.API_KEY`, `keys[0]`, `Option<String>`, `token_v2`."""
    if value.lstrip("&*")[:1] in "([{<" and grade(value[1:]) < RANDOM:
        return True
    head = value.lstrip("&*!@$").replace("?.", ".").replace("!.", ".").replace("::", ".").replace("->", ".")
    for bracket in "([<{":
        head = head.partition(bracket)[0]
    parts = head.rstrip("!?").split(".")
    if not all(part.isidentifier() for part in parts) or any(grade(part) == RANDOM for part in parts):
        return False
    if any(bracket in value for bracket in "([<{"):
        return value[-1] in ")]>}([{" or len(parts) > 1 or grade(head) < ODD
    return len(parts) > 1 or ("_" in head and head.islower() and "000" not in head) or grade(head) < ODD
