"""Find the value that belongs to a secret name, in settings, code, commands and prose.

The more clearly the value is a literal, the less it has to look like a secret: `PASSWORD=swordfish` is one,
`password=password` in a call is not, and "the password is wrong" is not.
"""

from __future__ import annotations

from recall.redact.characters import Span, shape_of
from recall.redact.literals import QUOTES, SAMPLE, match_at, value_at
from recall.redact.prose import value_in_prose
from recall.redact.values import ODD, RANDOM, REACH, WORDS, grade, is_sentence

_SIGNS = (":", "=", "：", "は", "是", "||", "??", "?=", "!=", "%3D")
_ASSIGNMENT = (
    r"""\\*["'`]?[\]*]{0,2}[ \t]{0,40}(?::=|=>|[?!]?={1,3}|:-(?=\S)|:(?![:?])(?:\*\*(?= ))?|[|?]{2}|%3D|[^ -~])"""
)
_BLOCK = r"[|>][+-]?\r?\n([ \t]{1,40})(\S.*(?:\n\1.*)*)"
_WRAPPERS = ("SecretStr(", "Secret(", "[]byte(", "Some(", "String::from(", "Buffer.from(", "new String(")
_TYPED = r"""[ :][\w &'|.\[\]]{1,30}?= ?(?=[bfr]?["'])"""
_VALUE_FIELD = r"""["']?(?:,| \{)?\s{1,40}["']?(?:[vV]alue|default)["']? {0,9}[:=] ?"""
_CODE_WORDS = ("pass", "pwd", "secret", "token", "key", "str", "type", "field", "input", "value", "cred")
_COMMANDS = ("ENV ", "setenv ", "setx ", "#define ", "set -x ", "set -gx ")
_MARGIN = " \t-+0123456789→"  # indents, bullets, diffs and line numbers
_ABOUT_FLAGS = ("flag", "option", "argument", "parameter", "switch", "instead")

_SHORTEST_KEY = 8  # passwords can be shorter; keys and tokens are not


def named_values(text: str, names: list[tuple[int, int, str, int]]) -> list[Span]:
    """Return the secret values of `names`, which come from `names.secret_names`."""
    spans: list[Span] = []
    done = 0
    for start, end, kind, least in names:
        if start >= done and (value := _value_after(text, start, end, kind, least)):
            spans.append((kind, *value))
            done = max(end, value[1])
    return spans


def _value_after(text: str, start: int, end: int, kind: str, least: int) -> tuple[int, int] | None:
    """The start and end of the secret that belongs to the name at `text[start:end]`."""
    found = (
        _after_operator(text, start, end, least)
        or _in_code(text, start, end, least)
        or _as_argument(text, start, end, kind, least)
        or value_in_prose(text, start, end, kind, least)
    )
    if not found and "0" in shape_of(text[max(0, start - REACH) : end + REACH]):
        from recall.redact.nearby import value_nearby  # what it finds has a digit, and most sentences have none

        found = value_nearby(text, start, end, kind, least)
    if not found:
        return None
    name, value = text[start:end], text[found[0] : found[1]]
    is_short = len(value) < _SHORTEST_KEY
    is_no_key = (is_short or value.isdigit()) if least > WORDS else (is_short and value.isdigit())
    return None if (is_no_key and kind != "password") or _repeats_name(name, value) else found


def _repeats_name(name: str, value: str) -> bool:
    """Whether the value only repeats its name: `SET_TOKEN = "auth/SET_TOKEN"`, `--password PASSWORD`."""
    name, value = (word.lower().replace("_", "").replace("-", "") for word in (name, value))
    return name.endswith(value.rpartition("/")[2] or value)


def _after_operator(text: str, start: int, end: int, least: int) -> tuple[int, int] | None:
    if not text[end : end + 44].lstrip("\\\"'`]* \t").startswith(_SIGNS):
        return None
    is_segment = text.endswith(":", 0, start) and text[end] == ":" and text[end + 1 : end + 2].isalpha()  # of an ARN
    if is_segment or not (sign := match_at(_ASSIGNMENT, text, end)):
        return None
    ahead = text[sign.end() : sign.end() + SAMPLE]
    at = sign.end() + len(ahead) - len(ahead.lstrip(" \t"))
    line = text[at : at + SAMPLE].partition("\n")[0].rstrip()
    if not line:
        below = ahead.lstrip().lstrip("> ").removeprefix("```").lstrip()
        return value_at(text, sign.end() + len(ahead) - len(below), max(least, ODD), RANDOM)
    if line[0] in "|>" and (block := match_at(_BLOCK, text, at, at + SAMPLE)):
        whole = grade(block[2].partition("\n")[0].strip()) >= least and match_at(_BLOCK, text, at)
        return whole.span(2) if whole else None
    if sign[0].endswith(("==", "!=")) or (sign[0] == "=" and at > sign.end()):
        is_comparison = sign[0].startswith(" ")
        return value_at(text, at, max(least, ODD), RANDOM if is_comparison else max(least, ODD))
    before = text[max(0, start - 40) : start].rpartition("\n")[2]
    return _on_same_line(text, at, before, text[start:end], sign[0], line, least)


def _on_same_line(
    text: str, at: int, before: str, name: str, sign: str, line: str, least: int
) -> tuple[int, int] | None:
    if line[0] == "{" and before.endswith(";") and "}" in line:  # how ODBC quotes
        return (at + 1, at + line.index("}")) if grade(line[1 : line.index("}")]) >= ODD else None
    if sign in ("=", ":-") and _is_shell_variable(before, name, line):
        return value_at(text, at, max(least, ODD) if line[0] == "`" else least, least, may_be_code=False)
    setting = line.partition(" #")[0].rstrip()
    if least == WORDS and not before.strip(_MARGIN) and _is_plain_setting(name, sign, setting):
        return (at, at + len(setting)) if len(line) < SAMPLE else value_at(text, at, least, least, may_be_code=False)
    at += next((len(wrapper) for wrapper in _WRAPPERS if line.startswith(wrapper)), 0)
    may_be_name = line[0] == "`" and not (name == "Password" and line.strip("`").isalpha() and line.islower())
    return value_at(text, at, max(least, ODD) if may_be_name else least, max(least, ODD))


def _is_shell_variable(before: str, name: str, line: str) -> bool:
    """Whether `name=…` is in a command, an env file or a URL, where a bare word is a literal, and not in a call."""
    word = line.partition(" ")[0].rstrip(",;")
    if word.endswith((")", "]")) and word.replace("[", "(").partition("(")[0].replace(".", "").isidentifier():
        return "(" not in word and "[" not in word and name.isupper()
    if name.isupper() or name[0] == "-" or before.endswith((";", "?", "&", "=")):
        return True
    return "(" not in before and line.partition(" ")[0].isalpha() and not _names_a_variable(word)


def _names_a_variable(word: str) -> bool:
    return not (word.islower() and word.isalpha()) and any(part in word.lower() for part in _CODE_WORDS)


def _is_plain_setting(name: str, sign: str, value: str) -> bool:
    """Whether the rest of a line is a value in YAML or INI, and neither code nor a sentence."""
    words = value.split()
    is_heading = name.istitle() and (name != "Password" or len(words) > 1)
    if is_heading or name.startswith(("self.", "this.")) or len(value) < 4:
        return False
    if not all(word.replace("-", "").replace("_", "").isalnum() and grade(word) for word in words):
        return False
    if len(words) > 1:
        return "pass" in name.lower() and value.isascii() and not is_sentence(value)
    if value.isidentifier() and not (value.isalpha() and value.islower()):
        return sign == ":" and value.isascii() and not _names_a_variable(value)
    return True


def _in_code(text: str, start: int, end: int, least: int) -> tuple[int, int] | None:
    following = text[end : end + 60]
    if following[:1] == ">" and text.endswith("<", 0, start) and "</" in text[end : end + 2 * SAMPLE]:
        at = end + (len("><![CDATA[") if following.startswith("><![CDATA[") else 1)
        return value_at(text, at, least, least, may_be_code=False)
    has_field = ("alue" in following or "default" in following) and following[0] in "\"'\r\n"
    if has_field and (link := match_at(_VALUE_FIELD, text, end)):
        return value_at(text, link.end(), least, least, may_be_code=False)
    if following.startswith(('",', "',")):
        is_property = "." in text[start:end] and text.endswith(("put(", "Property(", "set("), 0, max(0, start - 1))
        at = end + (3 if following[2:3] == " " else 2)
        return value_at(text, at, least if is_property else max(least, ODD), RANDOM)
    if following.startswith(('("', "('")):
        return value_at(text, end + 1, max(least, ODD), RANDOM)
    declared, _, value = following.partition("=")
    is_typed = value.lstrip(" bfr").startswith(QUOTES) and declared.count(" ") <= 3
    if is_typed and (link := match_at(_TYPED, text, end)):
        return value_at(text, link.end(), least if declared[0] == ":" else max(least, ODD), RANDOM)
    return None


def _as_argument(text: str, start: int, end: int, kind: str, least: int) -> tuple[int, int] | None:
    if text[end : end + 1] != " " or text[end + 1 : end + 2] == "-":
        return None
    if not (text[start] == "-" or text.endswith(_COMMANDS, 0, start) or text[start:end] == "requirepass"):
        return None
    word = text[end + 1 : end + 20].replace("\n", " ").partition(" ")[0].rstrip(".,")
    if kind == "password" and word.removesuffix("s") not in _ABOUT_FLAGS:
        return value_at(text, end + 1, least, least, may_be_code=False)
    return value_at(text, end + 1, least, max(least, ODD), may_be_code=False)
