"""Run every rule over a text, and turn what they find into markers."""

import re
from collections.abc import Callable, Mapping
from typing import NamedTuple

from recall.redact.characters import Span, contains_any, has_invisible, long_words, replaced, word_set
from recall.redact.names import classify_word, foreign_names, secret_names
from recall.redact.phrases import phrase_rules
from recall.redact.private import MARKER, PRIVATE
from recall.redact.rules import matches
from recall.redact.values import QUESTION_CHARS, REACH

_MARKER_OPENING = "[redacted: "
_MARKER = r"\[redacted: [A-Za-z0-9 .]{1,32}\]"

# Removing a secret can expose another beside it. After this many rounds, the rest of the stretch is redacted whole.
_MAX_ROUNDS = 8
_MAX_TRACKED = 200  # secrets of one text; looking for each of a log's tokens all through it would take quadratic time

Known = Mapping[str, str]  # secrets and private passages that were met before, each with its kind
NOTHING_KNOWN: Known = {}
_Find = Callable[[str, str], list[Span]]  # given a text and the question that it answers

_REQUEST_CUES = word_set("? ？ 请 ください please paste provide send give share enter tell need know what")
_SEPARATORS = (",", ";", "|", "\t", "  ")
# Parts of the commands in `commands.py`, each under a shorter string that must be in the text too.
_COMMAND_TRIGGERS = {
    "secret": (
        *(
            f"secret{link}{verb}"
            for link in (" ", "s ", "s:")
            for verb in ("set", "put", "add", "create", "update", "import")
        ),
        *("secrets versions", "secret generic", "-secret ", "secret-value", "secret-tool", "secret:create"),
    ),
    "set": (
        *("env set", "env:set", "config set", "config:set", "configure set", "variable set", "variables set"),
        *("--set ", "vars set", "keyring set", "cryptsetup"),
    ),
    "env": ("env add", "env:add", "env update", "env create", "env:create"),
    "pass": ("pass insert", "chpasswd", "change_password", "passphrase-fd"),
    "--": ("-stdin", "--with-", "put-parameter"),
    "vault": ("kv put", "kv patch", "vault write", "vault login", "encrypt_string"),
    "|": ("sudo -", "kinit"),
    "<<": ("sudo -", "kinit"),
    "rabbitmqctl": ("add_user",),
}


class Finding(NamedTuple):
    kind: str
    start: int
    end: int


def redact(text: str, patterns: tuple[str, ...] = (), question: str = "", known: Known = NOTHING_KNOWN) -> str:
    """Replace each secret with `[redacted: kind]`.

    `patterns` are the user's own regular expressions. `question` is the message that `text` answers, if any.
    """
    return _with_markers(text, find_secrets(text, patterns, question, known))


def hide_known(text: str, known: Known) -> str:
    """Replace the secrets and private passages in `known`, and apply no rule."""
    if not known:
        return text
    from recall.redact.recurring import recurrences

    return _with_markers(text, _find_between_markers(text, lambda part, _: list(recurrences(part, known))))


def find_secrets(
    text: str, patterns: tuple[str, ...] = (), question: str = "", known: Known = NOTHING_KNOWN
) -> list[Finding]:
    """Return the secrets in `text`, their repeats, and the repeats of `known`: in order, and never overlapping."""
    found = _find_between_markers(text, lambda part, asked: _apply_rules(part, patterns, asked), question)
    if not found and not known:
        return found
    from recall.redact.recurring import recurrences

    tracked = {**values_to_track(text, found), **known}
    if {span[1:] for span in recurrences(text, tracked)} <= {finding[1:] for finding in found}:
        return found
    return _find_between_markers(
        text, lambda part, asked: [*_apply_rules(part, patterns, asked), *recurrences(part, tracked)], question
    )


def values_to_track(text: str, findings: list[Finding]) -> Known:
    """Return the values of the findings that are to be hidden wherever they recur, each with its kind."""
    if not findings:
        return NOTHING_KNOWN
    from recall.redact.recurring import trackable

    values = {text[start:end]: kind for kind, start, end in findings}
    return trackable(dict(list(values.items())[:_MAX_TRACKED]), text)


def marker_of(kind: str) -> str:
    return MARKER if kind == PRIVATE else f"{_MARKER_OPENING}{kind}]"


def _with_markers(text: str, findings: list[Finding]) -> str:
    return replaced(text, ((marker_of(kind), start, end) for kind, start, end in findings))


def _find_between_markers(text: str, find: _Find, question: str = "") -> list[Finding]:
    """Run `find` on each stretch between existing markers, and again on each stretch that a new marker would leave.

    So redacting a redacted text finds nothing more, whatever the rules are.
    """
    findings = []
    start = 0
    if _MARKER_OPENING in text:
        for marker in re.finditer(_MARKER, text):
            findings += _find_in_stretch(text, start, marker.start(), find, _MAX_ROUNDS, question)
            start, question = marker.end(), ""
    return findings + _find_in_stretch(text, start, len(text), find, _MAX_ROUNDS, question)


def _find_in_stretch(text: str, start: int, end: int, find: _Find, rounds: int, question: str = "") -> list[Finding]:
    spans = find(text[start:end], question)
    if not spans:
        return []
    if not rounds:
        return [Finding(spans[0][0], start, end)]
    findings = []
    position = start
    for kind, first, last in _merged(spans):
        findings += _find_in_stretch(text, position, start + first, find, rounds - 1)
        findings.append(Finding(kind, start + first, start + last))
        position = start + last
    return findings + _find_in_stretch(text, position, end, find, rounds - 1)


def _apply_rules(text: str, patterns: tuple[str, ...], question: str) -> list[Span]:
    """Return what every rule finds, the most specific rules first."""

    def find(text: str) -> list[Span]:
        return _by_shape(text) + _by_context(text, question) + _by_user_patterns(text, patterns)

    if not has_invisible(text):
        return find(text)
    from recall.redact.invisible import blank_invisible, find_in_visible

    # A colour code may be all that separates a token from the word before it.
    return find_in_visible(text, find) + _by_shape(blank_invisible(text)) + _by_user_patterns(text, patterns)


def _by_shape(text: str) -> list[Span]:
    if not (words := long_words(text.encode("ascii", "replace"))):
        return []
    from recall.redact.tokens import token_rules  # many turns have no long word

    return list(matches(token_rules(words), text))


def _by_context(text: str, question: str) -> list[Span]:
    """Find secrets by the words around them. Each module is imported only if a quick test says that it may match."""
    # One byte for each character, so that offsets hold in `text`; `str.lower` does not promise that.
    plain = text.encode("ascii", "replace")
    lowered = plain.lower().decode()
    spans = list(matches(phrase_rules(lowered), text))
    if names := list(secret_names(text, plain, lowered)):
        from recall.redact.assignments import named_values

        spans += named_values(text, names)
        if headings := [start for start, end, _, _ in names if _may_be_heading(text, start, end)]:
            from recall.redact.tables import in_tables

            spans += in_tables(text, headings)
        if asked := [(start, end) for start, end, _, _ in names if _may_be_answered(text, start, end)]:
            from recall.redact.answers import after_questions

            spans += after_questions(text, asked)
    if question and _may_ask_for_secret(question := question[-QUESTION_CHARS:]):
        from recall.redact.answers import in_answer

        spans += in_answer(text, question)
    if _may_set_secret(lowered):
        from recall.redact.commands import in_commands

        spans += in_commands(text)
    return spans


def _by_user_patterns(text: str, patterns: tuple[str, ...]) -> list[Span]:
    return [("custom", *match.span()) for pattern in patterns for match in re.finditer(pattern, text) if match[0]]


def _may_be_heading(text: str, start: int, end: int) -> bool:
    before, after = text[max(0, start - REACH) : start], text[end : end + 24].lstrip("*`\"'")
    is_last = after.lstrip(" \r")[:1] == "\n" and contains_any(before.rpartition("\n")[2][-24:], _SEPARATORS)
    is_listed = after[:1] in (",", ";", ")") and (after[1:2] != " " or "(" in before or before.endswith(", "))
    is_in_cell = contains_any(after.partition("\n")[0], "|│┃║\t")
    return is_last or is_listed or after.startswith(("  ", "</t")) or is_in_cell


def _may_be_answered(text: str, start: int, end: int) -> bool:
    after = text[end : end + QUESTION_CHARS]
    line = text[max(0, start - REACH) : start].rpartition("\n")[2] + after.partition("\n")[0]
    return ("\n" in after or "?" in after[:-1] or "？" in after[:-1]) and contains_any(line.lower(), _REQUEST_CUES)


def _may_ask_for_secret(question: str) -> bool:
    if not (question.endswith(":") or contains_any(question.lower(), _REQUEST_CUES)):
        return False
    words = [word.strip("?!.,:;()*`\"'") for word in question.split()]
    return bool(foreign_names(question)) or any(classify_word(*pair)[0] for pair in zip(["", *words], words))


def _may_set_secret(lowered: str) -> bool:
    """Whether a text, given in lower case, could hold one of the commands that `commands.py` knows."""
    return any(stem in lowered and contains_any(lowered, phrases) for stem, phrases in _COMMAND_TRIGGERS.items())


def _merged(spans: list[Span]) -> list[Span]:
    """Join spans that overlap, so that no part of either is left. The one that starts first names the kind."""
    merged: list[Span] = []
    for kind, start, end in sorted(spans, key=lambda span: span[1]):
        if merged and start < merged[-1][2]:
            kind, start, earlier_end = merged.pop()
            end = max(end, earlier_end)
        merged.append((kind, start, end))
    return merged
