"""Read the value that starts at a given place: where it ends, and whether it is a literal or code."""

from __future__ import annotations

import re

from recall.redact.values import CHOSEN, ODD, RANDOM, grade, is_hex, is_sentence, looks_generated

# A value is judged by this much of it, which keeps the time linear when one name follows another without a break.
SAMPLE = 200
QUOTES = ('"', "'", "`", "“")

_QUOTED = (
    r'''(?s)[bfr@]?(?:"""\s{0,40}(.+?)(?:"""|\Z)|\\{1,3}"(.*?)(?:\\{1,3}"|\n|\Z)|"((?:[^"\\\n]|\\.)*)|'''
    r"'((?:[^'\\\n]|''|\\.)*)|`([^`\n]*)|“([^”\n]*))"
)
# Up to a space, a closing quote or tag, or the next pair of a query or connection string.
_BARE = r"""(?:(?!(?:[;&,]|\\n)[A-Za-z_][\w -]{1,30}=|(?:\\n)?\\?["'`](?!\w)|</|]]>)\S)*"""
_OPENING_BRACKETS = "([<{"


def match_at(pattern: str, text: str, start: int, end: int | None = None) -> re.Match[str] | None:
    return re.compile(pattern).match(text, start, len(text) if end is None else end)


def value_at(text: str, at: int, quoted: int, bare: int, may_be_code: bool = True) -> tuple[int, int] | None:
    """The value that starts at `at`, if its grade is at least `quoted` (in quotes) or `bare` (without)."""
    if _opens_quote(text[at : at + 4]) and (sample := match_at(_QUOTED, text, at, at + SAMPLE)):
        if not _is_quoted_secret(sample[sample.lastindex or 0], quoted):
            return None
        whole = match_at(_QUOTED, text, at) or sample
        return whole.span(whole.lastindex or 0)
    value = _bare_value(text, at, at + SAMPLE, may_be_code)
    if not _has_grade(value, bare) or (may_be_code and is_expression(value) and not looks_generated(value)):
        return None
    return at, at + len(_bare_value(text, at, len(text), may_be_code))


def _opens_quote(opening: str) -> bool:
    return opening[:2].lstrip("bfr@").startswith(QUOTES) or opening.lstrip("\\").startswith('"')


def _is_quoted_secret(value: str, least: int) -> bool:
    if not _has_grade(value, least):
        return False
    if looks_generated(value):
        return True
    is_selector = value[0] == "#" and value[1:].replace("-", "").isalpha()
    if is_selector or "${" in value:
        return False
    if value[0] in " ,)+;" and not any(grade(word) == RANDOM for word in value.split()):
        return False  # the quote closed a string: `"password=" + password`
    if grade(value) >= ODD:
        return True
    is_label = (
        value[0].isupper()
        and value.partition(" ")[0].isalpha()
        and (is_sentence(value) or " pass" in f" {value.lower()}")
    )
    is_translation = min(value) >= "\u0370"
    is_variable = value.isupper() and "_" in value and value.isidentifier()
    return not (is_label or is_translation or is_variable or value.endswith(" "))


def _has_grade(value: str, least: int) -> bool:
    return grade(value) >= least and not (least == RANDOM and _is_uuid_or_hash(value))


def _is_uuid_or_hash(value: str) -> bool:
    """A UUID, or a hash with a label, as in `build-3fa9…`: a secret only under a name that leaves no doubt."""
    *label, last = value.replace(":", "-").replace("/", "-").split("-")
    return bool(label) and len(last) >= 12 and is_hex(last)


def _bare_value(text: str, start: int, end: int, may_be_code: bool) -> str:
    match = match_at(_BARE, text, start, end)
    value = match[0] if match else ""
    if may_be_code and not value.isascii():  # Chinese and Japanese go on without a space
        value = value[: next((index for index, char in enumerate(value) if char >= "\u2000"), None)]
    if value.endswith("..."):
        return value
    unopened = "".join(closing for opening, closing in ("()", "[]", "{}") if opening not in value)
    return value.rstrip(unopened + (",;.:" if may_be_code else ",;"))


def is_expression(value: str) -> bool:
    """Whether it reads as code: `get_token()`, `settings.API_KEY`, `keys[0]`, `Option<String>`, `token_v2`."""
    head = value.lstrip("&*!@$")
    if head[:1] in _OPENING_BRACKETS:
        return grade(head[1:].partition(")")[0]) < RANDOM
    for member_access in ("?.", "!.", "::", "->"):
        head = head.replace(member_access, ".")
    for bracket in _OPENING_BRACKETS:
        head = head.partition(bracket)[0]
    parts = head.rstrip("!?").split(".")
    if not all(part.isidentifier() and grade(part) < RANDOM for part in parts):
        return False
    if len(parts) > 1:
        return grade(head) < RANDOM or not head.replace(".", "").isalnum() or head != value
    if any(bracket in value for bracket in _OPENING_BRACKETS):
        return value[-1] in ")]>}([{" or grade(head) < ODD
    is_snake_case = "_" in head and head.islower() and not head[-3:].isdigit()
    is_numbered_name = not (head.isalpha() or head.isupper() or head[1:].islower())  # `sha256Hash`
    return is_snake_case or head.endswith(("Token", "Key")) or grade(head) < (CHOSEN if is_numbered_name else ODD)
